// Each seat's link: what it is, and for whoever has control, the fields and buttons that change it.

import { call } from "../lib/api.js";
import { confirmed } from "../lib/dialog.js";
import { h, refill } from "../lib/dom.js";
import { hasSamePlayer } from "../lib/match-client.js";
import { badge } from "../lib/match-panels.js";
import { attempt } from "../lib/page.js";
import { sentence } from "../lib/words.js";

/** @import { Seat, State } from "../lib/types.js" */
/** @import { Link, WireSeat } from "./types.js" */

/** @type {{ name: keyof Link, label: string, unit: string, max: number, step: string }[]} */
const LINK_FIELDS = [
  { name: "delay", label: "Delay", unit: "s", max: 60, step: "any" },
  { name: "jitter", label: "Jitter", unit: "s", max: 60, step: "any" },
  { name: "split", label: "Split", unit: "B", max: 65536, step: "1" },
  { name: "rate", label: "Rate", unit: "B/s", max: 1e9, step: "1" },
];

/** One seat's row. It is built once for a match, so that typing in it is never disturbed. */
export class LinkRow {
  #path;
  #who = h("strong", { class: "player" });
  #words = h("span", { class: "words" });
  #fields = LINK_FIELDS.map(({ name, max, step }) => {
    const change = () => this.#setLink();
    return h("input", { type: "number", name, min: 0, max, step, placeholder: "off", change });
  });
  #isFrozen = false;
  #freeze = h("button", { click: () => this.#send({ action: this.#isFrozen ? "thaw" : "freeze" }) });
  #cut = h("button", {}, "Cut");
  #controls = h(
    "div",
    { class: "link-controls" },
    ...LINK_FIELDS.map(({ label, unit }, at) => h("label", {}, `${label} (${unit})`, this.#fields[at])),
    h("div", { class: "buttons" }, this.#freeze, this.#cut),
  );
  /** The link that the fields were last filled from. */
  #shownLink = "";

  /**
   * @param {string} id
   * @param {number} seat
   */
  constructor(id, seat) {
    this.#path = `/api/matches/${id}/seats/${seat}/link`;
    const names = { role: "group", "aria-label": `The link of seat ${seat}`, "data-seat": seat };
    this.element = h("div", { class: "link", ...names }, this.#who, this.#words, this.#controls);
  }

  /** @param {object} request */
  #send(request) {
    attempt(() => call(this.#path, request));
  }

  /**
   * @param {State} state
   * @param {Seat} seat
   */
  async #askToCut(state, seat) {
    const stop = state.join_time ? ` If it stays away for ${state.join_time} s more, the match stops.` : "";
    const what =
      seat.kind === "program"
        ? `${seat.name} loses the game that is being played, and is started again.`
        : `${seat.name} loses the game that is being played, unless it is back by its turn.${stop}`;
    const applies = () => hasSamePlayer(state, seat);
    if (await confirmed(`Cut the connection of seat ${seat.seat}?`, what, "Cut it", applies)) {
      this.#send({ action: "cut" });
    }
  }

  #setLink() {
    if (!this.#fields.every((field) => field.reportValidity())) return;
    const values = this.#fields.map((field) => [field.name, Number(field.value)]);
    this.#send({ action: "set", ...Object.fromEntries(values) });
  }

  /**
   * @param {State} state
   * @param {Seat} seat
   * @param {WireSeat} wire
   * @param {boolean} mayChange
   */
  show(state, seat, { link, link_words, frozen }, mayChange) {
    refill(this.#who, seat.name, () => [badge(seat.seat, state), h("bdi", {}, seat.name)]);
    this.#words.textContent = (frozen ? "Frozen. " : "") + sentence(link_words);
    [this.#words.hidden, this.#controls.hidden] = [mayChange, !mayChange];
    this.#isFrozen = frozen;
    this.#freeze.textContent = frozen ? "Thaw" : "Freeze";
    this.#freeze.classList.toggle("primary", frozen);
    this.#cut.disabled = !seat.taken;
    this.#cut.onclick = () => this.#askToCut(state, seat);
    if (this.#shownLink === link_words) return;
    this.#shownLink = link_words;
    for (const [at, { name }] of LINK_FIELDS.entries()) {
      const field = this.#fields[at];
      if (field !== document.activeElement) field.value = String(link[name] ?? "");
    }
  }
}
