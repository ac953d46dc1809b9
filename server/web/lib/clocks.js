// Each seat's game clock, in a match that has `--time`.

import { h, refill } from "./dom.js";
import { badge } from "./match-panels.js";
import { playerName } from "./words.js";

/** @import { Frame, Match } from "./types.js" */

/** Below this a clock shows tenths of a second. */
const TENTHS_MS = 20_000;

/** Below this the mover's clock turns red. */
const HURRY_MS = 5000;

/**
 * `1:05`, `1:00:00`, or `0:09.3`. It is rounded down, so it never shows time that is not there.
 * @param {number} ms
 */
export function clockText(ms) {
  const [hours, minutes, seconds] = [ms / 3_600_000, (ms / 60_000) % 60, (ms / 1000) % 60];
  const two = (/** @type {number} */ value) => String(Math.floor(value)).padStart(2, "0");
  const start = hours >= 1 ? `${Math.floor(hours)}:${two(minutes)}` : Math.floor(minutes);
  return `${start}:${two(seconds)}${ms < TENTHS_MS ? `.${Math.floor(ms / 100) % 10}` : ""}`;
}

/**
 * `60 s for a game, and 0.5 s more with each move`.
 * @param {string} time As `--time` takes it.
 */
export function timeWords(time) {
  const [base, increment] = time.split("+");
  return `${base} s for a game${Number(increment) ? `, and ${increment} s more with each move` : ""}`;
}

/**
 * Fills `parent`, or hides it if `frame` has no clocks.
 * @param {HTMLElement} parent
 * @param {Match} match
 * @param {string[]} names
 * @param {Frame | null} frame
 */
export function showClocks(parent, match, names, frame) {
  const clocks = frame?.clock_ms ?? [];
  parent.hidden = !clocks.length;
  const clock = (/** @type {number} */ ms, /** @type {number} */ at) => {
    const isMover = frame?.mover === at + 1;
    return h(
      "span",
      { class: isMover && ms < HURRY_MS && "bad", "aria-current": isMover && "true" },
      badge(at + 1, match),
      clocks.length === 2 && playerName(names[at]),
      h("strong", {}, clockText(ms)),
    );
  };
  refill(parent, [clocks, frame?.mover, names, match.rules], () => clocks.map(clock));
}
