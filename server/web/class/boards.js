// The live games of a class, side by side.

import { follow } from "../lib/api.js";
import { Board } from "../lib/board.js";
import { clockText } from "../lib/clocks.js";
import { byId, h, refill } from "../lib/dom.js";
import { badge } from "../lib/match-panels.js";
import { count, playerName } from "../lib/words.js";

/** @import { Frame, Match, Seat, Summary } from "../lib/types.js" */

/**
 * @typedef {{ id: string, status: string, seats: Pick<Seat, "name" | "awaited">[], frame: Frame | null,
 *   score: Summary | null }} LiveTable
 */

/** @type {{ link: HTMLAnchorElement, players: HTMLElement, board: Board }[]} */
let slots = [];
let following = { id: "", stop: () => {} };

function addSlot() {
  const [players, holder] = [h("div"), h("div")];
  const picture = h("div", { class: "picture", "aria-hidden": "true" }, holder);
  const link = byId("boards").appendChild(h("a", {}, players, picture));
  slots.push({ link, players, board: new Board(holder) });
}

/**
 * @param {{ boards: LiveTable[], more: number }} latest
 * @param {Match} match
 */
function show({ boards, more }, match) {
  while (slots.length < boards.length) addSlot();
  boards.forEach(({ id, status, seats, frame, score }, at) => {
    const { link, players, board } = slots[at];
    link.href = `/watch?match=${id}`;
    link.classList.toggle("finished", status === "over");
    const lines = seats.map(({ name, awaited }, at) => ({
      name,
      wins: score?.players[at].wins ?? 0,
      clock:
        typeof awaited?.seconds_left === "number"
          ? `away: stops in ${awaited.seconds_left} s`
          : frame?.clock_ms && clockText(frame.clock_ms[at]),
    }));
    const line = (/** @type {typeof lines[0]} */ { name, wins, clock }, /** @type {number} */ at) =>
      h(
        "div",
        { class: "player" },
        badge(at + 1, match),
        playerName(name),
        clock && h("span", { class: "quiet clock" }, clock),
        h("strong", {}, `${wins}`),
      );
    refill(players, lines, () => lines.map(line));
    board.draw(frame?.picture ?? match.look.empty, seats.length);
  });
  // A very wide board, or a game that is drawn as text, needs the whole width.
  const { rows, columns } = boards[0]?.frame?.picture ?? match.look.empty;
  const isSideBySide = boards.length > 1 && columns < 3 * rows;
  byId("boards").style.setProperty("--across", isSideBySide ? "2" : "1");
  byId("live").hidden = !boards.length;
  byId("more-boards").hidden = !more;
  byId("more-boards").textContent = `And ${count(more, "more table")}.`;
}

/**
 * Shows the games of the class `state`, or with null stops.
 * @param {(Match & { id: string }) | null} state
 */
export function followBoards(state) {
  if ((state?.id ?? "") === following.id) return;
  following.stop();
  byId("boards").replaceChildren();
  byId("live").hidden = true;
  [slots, following] = [[], { id: "", stop: () => {} }];
  if (!state) return;
  following = { id: state.id, stop: follow("/api/class/boards", (latest) => show(latest, state)) };
}
