// The Nim page: two games from the same piles against a scheme, as an ordinary refereed match.
// The match begins with the first move, so that a visit with no move leaves no log.

import { showAbsences } from "../lib/absences.js";
import { call, onRestart, store, stored } from "../lib/api.js";
import { Board } from "../lib/board.js";
import { confirmed } from "../lib/dialog.js";
import { byId, field, h, refill, setText } from "../lib/dom.js";
import { answer, confirmYield, controlMatch, followMatch, myTurn, stillRunning, takeSeat } from "../lib/match-client.js";
import { attempt, data } from "../lib/page.js";
import { remember } from "../lib/remember.js";
import { sentence, turnText } from "../lib/words.js";

/** @import { Move, Picture, State } from "../lib/types.js" */

/** @type {Record<string, string>} */
const NAMES = { s1: "S1", nimsum: "nim-sum" };
const YOU = 1;

const form = /** @type {HTMLFormElement} */ (byId("form"));
const opponent = /** @type {RadioNodeList} */ (form.elements.namedItem("opponent"));

/** @type {{ piles: string, picture: Picture } | null} Piles that wait for the first move. */
let offered = null;
/** The match that this page follows, or "" before its first move. */
let matchId = stored("nim") ?? "";
/** @type {State | null} */
let state = null;
/** @type {{ move: Move | null } | null} The first move or yield, until the referee asks for it. */
let firstAnswer = null;
/** Whether the board has ever had piles on it. */
let hasDrawn = false;

const board = new Board(byId("board"), play);

/**
 * Ends the match, if there is one, and sets out the piles of the next.
 * @param {string} piles With "", they are random.
 */
async function offerPiles(piles) {
  const { problem, ...start } = await call(`/api/nim/start?${new URLSearchParams({ piles })}`);
  if (problem) throw new Error(problem);
  if (!(await mayEndMatch())) return;
  const running = state && state.status !== "over" ? state.id : null;
  [offered, state, firstAnswer, matchId] = [start, null, null, ""];
  store("nim", "");
  store("nim piles", start.piles);
  pollNow();
  showOffer();
  if (running) await controlMatch(running, "stop");
}

/** @param {string} piles */
async function startMatch(piles) {
  if (!(await call("/api/site")).control) {
    throw new Error("only the teacher can start a match here; you can play on your own referee");
  }
  const kind = opponent.value;
  const players = [{ kind: "human" }, { kind, name: NAMES[kind] }];
  const { id } = await call("/api/matches", { preset: "nim", piles, players, featured: false });
  await takeSeat(id, YOU);
  [offered, matchId] = [null, id];
  store("nim", id);
  pollNow();
}

/** @param {Move | null} move Null yields. */
function play(move) {
  if (firstAnswer) return;
  if (!offered) return answer(state, move);
  const { piles } = offered;
  firstAnswer = { move };
  attempt(() =>
    startMatch(piles).catch((error) => {
      firstAnswer = null;
      throw error;
    }),
  );
}

async function yieldGame() {
  const piles = offered;
  if (!piles && !myTurn(state)) return;
  if ((await confirmYield(state)) && offered === piles) play(null);
}

/** Whether the match that is being played, if one is, may be ended. */
async function mayEndMatch() {
  const match = state && stillRunning(state.id);
  const applies = () => Boolean(match && stillRunning(match.id));
  return !match || confirmed("End this match?", "The game on the board is not finished.", "End it", applies);
}

/**
 * What has just happened, and what is next.
 * @param {State} state
 */
function headline(state) {
  const { frame, turns, words, seats, status } = state;
  const other = seats[1].name;
  const last = turns.at(-1);
  const [who, verb] = [last?.seat === YOU ? "You" : other, last?.out ? "" : "took "];
  const did = last ? `${who} ${verb}${turnText(last, words[turns.length - 1])}.` : "";
  if (frame?.result) return [frame.result.winner === YOU ? "You win" : `${other} wins`, did];
  if (status === "over") return ["Stopped", ""];
  if (!frame) return ["Starting…", ""];
  return [frame.mover === YOU ? "Your move" : `${other} is thinking…`, did];
}

/**
 * Each game's winner, from the score after it.
 * @param {string} other The opponent's name.
 * @param {State["chart"]} chart
 */
function showResults(other, chart) {
  const games = ["you open", `${other} opens`].map((opener, at) => {
    const [before, after] = [chart.at(at), chart.at(at + 1)];
    const winner = before && after && (after.wins[0] > before.wins[0] ? "You won" : `${other} won`);
    return [`Game ${at + 1}, ${opener}`, winner ?? "–"];
  });
  refill(byId("results"), games, () =>
    games.map(([game, winner]) => h("li", {}, h("span", {}, game), h("strong", {}, winner))),
  );
}

/** @param {State} state */
function outcome({ status, score, seats, stop_words: stopped }) {
  if (status !== "over" || !score) return "";
  const verdicts = [`${seats[1].name} wins both games.`, "One game each.", "You win both games."];
  return stopped ? sentence(stopped) : verdicts[score.players[0].wins];
}

/**
 * @param {Picture} picture
 * @param {Move[]} legal
 * @param {string[]} headline A few words, and an aside.
 */
function showBoard(picture, legal, [main, aside]) {
  hasDrawn = true;
  showAbsences(byId("absences"), state);
  board.draw(picture, 2, legal, YOU);
  byId("yield").ariaDisabled = String(!legal.length);
  refill(byId("turn"), [main, aside], () => [
    h("strong", {}, main),
    h("span", { class: "quiet" }, aside),
  ]);
}

function showOffer() {
  if (!offered) return;
  const { picture } = offered;
  const legal = picture.cells.flatMap(({ click }) => (click === undefined ? [] : [click]));
  showBoard(picture, legal, ["Your move", ""]);
  showResults(NAMES[opponent.value], []);
  byId("progress").textContent = `Game 1 of 2, against ${NAMES[opponent.value]}`;
  setText(byId("outcome"), "");
}

/** @param {State} state */
function showMatch(state) {
  const other = state.seats[1].name;
  showBoard(state.frame?.picture ?? data.empty, myTurn(state)?.asked?.legal ?? [], headline(state));
  showResults(other, state.chart);
  byId("progress").textContent = `Game ${state.frame?.game ?? 1} of 2, against ${other}`;
  setText(byId("outcome"), outcome(state));
}

/** @param {State | null} latest Null while the referee does not have this page's match. */
function follow(latest) {
  if (latest?.first_id !== matchId) return showNoMatch();
  state = latest;
  if (firstAnswer && myTurn(latest)) {
    answer(latest, firstAnswer.move);
    firstAnswer = null;
  } else if (!firstAnswer || latest.status === "over") {
    firstAnswer = null;
    showMatch(latest);
  }
}

function showNoMatch() {
  if (!hasDrawn) return void attempt(() => offerPiles(stored("nim piles") ?? ""));
  // Piles that wait, and a match that is over, need no referee.
  if (offered || state?.status === "over" || !(state || firstAnswer)) return;
  const picture = state?.frame?.picture ?? data.empty;
  [state, firstAnswer] = [null, null];
  const advice = "Its referee has stopped, or cannot be reached. New match starts another.";
  showBoard(picture, [], ["This match is gone", advice]);
}

board.draw(data.empty, 2);
remember("nim", form);
byId("yield").addEventListener("click", yieldGame);
form.addEventListener("submit", () => attempt(() => offerPiles(field("piles").value)));
form.addEventListener("change", ({ target }) => {
  if (target !== byId("piles")) showOffer();
});
// A reload would set out the piles again, without mentioning the match that was lost.
onRestart(() => pollNow());
const pollNow = followMatch(follow, () => matchId || "none");
