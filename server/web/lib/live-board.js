// The live board with its controls, as the Watch and Wire pages have it.

import { call } from "./api.js";
import { Board } from "./board.js";
import { byId, h, refill } from "./dom.js";
import { answer, followMatch, isMine, myTurn, controlMatch } from "./match-client.js";
import { showRules, showTurn } from "./match-panels.js";
import { attempt, showProblem, data, query, sentence } from "./page.js";
import { count, number, pace } from "./words.js";

/** @import { Site } from "./api.js" */
/** @import { State } from "./types.js" */

/** @type {State | null} */
let current = null;

/**
 * @param {string} action
 * @param {number} [pause]
 */
const control = (action, pause) => attempt(() => controlMatch(current?.id ?? "", action, pause));

const toggle = h("button", {
  class: "primary",
  click: () => control(current?.held ? "play" : "pause"),
});
const speed = h("input", { type: "range", min: 0, max: 1, step: 0.1, id: "pace" });
const speedText = h("output", { for: "pace", "aria-live": "off" });
speed.addEventListener("input", () => control("speed", Number(speed.value)));
const controls = h(
  "div",
  { class: "stack" },
  h(
    "div",
    { class: "buttons" },
    toggle,
    h("button", { click: () => control("step") }, "Step"),
    h("button", { click: () => control("stop") }, "Stop"),
  ),
  h("div", { class: "slider" }, h("label", { for: "pace" }, "Pace"), speedText, speed),
);
const outcome = h("div", { class: "stack", role: "status" });
const yieldButton = h("button", { click: () => answer(current, null) }, "Yield this game");
const clock = h("span", { class: "quiet small" });
const playerControls = h("div", { class: "row" }, yieldButton, clock);

/**
 * What a match that is over has to say, and where to go from it.
 * @param {State} state
 * @param {Site} site
 */
function ending({ score }, site) {
  const text = score?.stopped ? sentence(score.stopped) : "The match is over.";
  const replay = score?.log && `/replay?${new URLSearchParams({ log: score.log })}`;
  return [
    h("p", {}, text),
    data.gui &&
      h(
        "div",
        { class: "buttons" },
        site.control && h("a", { class: "button primary", href: "/" }, "New match"),
        replay && h("a", { class: "button", href: replay }, "Replay"),
      ),
  ];
}

/**
 * @param {State} state
 * @param {Site} site
 * @param {Board} board
 */
function show(state, site, board) {
  const { rules, look, frame, status, seats } = state;
  const isOver = status === "over";
  const turn = myTurn(state);
  const mine = seats.filter((seat) => isMine(state, seat));
  showRules(byId("rules"), state);
  const game = frame
    ? `Game ${number(frame.game)} of ${number(state.games)}`
    : count(state.games, "game");
  byId("progress").textContent = game + (state.held && !isOver ? " · paused" : "");
  board.draw(frame?.picture ?? look.empty, rules.seats, turn?.asked?.legal, turn?.seat);
  // At full speed a screen reader could never keep up.
  byId("turn").ariaLive = state.pause || mine.length || state.held ? "polite" : "off";
  if (frame && (frame.result || !isOver)) {
    showTurn(
      byId("turn"),
      frame,
      state,
      seats.map((seat) => seat.name),
      Boolean(turn),
    );
  } else {
    refill(byId("turn"), status, () => [
      h("strong", {}, isOver ? "Stopped" : "Waiting for the players"),
    ]);
  }
  toggle.textContent = state.held ? "Play" : "Pause";
  speedText.textContent = pace(state.pause);
  if (document.activeElement !== speed) speed.value = String(state.pause);
  yieldButton.ariaDisabled = String(!turn);
  clock.textContent = mine[0]?.move_time ? `You have ${mine[0].move_time} s for a move.` : "";
  refill(outcome, [isOver, isOver && state.id], () => (isOver ? ending(state, site) : []));
  [playerControls.hidden, controls.hidden, outcome.hidden] = [
    isOver || !mine.length,
    isOver || !site.control,
    !isOver,
  ];
  byId("controls").hidden = playerControls.hidden && controls.hidden && outcome.hidden;
}

/**
 * Runs a page that has #match, #idle, #rules, #progress, #turn, #board and #controls.
 * @param {(state: State, site: Site) => void} showMore Draws the rest of the page.
 */
export async function runLiveBoard(showMore) {
  /** @type {Site | void} */
  const site = await call("/api/site").catch((error) => showProblem(error.message));
  if (!site) return;
  const board = new Board(byId("board"), (move) => answer(current, move));
  byId("controls").append(playerControls, controls, outcome);
  byId("idle").append(
    h("h1", {}, query.has("match") ? "That match is gone" : "No match is being played"),
    query.has("match")
      ? h("p", {}, h("a", { href: location.pathname }, "Turn to the latest one"))
      : h("p", { class: "quiet" }, "This page turns to the next one when it starts."),
  );
  if (site.control && data.gui)
    byId("idle").append(h("a", { class: "button primary", href: "/" }, "Set up a match"));
  followMatch((state) => {
    current = state;
    [byId("idle").hidden, byId("match").hidden] = [Boolean(state), !state];
    if (!state) return;
    show(state, site, board);
    showMore(state, site);
  });
}
