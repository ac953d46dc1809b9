// The Nim page: two games from the same piles against a scheme, as an ordinary refereed match.

import { call, store, stored } from "../lib/api.js";
import { Board } from "../lib/board.js";
import { byId, field, h, refill } from "../lib/dom.js";
import { answer, followMatch, myTurn, controlMatch, takeSeat } from "../lib/match-client.js";
import { attempt, data, sentence } from "../lib/page.js";
import { turnText } from "../lib/words.js";

/** @import { State } from "../lib/types.js" */

/** @type {Record<string, string>} */
const NAMES = { s1: "S1", nimsum: "nim-sum" };
const YOU = 1;

const form = /** @type {HTMLFormElement} */ (byId("form"));
const opponent = /** @type {RadioNodeList} */ (form.elements.namedItem("opponent"));

/** @type {State | null} */
let state = null;
let [isStarting, hasStarted] = [false, false];

const board = new Board(byId("board"), (move) => answer(state, move));

async function start() {
  if (isStarting) return;
  isStarting = hasStarted = true;
  await attempt(async () => {
    const kind = opponent.value;
    const players = [
      { kind: "human", name: "You" },
      { kind, name: NAMES[kind] },
    ];
    const request = {
      preset: "nim",
      piles: field("piles").value.trim() || null,
      players,
      featured: false,
    };
    const { problem } = await call("/api/command", request);
    if (problem) throw new Error(problem);
    if (!(await call("/api/site")).control) {
      throw new Error(
        "only the control link starts matches here; run `referee gui` to play on your own machine",
      );
    }
    if (state && state.status !== "over") await controlMatch(state.id, "stop");
    const { id } = await call("/api/matches", request);
    await takeSeat(id, YOU);
    store("nim", id);
    store("nim opponent", kind);
    lookAgain();
  });
  isStarting = false;
}

/**
 * What has just happened, and what is next.
 * @param {State} state
 */
function headline(state) {
  const { frame, turns, words, seats, status } = state;
  const other = seats[1].name;
  const last = turns.at(-1);
  const did = last
    ? `${last.seat === YOU ? "You" : other} ${last.move ? "took " : ""}${turnText(last, words[turns.length - 1])}.`
    : "";
  if (frame?.result) return [frame.result.winner === YOU ? "You win" : `${other} wins`, did];
  if (status === "over") return ["Stopped", ""];
  if (!frame) return ["Starting…", ""];
  return [frame.mover === YOU ? "Your move" : `${other} is thinking…`, did];
}

/**
 * Each game's winner, from the score after it.
 * @param {State} state
 */
function results({ chart, seats }) {
  return ["you open", `${seats[1].name} opens`].map((opener, at) => {
    const [before, after] = [chart.at(at), chart.at(at + 1)];
    const winner =
      before && after && (after.wins[0] > before.wins[0] ? "You won" : `${seats[1].name} won`);
    return [`Game ${at + 1}, ${opener}`, winner ?? "–"];
  });
}

/** @param {State} state */
function outcome({ status, score, seats }) {
  if (status !== "over" || !score) return "";
  const verdicts = [`${seats[1].name} wins both games.`, "One game each.", "You win both games."];
  return score.stopped ? sentence(score.stopped) : verdicts[score.players[0].wins];
}

/** @param {State} state */
function show(state) {
  const turn = myTurn(state);
  const [[main, aside], games, verdict] = [headline(state), results(state), outcome(state)];
  board.draw(state.frame?.picture ?? data.empty, 2, turn?.asked?.legal, YOU);
  byId("progress").textContent =
    `Game ${state.frame?.game ?? 1} of 2, against ${state.seats[1].name}`;
  byId("yield").ariaDisabled = String(!turn);
  refill(byId("turn"), [main, aside], () => [
    h("strong", {}, main),
    h("span", { class: "quiet" }, aside),
  ]);
  refill(byId("outcome"), verdict, () => [verdict]);
  refill(byId("results"), games, () =>
    games.map(([game, winner]) => h("li", {}, h("span", {}, game), h("strong", {}, winner))),
  );
}

board.draw(data.empty, 2);
opponent.value = stored("nim opponent") ?? "s1";
byId("yield").addEventListener("click", () => answer(state, null));
form.addEventListener("submit", (event) => {
  event.preventDefault();
  start();
});
form.addEventListener("change", ({ target }) => {
  // A match that nobody has moved in can be changed at once.
  const isUntouched = state?.frame?.game === 1 && !state.turns.length;
  if (target !== byId("piles") && isUntouched) start();
});
const lookAgain = followMatch(
  (latest) => {
    state = latest;
    if (latest) show(latest);
    else if (!hasStarted) start();
  },
  () => stored("nim") ?? "none",
);
