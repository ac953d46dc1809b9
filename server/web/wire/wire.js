// The Wire page: the sequence diagram and the seats' links, beside the live board.

import { byId, fill } from "../lib/dom.js";
import { runLiveBoard } from "../lib/live-board.js";
import { WireDiagram } from "./diagram.js";
import { LinkRow } from "./links.js";

/** @import { State } from "../lib/types.js" */
/** @import { Wire } from "./types.js" */

/** @type {{ state?: State, wire?: Wire, hasControl: boolean }} The two come in separate streams. */
const latest = { hasControl: false };

/** @type {LinkRow[]} */
let rows = [];

function showLinks() {
  const { state, wire, hasControl } = latest;
  byId("links").hidden = !wire;
  if (!state || !wire) return;
  const mayChange = hasControl && wire.links_can_change && state.status !== "over";
  rows.forEach((row, at) => row.show(state, state.seats[at], wire.seats[at], mayChange));
}

const diagram = new WireDiagram(byId("diagram"), {
  onWire(wire) {
    latest.wire = wire;
    showLinks();
  },
});

runLiveBoard((state, site) => {
  if (state.id !== latest.state?.id) {
    latest.wire = undefined;
    rows = state.seats.map(({ seat }) => new LinkRow(state.id, seat));
    fill(byId("link-rows"), ...rows.map((row) => row.element));
  }
  [latest.state, latest.hasControl] = [state, site.control];
  diagram.show(state);
  showLinks();
});
