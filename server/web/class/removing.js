// Taking a student out of the class: one who was mistyped, or who is absent.

import { call } from "../lib/api.js";
import { showDialog } from "../lib/dialog.js";
import { h } from "../lib/dom.js";

/** @import { ClassState } from "./types.js" */

const CONSEQUENCES = {
  practice: "Their table closes. Add the same name again, and they have their key, port and score back.",
  tournament:
    "The round stops waiting for them, and their games leave the standings. " +
    "Add the same name again, and they have their key, port and games back.",
};

/**
 * Asks whom to remove, and removes them.
 * @param {ClassState} state
 * @param {string} [name] Whom to propose. Without it, that is the first who is not here.
 */
export async function removeStudent({ kind, lobby }, name) {
  const proposed = name ?? lobby.find(({ state }) => state === "absent")?.name;
  const options = lobby.map(({ name, state }) =>
    h("option", { value: name, selected: name === proposed }, name, state === "absent" && " (not here)"),
  );
  const choice = /** @type {HTMLSelectElement} */ (h("select", { "aria-label": "The student" }, ...options));
  const words = [h("h2", {}, "Remove a student?"), choice, h("p", {}, CONSEQUENCES[kind])];
  if ((await showDialog(words, ["Cancel", "Remove"])) === "Remove") {
    await call("/api/class/control", { action: "remove", name: choice.value });
  }
}
