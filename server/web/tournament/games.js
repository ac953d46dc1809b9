// Stepping through some of a tournament's games, in the pictures that the referee drew of them.

import { Board } from "../lib/board.js";
import { fill, h, refill } from "../lib/dom.js";
import { mark, seatMark, useSeatColours } from "../lib/marks.js";
import { passNote, withPass } from "../lib/passes.js";
import { pictureAfter } from "../lib/picture-change.js";
import { thought } from "../lib/thoughts.js";
import { asLabel, describeExit, isolated, playerName, resultSentence, turnName, withoutFlags } from "../lib/words.js";

/** @import { Picture, PictureChange, Turn } from "../lib/types.js" */

/**
 * @typedef {PictureChange & { text?: string, detail?: string, passed?: number }} Step
 * @typedef {{ players: string[], log: string | null, number: number, game: number, first: number,
 *   opening?: number, turns: Turn[], winner: number | null, reason: string,
 *   reason_words: string | null, has_marks: boolean, labels?: string[], scores?: number[], start: Picture,
 *   steps: Step[], review?: import("../lib/review.js").Review,
 *   opens_at?: number | null }} SampleGame
 */

/** @param {SampleGame} game */
const result = (game) => resultSentence(game, game.players, game.reason_words);

/**
 * The turn that the board is at and what was done in it, or how the game ended.
 * @param {SampleGame} game
 * @param {number} ply
 * @returns {import("../lib/dom.js").Child[]}
 */
function caption(game, ply) {
  const { turns, players, steps, opening = 0 } = game;
  const name = `${turnName(ply, turns.length)}: `;
  const at = Math.min(ply, turns.length - 1);
  if (at < 0) return [name, result(game)];
  const { seat, out = "" } = turns[at];
  const { detail } = steps[at];
  const player = playerName(players[seat - 1]);
  const exit = out && ` ${describeExit(out)}${detail ? `: ${withoutFlags(detail)}` : ""}. `;
  if (ply === turns.length) return [name, exit && player, exit, result(game)];
  const remark = ply < opening ? ", a random opening move" : "";
  const passed = steps[at - 1]?.passed;
  const pass = passed ? [playerName(players[passed - 1]), " passes, so "] : [];
  return [name, ...pass, player, exit || ` is to move, and ${steps[at].text}${remark}. `];
}

/**
 * An option holds no markup, so its names are set apart within the text.
 * @param {SampleGame} game
 */
function pairingOf({ players }) {
  return players.toSorted().map(isolated).join(" – ");
}

/** A board with buttons that step through a game. A page may have several. */
export class GameStepper {
  #parent;
  #board;
  /** @type {SampleGame[]} */
  #games = [];
  /** @type {SampleGame | undefined} */
  #shown;
  #heading = h("h2");
  #pairingChoice = h("select", { name: "pairing", change: () => this.#listGames() });
  #gameChoice = h("select", { name: "game", change: () => this.#showChosen() });
  #pickers = h(
    "div",
    { class: "stack" },
    h("label", {}, "Pairing", this.#pairingChoice),
    h("label", {}, "Game", this.#gameChoice),
  );
  #seats = h("div", { class: "row seats" });
  #caption = h("p", { class: "last-turn", "aria-live": "polite" });
  #ply = h("input", { type: "range", min: 0, "aria-label": "Turn", input: () => this.#move(0) });
  #source = h("p", { class: "quiet small source" });
  #review = h("div", { class: "review", hidden: true });
  // These pages are passed around a class, so the referee leaves each player's `info` out of them.
  #noThoughts = h(
    "p",
    { class: "quiet small no-thoughts" },
    "This page leaves out what the players thought. The Replay page shows that for a match run with ",
    h("code", { class: "flag" }, "--log-info"),
    ".",
  );
  #reviewer;
  #showsThoughts = false;

  /**
   * @param {HTMLElement} parent Its children are replaced. It is hidden while there is no game.
   * @param {string} heading
   * @param {typeof import("../lib/review.js")} [reviewer] Only a page with reviews carries it.
   */
  constructor(parent, heading = "Games", reviewer) {
    this.#heading.textContent = heading;
    this.#reviewer = reviewer;
    const moves = { Start: -Infinity, "‹ Back": -1, "Next ›": 1, End: Infinity };
    const buttons = Object.entries(moves).map(([label, turns]) =>
      h("button", { type: "button", click: () => this.#move(turns) }, label),
    );
    const boardHolder = h("div");
    const side = h("div", { class: "stack" }, this.#pickers, this.#seats, this.#caption, this.#ply);
    side.append(h("div", { class: "row" }, ...buttons), this.#review, this.#noThoughts, this.#source);
    fill(parent, this.#heading, h("div", { class: "stepper" }, boardHolder, side));
    this.#board = new Board(boardHolder);
    this.#parent = parent;
    parent.hidden = true;
  }

  /**
   * Offers these games, keeping the reader's place if it is still among them.
   * @param {SampleGame[]} games
   */
  offer(games) {
    this.#games = games;
    this.#parent.hidden = !games.length;
    this.#heading.hidden = this.#pickers.hidden = false;
    const pairings = [...new Set(games.map(pairingOf))].sort();
    choices(this.#pairingChoice, pairings.map((name) => [name, name]));
    this.#listGames();
  }

  /**
   * Shows one game, with no others to pick. Unless it says where to open, that is at its end.
   * @param {SampleGame} game
   */
  showOne(game) {
    this.#parent.hidden = false;
    this.#heading.hidden = this.#pickers.hidden = true;
    this.#show(game, game.opens_at ?? Infinity);
  }

  /**
   * Adds its `review` to the game that is shown. A reader who has not moved is taken to `ply`.
   * @param {import("../lib/review.js").Review} review
   * @param {number} [ply]
   */
  addReview(review, ply) {
    if (!this.#shown) return;
    const [now, end] = [this.#ply.valueAsNumber, this.#shown.turns.length];
    this.#show({ ...this.#shown, review }, now === end ? (ply ?? end) : now);
  }

  /** Shows what the mover thought, where the game has that, in place of saying why it never does. */
  showThoughts() {
    this.#showsThoughts = true;
  }

  #ofPairing() {
    return this.#games.filter((game) => pairingOf(game) === this.#pairingChoice.value);
  }

  #listGames() {
    const label = (/** @type {SampleGame} */ game) => `${game.number}: ${result(game).textContent}`;
    choices(this.#gameChoice, this.#ofPairing().map((game) => [String(game.number), label(game)]));
    this.#showChosen();
  }

  #showChosen() {
    const game = this.#ofPairing().find(({ number }) => String(number) === this.#gameChoice.value);
    const identity = (/** @type {SampleGame} */ one) => `${one.log}/${one.number}/${one.players}`;
    const isShown = game && this.#shown && identity(game) === identity(this.#shown);
    if (game && !isShown) this.#show(game, game.opens_at ?? Infinity);
  }

  /** @param {number} turns How far to go from where the slider is. */
  #move(turns) {
    if (this.#shown) this.#show(this.#shown, this.#ply.valueAsNumber + turns);
  }

  /**
   * @param {SampleGame} game
   * @param {number} wanted The turns to have played.
   */
  #show(game, wanted) {
    const [ply, seats] = [Math.max(0, Math.min(wanted, game.turns.length)), game.players.length];
    this.#shown = game;
    Object.assign(this.#ply, { max: game.turns.length, value: ply });
    this.#ply.ariaValueText = turnName(ply, game.turns.length);
    useSeatColours(game.start.shape);
    const pass = passNote({ turns: game.turns, words: game.steps }, ply, game.players);
    const plain = withPass(pictureAfter(game.start, game.steps.slice(0, ply)), pass);
    this.#board.draw(this.#reviewer?.withMistake(plain, game.review, ply) ?? plain, seats);
    this.#review.hidden = !game.review;
    if (game.review) {
      const pieces = { seats, shape: game.start.shape, hasMarks: game.has_marks };
      const reviewed = { names: game.players, pieces, turns: game.turns };
      this.#reviewer?.showReview(this.#review, game.review, reviewed, ply, (to) => this.#show(game, to));
    }
    const seat = (/** @type {string} */ name, /** @type {number} */ at) =>
      h(
        "span",
        {},
        game.has_marks ? seatMark(at + 1, seats, game.start.shape) : game.labels && mark("disc", at + 1),
        playerName(name),
        game.labels && h("span", { class: "quiet" }, ` ${asLabel(game.labels[at])}`),
      );
    fill(this.#seats, ...game.players.map(seat));
    fill(this.#caption, ...caption(game, ply));
    if (this.#showsThoughts) fill(this.#noThoughts, ply < game.turns.length && thought(game.turns[ply]));
    const more = " The first games of each pairing are shown; the logs have them all.";
    this.#source.hidden = !game.log;
    const log = h("bdi", { dir: "ltr" }, game.log);
    fill(this.#source, `Game ${game.game} of `, log, ".", !this.#pickers.hidden && more);
  }
}

/**
 * Fills a select, keeping its choice.
 * @param {HTMLSelectElement} select
 * @param {string[][]} options Each a value and a label.
 */
function choices(select, options) {
  const chosen = select.value;
  refill(select, options, () => options.map(([value, label]) => h("option", { value }, label)));
  if (options.some(([value]) => value === chosen)) select.value = chosen;
}
