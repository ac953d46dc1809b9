// A student's versions: how each has done, what went wrong with it, and the choice of which plays.

import { call } from "../lib/api.js";
import { byId, fill, h, refill } from "../lib/dom.js";
import { attempt } from "../lib/page.js";
import { count, size } from "../lib/words.js";
import { gameLink, moment, provisionalTag, ratingWords } from "./about.js";

/** @import { Fault, Me, Version } from "./types.js" */

/**
 * Each version's item is kept, so that its errors stay open while its rating changes.
 * @type {Map<number, { heading: HTMLElement, rating: HTMLElement, errors: HTMLElement }>}
 */
const items = new Map();

/** @param {Fault} fault */
function faultItem({ time, match, game, problem, output }) {
  const where = match && game ? h("a", { href: gameLink(match, game) }, `A game of ${moment(time)}`) : moment(time);
  const printed = output.trim() && h("pre", { tabindex: 0 }, output);
  return h("div", { class: "stack" }, h("p", {}, h("span", { class: "quiet" }, where, ": "), problem), printed);
}

/**
 * What went wrong, which is fetched each time that it is opened.
 * @param {Version} version
 * @param {boolean} isOpen
 */
function errors({ version, state }, isOpen) {
  const list = h("div", { class: "stack" });
  const load = async () => fill(list, ...(await call(`/api/ladder/versions/${version}`)).faults.map(faultItem));
  const summary = h("summary", { class: "bad" }, state === "failed" ? "Why it failed" : "Its latest forfeits");
  /** @type {HTMLDetailsElement} */
  const details = h("details", { toggle: () => details.open && attempt(load) }, summary, list);
  details.open = isOpen;
  return details;
}

/**
 * @param {Version} version
 * @param {boolean} isClosed
 * @param {() => void} refresh
 */
function heading({ version, file, bytes, time, state, plays }, isClosed, refresh) {
  const choose = () => attempt(() => call("/api/ladder/choice", { version }).then(refresh));
  const about = h("small", { class: "quiet" }, h("bdi", {}, file), ` · ${size(bytes)} · ${moment(time)}`);
  const button = h("button", { click: choose, "aria-label": `Play this one: version ${version}` }, "Play this one");
  return [
    h("div", {}, h("strong", {}, `Version ${version}`), about),
    plays && h("span", { class: "tag good" }, "plays"),
    state === "trying" && h("span", { class: "tag" }, "being tried…"),
    state === "failed" && h("span", { class: "tag bad" }, "failed"),
    state === "working" && !plays && !isClosed && button,
  ];
}

/** @param {Version} version */
function ratingLine({ rating }) {
  if (!rating) return [];
  const record = `${rating.wins} won, ${rating.draws} drawn and ${rating.losses} lost`;
  const words = `${ratingWords(rating)} after ${count(rating.games, "game")}: ${record} `;
  return [words, rating.provisional && provisionalTag()];
}

/**
 * @param {Me} me
 * @param {() => void} refresh
 */
export function showVersions({ about, versions }, refresh) {
  byId("no-versions").hidden = versions.length > 0;
  for (const version of versions.toReversed()) {
    let item = items.get(version.version);
    if (!item) {
      item = { heading: h("div", { class: "version" }), rating: h("div"), errors: h("div") };
      items.set(version.version, item);
      byId("versions").prepend(h("li", { "data-version": version.version }, item.heading, item.rating, item.errors));
    }
    const { state, plays, problem, rating } = version;
    refill(item.heading, [state, plays, about.closed], () => heading(version, about.closed, refresh));
    refill(item.rating, rating, () => ratingLine(version));
    refill(item.errors, [state, problem], () => [problem && errors(version, version === versions[0])]);
  }
}
