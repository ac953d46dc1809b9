// The Replay page. The referee verifies the log and sends one game at a time, as pictures.
// The first game comes inside the page, so that a link shows it with no further request.

import { call } from "../lib/api.js";
import { Board } from "../lib/board.js";
import { showClocks } from "../lib/clocks.js";
import { byId, field, fill, h } from "../lib/dom.js";
import { piecesOf, showCharts, showRules, showScore, showTurn, showTurns } from "../lib/match-panels.js";
import { attempt, showProblem, data, query } from "../lib/page.js";
import { passNote, withPass } from "../lib/passes.js";
import { pictureAfter } from "../lib/picture-change.js";
import { showReview, withMistake } from "../lib/review.js";
import { resumeButton } from "../lib/stopped.js";
import { number, turnName } from "../lib/words.js";
import "./drop.js";
import { showLinks } from "./links.js";
import { showPicker } from "./picker.js";
import { Reviews } from "./review.js";
import { showThoughts } from "./thoughts.js";
import { isVerified, lastGame, placeOfFault, verdict } from "./verdict.js";

/** @import { Frame, Summary, Turn, TurnWords } from "../lib/types.js" */
/** @import { Identity, Log } from "./verdict.js" */

/**
 * @typedef {object} Game
 * @property {Frame[]} frames
 * @property {Turn[]} turns
 * @property {TurnWords[]} words
 * @property {import("./links.js").LinkChange[]} links
 * @property {Summary} before
 * @property {Summary} after
 * @property {boolean} info_hidden
 * @property {string} commitment Of its log, as is `digest`.
 * @property {string | null} digest
 */

const PLAY_MS = 700;

const path = `/api/logs/${encodeURIComponent(query.get("log") ?? "")}`;
const board = new Board(byId("board"));
const reviews = new Reviews(path, () => game?.frames[0].game === wanted.game && show(game));

/** @type {Log} */
let log = data.log;
/** @type {Game | null} */
let game = data.game;

/** Where the reader wants to be. The board follows as soon as that game has come. */
const wanted = {
  game: Math.trunc(Number(query.get("game"))) || 1,
  ply: plyInLink(),
};
/** The same for what the board shows. */
const shown = { game: 0, ply: 0 };
/** @type {typeof wanted | null} Where the reader wanted to be when a game failed to come. */
let missed = null;
let [isFetching, playTimer, linkTimer] = [false, 0, 0];

/** A link names a turn as people count it, or as the JSON's `ply`. */
function plyInLink() {
  const [given, first] = query.has("turn") ? [query.get("turn"), 1] : [query.get("ply"), 0];
  return given === "end" ? Infinity : Math.trunc(Number(given)) - first || 0;
}

/**
 * Whether the file has changed since the page was loaded. Its names and its verdict may have too.
 * @param {Identity} fetched
 */
const hasChanged = ({ commitment, digest }) => commitment !== log.commitment || digest !== log.digest;

function reload() {
  updateLink();
  location.reload();
}

/** @param {Game} game */
function show(game) {
  const { frames, turns, before, after } = game;
  const { rules, score } = log;
  wanted.ply = Math.max(Math.min(wanted.ply, turns.length), 0);
  Object.assign(shown, wanted);
  const frame = frames[wanted.ply];
  const names = score.players.map((player) => player.name);
  const isFaulty = frame.game === log.faulty?.game;
  const hasReview = log.look.has_search && !isFaulty;
  const answer = hasReview ? reviews.of(frame.game) : undefined;
  const review = answer instanceof Error ? undefined : answer;
  if (review && hasChanged(review)) return reload();
  const changes = frames.slice(1, wanted.ply + 1).flatMap(({ change }) => change ?? []);
  const picture = frame.change ? pictureAfter(frames[0].picture, changes) : frame.picture;
  board.draw(withMistake(withPass(picture, passNote(game, wanted.ply, names)), review, wanted.ply), rules.seats);
  showTurn(byId("turn"), frame, log, names);
  showClocks(byId("clocks"), log, names, frame);
  showThoughts(byId("thoughts"), log, names, game, wanted.ply);
  showScore(byId("score"), log, names, frame.result ? after : before, frame);
  showCharts(byId("charts"), log, log.chart, score, frame.game - (frame.result && !isFaulty ? 0 : 1));
  const goToPly = (/** @type {number} */ ply) => go(wanted.game, ply);
  showTurns(byId("turns"), log, game, wanted.ply + 1, (turn) => goToPly(turn - 1));
  if (review) showReview(byId("review"), review, { names, pieces: piecesOf(log), turns }, wanted.ply, goToPly);
  byId("faulty").hidden = !isFaulty;
  byId("review-card").hidden = !hasReview;
  byId("review").hidden = !review;
  byId("review-wait").hidden = Boolean(answer);
  byId("review-retry").hidden = !(answer instanceof Error);
  showLinks(byId("links"), log, names, game.links, wanted.ply, goToPly);
  const isCutShort = !frame.result && wanted.ply === turns.length;
  const position = isCutShort ? `Turn ${wanted.ply + 1}, which breaks the rules` : turnName(wanted.ply, turns.length);
  Object.assign(field("ply"), { max: turns.length, value: wanted.ply, ariaValueText: position });
  byId("ply-text").textContent = position;
}

/** Makes the address a link to where the reader wants to be. */
function updateLink() {
  query.delete("turn");
  query.set("game", String(wanted.game));
  query.set("ply", Number.isFinite(wanted.ply) ? String(wanted.ply) : "end");
  history.replaceState(null, "", `?${query}`);
}

/**
 * Goes to a game and a ply. While scrubbing, one request is out at a time, for the latest target.
 * @param {number} target
 * @param {number} ply
 */
function go(target, ply) {
  Object.assign(wanted, { game: Math.max(Math.min(target, lastGame(log)), 1), ply });
  field("game").value = field("game-number").value = String(wanted.game);
  missed = null;
  // Browsers limit how often the address may change.
  clearTimeout(linkTimer);
  linkTimer = window.setTimeout(updateLink, 300);
  if (game?.frames[0].game === wanted.game) show(game);
  else if (!isFetching) attempt(fetchWanted);
}

async function fetchWanted() {
  isFetching = true;
  /** @type {Game} */
  const fetched = await call(`${path}/games/${wanted.game}`)
    .catch((error) => {
      returnToShown();
      throw error;
    })
    .finally(() => (isFetching = false));
  if (hasChanged(fetched)) return reload();
  game = fetched;
  go(wanted.game, wanted.ply);
}

/** After a failed request, makes the controls agree with the board again. */
function returnToShown() {
  const requested = { ...wanted };
  if (playTimer) togglePlay();
  if (shown.game) go(shown.game, shown.ply);
  missed = requested;
}

/**
 * Takes a step, into the next or the previous game if need be. False if there is none to take.
 * @param {1 | -1} by
 */
function step(by) {
  if (game?.frames[0].game !== wanted.game) return true;
  const [ply, other] = [wanted.ply + by, wanted.game + by];
  if (ply >= 0 && ply <= game.turns.length) go(wanted.game, ply);
  else if (other >= 1 && other <= lastGame(log)) go(other, by > 0 ? 0 : Infinity);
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
    ["review-retry", "", () => reviews.retry()],
    ["", "PageUp", () => go(wanted.game - 1, Infinity)],
    ["", "PageDown", () => go(wanted.game + 1, Infinity)],
  ];
  for (const [id, , action] of actions) if (id) byId(id).addEventListener("click", action);
  addEventListener("keydown", (event) => {
    const action = actions.find(([, key]) => key && key === event.key)?.[2];
    // A slider's own use of these keys is overruled, but a number that is being typed needs some.
    const isEditing = event.target === field("game-number") && !event.key.startsWith("Page");
    if (!action || isEditing || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    action();
  });
  field("game-number").addEventListener("keyup", ({ key }) => {
    if (key === "Enter") field("game").focus();
  });
  addEventListener("online", () => missed && go(missed.game, missed.ply));
  field("ply").addEventListener("input", () => go(wanted.game, field("ply").valueAsNumber));
  for (const [id, event] of [
    ["game", "input"],
    ["game-number", "change"],
  ]) {
    field(id).max = String(lastGame(log));
    field(id).addEventListener(event, () => go(Math.trunc(field(id).valueAsNumber) || 1, Infinity));
  }
}

function showVerdict() {
  const name = h("bdi", {}, query.get("file") ?? log.name);
  const others = h("a", { href: "/replay" }, "other logs");
  const link = new URLSearchParams({ ...Object.fromEntries(query), ...placeOfFault(log) });
  link.delete("turn");
  const toFault = log.faulty && h("a", { href: `?${link}` }, `Show game ${log.faulty.game}`);
  fill(byId("verdict"), ...verdict(log, toFault), h("p", { class: "small quiet" }, name, " · ", others));
  if (!isVerified(log) || !log.score.games) byId("findings").append(byId("verdict"));
}

/** A dropped log is only a copy, so it cannot be added to. */
async function offerToResume() {
  const isStopped = log.verified && log.stop_cause && !log.score.seed && /\.jsonl$/i.test(log.name);
  if (isStopped && (await call("/api/site")).control) byId("verdict").append(resumeButton({ log: log.name }));
}

async function begin() {
  showVerdict();
  attempt(offerToResume);
  if (!lastGame(log)) return showPicker();
  byId("match").hidden = false;
  byId("game-row").hidden = lastGame(log) < 2;
  byId("game-text").textContent = `of ${number(lastGame(log))}`;
  showRules(byId("rules"), log);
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
    await begin();
  } catch (error) {
    showProblem(/** @type {Error} */ (error).message);
    await showPicker();
  }
}

attempt(main);
