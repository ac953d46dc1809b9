// A student's one page: how to join, whether their program is there, and how it has done.

import { wordsOf } from "../class/faults.js";
import { reportLinks } from "../class/report-links.js";
import { studentPath } from "../class/student-links.js";
import { store, stored } from "../lib/api.js";
import { byId, fill, h, refill } from "../lib/dom.js";
import { followLatest } from "../lib/latest.js";
import { query } from "../lib/page.js";
import { column, headAndBody, numeric } from "../lib/table.js";
import { count, nameList, number, playerName } from "../lib/words.js";
import { showForfeits } from "./forfeits.js";
import { followGame } from "./game.js";
import { showJoining } from "./joining.js";

/** @import { ClassCommon, LobbyEntry, Score } from "../class/types.js" */

/**
 * A tournament's `results` are the student's row of the standings.
 * @typedef {ClassCommon & { student: LobbyEntry, players?: number,
 *   results: Score & Partial<import("../tournament/tables.js").Row>,
 *   against?: { name: string, results: Score }[] }} StudentState
 */

const name = query.get("name");

/** The class that this page has drawn, and whether its program was there then. */
let drawn = { id: "", isHere: false };

/**
 * Whether the student's program is there, and what to do if not: a CSS class, a headline and the rest.
 * @param {StudentState} state
 * @returns {[string, string, ...import("../lib/dom.js").Child[]]}
 */
function attendance({ stage, student: { state, fault, opponents, port }, results }) {
  if (stage === "over" && state !== "connected") return ["", "There are no more games to play."];
  if (fault && stage !== "over") return ["bad", `Your program ${wordsOf(fault)}.`, " See why under “Forfeits”. Fix it, and run it again."];
  if (state === "playing") return ["good", "✓ Your program is playing", " against ", ...nameList(opponents), "."];
  if (state === "connected") {
    const next = stage === "lobby" ? "the teacher to start the round" : "its next match";
    const rest = results.unplayed === 0 ? " It has played all of its games." : ` It waits for ${next}.`;
    return ["good", "✓ Your program is connected.", rest];
  }
  const problems = {
    absent: ["Your program is not connected.", " Run the command under “How to join”."],
    silent: [`Something is connected to port ${port}, but has not said hello.`, " End that line with a newline, and flush it."],
    dropped: ["Your program has dropped out.", " Its match waits for a short time: run it again."],
    stuck: ["Your program kept running out of time.", " Fix it and run it again, and it plays on."],
  };
  return ["bad", problems[state][0], problems[state][1]];
}

/** @param {StudentState} state */
function resultsOf({ results, players, against = [] }) {
  const { games, wins, draws, losses, forfeits, rank, ranked, points, unplayed } = results;
  const fact = (/** @type {string} */ term, /** @type {string} */ value) =>
    h("div", {}, h("dt", {}, term), h("dd", {}, value));
  const heading = [h("td"), column("Won"), column("Drawn"), column("Lost")];
  const rows = against.map(({ name, results: { wins, draws, losses } }) =>
    h("tr", {}, h("th", { scope: "row" }, playerName(name)), ...[wins, draws, losses].map((games) => numeric(number(games)))),
  );
  const left = unplayed ? `${count(unplayed, "game")} not played yet. ` : "";
  return [
    h("h2", {}, "Your results"),
    !games && h("p", { class: "quiet" }, "None yet."),
    games > 0 &&
      h(
        "dl",
        { class: "facts" },
        ranked && fact(`Place of ${players}`, String(rank)),
        points !== undefined && fact("Points", number(points)),
        ...Object.entries({ Won: wins, Drawn: draws, Lost: losses, Forfeits: forfeits }).map(
          ([term, value]) => fact(term, number(value)),
        ),
      ),
    left && h("p", { class: "quiet small" }, left, results.unplayed_because),
    rows.length > 0 &&
      h(
        "details",
        {},
        h("summary", {}, "Against each opponent"),
        h("table", {}, ...headAndBody(heading, rows)),
      ),
  ];
}

/** @param {StudentState} state */
function show(state) {
  const { id, student, results, against } = state;
  // Nothing of one class's results may show among another's.
  if (drawn.id && drawn.id !== id) return location.reload();
  const isHere = student.state === "playing" || student.state === "connected";
  // The instructions are needed until the program is there, and whenever it has gone.
  if (isHere !== drawn.isHere) byId("how").toggleAttribute("open", !isHere);
  drawn = { id, isHere };
  store("student", student.name);
  document.title = `${student.name} · referee`;
  refill(byId("name"), student.name, () => [playerName(student.name)]);
  fill(byId("about"), state.title);
  refill(byId("attendance"), [state.stage, student, results.unplayed === 0], () => {
    const [tone, headline, ...rest] = attendance(state);
    return [h("strong", { class: tone }, headline), ...rest];
  });
  byId("report-links").hidden = !state.has_report;
  const wasOpen = byId("results").querySelector("details")?.open;
  refill(byId("results"), [results, against, state.players], () => resultsOf(state));
  byId("results").querySelector("details")?.toggleAttribute("open", Boolean(wasOpen));
  showJoining(state);
  showForfeits(state);
  followGame(student.match, student.seat);
}

/** @param {string[]} names */
function showNames(names) {
  const link = (/** @type {string} */ one) => {
    const style = one === stored("student") ? "button primary" : "button";
    return h("a", { class: style, href: studentPath(one) }, playerName(one));
  };
  refill(byId("names"), names, () => names.toSorted(new Intl.Collator().compare).map(link));
  fill(byId("unknown"), name && `Nobody in this class is called ${name}.`);
}

/**
 * Shows what there is to show before a student is known, and names the stream of one who is.
 * @param {{ id: string, students: string[] } | null} open
 */
function choose(open) {
  const isKnown = Boolean(name && open?.students.includes(name));
  [byId("idle").hidden, byId("who").hidden] = [Boolean(open), !open || isKnown];
  if (!open) return null;
  showNames(open.students);
  const stream = `/api/class/student?${new URLSearchParams({ name: name ?? "" })}`;
  return isKnown ? { id: open.id, stream } : null;
}

fill(byId("report-links"), ...reportLinks());

followLatest("/api/class", choose, (state, isLost) => {
  byId("student").hidden = !state;
  if (state && !isLost) return show(state);
  followGame(null, null);
  showForfeits(null);
  refill(byId("attendance"), "lost", () => [h("strong", { class: "bad" }, "The referee does not answer.")]);
});
