// The classes in the log folder, each with the one button that reopens it as it was.

import { byId, fill, h } from "../lib/dom.js";
import { count } from "../lib/words.js";

/** @import { Child } from "../lib/dom.js" */

/** @typedef {{ folder: string, title: string, open: boolean }} StoredClass */
/** @typedef {StoredClass & { kind: "practice" | "tournament", names: string[] }} RecentClass */
/** @typedef {StoredClass & { players: number, finished: boolean }} StoredTournament */

/**
 * @param {string} id
 * @param {string} heading
 * @param {HTMLElement[]} lines
 */
function showList(id, heading, lines) {
  byId(id).hidden = !lines.length;
  fill(byId(id), h("h2", {}, heading), ...lines);
}

/** @param {Child[]} children */
const words = (...children) => h("span", { class: "grow" }, ...children);

/** @param {RecentClass} recent */
const describe = ({ title, names }) => `${title}; ${count(names.length, "student")}`;

/**
 * @param {RecentClass[]} recent The latest first.
 * @param {StoredTournament[]} tournaments
 * @param {(folder: string) => void} reopen
 */
export function showEarlier(recent, tournaments, reopen) {
  const button = (/** @type {StoredClass} */ { folder, open }, /** @type {string} */ name) =>
    open
      ? h("a", { class: "button", href: "/class" }, "Open now")
      : h("button", { click: () => reopen(folder), "aria-label": `Reopen ${name}` }, "Reopen");

  const practiceLine = (/** @type {RecentClass} */ one) =>
    h("div", { class: "row" }, words(describe(one)), button(one, one.title));
  showList("practices", "Earlier practice tables", recent.filter(({ kind }) => kind === "practice").map(practiceLine));

  const tournamentLine = (/** @type {StoredTournament} */ one) => {
    const { folder, title, players, finished } = one;
    const href = `/report?${new URLSearchParams({ folder })}`;
    return h(
      "div",
      { class: "row" },
      words(h("strong", {}, folder), ` ${title}; ${count(players, "player")}`),
      finished ? h("span", { class: "quiet" }, "Finished") : h("strong", { class: "unfinished" }, "Unfinished"),
      h("a", { class: "button", href, "aria-label": `Report of ${folder}` }, "Report"),
      button(one, folder),
    );
  };
  showList("stored", "Earlier tournaments", tournaments.map(tournamentLine));

  const [last] = recent;
  byId("last").hidden = !last || last.open;
  if (!last) return;
  const lead = last.kind === "practice" ? "The last class: practice tables." : "The last class: a tournament.";
  const again = h("button", { class: "primary", click: () => reopen(last.folder) }, "Reopen the last class");
  fill(byId("last"), words(h("strong", {}, lead), ` ${describe(last)}`), again);
}
