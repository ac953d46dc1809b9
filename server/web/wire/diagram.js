// A sequence diagram of the lines between the referee and its seats. Its styles are diagram.css.

import { call, follow } from "../lib/api.js";
import { fill, h, refill } from "../lib/dom.js";
import { seatAddress } from "../lib/match-client.js";
import { badge } from "../lib/match-panels.js";
import { count, size } from "../lib/words.js";
import { lineRow, noteRow } from "./rows.js";

/** @import { MatchListing, State } from "../lib/types.js" */
/** @import { Wire } from "./types.js" */

/** The most rows on the page. */
const MAX_ROWS = 400;

/** The wait before a broken stream is tried again, in milliseconds. */
const RETRY_MS = 1500;

/** The diagram of one match at a time. Its elements have fixed ids, so a page can have only one. */
export class WireDiagram {
  #actors = h("div", { id: "actors", class: "actors" });
  #lines = h("ol", { id: "lines", class: "lines" });
  #scroller = h(
    "div",
    { class: "scroller", tabindex: 0, role: "group", "aria-label": "Sequence diagram" },
    this.#actors,
    this.#lines,
  );
  #footer = h("p", { class: "quiet small" });
  #onlySeat;
  #onWire;
  /** The match that is followed, or "". */
  #id = "";
  /** The numbers of the latest line and the latest note that have been received. */
  #latest = 0;
  #latestNote = 0;
  #stopFollowing = () => {};

  /**
   * @param {HTMLElement} parent The diagram fills it, so it needs a height.
   * @param {object} [options]
   * @param {number} [options.seat] The only seat to draw.
   * @param {(wire: Wire) => void} [options.onWire] Gets each message of the match that is shown.
   */
  constructor(parent, { seat, onWire } = {}) {
    this.#onlySeat = seat;
    this.#onWire = onWire;
    parent.append(h("div", { class: "diagram" }, this.#scroller, this.#footer));
  }

  /**
   * Draws the seats of `state`, and follows its match if that is a new one.
   * @param {State} state
   */
  show(state) {
    this.#showActors(state);
    if (state.id === this.#id) return;
    this.stop();
    fill(this.#lines);
    fill(this.#footer);
    [this.#id, this.#latest, this.#latestNote] = [state.id, 0, 0];
    this.#follow();
  }

  /** Stops following. What is drawn stays until the next `show`. */
  stop() {
    this.#stopFollowing();
    this.#id = "";
  }

  #follow() {
    const draw = (/** @type {Wire} */ wire) => this.#showWire(wire);
    this.#stopFollowing = follow(`/api/matches/${this.#id}/wire`, draw, (finished) => {
      this.#stopFollowing();
      if (!finished) this.#followAgainLater();
    });
  }

  /** A referee that was started again has other matches, so ours is looked for first. */
  #followAgainLater() {
    this.#footer.textContent = "The referee does not answer. Trying again…";
    let isWanted = true;
    const timer = setTimeout(async () => {
      /** @type {MatchListing[] | null} */
      const matches = await call("/api/matches").catch(() => null);
      if (!isWanted) return;
      if (!matches) this.#followAgainLater();
      else if (matches.some((match) => match.id === this.#id)) this.#follow();
      else this.#footer.textContent = "This match is gone.";
    }, RETRY_MS);
    this.#stopFollowing = () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }

  /** @param {{ seat: number }} what */
  #isShown = ({ seat }) => !this.#onlySeat || seat === this.#onlySeat;

  /** @param {Wire} wire */
  #showWire(wire) {
    const [list, scroller] = [this.#lines, this.#scroller];
    // Someone who has scrolled up is reading: leave the page where it is.
    const isAtEnd = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < 60;
    const fresh = wire.lines.filter((line) => line.number > this.#latest);
    // A match at full speed outruns any reader, and old rows would only slow the page.
    if (fresh.length && fresh[0].number > this.#latest + 1) {
      const missed = count(fresh[0].number - 1, "earlier line");
      fill(list, h("li", { class: "gap" }, `${missed} not shown`));
    }
    // A note goes after the line whose number it holds, and before the next.
    const firstLine = fresh[0]?.number ?? wire.count + 1;
    const notes = wire.notes.filter((n) => n.number > this.#latestNote && n.after >= firstLine - 1);
    const rows = [
      ...fresh.filter(this.#isShown).map((line) => ({ at: line.number, row: lineRow(line) })),
      ...notes.filter(this.#isShown).map((note) => ({ at: note.after + 0.5, row: noteRow(note) })),
    ];
    for (const { row } of rows.sort((one, other) => one.at - other.at)) {
      row.style.setProperty("--lanes", this.#onlySeat ? "1" : (row.dataset.seat ?? ""));
      list.append(row);
    }
    this.#latestNote = wire.notes.at(-1)?.number ?? 0;
    while (list.childElementCount > MAX_ROWS) list.firstElementChild?.remove();
    this.#latest = Math.max(this.#latest, wire.count);
    this.#showFooter(wire);
    // First, since what the page then draws may take room from the diagram.
    this.#onWire?.(wire);
    if (isAtEnd) scroller.scrollTop = scroller.scrollHeight;
  }

  /** @param {Wire} wire */
  #showFooter(wire) {
    const totals = `${count(wire.count, "line")}, ${size(wire.bytes)}`;
    const midLine = wire.seats.filter((seat) => this.#isShown(seat) && seat.unfinished);
    fill(
      this.#footer,
      `${totals}${this.#onlySeat ? " at all seats" : ""}. Keys are hidden.`,
      ...midLine.map(({ seat, unfinished }) =>
        h("strong", {}, ` Seat ${seat} has sent ${size(unfinished)} with no newline yet.`),
      ),
    );
  }

  /** @param {State} state */
  #showActors(state) {
    const seats = state.seats.filter(this.#isShown);
    const actor = (/** @type {(Node | string)[]} */ name, /** @type {string} */ ports) =>
      h("div", {}, h("strong", { class: "player" }, ...name), h("small", {}, ports));
    const inputs = seats.map((seat) => [seat.name, seat.address, seat.player_port, seat.taken]);
    this.#scroller.style.setProperty("--actors", String(seats.length + 1));
    refill(this.#actors, [state.id, inputs], () => [
      actor(["referee"], "its port ↔ the player's"),
      ...seats.map((seat) => {
        const { port } = seatAddress(seat);
        const taken = seat.player_port ? `port ${port} ↔ ${seat.player_port}` : "stdin and stdout";
        const ports = seat.taken ? taken : `port ${port}, free`;
        return actor([badge(seat.seat, state), h("bdi", {}, seat.name)], ports);
      }),
    ]);
  }
}
