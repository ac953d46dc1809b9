// Things that a page shows on top of itself.

import { h } from "./dom.js";

/** @import { Child } from "./dom.js" */

/** How often an open dialog checks that it still applies. */
const CHECK_MS = 100;

/**
 * Shows `children` until one of the `buttons` or Escape is pressed, and returns that button's label.
 * The first has the focus, so it should be the harmless one.
 * @param {Child[]} children
 * @param {string[]} buttons
 * @param {() => boolean} [applies] Once this is false, the dialog closes as if by Escape.
 * @returns {Promise<string>}
 */
export function showDialog(children, buttons, applies = () => true) {
  const dialog = h("dialog", { class: "card" });
  const button = (/** @type {string} */ label, /** @type {number} */ at) =>
    h("button", { autofocus: at === 0, click: () => dialog.close(label) }, label);
  const row = h("div", { class: "buttons" }, ...buttons.map(button));
  dialog.append(h("div", { class: "stack" }, ...children, row));
  document.body.appendChild(dialog).showModal();
  const check = setInterval(() => applies() || dialog.close(""), CHECK_MS);
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      clearInterval(check);
      dialog.remove();
      resolve(applies() ? dialog.returnValue : "");
    });
  });
}

/**
 * Asks before something that cannot be undone.
 * @param {string} question
 * @param {string} consequence
 * @param {string} yes The label of the button that goes ahead.
 * @param {() => boolean} [applies] Whether the game, the player or the match that it asks about is
 *   still there. A question that is left open must not act on the next one.
 */
export async function confirmed(question, consequence, yes, applies) {
  const words = [h("h2", {}, question), h("p", {}, consequence)];
  return (await showDialog(words, ["Cancel", yes], applies)) === yes;
}
