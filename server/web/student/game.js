// A student's latest match: its board, and the lines between the referee and their program.

import { showAbsences } from "../lib/absences.js";
import { follow } from "../lib/api.js";
import { Board } from "../lib/board.js";
import { showClocks } from "../lib/clocks.js";
import { byId, fill } from "../lib/dom.js";
import { useSeatColours } from "../lib/marks.js";
import { showLiveTurn, showNotes, showScore } from "../lib/match-panels.js";
import { livePicture } from "../lib/passes.js";
import { number } from "../lib/words.js";
import { WireDiagram } from "../wire/diagram.js";

/** @import { State } from "../lib/types.js" */

const board = new Board(byId("board"));

/** @type {{ seat: number, diagram: WireDiagram } | null} */
let wire = null;
let following = { id: "", stop: () => {} };

/**
 * @param {State} state
 * @param {number} seat
 */
function show(state, seat) {
  const { frame, look, rules, status, seats } = state;
  const names = seats.map(({ name }) => name);
  const isOver = status === "over";
  byId("game").hidden = byId("wire").hidden = false;
  useSeatColours(look.empty.shape);
  fill(byId("game-title"), isOver ? "Your last match" : "Your match");
  fill(byId("progress"), frame && `Game ${number(frame.game)} of ${number(state.games)}`);
  showAbsences(byId("absences"), state);
  showLiveTurn(byId("turn"), state);
  showClocks(byId("clocks"), state, names, frame);
  board.draw(livePicture(state, names), rules.seats);
  showScore(byId("score"), state, names, state.score, isOver ? null : frame, frame?.labels);
  showNotes(byId("notes"), state);
  if (wire?.seat !== seat) {
    wire?.diagram.stop();
    fill(byId("wire"));
    wire = { seat, diagram: new WireDiagram(byId("wire"), { seat }) };
  }
  wire.diagram.show(state);
}

/**
 * Shows the match `id`, in which the student has `seat`, or with null none.
 * @param {string | null} id
 * @param {number | null} seat
 */
export function followGame(id, seat) {
  if ((id ?? "") === following.id) return;
  following.stop();
  following = { id: "", stop: () => {} };
  if (id && seat) {
    following = { id, stop: follow(`/api/matches/${id}/live`, (state) => show(state, seat)) };
  } else {
    wire?.diagram.stop();
    byId("game").hidden = byId("wire").hidden = true;
  }
}
