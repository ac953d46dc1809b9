// Takes a move on a board by mouse, touch or keyboard. It owns what a move needs beside the cells:
// the buttons, the refusal of a blocked move, and what a screen reader is told.

import { fill, h } from "./dom.js";
import { MoveButtons } from "./move-buttons.js";
import { MoveChoice, candidatesOf } from "./move-choice.js";
import { cellName } from "./shapes.js";

/** @import { Candidate } from "./move-choice.js" */
/** @import { Move, Picture } from "./types.js" */

/** A screen reader is told the names of this many next cells. More are only counted. */
const MAX_NAMED = 8;

export class MoveInput {
  choice = new MoveChoice([]);
  refusal = h("p", { class: "refusal", "aria-live": "assertive" });
  buttons = new MoveButtons((candidate) => this.#respond(candidate));
  announcement = h("p", { class: "selection visually-hidden", "aria-live": "polite" });
  /** What identifies the turn that `choice` is for. */
  #turnKey = "";
  /** @type {(index: number) => string} */
  #nameOf = () => "";
  #grid;
  #onMove;
  #onSelect;

  /**
   * @param {HTMLElement} grid The element that holds the cells.
   * @param {(move: Move) => void} onMove
   * @param {() => void} onSelect Called when the selected cells may have changed.
   */
  constructor(grid, onMove, onSelect) {
    this.#grid = grid;
    this.#onMove = onMove;
    this.#onSelect = onSelect;
    grid.ariaMultiSelectable = "true";
    grid.addEventListener("click", ({ target }) => {
      const index = cellIndex(target);
      if (index >= 0) this.#respond(this.choice.click(index));
    });
    grid.addEventListener("keydown", (event) => this.#press(event));
    // The board is one stop for the Tab key, at the cell that had the focus last.
    grid.addEventListener("focusin", ({ target }) => {
      if (cellIndex(target) < 0) return;
      this.#tabStop()?.setAttribute("tabindex", "-1");
      /** @type {HTMLElement} */ (target).tabIndex = 0;
    });
    document.addEventListener("keydown", ({ key }) => {
      if (key !== "Escape" || !this.choice.selected.length) return;
      this.choice.clear();
      this.#respond();
    });
  }

  /**
   * Offers the moves of a turn. If it is the same turn as before, the selection is kept.
   * @param {Picture} picture
   * @param {Move[]} legal
   * @param {unknown} turnId
   */
  offer(picture, legal, turnId) {
    this.#nameOf = (index) => cellName(picture, index) || (picture.cells[index]?.label ?? "A cell");
    const candidates = candidatesOf(picture, legal);
    const turnKey = JSON.stringify([turnId, candidates]);
    if (turnKey === this.#turnKey) return;
    this.#turnKey = turnKey;
    this.choice = new MoveChoice(candidates);
    this.#show();
  }

  /** @param {Candidate} [chosen] The move that a click or a key has just chosen, if any. */
  #respond(chosen) {
    const isMade = chosen && !chosen.blocked;
    if (isMade) this.choice.clear();
    this.#show(chosen?.blocked ? chosen : undefined);
    this.#onSelect();
    if (isMade) this.#onMove(chosen.move);
  }

  /** @param {Candidate} [refused] */
  #show(refused) {
    // The element is new each time, so that a second refusal is spoken and animated too.
    fill(this.refusal, refused && h("span", {}, `${refused.label} is blocked for this turn.`));
    this.#grid.classList.toggle("refusing", Boolean(refused));

    const { list } = this.buttons;
    const hadFocus = list.contains(document.activeElement);
    this.buttons.offer(this.choice.completeMoves());
    if (hadFocus && !list.contains(document.activeElement)) (this.#tabStop() ?? list).focus({ preventScroll: true });

    // An emptied live region says nothing, but the cell's `aria-selected` tells of that change.
    this.announcement.textContent = this.choice.selected.length ? this.#describeSelection() : "";
  }

  #describeSelection() {
    const next = [...this.choice.nextCells()]
      .filter(([, left]) => left.some(({ blocked }) => !blocked))
      .map(([cell]) => this.#nameOf(cell));
    const labels = this.choice.completeMoves().map(({ label }) => label);
    const sentences = [
      `Selected ${this.choice.selected.map(this.#nameOf).join(", then ")}.`,
      next.length && `Next: ${next.length > MAX_NAMED ? `one of ${next.length} cells` : next.join(" or ")}.`,
      labels.length && `Buttons after the board: ${labels.join(", ")}.`,
      "Escape cancels.",
    ];
    return sentences.filter(Boolean).join(" ");
  }

  /** @returns {HTMLElement | null} */
  #tabStop() {
    return this.#grid.querySelector('.cell[tabindex="0"]');
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (cellIndex(event.target) < 0 || event.altKey || event.ctrlKey || event.metaKey) return;
    const cell = /** @type {HTMLElement} */ (event.target);
    const [row, column] = [Number(cell.dataset.row), Number(cell.dataset.col)];
    const cellsOf = (/** @type {number} */ row) => [...this.#grid.querySelectorAll(`.cell[data-row="${row}"]`)];
    /** @type {Record<string, Element | undefined>} */
    const neighbours = {
      ArrowUp: cellsOf(row - 1)[column],
      ArrowDown: cellsOf(row + 1)[column],
      ArrowLeft: cellsOf(row)[column - 1],
      ArrowRight: cellsOf(row)[column + 1],
      Home: cellsOf(row)[0],
      End: cellsOf(row).at(-1),
    };
    if (event.key === "Enter" || event.key === " ") cell.click();
    else if (event.key in neighbours) /** @type {HTMLElement | undefined} */ (neighbours[event.key])?.focus();
    else return;
    event.preventDefault();
  }
}

/**
 * The index of the cell that an event's target is part of, or -1.
 * @param {EventTarget | null} target
 */
export function cellIndex(target) {
  const cell = target instanceof Element ? target.closest(".cell") : null;
  return Number(cell?.getAttribute("data-index") ?? -1);
}
