// A slip for each student, with their link and their command.

import { call } from "../lib/api.js";
import { byId, fill, h } from "../lib/dom.js";
import { getSite, poll } from "../lib/latest.js";
import { publicLink, qrCode } from "../lib/links.js";
import { attempt } from "../lib/page.js";
import { playerName } from "../lib/words.js";
import { studentCommand, studentLink } from "./student-links.js";

/** @import { ClassState, LobbyEntry } from "./types.js" */

/** Whom the slips on the page are for. */
let shownFor = "";

async function showSlips() {
  const site = await getSite();
  const keys = new Map(Object.entries(await call("/api/class/keys")));
  /** @type {ClassState} */
  const state = await call("/api/class/state");
  const slip = (/** @type {LobbyEntry} */ entry) => {
    const [name, key] = [entry.name, keys.get(entry.name)];
    const command = studentCommand(state, entry, key);
    const words = h(
      "div",
      { class: "stack" },
      h("h2", {}, playerName(name)),
      h("span", { class: "small" }, "Open ", h("code", {}, publicLink(site, "/student"))),
      h("code", {}, command),
      // Unlike the student's page, a slip cannot tell which system its reader has.
      command.startsWith("python3 ") && h("span", { class: "small" }, "On Windows, write py for python3."),
    );
    return h("div", { class: "slip" }, words, qrCode(studentLink(site, name, key)));
  };
  fill(byId("slips"), ...state.lobby.map(slip));
  [byId("show").hidden, byId("print").hidden] = [true, false];
  shownFor = `${state.id} ${state.lobby.length}`;
}

byId("show").addEventListener("click", () => attempt(showSlips));
byId("print").addEventListener("click", () => print());
poll("/api/class", (open) => {
  if (shownFor && shownFor !== `${open?.id} ${open?.students.length}`) location.reload();
});
