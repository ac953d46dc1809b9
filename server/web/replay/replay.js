// The Replay page. The referee verifies the log and sends one game at a time, as pictures.
// The first game comes inside the page, so that a link is whole as soon as it has loaded.

import { call } from "../lib/api.js";
import { Board } from "../lib/board.js";
import { byId, field, fill, h } from "../lib/dom.js";
import { showCharts, showRules, showScore, showTurn, showTurns } from "../lib/match-panels.js";
import { attempt, showProblem, data, query, sentence } from "../lib/page.js";
import { count, number } from "../lib/words.js";
import { showPicker } from "./picker.js";

/** @import { Frame, Look, Point, Rules, Summary, Turn, TurnWords } from "../lib/types.js" */

/**
 * @typedef {object} Log
 * @property {string} name
 * @property {boolean} verified
 * @property {string | null} problem
 * @property {string | null} digest
 * @property {number | null} torn_line
 * @property {Rules} rules
 * @property {Look} look
 * @property {Summary} score Of the games that verified.
 * @property {Point[]} chart
 */

/**
 * @typedef {object} Game
 * @property {Frame[]} frames
 * @property {Turn[]} turns
 * @property {TurnWords[]} words
 * @property {Summary} before
 * @property {Summary} after
 */

const PLAY_MS = 700;

const path = `/api/logs/${encodeURIComponent(query.get("log") ?? "")}`;
const board = new Board(byId("board"));

/** @type {Log} */
let log = data.log;
/** @type {Game | null} */
let game = data.game;

/** Where the reader wants to be. The board follows as soon as that game has come. */
const wanted = {
  game: Math.trunc(Number(query.get("game"))) || 1,
  ply: query.get("ply") === "end" ? Infinity : Math.trunc(Number(query.get("ply"))) || 0,
};
let [isFetching, playTimer, linkTimer] = [false, 0, 0];

/** @param {Game} game */
function show(game) {
  const { frames, turns, before, after } = game;
  const { rules, score } = log;
  wanted.ply = Math.max(Math.min(wanted.ply, turns.length), 0);
  const frame = frames[wanted.ply];
  const names = score.players.map((player) => player.name);
  board.draw(frame.picture, rules.seats);
  showTurn(byId("turn"), frame, log, names);
  showScore(byId("score"), log, names, frame.result ? after : before, frame);
  showCharts(byId("charts"), log, log.chart, score, frame.game - (frame.result ? 0 : 1));
  showTurns(byId("turns"), log, game, wanted.ply, (ply) => go(wanted.game, ply));
  Object.assign(field("ply"), { max: turns.length, value: wanted.ply });
  byId("ply-text").textContent = `${wanted.ply} of ${turns.length}`;
}

/** Keeps the address a link to what is shown. Browsers limit how often it may change. */
function updateLink() {
  clearTimeout(linkTimer);
  linkTimer = window.setTimeout(() => {
    query.set("game", String(wanted.game));
    query.set("ply", Number.isFinite(wanted.ply) ? String(wanted.ply) : "end");
    history.replaceState(null, "", `?${query}`);
  }, 300);
}

/**
 * Goes to a game and a ply. While scrubbing, one request is out at a time, for the latest wish.
 * @param {number} target
 * @param {number} ply
 */
function go(target, ply) {
  Object.assign(wanted, { game: Math.max(Math.min(target, log.score.games), 1), ply });
  field("game").value = field("game-number").value = String(wanted.game);
  updateLink();
  if (game?.frames[0].game === wanted.game) return show(game);
  if (isFetching) return;
  isFetching = true;
  attempt(async () => {
    game = await call(`${path}/games/${wanted.game}`).finally(() => (isFetching = false));
    go(wanted.game, wanted.ply);
  });
}

/**
 * Takes a step, into the next or the previous game if need be. False if there is none to take.
 * @param {1 | -1} by
 */
function step(by) {
  if (game?.frames[0].game !== wanted.game) return true;
  const [ply, other] = [wanted.ply + by, wanted.game + by];
  if (ply >= 0 && ply <= game.turns.length) go(wanted.game, ply);
  else if (other >= 1 && other <= log.score.games) go(other, by > 0 ? 0 : Infinity);
  else return false;
  return true;
}

function togglePlay() {
  clearInterval(playTimer);
  playTimer = playTimer ? 0 : window.setInterval(() => step(1) || togglePlay(), PLAY_MS);
  byId("play").textContent = playTimer ? "Pause" : "Play";
}

function listen() {
  /** @type {[string, string, () => unknown][]} Each action's button and key. */
  const actions = [
    ["first", "Home", () => go(wanted.game, 0)],
    ["back", "ArrowLeft", () => step(-1)],
    ["next", "ArrowRight", () => step(1)],
    ["last", "End", () => go(wanted.game, Infinity)],
    ["play", "", togglePlay],
    ["", "PageUp", () => go(wanted.game - 1, Infinity)],
    ["", "PageDown", () => go(wanted.game + 1, Infinity)],
  ];
  for (const [id, , action] of actions) if (id) byId(id).addEventListener("click", action);
  addEventListener("keydown", (event) => {
    const action = actions.find(([, key]) => key === event.key)?.[2];
    if (!action || event.target instanceof HTMLInputElement || event.altKey || event.metaKey)
      return;
    event.preventDefault();
    action();
  });
  field("ply").addEventListener("input", () => go(wanted.game, field("ply").valueAsNumber));
  for (const [id, event] of [
    ["game", "input"],
    ["game-number", "change"],
  ]) {
    field(id).max = String(log.score.games);
    field(id).addEventListener(event, () => go(Math.trunc(field(id).valueAsNumber) || 1, Infinity));
  }
}

function showVerdict() {
  const { verified, problem, digest, torn_line, score } = log;
  const games = count(score.games, "game");
  const lines = verified
    ? [`${games}, checked against the rules and the seed`, score.stopped]
    : [problem, `the rules allow the ${games} shown here`];
  if (verified && !digest) lines.push("it has no digest, so an edit that is legal would not show");
  if (torn_line) lines.push(`line ${torn_line} is torn, and was skipped`);
  fill(
    byId("verdict"),
    h("h2", { class: verified ? "good" : "bad" }, verified ? "✓ Verified" : "✗ Does not verify"),
    h("p", { class: "small" }, lines.map((line) => sentence(line ?? "")).join(" ")),
    digest && h("p", { class: "small quiet digest" }, `Digest ${digest}`),
    h(
      "p",
      { class: "small quiet" },
      query.get("file") ?? log.name,
      " · ",
      h("a", { href: "/replay" }, "other logs"),
    ),
  );
}

function begin() {
  if (!log.score?.games) {
    const why = log.verified ? "verifies, but holds no game" : `does not verify: ${log.problem}`;
    throw new Error(`the file ${query.get("file") ?? log.name} ${why}`);
  }
  byId("match").hidden = false;
  byId("game-row").hidden = log.score.games < 2;
  byId("game-text").textContent = `of ${number(log.score.games)}`;
  showRules(byId("rules"), log);
  showVerdict();
  listen();
  go(wanted.game, wanted.ply);
}

async function main() {
  if (!query.has("log")) return showPicker();
  try {
    if (data.problem) throw new Error(data.problem);
    if (!log) {
      byId("reading").textContent = "Verifying the log…";
      log = await call(path).finally(() => fill(byId("reading")));
    }
    begin();
  } catch (error) {
    showProblem(/** @type {Error} */ (error).message);
    await showPicker();
  }
}

attempt(main);
