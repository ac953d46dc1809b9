// The lobby: a tile for each student, and what the teacher can do about one.

import { call } from "../lib/api.js";
import { confirmed, showDialog } from "../lib/dialog.js";
import { byId, fill, h, refill } from "../lib/dom.js";
import { qrCode } from "../lib/links.js";
import { attempt, copyButton } from "../lib/page.js";
import { nameList, playerName } from "../lib/words.js";
import { removeStudent } from "./removing.js";
import { studentCommand, studentLink, studentPath } from "./student-links.js";

/** @import { Site } from "../lib/api.js" */
/** @import { ClassState, LobbyEntry } from "./types.js" */

const STATES = {
  connected: "✓ connected",
  silent: "! no hello yet",
  dropped: "! dropped out",
  stuck: "! keeps timing out",
  absent: "not here",
};

/** A name with a word this long gets a tile of twice the width, so that the word stays whole. */
const LONG_WORD = /[^\s-]{15}/u;

const FREE = "Free the seat";
const REMOVE = "Remove from the class";

/** @type {ClassState} */
let latest;

/**
 * A student's key, link and command. They are not in the page until now: it is on a projector.
 * @param {string} name
 * @param {Site} site
 */
async function showDetails(name, site) {
  const key = new Map(Object.entries(await call("/api/class/keys"))).get(name);
  const entry = latest.lobby.find((entry) => entry.name === name);
  if (!entry) return;
  const link = studentLink(site, name, key);
  const pageLink = (/** @type {string} */ page, /** @type {string} */ label) =>
    entry.match && h("a", { class: "button", href: `/${page}?match=${entry.match}` }, label);
  const details = [
    h("h2", {}, playerName(name)),
    site.public && qrCode(link),
    h("pre", { class: "wrapped" }, h("code", {}, studentCommand(latest, entry, key))),
    h(
      "div",
      { class: "buttons" },
      copyButton("Copy link", () => link),
      pageLink("watch", "Watch"),
      pageLink("wire", "Wire"),
    ),
  ];
  const chosen = await showDialog(details, ["Close", FREE, REMOVE]);
  if (chosen === REMOVE) return removeStudent(latest, name);
  if (chosen !== FREE) return;
  const what = "The program in that seat is disconnected. A game in progress is not scored.";
  if (await confirmed(`Free the seat of ${name}?`, what, "Free it")) {
    await call("/api/class/control", { action: "free", name });
  }
}

/**
 * @param {LobbyEntry} entry
 * @param {Site} site
 */
function tile({ name, port }, site) {
  const click = () => attempt(() => showDetails(name, site));
  const label = `Port ${port}: show the key and link of ${name}`;
  return h(
    "li",
    { "data-width": LONG_WORD.test(name) ? "double" : "single" },
    h("a", { href: studentPath(name) }, playerName(name)),
    h("span", { class: "state small" }),
    site.owner
      ? h("button", { class: "port", click, title: label, "aria-label": label }, String(port))
      : h("span", { class: "port", title: "Port" }, String(port)),
  );
}

/** @param {LobbyEntry} entry */
function describeState({ state, opponents, results }) {
  const score = results?.games ? ` · won ${results.wins} of ${results.games}` : "";
  if (state !== "playing") return [STATES[state], score];
  return results ? ["playing", score] : ["vs ", ...nameList(opponents)];
}

/**
 * @param {ClassState} state
 * @param {Site} site
 */
export function showLobby(state, site) {
  const { id, lobby } = (latest = state);
  const present = lobby.filter(({ state }) => state === "playing" || state === "connected");
  fill(byId("present"), `${present.length} of ${lobby.length} connected`);
  const list = byId("lobby-entries");
  const seats = lobby.map(({ name, port }) => [name, port]);
  refill(list, [id, seats], () => lobby.map((entry) => tile(entry, site)));
  lobby.forEach((entry, at) => {
    list.children[at].className = entry.state;
    refill(list.children[at].children[1], entry, () => describeState(entry));
  });
}
