// Draws the picture that a game gives, and takes a move by mouse, touch or keyboard.
//
// It holds no rules: the referee says what is in each cell, and which moves are legal. Its styles
// are in board.css.

import { fill, h, refill } from "./dom.js";
import { mark, seatMark, symbol } from "./marks.js";

/** @typedef {[number, number]} Move */
/** @typedef {[number, number]} Place `[row, column]` */

/** @typedef {"grid" | "piles" | "rack" | "cloth"} Shape */

/**
 * @typedef {object} Cell
 * @property {number | "counter" | "taken"} [piece] A number is that seat's mark.
 * @property {Move} [click] The move that a click makes, if it is legal.
 * @property {string} [label] For a screen reader, in place of the cell's place and piece.
 * @property {boolean} [legal] The mover may put a piece here.
 * @property {boolean} [last]
 * @property {boolean} [blocked]
 * @property {boolean} [winning]
 * @property {boolean} [mistake] In a review: the move that is about to be made is a mistake.
 * @property {boolean} [better] In a review: this move would be better.
 */

/**
 * @typedef {object} Picture
 * @property {Shape} shape
 * @property {number} rows
 * @property {number} columns
 * @property {Cell[]} cells Row by row.
 * @property {[Place, Place][]} bands
 * @property {string} [note] A sentence to show with it.
 */

const HIGHLIGHTS = /** @type {const} */ (["blocked", "last", "winning", "mistake", "better"]);

/** How the pieces that are no seat's are styled and spoken. */
const COUNTERS = {
  counter: { className: "disc", label: "a counter" },
  taken: { className: "taken", label: "just taken" },
};

/** A board with more columns than this gets thinner lines, and its coordinates outside it. */
const ROOMY = 8;

/** @type {Record<Shape, (row: number, column: number, rows: number) => string>} */
const PLACE_NAMES = {
  grid: (row, column) => `${row},${column}`,
  piles: () => "",
  rack: (row, column, rows) => `column ${column + 1}, height ${rows - row}`,
  cloth: (row, column) => `${letter(column)}${row + 1}`,
};

/** @param {number} column */
const letter = (column) => String.fromCharCode("a".charCodeAt(0) + column);

/**
 * A move's name at the start of a sentence.
 * @param {Shape} shape
 * @param {Move} move
 * @param {number} rows
 */
function moveName(shape, [row, column], rows) {
  if (shape === "rack") return `Column ${column + 1}`;
  return shape === "piles" ? "That move" : `Cell ${PLACE_NAMES[shape](row, column, rows)}`;
}

/** A board on a page: `new Board(element).draw(picture, seats)`. */
export class Board {
  /** @type {HTMLElement[][]} */
  #cells = [];
  /** @type {Map<Element, Move>} The move that a click on each cell makes. */
  #moves = new Map();
  /** @type {Set<Element>} The cells on which a click would make the blocked move. */
  #barred = new Set();
  #blockedName = "";
  #refusal = h("p", { class: "refusal", "aria-live": "assertive" });
  #strike = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  #grid = document.createElement("div");
  #caption = Object.assign(document.createElement("p"), { className: "caption", hidden: true });
  /** @type {Element | null} The cell under the pointer or the keyboard. */
  #pointed = null;

  /**
   * @param {Element} parent
   * @param {(move: Move) => void} [onMove] Called when a legal move is chosen.
   */
  constructor(parent, onMove) {
    const grid = this.#grid;
    grid.setAttribute("role", "grid");
    this.#strike.classList.add("strike");
    this.#strike.setAttribute("aria-hidden", "true");
    parent.append(grid, ...(onMove ? [this.#refusal] : []), this.#caption);
    grid.addEventListener("click", ({ target }) => {
      const move = this.#moves.get(/** @type {Element} */ (target));
      this.#point(null);
      this.#showRefusal(this.#barred.has(/** @type {Element} */ (target)));
      if (move) onMove?.(move);
    });
    grid.addEventListener("keydown", (event) => onMove && this.#press(event));
    grid.addEventListener("pointermove", ({ target }) => this.#point(target));
    grid.addEventListener("pointerleave", () => this.#point(null));
    grid.addEventListener("focusin", ({ target }) => this.#point(target));
    grid.addEventListener("focusout", () => this.#point(null));
    this.playable = Boolean(onMove);
  }

  /**
   * @param {Picture} picture
   * @param {number} seats How many seats the table has.
   * @param {Move[]} [legal] The moves that this page may make now.
   * @param {number} [mover] The seat that it makes them for.
   */
  draw(picture, seats, legal = [], mover = 0) {
    const { shape, rows } = picture;
    this.#fit(picture);
    const allowed = new Set(legal.map(String));
    const blocked = legal.length ? picture.cells.find((cell) => cell.blocked)?.click : undefined;
    const blockedName = blocked ? moveName(shape, blocked, rows) : "";
    if (blockedName !== this.#blockedName) this.#showRefusal(false);
    this.#blockedName = blockedName;
    this.#moves.clear();
    this.#barred.clear();
    this.#cells.forEach((elements, row) => {
      const cells = picture.cells.slice(row * picture.columns, (row + 1) * picture.columns);
      cells.forEach((cell, column) => {
        const move = allowed.has(String(cell.click)) ? cell.click : undefined;
        if (move) this.#moves.set(elements[column], move);
        if (blocked && String(cell.click) === String(blocked)) this.#barred.add(elements[column]);
        const place = PLACE_NAMES[shape](row, column, rows);
        const isTarget = String(cell.click) === `${row},${column}`;
        paint(elements[column], cell, { shape, seats, place, isTarget, mover: move ? mover : 0 });
      });
      const count = this.#grid.querySelectorAll(".count")[row];
      if (count) count.textContent = String(cells.filter(({ piece }) => piece === "counter").length);
    });
    this.#strike.innerHTML = picture.bands.map(band).join("");
    this.#strike.dataset.seat = String(picture.cells.find(({ winning }) => winning)?.piece ?? "");
    this.#point(this.#pointed);
    this.#explain(picture, seats);
  }

  /**
   * Says why a click on the blocked move did nothing, or takes that away. The words are made anew
   * for each click, so that they are spoken and seen to move each time.
   * @param {boolean} isRefused
   */
  #showRefusal(isRefused) {
    const words = `${this.#blockedName} is blocked for this turn.`;
    fill(this.#refusal, isRefused && h("span", {}, words));
    this.#grid.classList.toggle("refusing", isRefused);
  }

  /**
   * Under the board: each seat's discs where they are counted, and the picture's note.
   * @param {Picture} picture
   * @param {number} seats
   */
  #explain({ shape, cells, note = "" }, seats) {
    const counted = Array.from({ length: shape === "cloth" ? seats : 0 }, (_, at) => at + 1);
    const counts = counted.map((seat) => cells.filter(({ piece }) => piece === seat).length);
    const count = (/** @type {number} */ seat) => {
      const label = `${symbol(seat, seats)} has ${counts[seat - 1]}`;
      const attributes = { class: "tally", role: "img", "aria-label": label };
      return h("span", attributes, seatMark(seat, seats, shape), String(counts[seat - 1]));
    };
    this.#caption.hidden = !counts.length && !note;
    refill(this.#caption, [counts, note], () => [
      ...counted.map(count),
      h("strong", { role: "status" }, note),
    ]);
  }

  /**
   * Makes the cells, unless they are there: keeping them keeps the keyboard's place.
   * @param {Picture} picture
   */
  #fit({ shape, rows, columns }) {
    const grid = this.#grid;
    const hasSize = this.#cells.length === rows && this.#cells[0]?.length === columns;
    if (hasSize && grid.classList.contains(shape)) return;
    grid.className = `board ${shape}${columns > ROOMY ? " dense" : ""}`;
    grid.setAttribute("aria-label", shape === "piles" ? "The piles" : "The board");
    grid.style.setProperty("--columns", String(columns));
    grid.style.setProperty("--rows", String(rows));
    grid.replaceChildren();
    this.#cells = Array.from({ length: rows }, (_, row) => {
      const line = part(grid, "row", "");
      line.style.setProperty("--row", String(row));
      const cells = Array.from({ length: columns }, (_, col) => {
        const cell = part(line, "gridcell", "cell");
        Object.assign(cell.dataset, { row, col, rank: row + 1, number: col + 1, letter: letter(col) });
        if (this.playable) cell.tabIndex = row + col === 0 ? 0 : -1;
        return cell;
      });
      if (shape === "piles") {
        line.setAttribute("aria-label", `Pile ${row}`);
        part(line, "rowheader", "count");
      }
      return cells;
    });
    this.#strike.setAttribute("viewBox", `0 0 ${columns} ${rows}`);
    grid.append(this.#strike);
  }

  /**
   * Shows what a click on `target` would do: where its disc would land, or which counters it takes.
   * @param {EventTarget | null} target
   */
  #point(target) {
    this.#pointed = /** @type {Element | null} */ (target);
    if (this.#grid.classList.contains("rack")) {
      const [row, column] = this.#moves.get(/** @type {Element} */ (target)) ?? [-1, -1];
      for (const cell of this.#cells.flat()) {
        cell.classList.toggle("aimed", cell === this.#cells[row]?.[column]);
      }
    }
    if (!this.#grid.classList.contains("piles")) return;
    for (const cells of this.#cells) {
      const from = cells.findIndex((cell) => cell === target && this.#moves.has(cell));
      cells.forEach((cell, col) => {
        cell.classList.toggle("doomed", from >= 0 && col >= from && this.#moves.has(cell));
      });
    }
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const cell = /** @type {HTMLElement} */ (event.target);
    const row = this.#cells.findIndex((cells) => cells.includes(cell));
    if (row < 0 || event.altKey || event.ctrlKey || event.metaKey) return;
    const cells = this.#cells[row];
    const col = cells.indexOf(cell);
    /** @type {Record<string, HTMLElement | undefined>} */
    const neighbours = {
      ArrowUp: this.#cells[row - 1]?.[col],
      ArrowDown: this.#cells[row + 1]?.[col],
      ArrowLeft: cells[col - 1],
      ArrowRight: cells[col + 1],
      Home: cells[0],
      End: cells.at(-1),
    };
    if (event.key === "Enter" || event.key === " ") cell.click();
    else if (!(event.key in neighbours)) return;
    event.preventDefault();
    const next = neighbours[event.key];
    if (!next) return;
    for (const other of this.#cells.flat()) other.tabIndex = other === next ? 0 : -1;
    next.focus();
  }
}

/**
 * @param {Element} parent
 * @param {string} role
 * @param {string} className
 */
function part(parent, role, className) {
  const element = Object.assign(document.createElement("div"), { className });
  element.setAttribute("role", role);
  return parent.appendChild(element);
}

/**
 * What decides how a cell looks, beside what is in it.
 * @typedef {object} Setting
 * @property {Shape} shape
 * @property {number} seats
 * @property {string} place Its name, on a board that names its cells.
 * @property {boolean} isTarget Whether its move puts a piece on this very cell.
 * @property {number} mover The seat that may click it now, or 0.
 */

/**
 * @param {HTMLElement} element
 * @param {Cell} cell
 * @param {Setting} setting
 */
function paint(element, cell, setting) {
  const [{ piece }, { seats, place, mover }] = [cell, setting];
  const counter = typeof piece === "string" ? COUNTERS[piece] : null;
  const highlights = [...HIGHLIGHTS.filter((name) => cell[name]), ...(cell.legal ? ["open"] : [])];
  const content = typeof piece === "number" ? symbol(piece, seats) : (counter?.label ?? "empty");
  const label = cell.label ?? (place ? `${place}: ${[content, ...highlights].join(", ")}` : content);
  const classes = ["cell", ...highlights, counter?.className, mover && "legal"];
  const className = classes.filter(Boolean).join(" ");

  const state = `${className}/${label}/${mover}`;
  if (element.dataset.state === state) return;
  Object.assign(element, { className, ariaLabel: label }).dataset.state = state;
  // A piece that stays is left alone, since it may still be dropping or turning.
  const [before, now] = [element.dataset.piece, piece ? content : ""];
  if (!now || now !== before) {
    element.dataset.piece = now;
    const shown = contentOf(cell, setting);
    if (now && before !== undefined) shown?.classList.add(before ? "turned" : "placed");
    element.replaceChildren(shown ?? "");
  }
  element.querySelector(".verdict-mark")?.remove();
  if (cell.mistake) element.append(h("span", { class: "verdict-mark" }, "?"));
  if (cell.better) element.append(h("span", { class: "verdict-mark better" }, "✓"));
}

/**
 * @param {Cell} cell
 * @param {Setting} setting
 */
function contentOf({ piece, blocked }, { shape, seats, isTarget, mover }) {
  if (typeof piece === "number") return seatMark(piece, seats, shape);
  if (piece) return mark("disc");
  if (!isTarget) return null;
  if (!mover) return blocked ? mark("*") : null;
  // An empty cell shows the mover's mark faintly, under the pointer.
  const hint = seatMark(mover, seats, shape);
  hint.classList.add("hint");
  return hint;
}

/** @param {[Place, Place]} ends */
function band(ends) {
  const [from, to] = ends.map(([row, column]) => `${column + 0.5} ${row + 0.5}`);
  return `<path d="M${from}L${to}"/>`;
}
