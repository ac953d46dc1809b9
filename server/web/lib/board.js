// Draws a position of the line game or of Nim, and takes a move by mouse, touch or keyboard.
//
// It holds no rules: the referee says which moves are legal and which cells won.
// Its styles are in style.css.

/** @typedef {[number, number]} Move `[row, col]`, or `[pile, take]` in Nim. */

/**
 * What is drawn: a `board` or `piles`, as on the wire.
 * @typedef {object} Picture
 * @property {string[]} [board]
 * @property {number[]} [piles]
 * @property {Move | null} [last]
 * @property {Move | null} [blocked]
 * @property {Move[]} [line] The cells of the winning line.
 * @property {number | null} [mover]
 */

/** @typedef {{ mark: string, label: string, classes: string[], move: Move | undefined }} Look */

const NIM_COLUMNS = 15;

/** Nim's piles in words, since people count rows from 1 and the protocol from 0. */
export const ROWS = ["top", "middle", "bottom"];

/** A board with more columns than this gets thinner lines. */
const ROOMY = 8;

/** @type {Record<string, string>} */
const SHAPES = {
  X: '<path d="M24 24l52 52M76 24L24 76"/>',
  O: '<circle cx="50" cy="50" r="29"/>',
  "*": '<path d="M50 26v48M29 38l42 24M71 38L29 62" stroke-width="8"/>',
  disc: '<circle class="solid" cx="50" cy="50" r="42"/>',
};

/**
 * How a seat is written at a table of `seats`: X and O, or digits.
 * @param {number} seat
 * @param {number} seats
 */
export function symbol(seat, seats) {
  return seats === 2 ? "XO"[seat - 1] : String(seat);
}

/**
 * A mark as a picture.
 * @param {string} shape A seat's symbol, `*` or `disc`.
 * @param {number} [seat] Whose colour it has.
 */
export function mark(shape, seat) {
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  svg.setAttribute("viewBox", "0 0 100 100");
  svg.setAttribute("aria-hidden", "true");
  svg.classList.add("mark");
  if (seat) svg.dataset.seat = String(seat);
  svg.innerHTML = SHAPES[shape] ?? `${SHAPES.disc}<text x="50" y="69">${Number(shape)}</text>`;
  return svg;
}

/** A board on a page: `new Board(element).draw(picture, seats)`. */
export class Board {
  /** @type {HTMLElement[][]} */
  #cells = [];
  /** @type {Map<Element, Move>} The move that a click on each cell makes. */
  #moves = new Map();
  #strike = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  #grid = document.createElement("div");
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
    parent.append(grid);
    grid.addEventListener("click", ({ target }) => {
      const move = this.#moves.get(/** @type {Element} */ (target));
      this.#point(null);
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
   */
  draw(picture, seats, legal = []) {
    const { board, piles } = picture;
    const rows = (board ?? piles ?? []).length;
    this.#fit(rows, board ? rows : NIM_COLUMNS, !board);
    const allowed = new Set(legal.map(String));
    this.#moves.clear();
    this.#cells.forEach((cells, row) => {
      cells.forEach((cell, col) => {
        const look = board ? square(picture, row, col, seats) : stone(picture, row, col);
        if (look.move && allowed.has(String(look.move))) {
          this.#moves.set(cell, look.move);
          look.classes.push("legal");
        }
        const hint = board && this.#moves.has(cell) ? picture.mover : 0;
        paint(cell, look, hint || Number(board?.[row][col]) || 0, hint ? symbol(hint, seats) : "");
      });
      if (piles) this.#grid.querySelectorAll(".count")[row].textContent = String(piles[row]);
    });
    this.#strike.innerHTML = strokes(picture);
    this.#strike.dataset.seat = picture.last ? board?.[picture.last[0]][picture.last[1]] : "";
    this.#point(this.#pointed);
  }

  /**
   * Makes the cells, unless they are there: keeping them keeps the keyboard's place.
   * @param {number} rows
   * @param {number} columns
   * @param {boolean} isNim
   */
  #fit(rows, columns, isNim) {
    if (this.#cells.length === rows && this.#cells[0]?.length === columns) return;
    const grid = this.#grid;
    grid.className = `board ${isNim ? "nim" : "line"}${columns > ROOMY ? " dense" : ""}`;
    grid.setAttribute("aria-label", isNim ? "The piles" : "The board");
    grid.style.setProperty("--columns", String(columns));
    grid.replaceChildren();
    this.#cells = Array.from({ length: rows }, (_, row) => {
      const line = part(grid, "row", "");
      const cells = Array.from({ length: columns }, (_, col) => {
        const cell = part(line, "gridcell", "cell");
        Object.assign(cell.dataset, { row, col });
        if (this.playable) cell.tabIndex = row + col === 0 ? 0 : -1;
        return cell;
      });
      if (isNim) part(line, "rowheader", "count");
      return cells;
    });
    this.#strike.setAttribute("viewBox", `0 0 ${columns} ${rows}`);
    grid.append(this.#strike);
  }

  /**
   * In Nim, shows which discs a click on `target` would take.
   * @param {EventTarget | null} target
   */
  #point(target) {
    this.#pointed = /** @type {Element | null} */ (target);
    if (!this.#grid.classList.contains("nim")) return;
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
 * A cell of the line game.
 * @param {Picture} picture
 * @param {number} row
 * @param {number} col
 * @param {number} seats
 * @returns {Look}
 */
function square({ board = [], last, blocked, line = [] }, row, col, seats) {
  const isHere = (/** @type {Move | null | undefined} */ at) => at?.[0] === row && at[1] === col;
  const seat = Number(board[row][col]);
  const facts = { blocked: isHere(blocked), last: isHere(last), winning: line.some(isHere) };
  const classes = Object.entries(facts).flatMap(([name, holds]) => (holds ? [name] : []));
  const shape = seat ? symbol(seat, seats) : "";
  const label = `${row},${col}: ${[shape || "empty", ...classes].join(", ")}`;
  return { mark: facts.blocked ? "*" : shape, label, classes, move: [row, col] };
}

/**
 * A cell of Nim. Choosing a disc takes it and those to its right.
 * @param {Picture} picture
 * @param {number} row
 * @param {number} col
 * @returns {Look}
 */
function stone({ piles = [], last }, row, col) {
  const take = piles[row] - col;
  if (take > 0) {
    const label = `take ${take} of the ${piles[row]} in the ${ROWS[row]} row`;
    return { mark: "disc", label, classes: ["disc"], move: [row, take] };
  }
  return last?.[0] === row && -take < last[1]
    ? { mark: "disc", label: "just taken", classes: ["last", "taken"], move: undefined }
    : { mark: "", label: "empty", classes: [], move: undefined };
}

/**
 * @param {HTMLElement} cell
 * @param {Look} look
 * @param {number} seat Whose colour its mark has.
 * @param {string} hint The mark to show faintly under the pointer.
 */
function paint(cell, look, seat, hint) {
  const className = ["cell", ...look.classes].join(" ");
  const state = `${className}/${look.label}/${hint}`;
  if (cell.dataset.state === state) return;
  Object.assign(cell, { className, ariaLabel: look.label }).dataset.state = state;
  const shape = hint || look.mark;
  cell.replaceChildren(...(shape ? [mark(shape, seat)] : []));
  if (hint) cell.firstElementChild?.classList.add("hint");
}

/**
 * A band along each straight run of the winning cells. They all pass through the last move.
 * @param {Picture} picture
 */
function strokes({ last, line = [] }) {
  if (!last) return "";
  const directions = [
    [0, 1],
    [1, 0],
    [1, 1],
    [1, -1],
  ];
  const paths = directions.map(([down, right]) => {
    const run = line.filter(([row, col]) => (row - last[0]) * right === (col - last[1]) * down);
    if (run.length < 2) return "";
    const centre = (/** @type {Move} */ [row, col]) => `${col + 0.5} ${row + 0.5}`;
    return `<path d="M${centre(run[0])}L${centre(run[run.length - 1])}"/>`;
  });
  return paths.join("");
}
