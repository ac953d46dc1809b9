// Draws one cell of a board, and says it for a screen reader.

import { fill, h } from "./dom.js";
import { mark, seatMark, symbol } from "./marks.js";

/** @import { Cell, Shape } from "./types.js" */

/**
 * What decides how a cell looks, beside what is in it.
 * @typedef {object} Context
 * @property {Shape} shape
 * @property {number} seats
 * @property {string} name Empty on a board that does not name its cells.
 * @property {boolean} textIsMark Whether a piece is a disc with the cell's text on it.
 * @property {boolean} isLanding Whether its own `click` puts a piece on this very cell.
 * @property {number} mover The seat that can click it now, or 0.
 * @property {boolean} selectable Whether to point it out as a cell to click next.
 * @property {boolean} selected
 */

const HIGHLIGHTS = /** @type {const} */ (["blocked", "last", "winning", "mistake", "better"]);

/** How the pieces that belong to no seat are spoken. */
const NEUTRAL_PIECES = { counter: "a counter", taken: "just taken" };

/**
 * @param {HTMLElement} element
 * @param {Cell} cell
 * @param {Context} context
 */
export function drawCell(element, cell, context) {
  const { piece, text } = cell;
  const { shape, seats, name, textIsMark, isLanding, mover, selectable, selected } = context;
  const pieceName = typeof piece === "string" ? NEUTRAL_PIECES[piece] : piece && !textIsMark && symbol(piece, seats);
  const content = [pieceName, text].filter(Boolean).join(" ");
  const highlights = [...HIGHLIGHTS.filter((name) => cell[name]), ...(cell.legal ? ["open"] : [])];
  const spoken = name ? `${name}: ${[content || "empty", ...highlights].join(", ")}` : content || "empty";
  const label = (cell.label ?? spoken) + (selectable ? ", selectable" : "");
  const classes = [
    "cell",
    ...highlights,
    typeof piece === "string" && piece,
    textIsMark && "lettered",
    textIsMark && !piece && /^\d+$/.test(text ?? "") && "pit",
    mover && "legal",
    selectable && "selectable",
    selected && "selected",
  ];
  const className = classes.filter(Boolean).join(" ");

  // A label may be another seat's in the next game, so the text alone does not tell a piece.
  const identity = textIsMark && piece ? `${piece} ${content}` : content;
  const state = JSON.stringify([className, label, identity, mover, isLanding]);
  if (element.dataset.state === state) return;
  element.dataset.state = state;
  Object.assign(element, { className, ariaLabel: label, ariaSelected: selected ? "true" : null });

  // A piece that stays is left alone, since it may still be dropping or flipping.
  const before = element.dataset.content;
  if (!content || identity !== before) {
    element.dataset.content = identity;
    const shown = markOf(cell, context);
    if (content && before !== undefined) shown?.classList.add(before ? "flipped" : "placed");
    fill(element, shape === "hex" && h("span", { class: "hexagon" }), shown, text && textOf(text, piece));
  }
  for (const old of element.querySelectorAll(".review-mark")) old.remove();
  if (cell.mistake) element.append(h("span", { class: "review-mark" }, "?"));
  if (cell.better) element.append(h("span", { class: "review-mark better" }, "✓"));
}

/**
 * @param {Cell} cell
 * @param {Context} context
 */
function markOf({ piece, blocked }, { shape, seats, textIsMark, isLanding, mover, selectable }) {
  const pieceOf = (/** @type {number} */ seat) => (textIsMark ? mark("disc", seat) : seatMark(seat, seats, shape));
  if (typeof piece === "number") return pieceOf(piece);
  if (piece) return mark("disc");
  if (!isLanding || selectable) return null;
  if (!mover) return blocked ? mark("*") : null;
  // An empty cell shows the mover's mark faintly, under the pointer.
  const hint = pieceOf(mover);
  hint.classList.add("hint");
  return hint;
}

/**
 * The style sheet shrinks long text, and moves the piece's mark to a corner to show the owner.
 * @param {string} text
 * @param {Cell["piece"]} piece
 */
function textOf(text, piece) {
  const element = h("bdi", { class: "text", "data-seat": typeof piece === "number" && piece }, text);
  element.style.setProperty("--length", String([...text].length));
  return element;
}
