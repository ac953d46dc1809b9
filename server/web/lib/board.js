// Draws the picture that a game gives. Its styles are in board.css.
//
// It holds no rules: the referee says what is in each cell, and which moves are legal.

import { drawCell } from "./cell.js";
import { fill, h, refill, setText, svgElement } from "./dom.js";
import { seatMark, symbol } from "./marks.js";
import { moveKey } from "./move-choice.js";
import { MoveInput, cellIndex } from "./move-input.js";
import { cellName, coordinates, geometry, styleName } from "./shapes.js";

/** @import { Cell, Move, Picture } from "./types.js" */

/** A board with more columns than this gets thinner lines, and its coordinates outside it. */
const MAX_SPARSE_COLUMNS = 8;

/** A board on a page: `new Board(element).draw(picture, seats)`. */
export class Board {
  #grid = h("div", { role: "grid" });
  #bands = svgElement("svg", { class: "bands", "aria-hidden": "true", preserveAspectRatio: "none" });
  #text = h("code");
  #textPicture = h("pre", { class: "text-picture", "aria-live": "polite", hidden: true }, this.#text);
  /** The most characters in a line of that text so far, and the most lines. */
  #textSize = { columns: 0, rows: 0 };
  #chance = h("p", { class: "chance", "aria-live": "polite", hidden: true });
  #tallies = h("span", { class: "tallies" });
  #note = h("strong", { role: "status" });
  #caption = h("p", { class: "caption", hidden: true }, this.#tallies, this.#note);
  /** @type {HTMLElement[]} In the order of the picture's `cells`. */
  #cells = [];
  /** The shape and size that the cells were made for. */
  #layout = "";
  /** @type {{ picture: Picture, seats: number, mover: number } | undefined} */
  #drawn;
  /** The index of the cell under the pointer or the keyboard, or -1. */
  #pointed = -1;
  #input;

  /**
   * @param {Element} parent
   * @param {(move: Move) => void} [onMove] Called when a legal move is chosen.
   */
  constructor(parent, onMove) {
    this.#input = onMove && new MoveInput(this.#grid, onMove, () => this.#drawCells());
    const { refusal, buttons, announcement } = this.#input ?? {};
    const drawing = [this.#grid, this.#textPicture, refusal, this.#chance];
    const parts = [...drawing, buttons?.search, buttons?.list, this.#caption, announcement];
    parent.append(...parts.filter((part) => part !== undefined));
    if (!onMove) return;
    for (const type of ["pointermove", "focusin"]) {
      this.#grid.addEventListener(type, ({ target }) => this.#preview(cellIndex(target)));
    }
    for (const type of ["click", "pointerleave", "focusout"]) {
      this.#grid.addEventListener(type, () => this.#preview(-1));
    }
  }

  /**
   * @param {Picture} picture
   * @param {number} seats How many seats the table has.
   * @param {Move[]} [legal] The moves that this page may make now.
   * @param {number} [mover] The seat that it makes them for.
   * @param {unknown} [turnId] Tells apart two turns that have the same moves.
   */
  draw(picture, seats, legal = [], mover = 0, turnId = null) {
    this.#drawn = { picture, seats, mover };
    this.#layOut(picture);
    this.#input?.offer(picture, legal, [mover, turnId]);
    this.#drawCells();
    this.#grid.querySelectorAll(".count").forEach((count, row) => {
      const pile = picture.cells.slice(row * picture.columns, (row + 1) * picture.columns);
      count.textContent = String(pile.filter(({ piece }) => piece === "counter").length);
    });
    this.#drawBands(picture);
    this.#drawCaption(picture, seats);
    this.#drawChance(picture);
  }

  /**
   * Makes the cells, unless they are there already: new ones would lose the keyboard's focus.
   * @param {Picture} picture
   */
  #layOut(picture) {
    const { shape, rows, columns } = picture;
    const layout = `${shape} ${rows} ${columns}`;
    if (layout === this.#layout) return;
    this.#layout = layout;
    this.#chance.hidden = true;
    const grid = this.#grid;
    const { width, height } = geometry(picture);
    grid.hidden = !picture.cells.length;
    grid.className = `board ${styleName(shape)}${columns > MAX_SPARSE_COLUMNS ? " dense" : ""}`;
    grid.ariaLabel = shape === "piles" ? "The piles" : "The board";
    for (const [name, value] of Object.entries({ columns, width, height })) {
      grid.style.setProperty(`--${name}`, String(value));
    }
    this.#cells = picture.cells.map((_, index) => {
      const [row, col] = [Math.floor(index / columns), index % columns];
      const cell = h("div", { role: "gridcell", tabindex: this.#input && (index ? -1 : 0) });
      Object.assign(cell.dataset, { index, row, col }, coordinates(shape, [row, col]));
      return cell;
    });
    const lines = Array.from({ length: rows }, (_, row) => {
      const line = h("div", { role: "row" }, ...this.#cells.slice(row * columns, (row + 1) * columns));
      line.style.setProperty("--row", String(row));
      if (shape === "piles") {
        line.setAttribute("aria-label", `Pile ${row}`);
        line.append(h("div", { role: "rowheader", class: "count" }));
      }
      return line;
    });
    fill(grid, ...lines, this.#bands);
    if (!grid.hidden) this.#bands.setAttribute("viewBox", `0 0 ${width} ${height}`);
  }

  #drawCells() {
    if (!this.#drawn) return;
    const { picture, seats, mover } = this.#drawn;
    const { shape, cells } = picture;
    const selected = this.#input?.choice.selected ?? [];
    const next = this.#input?.choice.nextCells();
    const landings = landingCells(cells);
    const hasPreview = shape === "rack" || shape === "piles";
    cells.forEach((cell, index) => {
      const left = next?.get(index) ?? [];
      const allowed = left.filter(({ blocked }) => !blocked);
      const isLanding = landings.get(moveKey(cell.click)) === index;
      // A cell whose own move shows under the pointer needs no other sign.
      const isOwnMove = allowed.every(({ move }) => moveKey(move) === moveKey(cell.click));
      const isEvident = isOwnMove && (isLanding || hasPreview);
      const leadsToBlock = selected.length > 0 && left.length > 0 && !allowed.length;
      drawCell(this.#cells[index], leadsToBlock ? { ...cell, blocked: true } : cell, {
        shape,
        seats,
        name: cellName(picture, index),
        textIsMark: Boolean(picture.text_is_mark),
        isLanding,
        mover: allowed.length ? mover : 0,
        selectable: allowed.length > 0 && !isEvident,
        selected: selected.includes(index),
      });
    });
    this.#preview(this.#pointed);
  }

  /**
   * Shows what a click on a cell would do: where its disc would land, or which counters it takes.
   * @param {number} pointed The cell's index, or -1.
   */
  #preview(pointed) {
    this.#pointed = pointed;
    if (!this.#drawn) return;
    const { shape, cells, columns } = this.#drawn.picture;
    const isLegal = (/** @type {number} */ index) => this.#cells[index]?.matches(".legal:not(.selectable)");
    const landing = shape === "rack" && landingCells(cells).get(moveKey(cells[pointed]?.click));
    const pileEnd = shape === "piles" ? (Math.floor(pointed / columns) + 1) * columns : 0;
    this.#cells.forEach((element, index) => {
      const isAffected = index === landing || (index >= pointed && index < pileEnd);
      element.classList.toggle("preview", Boolean(isAffected && isLegal(pointed) && isLegal(index)));
    });
  }

  /** @param {Picture} picture */
  #drawBands(picture) {
    const { centre } = geometry(picture);
    const paths = picture.bands.map(([from, to]) => svgElement("path", { d: `M${centre(from)}L${centre(to)}` }));
    fill(this.#bands, ...paths);
    this.#bands.dataset.seat = String(picture.cells.find(({ winning }) => winning)?.piece ?? "");
  }

  /**
   * Shows the picture's note, and each seat's number of discs on a board that counts them.
   * @param {Picture} picture
   * @param {number} seats
   */
  #drawCaption({ shape, cells, note = "" }, seats) {
    const countedSeats = Array.from({ length: styleName(shape) === "discs" ? seats : 0 }, (_, at) => at + 1);
    const counts = countedSeats.map((seat) => cells.filter(({ piece }) => piece === seat).length);
    const tally = (/** @type {number} */ seat) => {
      const label = `${symbol(seat, seats)} has ${counts[seat - 1]}`;
      const attributes = { class: "tally", role: "img", "aria-label": label };
      return h("span", attributes, seatMark(seat, seats, shape), String(counts[seat - 1]));
    };
    refill(this.#tallies, counts, () => countedSeats.map(tally));
    // A game with no board draws itself in its note, so there every space counts.
    const [drawing, sentence] = !cells.length || note.includes("\n") ? [note, ""] : ["", note];
    this.#drawText(drawing);
    setText(this.#note, sentence);
    this.#caption.hidden = !counts.length && !sentence;
  }

  /**
   * The style sheet fits the type to the text's size. That only grows, so the type does not jump.
   * @param {string} text
   */
  #drawText(text) {
    const [lines, size] = [text.split("\n"), this.#textSize];
    size.columns = text ? Math.max(size.columns, ...lines.map((line) => line.length)) : 0;
    size.rows = text ? Math.max(size.rows, lines.length) : 0;
    this.#text.style.setProperty("--letters", String(size.columns));
    this.#text.style.setProperty("--lines", String(size.rows));
    this.#text.classList.toggle("one-line", size.rows === 1);
    setText(this.#text, text);
    this.#textPicture.hidden = !text;
  }

  /** @param {Picture} picture */
  #drawChance({ chance = [] }) {
    refill(this.#chance, chance, () => chance.map((words) => h("bdi", {}, words)));
    // In a game with dice it keeps its room between rolls, so that the buttons under it stay put.
    if (chance.length) this.#chance.hidden = false;
  }
}

/**
 * The cell on which each `click` would put a piece, by the move's key. It is the last empty cell
 * that has that click, which in a rack is the lowest of its column.
 * @param {Cell[]} cells
 */
function landingCells(cells) {
  /** @type {Map<string, number>} */
  const landings = new Map();
  cells.forEach(({ click, piece, text }, index) => {
    if (click !== undefined && !piece && !text) landings.set(moveKey(click), index);
  });
  return landings;
}
