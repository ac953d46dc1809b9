// Getting the review of the game that Replay shows. A review takes the referee a moment, so it is
// asked for only once the reader has stayed at a game, and one request is out at a time.

import { call } from "../lib/api.js";

/** @typedef {import("../lib/review.js").Review & import("./verdict.js").Identity} Review */

const DEBOUNCE_MS = 250;

export class Reviews {
  /** @type {Map<number, Review | Error>} */
  #answers = new Map();
  #wanted = 0;
  #timer = 0;
  #isFetching = false;
  #path;
  #onAnswer;

  /**
   * @param {string} path The log's path in the API.
   * @param {() => void} onAnswer
   */
  constructor(path, onAnswer) {
    this.#path = path;
    this.#onAnswer = onAnswer;
    addEventListener("online", () => this.retry());
  }

  /**
   * The review of this game, or why it did not come. If there is neither yet, it is asked for.
   * @param {number} game
   */
  of(game) {
    if (game !== this.#wanted && !this.#answers.has(game)) {
      clearTimeout(this.#timer);
      this.#timer = window.setTimeout(() => this.#fetch(), DEBOUNCE_MS);
    }
    this.#wanted = game;
    return this.#answers.get(game);
  }

  /** Asks again for those that failed. */
  retry() {
    for (const [game, answer] of this.#answers) if (answer instanceof Error) this.#answers.delete(game);
    this.#fetch();
  }

  async #fetch() {
    const game = this.#wanted;
    if (this.#isFetching || !game || this.#answers.has(game)) return;
    this.#isFetching = true;
    const answer = await call(`${this.#path}/games/${game}/review`).catch((error) => error);
    this.#answers.set(game, answer);
    this.#isFetching = false;
    this.#onAnswer();
    this.#fetch();
  }
}
