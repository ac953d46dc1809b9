// Stepping through some of a tournament's games. It only lays out the turns that were logged.

import { Board, mark, symbol } from "../lib/board.js";
import { byId, field, fill, h, refill } from "../lib/dom.js";

/**
 * @typedef {import("../lib/board.js").Move} Move
 * @typedef {import("../lib/types.js").Turn} Turn
 * @typedef {{ players: string[], log: string, number: number, game: number, first: number,
 *   line: Move[], piles?: number[], opening?: number, turns: Turn[], winner: number | null,
 *   reason: string }} SampleGame
 */

/**
 * The position after `ply` turns.
 * @param {SampleGame} game
 * @param {number} ply
 * @param {number} size
 * @returns {import("../lib/board.js").Picture}
 */
function picture({ turns, piles, line }, ply, size) {
  const cells = Array.from({ length: size }, () => Array(size).fill("."));
  const left = piles && [...piles];
  let last;
  for (const { seat, move } of turns.slice(0, ply)) {
    last = move ?? last;
    if (move && left) left[move[0]] -= move[1];
    else if (move) cells[move[0]][move[1]] = seat;
  }
  if (left) return { piles: left, last };
  const board = cells.map((row) => row.join(""));
  return { board, last, blocked: turns[ply]?.blocked, line: ply === turns.length ? line : [] };
}

/** @param {SampleGame} game */
function result({ winner, players, reason }) {
  return winner ? `${players[winner - 1]} wins (${reason.replace("_", " ")})` : "A draw";
}

/**
 * What has just happened.
 * @param {SampleGame} game
 * @param {number} ply
 */
function caption(game, ply) {
  const { turns, players, piles, opening = 0 } = game;
  if (!ply) return `${players[game.first - 1]} opens.`;
  const { seat, move, out, detail } = turns[ply - 1];
  let deed = `is out (${out}${detail ? `: ${detail}` : ""})`;
  if (move) deed = piles ? `takes ${move[1]} from row ${move[0] + 1}` : `plays ${move}`;
  const drawn = ply <= opening ? ", a random opening move" : "";
  const end = ply === turns.length ? ` ${result(game)}.` : "";
  return `Turn ${ply} of ${turns.length}: ${players[seat - 1]} ${deed}${drawn}.${end}`;
}

/** @param {SampleGame} game */
const pairingOf = ({ players }) => players.toSorted().join(" – ");

/** The games section of the page. */
export class GameStepper {
  #board = new Board(byId("board"));
  /** @type {SampleGame[]} */
  #games = [];
  #size = 0;
  #ply = field("ply");

  constructor() {
    byId("pairing").addEventListener("change", () => this.#list());
    byId("game").addEventListener("change", () => this.#go(Infinity));
    this.#ply.addEventListener("input", () => this.#go(this.#ply.valueAsNumber));
    const steps = { first: -Infinity, back: -1, forward: 1, last: Infinity };
    for (const [id, step] of Object.entries(steps)) {
      byId(id).addEventListener("click", () => this.#go(this.#ply.valueAsNumber + step));
    }
  }

  /**
   * Offers these games, keeping the reader's place if it is still among them.
   * @param {SampleGame[]} games
   * @param {number} size The side of the board.
   */
  offer(games, size) {
    [this.#games, this.#size] = [games, size];
    byId("games").hidden = !games.length;
    const pairings = [...new Set(games.map(pairingOf))].sort();
    choices("pairing", pairings.map((name) => [name, name]));
    this.#list();
  }

  #ofPairing() {
    return this.#games.filter((game) => pairingOf(game) === field("pairing").value);
  }

  #list() {
    const label = (/** @type {SampleGame} */ game) => `${game.number}: ${result(game)}`;
    choices("game", this.#ofPairing().map((game) => [String(game.number), label(game)]));
    if (this.#ply.dataset.game !== this.#chosen()) this.#go(Infinity);
  }

  #chosen() {
    return `${field("game").value} ${field("pairing").value}`;
  }

  /** @param {number} wanted */
  #go(wanted) {
    const game = this.#ofPairing().find(({ number }) => String(number) === field("game").value);
    if (!game) return;
    const [ply, seats] = [Math.max(0, Math.min(wanted, game.turns.length)), game.players.length];
    this.#ply.max = String(game.turns.length);
    this.#ply.value = String(ply);
    this.#ply.dataset.game = this.#chosen();
    this.#board.draw(picture(game, ply, this.#size), seats);
    const seat = (/** @type {string} */ name, /** @type {number} */ at) =>
      h("span", {}, !game.piles && mark(symbol(at + 1, seats), at + 1), ` ${name}`);
    fill(byId("seats"), ...game.players.map(seat));
    fill(byId("caption"), caption(game, ply));
    const more = "The first games of each pairing are shown; the logs have them all.";
    fill(byId("source"), `Game ${game.game} of ${game.log}. ${more}`);
  }
}

/**
 * Fills a select, keeping its choice.
 * @param {string} id
 * @param {string[][]} options Each a value and a label.
 */
function choices(id, options) {
  const [select, chosen] = [field(id), field(id).value];
  refill(select, options, () => options.map(([value, label]) => h("option", { value }, label)));
  if (options.some(([value]) => value === chosen)) select.value = chosen;
}
