// Things that a page shows on top of itself.

import { h } from "./dom.js";

/** @import { Child } from "./dom.js" */

/**
 * Shows `children` until one of the `buttons` or Escape is pressed, and returns that button's label.
 * The first has the focus, so it should be the harmless one.
 * @param {Child[]} children
 * @param {string[]} buttons
 * @returns {Promise<string>}
 */
export function showDialog(children, buttons) {
  const dialog = h("dialog", { class: "card" });
  const button = (/** @type {string} */ label, /** @type {number} */ at) =>
    h("button", { autofocus: at === 0, click: () => dialog.close(label) }, label);
  const row = h("div", { class: "buttons" }, ...buttons.map(button));
  dialog.append(h("div", { class: "stack" }, ...children, row));
  document.body.appendChild(dialog).showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue);
    });
  });
}

/**
 * Asks before something that cannot be undone.
 * @param {string} question
 * @param {string} consequence
 * @param {string} yes The label of the button that goes ahead.
 */
export async function confirmed(question, consequence, yes) {
  const words = [h("h2", {}, question), h("p", {}, consequence)];
  return (await showDialog(words, ["Cancel", yes])) === yes;
}
