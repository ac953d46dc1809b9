// Stepping through some of a tournament's games, in the pictures that the referee drew of them.

import { Board } from "../lib/board.js";
import { byId, field, fill, h, refill } from "../lib/dom.js";
import { seatMark } from "../lib/marks.js";

/** @import { Cell, Picture } from "../lib/board.js" */
/** @import { Turn } from "../lib/types.js" */

/**
 * @typedef {{ deed: string | null, cells: [number, Cell][], bands?: Picture["bands"],
 *   note?: string }} Step
 * @typedef {{ players: string[], log: string, number: number, game: number, first: number,
 *   opening?: number, turns: Turn[], winner: number | null, reason: string, has_marks: boolean,
 *   scores?: number[], start: Picture, steps: Step[] }} SampleGame
 */

/**
 * The picture after `ply` turns. Each step has only the cells that it changes.
 * @param {SampleGame} game
 * @param {number} ply
 * @returns {Picture}
 */
function picture({ start, steps }, ply) {
  const cells = [...start.cells];
  for (const [index, cell] of steps.slice(0, ply).flatMap((step) => step.cells)) cells[index] = cell;
  return { ...start, cells, bands: steps[ply - 1]?.bands ?? [], note: steps[ply - 1]?.note };
}

/** @param {SampleGame} game */
function result({ winner, players, reason, scores }) {
  const how = scores?.join("–") ?? reason.replace("_", " ");
  return winner ? `${players[winner - 1]} wins (${how})` : "A draw";
}

/**
 * What has just happened.
 * @param {SampleGame} game
 * @param {number} ply
 */
function caption(game, ply) {
  const { turns, players, steps, opening = 0 } = game;
  if (!ply) return `${players[game.first - 1]} opens.`;
  const { seat, out, detail } = turns[ply - 1];
  const deed = steps[ply - 1].deed ?? `is out (${out}${detail ? `: ${detail}` : ""})`;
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
   */
  offer(games) {
    this.#games = games;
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
    this.#board.draw(picture(game, ply), seats);
    const seat = (/** @type {string} */ name, /** @type {number} */ at) =>
      h("span", {}, game.has_marks && seatMark(at + 1, seats, game.start.shape), ` ${name}`);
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
