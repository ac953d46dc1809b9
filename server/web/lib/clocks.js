// Each seat's game clock, in a match that has `--time`.

import { h, refill } from "./dom.js";
import { badge } from "./match-panels.js";
import { playerName } from "./words.js";

/** @import { Frame, Match } from "./types.js" */

/** Below this a clock shows tenths of a second. */
const TENTHS_MS = 20_000;

/** Below this the mover's clock turns red. */
const LOW_MS = 5000;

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
 * `60 s for a game, and 0.5 s more with each move, but at most 10 s for each move`, or "".
 * @param {string | null} [time] The game clock, as `--time` takes it.
 * @param {number | null} [moveTime] The limit for one move, in seconds.
 */
export function describeTimeLimits(time, moveTime) {
  const [base, increment] = time?.split("+") ?? [];
  const gain = Number(increment) ? `, and ${increment} s more with each move` : "";
  const limits = [base && `${base} s for a game${gain}`, moveTime && `${moveTime} s for each move`];
  return limits.filter(Boolean).join(", but at most ");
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
      { class: isMover && ms < LOW_MS && "bad", "aria-current": isMover && "true" },
      badge(at + 1, match),
      clocks.length === 2 && playerName(names[at]),
      h("strong", {}, clockText(ms)),
    );
  };
  refill(parent, [clocks, frame?.mover, names, match.rules], () => clocks.map(clock));
}
