// The live board with its controls, as the Watch and Wire pages have it.

import { showAbsences } from "./absences.js";
import { Board } from "./board.js";
import { describeTimeLimits, showClocks } from "./clocks.js";
import { byId, field, h, refill, setText } from "./dom.js";
import { getSite } from "./latest.js";
import {
  answer,
  confirmYield,
  controlMatch,
  followMatch,
  isMine,
  leaveSeat,
  myTurn,
  stillRunning,
  stopMatch,
} from "./match-client.js";
import { seatNames, showLiveTurn, showRules } from "./match-panels.js";
import { attempt, copyButton, data, query } from "./page.js";
import { livePicture } from "./passes.js";
import { resumeButton, showStopped } from "./stopped.js";
import { count, number, pace, rulesFlag, sentence, shellWord } from "./words.js";

/** @import { Site } from "./api.js" */
/** @import { State } from "./types.js" */

/** @type {State | null} */
let current = null;

/**
 * @param {string} action
 * @param {number} [pause]
 */
const control = (action, pause) => attempt(() => controlMatch(current?.id ?? "", action, pause));

/** With this many seconds left, the countdown turns red. */
const LOW_SECONDS = 5;

/** @param {State} state */
const mySeats = (state) => state.seats.filter((seat) => isMine(state, seat));

/**
 * The seat that Yield and Leave act on: of several at this screen, the mover's.
 * @param {State} state
 */
const actingSeat = (state) => mySeats(state).find(({ seat }) => seat === state.frame?.mover) ?? mySeats(state).at(0);

/**
 * The name in that seat, if "you" could mean several people.
 * @param {State} state
 */
function actingName(state) {
  const seat = mySeats(state).length > 1 && actingSeat(state);
  return seat ? seatNames(state)[seat.seat - 1] : undefined;
}

async function leave() {
  const [state, seat] = [current, current && actingSeat(current)];
  if (state && seat) await leaveSeat(state, seat.seat);
}

async function yieldGame() {
  const state = current;
  if (state && myTurn(state) && (await confirmYield(state, actingName(state)))) answer(state, null);
}

async function stop() {
  const state = current;
  if (state) await stopMatch(state, () => Boolean(stillRunning(state.id)));
}

/**
 * How to play the games that a stopped match has left.
 * @param {State} state
 */
function howToResume({ first_id: id, featured, score, rules, seats }) {
  // The seed is revealed once nothing is left to play.
  if (!score || score.seed) return [];
  if (data.gui) return [resumeButton({ id }, featured)];
  if (!score.log) return [];
  // A match with open seats gets its pages back without being asked.
  const pages = seats.every(({ kind }) => kind === "program") ? " --http 0" : "";
  const command = `referee resume ${shellWord(score.log)}${rulesFlag(rules)}${pages}`;
  return [
    h("p", { class: "quiet small" }, "To play the rest, run this in the folder of that log:"),
    h("pre", { class: "wrapped" }, h("code", {}, command)),
    copyButton("Copy", () => command),
  ];
}

/**
 * How a match ended, and the links to follow from there.
 * @param {State} state
 * @param {Site} site
 */
function ending(state, site) {
  const { score, of_class: ofClass, stop_words: stopped } = state;
  const text = stopped ? sentence(stopped) : "The match is over.";
  if (ofClass) return [h("p", {}, text), h("a", { class: "button", href: "/class" }, "The class")];
  const log = score?.log;
  const replay = log && `/replay?${new URLSearchParams({ log })}`;
  return [
    h("p", {}, text),
    log && h("p", { class: "quiet small log" }, "Its log is ", h("code", {}, log), "."),
    ...(site.control ? howToResume(state) : []),
    data.gui &&
      h(
        "div",
        { class: "buttons" },
        site.control && h("a", { class: score?.seed ? "button primary" : "button", href: "/" }, "New match"),
        replay && h("a", { class: "button", href: replay }, "Replay"),
      ),
  ];
}

/** @param {State} state */
function showCountdown(state) {
  const { move_time: limit, seconds_left: left } = actingSeat(state) ?? {};
  const rule = describeTimeLimits(state.time, limit);
  const [countdown, name] = [byId("countdown"), actingName(state)];
  byId("clock-rule").textContent = rule && `${name ? `${name} has` : "You have"} ${rule}.`;
  countdown.hidden = !limit || state.status !== "playing";
  const paused = state.held ? ", and the clock is stopped" : "";
  const isCounting = typeof left === "number";
  countdown.textContent = isCounting ? `${left} s left${paused}` : `${limit} s for each move`;
  countdown.classList.toggle("counting", isCounting);
  countdown.classList.toggle("bad", isCounting && left <= LOW_SECONDS && !state.held);
}

/**
 * @param {State} state
 * @param {Site} site
 * @param {Board} board
 */
function show(state, site, board) {
  const { rules, frame, status, score } = state;
  const isOver = status === "over";
  const turn = myTurn(state);
  const mine = mySeats(state);
  showRules(byId("rules"), state);
  const planned = count(state.games, "game");
  const before = score?.games ? `${number(score.games)} of ${planned} played` : planned;
  const game = frame ? `Game ${number(frame.game)} of ${number(state.games)}` : before;
  byId("progress").textContent = game + (state.held && !isOver ? " · paused" : "");
  const turnId = [state.id, turn?.asked?.id];
  board.draw(livePicture(state, seatNames(state)), rules.seats, turn?.asked?.legal, turn?.seat, turnId);
  // At full speed a screen reader could never keep up.
  byId("turn").ariaLive = state.pause || mine.length || state.held ? "polite" : "off";
  showLiveTurn(byId("turn"), state, Boolean(turn) && mine.length === 1);
  showAbsences(byId("absences"), state);
  byId("play").textContent = state.held ? "Play" : "Pause";
  byId("pace-words").textContent = pace(state.pause);
  if (document.activeElement !== field("pace")) field("pace").value = String(state.pause);
  byId("yield").ariaDisabled = String(!turn);
  setText(byId("leave"), mine.length > 1 ? `Leave seat ${actingSeat(state)?.seat}` : "Leave the seat");
  showClocks(byId("clocks"), state, seatNames(state), frame);
  showCountdown(state);
  refill(byId("ending"), [isOver, isOver && state.id], () => (isOver ? ending(state, site) : []));
  const mayControl = state.of_class ? site.owner : site.control;
  byId("player-controls").hidden = isOver || !mine.length;
  byId("match-controls").hidden = isOver || !mayControl;
  byId("ending").hidden = !isOver;
  byId("controls").hidden = !isOver && !mine.length && !mayControl;
}

/**
 * What a page says in place of a match.
 * @param {Site} site
 * @param {boolean} isLost
 */
function noMatch(site, isLost) {
  if (isLost) {
    const hope = "If it comes back, or its match is resumed, this page catches up.";
    return [h("h1", {}, "The referee does not answer"), h("p", { class: "quiet" }, hope)];
  }
  const stopped = h("div", { class: "stack stopped", hidden: true });
  if (site.control && data.gui) attempt(() => showStopped(stopped));
  return [
    h("h1", {}, query.has("match") ? "That match is gone" : "No match is being played"),
    query.has("match")
      ? h("p", {}, "If it is resumed, this page shows it. ", h("a", { href: location.pathname }, "Show the latest one"))
      : h("p", { class: "quiet" }, "This page will show the next one when it starts."),
    site.control && data.gui && h("a", { class: "button primary", href: "/" }, "Pick a game"),
    stopped,
  ];
}

/**
 * Runs a page that has #match, #idle, #rules, #progress, #absences, board.html and controls.html.
 * @param {(state: State, site: Site) => void} showMore Draws the rest of the page.
 */
export async function runLiveBoard(showMore) {
  const site = await getSite();
  const board = new Board(byId("board"), (move) => answer(current, move));
  byId("yield").addEventListener("click", yieldGame);
  byId("leave").addEventListener("click", () => attempt(leave));
  byId("play").addEventListener("click", () => control(current?.held ? "play" : "pause"));
  byId("step").addEventListener("click", () => control("step"));
  byId("stop").addEventListener("click", () => attempt(stop));
  byId("pace").addEventListener("input", () => control("speed", field("pace").valueAsNumber));
  followMatch((state, isLost) => {
    current = state;
    // What was said before this match may be out of date after it.
    if (state) refill(byId("idle"), null, () => []);
    [byId("idle").hidden, byId("match").hidden] = [Boolean(state), !state];
    if (!state) return refill(byId("idle"), isLost, () => noMatch(site, isLost));
    show(state, site, board);
    showMore(state, site);
  });
}
