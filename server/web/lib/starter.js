// How to join with a program: a starter player to get once, and the command that runs it.

import { h, refill } from "./dom.js";
import { copyButton, data } from "./page.js";

/** @typedef {{ language: string, file: string, command: string }} Starter */

/** @type {Starter[]} */
const starters = data.starters;

/**
 * The command that runs a starter.
 * @param {{ host: string, port: string }} address
 * @param {string[]} more The command-line arguments after the port.
 * @param {Starter} starter
 */
export const runCommand = ({ host, port }, more, starter = starters[0]) =>
  [starter.command, host.replace(/[[\]]/g, ""), port, ...more].join(" ");

/**
 * A key as a command-line argument. Anything may have been typed, so only safe characters stay.
 * @param {string} typed
 */
export const keyArgument = (typed) => typed.replace(/\W/g, "") || "KEY";

/** Its elements have fixed ids, so a page can have only one. */
export class StarterPanel {
  #language = h(
    "select",
    { id: "language", input: () => this.#draw() },
    ...starters.map(({ language }, at) => h("option", { value: at }, language)),
  );
  #download = h("a", { id: "download", class: "button", download: true });
  #fetch = h("code", { id: "fetch" });
  #hint = h("p", { class: "quiet" });
  #run = h("code", { id: "command" });
  #address = { host: "HOST", port: "PORT" };
  /** @type {string[]} */
  #more = [];

  /** @param {HTMLElement} parent */
  constructor(parent) {
    const pasteable = (/** @type {HTMLElement} */ code) =>
      h(
        "div",
        { class: "command" },
        h("pre", { tabindex: 0 }, code),
        copyButton("Copy", () => code.textContent ?? ""),
      );
    const label = h("label", { for: "language" }, "Starter player");
    parent.append(
      h("div", { class: "row" }, label, this.#language, this.#download),
      h("p", { class: "quiet" }, "Or fetch it with this, which never overwrites your work:"),
      pasteable(this.#fetch),
      this.#hint,
      pasteable(this.#run),
    );
    this.#draw();
  }

  /**
   * @param {{ host: string, port: string }} address
   * @param {string[]} more The command-line arguments after the port.
   */
  show(address, more) {
    [this.#address, this.#more] = [address, more];
    this.#draw();
  }

  #draw() {
    const starter = starters[Number(this.#language.value)];
    const { file, language } = starter;
    const setUp = language === "rust" ? " The top of the file says how to make a crate of it." : "";
    /** @type {[HTMLElement, string][]} */
    const texts = [
      [this.#download, `Download ${file}`],
      // With -J, curl refuses to replace a file that is there.
      [this.#fetch, `curl -fOJ ${location.origin}/starters/${file}`],
      [this.#hint, `Write your strategy in its one function, and run it.${setUp}`],
      [this.#run, runCommand(this.#address, this.#more, starter)],
    ];
    for (const [element, text] of texts) refill(element, text, () => [text]);
    this.#download.href = `/starters/${file}`;
  }
}
