// Draws the picture that a game gives, and takes a move by mouse, touch or keyboard.
//
// It holds no rules: the referee says what is in each cell, and which moves are legal. Its styles
// are in style.css.

/** @typedef {[number, number]} Move */
/** @typedef {[number, number]} Place `[row, column]` */

/**
 * @typedef {object} Cell
 * @property {number | "counter" | "taken"} [piece] A number is that seat's mark.
 * @property {Move} [click] The move that a click makes, if it is legal.
 * @property {string} [label] For a screen reader, in place of the cell's place and piece.
 * @property {boolean} [last]
 * @property {boolean} [blocked]
 * @property {boolean} [winning]
 */

/**
 * @typedef {object} Picture
 * @property {"grid" | "piles"} shape
 * @property {number} rows
 * @property {number} columns
 * @property {Cell[]} cells Row by row.
 * @property {[Place, Place][]} bands
 */

const HIGHLIGHTS = /** @type {const} */ (["blocked", "last", "winning"]);

/** How the pieces that are no seat's are styled and spoken. */
const COUNTERS = {
  counter: { className: "disc", label: "a counter" },
  taken: { className: "taken", label: "just taken" },
};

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
   * @param {number} [mover] The seat that it makes them for.
   */
  draw(picture, seats, legal = [], mover = 0) {
    this.#fit(picture);
    const allowed = new Set(legal.map(String));
    this.#moves.clear();
    this.#cells.forEach((elements, row) => {
      const cells = picture.cells.slice(row * picture.columns, (row + 1) * picture.columns);
      cells.forEach((cell, column) => {
        const move = allowed.has(String(cell.click)) ? cell.click : undefined;
        if (move) this.#moves.set(elements[column], move);
        const place = picture.shape === "grid" ? `${row},${column}` : "";
        paint(elements[column], cell, place, seats, move ? mover : 0);
      });
      const count = this.#grid.querySelectorAll(".count")[row];
      if (count) count.textContent = String(cells.filter(({ piece }) => piece === "counter").length);
    });
    this.#strike.innerHTML = picture.bands.map(band).join("");
    this.#strike.dataset.seat = String(picture.cells.find(({ winning }) => winning)?.piece ?? "");
    this.#point(this.#pointed);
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
    grid.replaceChildren();
    this.#cells = Array.from({ length: rows }, (_, row) => {
      const line = part(grid, "row", "");
      const cells = Array.from({ length: columns }, (_, col) => {
        const cell = part(line, "gridcell", "cell");
        Object.assign(cell.dataset, { row, col });
        if (this.playable) cell.tabIndex = row + col === 0 ? 0 : -1;
        return cell;
      });
      if (shape === "piles") part(line, "rowheader", "count");
      return cells;
    });
    this.#strike.setAttribute("viewBox", `0 0 ${columns} ${rows}`);
    grid.append(this.#strike);
  }

  /**
   * In a pile, shows which counters a click on `target` would take.
   * @param {EventTarget | null} target
   */
  #point(target) {
    this.#pointed = /** @type {Element | null} */ (target);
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
 * @param {HTMLElement} element
 * @param {Cell} cell
 * @param {string} place Its row and column, on a board that numbers them.
 * @param {number} seats
 * @param {number} mover The seat that may click it now, or 0.
 */
function paint(element, cell, place, seats, mover) {
  const { piece } = cell;
  const seat = typeof piece === "number" ? piece : 0;
  const counter = typeof piece === "string" ? COUNTERS[piece] : null;
  const highlights = HIGHLIGHTS.filter((name) => cell[name]);
  const content = seat ? symbol(seat, seats) : (counter?.label ?? "empty");
  const label = cell.label ?? (place ? `${place}: ${[content, ...highlights].join(", ")}` : content);
  const classes = ["cell", ...highlights, counter?.className, mover && "legal"];
  const className = classes.filter(Boolean).join(" ");
  // An empty cell shows the mover's mark faintly, under the pointer.
  const hint = mover && !piece ? symbol(mover, seats) : "";

  const state = `${className}/${label}/${hint}`;
  if (element.dataset.state === state) return;
  Object.assign(element, { className, ariaLabel: label }).dataset.state = state;
  element.replaceChildren();
  if (hint) element.appendChild(mark(hint, mover)).classList.add("hint");
  else if (cell.blocked) element.append(mark("*"));
  else if (piece) element.append(mark(seat ? content : "disc", seat));
}

/** @param {[Place, Place]} ends */
function band(ends) {
  const [from, to] = ends.map(([row, column]) => `${column + 0.5} ${row + 0.5}`);
  return `<path d="M${from}L${to}"/>`;
}
