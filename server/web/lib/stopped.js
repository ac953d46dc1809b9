// Resuming a stopped match from a page.

import { call } from "./api.js";
import { h, refill } from "./dom.js";
import { stopFeatured } from "./launch.js";
import { attempt } from "./page.js";
import { count, number } from "./words.js";

/** @typedef {{ id: string, title: string, players: string[], games: number, planned: number }} StoppedMatch */

/**
 * A button that resumes a match, and leads to its board.
 * @param {{ id: string } | { log: string }} wanted Its first id, or its log.
 * @param {boolean} [isFeatured] Whether it takes the place of the match that everybody is watching.
 */
export function resumeButton(wanted, isFeatured = true) {
  const resume = async () => {
    if (isFeatured && !(await stopFeatured("Stop it and resume", "id" in wanted ? wanted.id : undefined))) return;
    const { id, featured } = await call("/api/stopped", wanted);
    location.assign(featured ? "/watch" : `/watch?match=${id}`);
  };
  const click = async () => {
    button.disabled = true;
    await attempt(resume);
    button.disabled = false;
  };
  const button = h("button", { class: "primary", click }, "Resume");
  return button;
}

/** @param {StoppedMatch} match */
function line({ id, title, players, games, planned }) {
  const progress = `${number(games)} of ${count(planned, "game")} played`;
  const words = [h("strong", {}, "Stopped: "), `${title}; ${players.join(", ")}; ${progress}`];
  return h("div", { class: "row" }, h("span", { class: "grow" }, ...words), resumeButton({ id }));
}

/**
 * Lists the matches that can be resumed: the latest, and the others on request. It needs control.
 * @param {HTMLElement} parent
 */
export async function showStopped(parent) {
  /** @type {StoppedMatch[]} */
  const stopped = await call("/api/stopped");
  const [latest, ...earlier] = stopped;
  const summary = h("summary", {}, `${number(earlier.length)} more`);
  parent.hidden = !latest;
  refill(parent, stopped, () => [
    latest && line(latest),
    earlier.length > 0 && h("details", {}, summary, h("div", { class: "stack" }, ...earlier.map(line))),
  ]);
}
