// Choosing one move with a series of clicks. Nothing here touches the page.
//
// Every move is a list of cells to click: one for a cell's own `click`, several for a piece that
// moves, and none for a pass. Each click narrows the moves down to those that start that way.
// A cell is named by its index in the picture's `cells`.

import { clickName } from "./shapes.js";

/** @import { Move, Picture } from "./types.js" */

/** @typedef {{ move: Move, clicks: number[], label: string, blocked: boolean }} Candidate */

/**
 * A move can be any JSON value, so moves are compared by this text.
 * @param {Move | undefined} move
 */
export const moveKey = (move) => JSON.stringify(move);

/**
 * The picture's moves that are in `legal`, and the blocked ones, which are kept to be refused.
 * @param {Picture} picture
 * @param {Move[]} legal
 * @returns {Candidate[]}
 */
export function candidatesOf(picture, legal) {
  if (!legal.length) return [];
  const { cells, columns, moves = [] } = picture;
  // A rack marks only the empty cells of a blocked column, but its discs take clicks too.
  const blockedKeys = new Set(cells.filter((cell) => cell.blocked).map((cell) => moveKey(cell.click)));
  const ofCells = cells.flatMap(({ click: move }, index) => {
    if (move === undefined) return [];
    const blocked = blockedKeys.has(moveKey(move));
    return [{ move, clicks: [index], label: clickName(picture, index), blocked }];
  });
  const listed = moves.map(({ move, clicks = [], label, blocked = false }) => {
    return { move, clicks: clicks.map(([row, column]) => row * columns + column), label, blocked };
  });
  const legalKeys = new Set(legal.map(moveKey));
  return [...ofCells, ...listed].filter(({ move, blocked }) => blocked || legalKeys.has(moveKey(move)));
}

/** The clicks so far in one turn. */
export class MoveChoice {
  /** @type {number[]} The cells that have been clicked, in order. */
  selected = [];
  #candidates;

  /** @param {Candidate[]} candidates */
  constructor(candidates) {
    this.#candidates = candidates;
  }

  /**
   * Takes a click, and returns the move if no other is left.
   * @param {number} cell
   * @returns {Candidate | undefined}
   */
  click(cell) {
    // Going on comes before taking back, or a move that has a cell twice could never be made.
    const goesOn = this.nextCells().has(cell);
    if (!goesOn && cell === this.selected.at(-1)) {
      this.selected.pop();
      return undefined;
    }
    const clicks = goesOn ? [...this.selected, cell] : [cell];
    const left = this.#startingWith(clicks);
    if (left.length === 1 && left[0].clicks.length === clicks.length) return left[0];
    if (left.length) this.selected = clicks;
    return undefined;
  }

  clear() {
    this.selected = [];
  }

  /** Each cell that can be clicked next, with the moves that would then be left. */
  nextCells() {
    /** @type {Map<number, Candidate[]>} */
    const next = new Map();
    for (const candidate of this.#startingWith(this.selected)) {
      const cell = candidate.clicks[this.selected.length];
      if (cell === undefined) continue;
      if (!next.has(cell)) next.set(cell, []);
      next.get(cell)?.push(candidate);
    }
    return next;
  }

  /** The moves that need no more clicks. Only a button can choose one of these. */
  completeMoves() {
    return this.#startingWith(this.selected).filter(({ clicks }) => clicks.length === this.selected.length);
  }

  /** @param {number[]} start */
  #startingWith(start) {
    return this.#candidates.filter(({ clicks }) => start.every((cell, at) => clicks[at] === cell));
  }
}
