// The buttons for the moves that no click on the board can finish, and a box to find one of many.

import { h, refill } from "./dom.js";

/** @import { Candidate } from "./move-choice.js" */

/** With more moves than this, the box is shown. */
const MAX_WITHOUT_SEARCH = 16;

export class MoveButtons {
  list = h("div", { class: "move-buttons", role: "group", "aria-label": "Moves to choose from", tabindex: -1 });
  search = h("input", {
    type: "search",
    class: "move-search",
    "aria-label": "Find a move",
    placeholder: "Type a move, then Enter",
    autocomplete: "off",
    autocapitalize: "none",
    spellcheck: "false",
    hidden: true,
  });
  /** @type {Candidate[]} */
  #moves = [];
  #onPick;

  /** @param {(move: Candidate) => void} onPick */
  constructor(onPick) {
    this.#onPick = onPick;
    this.search.addEventListener("input", () => this.#draw());
    this.search.addEventListener("keydown", ({ key }) => {
      const found = this.#found();
      const move = found.length === 1 ? found[0] : found.find(({ label }) => label === this.search.value.trim());
      if (key === "Enter" && move) this.#pick(move);
    });
  }

  /** @param {Candidate[]} moves */
  offer(moves) {
    this.#moves = moves;
    // Somebody who types their moves keeps the focus from one turn to the next.
    this.search.hidden = moves.length <= MAX_WITHOUT_SEARCH && document.activeElement !== this.search;
    if (this.search.hidden) this.search.value = "";
    this.#draw();
  }

  #found() {
    const typed = this.search.value.trim().toLowerCase();
    return this.#moves.filter(({ label }) => label.toLowerCase().includes(typed));
  }

  /** @param {Candidate} move */
  #pick(move) {
    this.search.value = "";
    this.#onPick(move);
  }

  #draw() {
    const button = (/** @type {Candidate} */ move) => {
      const click = () => this.#pick(move);
      return h("button", { type: "button", "aria-disabled": move.blocked && "true", click }, move.label);
    };
    const found = this.#found();
    const isMiss = this.#moves.length > 0 && !found.length;
    refill(this.list, [found, isMiss], () => [
      ...found.map(button),
      isMiss && h("span", { class: "quiet" }, "No legal move has that in it."),
    ]);
  }
}
