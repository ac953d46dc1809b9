// Keeping a page up to date, through broken networks and restarts of the referee.

import { call, follow } from "./api.js";
import { data, showProblem } from "./page.js";

/** How often a page polls the referee, and how long it waits for an answer. */
const POLL_MS = 1000;
const TIMEOUT_MS = 8000;

/**
 * Fetches `/api/site`, and retries until the referee answers.
 * @returns {Promise<import("./api.js").Site>}
 */
export async function getSite() {
  for (let hasFailed = false; ; hasFailed = true) {
    try {
      const site = await call("/api/site");
      if (hasFailed) showProblem("");
      return site;
    } catch (error) {
      showProblem(/** @type {Error} */ (error).message);
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    }
  }
}

/**
 * Polls `path`. That is also how a page notices a network that has gone
 * silent, which a WebSocket never tells it.
 * @param {string} path
 * @param {(answer: any) => void} onAnswer
 * @param {(error: Error) => boolean | void} [onLost] Returns true if that was expected, so that no problem is shown.
 * @param {number} [periodMs]
 * @returns {() => void} Polls again at once.
 */
export function poll(path, onAnswer, onLost, periodMs = POLL_MS) {
  let [timer, round, isProblemShown] = [0, 0, false];
  async function ask() {
    clearTimeout(timer);
    const mine = ++round;
    const answer = await call(path, undefined, AbortSignal.timeout(TIMEOUT_MS)).catch((e) => e);
    if (mine !== round) return;
    timer = window.setTimeout(ask, periodMs);
    const isLost = answer instanceof Error;
    const isProblem = isLost && !onLost?.(answer);
    if (isProblem || isProblemShown) showProblem(isProblem ? answer.message : "");
    isProblemShown = isProblem;
    if (!isLost) onAnswer(answer);
  }
  ask();
  return ask;
}

/**
 * Follows the stream that `choose` picks from the answers of `path`, and then each that it picks
 * in its place.
 * @param {string} path
 * @param {(answer: any, id: string) => { id: string, stream: string } | null} choose Gets the id
 *   of the one that is being followed too.
 * @param {(state: any, isLost: boolean) => void} onState Gets null while there is none to follow.
 *   If the referee is lost in mid-stream, it gets the last state again, with `isLost`.
 * @returns {() => void} Polls again at once.
 */
export function followLatest(path, choose, onState) {
  let current = { id: "", isFinished: false, stop: () => {} };
  /** @type {unknown} */
  let last = null;
  let heardAt = 0;
  const drop = () => {
    current.stop();
    current = { id: "", isFinished: false, stop: () => {} };
  };
  const show = (/** @type {unknown} */ state) => {
    [last, heardAt] = [state, performance.now()];
    onState(state, false);
  };
  const onAnswer = (/** @type {unknown} */ answer) => {
    const chosen = choose(answer, current.id);
    if (chosen?.id === current.id) return;
    drop();
    if (!chosen) return show(null);
    const stop = follow(chosen.stream, show, (isFinished) => {
      if (isFinished) current.isFinished = true;
      else lose();
    });
    current = { id: chosen.id, isFinished: false, stop };
  };
  const lose = () => {
    drop();
    onState(last, true);
  };
  return poll(path, onAnswer, () => {
    // If the stream still delivers, the poll timed out only because the page is slow.
    if (current.id && !current.isFinished && performance.now() < heardAt + POLL_MS) return true;
    if (!current.isFinished) lose();
    // A referee that was started for one match or one tournament ends with it.
    return current.isFinished && !data.gui;
  });
}
