// The class's page, for a projector: who is there, the standings, and the live games.

import { call } from "../lib/api.js";
import { confirmed } from "../lib/dialog.js";
import { byId, field, fill, h, refill } from "../lib/dom.js";
import { followLatest, getSite } from "../lib/latest.js";
import { invitation } from "../lib/links.js";
import { useSeatColours } from "../lib/marks.js";
import { attempt, data } from "../lib/page.js";
import { nameList, pace, sentence } from "../lib/words.js";
import { showSections } from "../tournament/sections.js";
import { followBoards } from "./boards.js";
import { showLobby } from "./lobby.js";
import { removeStudent } from "./removing.js";
import { reportLinks } from "./report-links.js";

/** @import { SampleGame } from "../tournament/games.js" */
/** @import { ClassState } from "./types.js" */

/** The least time between two fetches of the games, in milliseconds. */
const GAMES_PERIOD_MS = 5000;

/** More names than this would push the standings off the screen. */
const MAX_AWAITED = 6;

const site = await getSite();

/** @type {ClassState | null} */
let state = null;
/** @type {SampleGame[]} */
let games = [];
let gamesInView = false;
let fetched = { count: 0, at: -GAMES_PERIOD_MS };

/** @param {{ action: string, name?: string, pause?: number }} request */
const control = (request) => call("/api/class/control", request);

/** @param {ClassState} state */
function describeStatus({ kind, stage, report, idle, waiting_for: awaited = [] }) {
  const strong = (/** @type {string} */ text) => h("strong", {}, text);
  if (kind === "practice") return [strong(`The tables are ${stage === "over" ? "closed" : "open"}`)];
  if (stage === "lobby") return [strong(site.owner ? "In the lobby" : "Waiting for the teacher")];
  if (stage === "over") {
    return [strong(report?.complete ? "Final standings" : "The round is over, with games left to play")];
  }
  if (!awaited.length) return [strong("Playing")];
  const lead = idle ? "Nobody who is here has a game to play." : "Playing.";
  return [strong(lead), " The round waits for ", ...nameList(awaited, MAX_AWAITED), "."];
}

/** @param {ClassState} state */
function showTeacher({ kind, lobby, stage, stays, pause = 0 }) {
  byId("start").hidden = stage !== "lobby" || !site.owner;
  byId("teacher").hidden = !site.owner || (stage === "over" && !stays);
  byId("pace-row").hidden = kind !== "tournament" || stage === "over";
  byId("remove").hidden = !lobby.length;
  byId("reset-scores").hidden = kind !== "practice";
  byId("pace-words").textContent = pace(pause);
  if (document.activeElement !== field("pace")) field("pace").value = String(pause);
}

/** @param {ClassState} state */
function draw(state) {
  const { stage, report, lobby, title, idle } = state;
  const hasEnded = stage === "over" && !state.stays;
  byId("lobby").hidden = byId("invite").hidden = !lobby.length || hasEnded;
  // Until the round starts, the lobby comes before any earlier standings.
  byId("standings").style.order = stage === "lobby" ? "1" : "";
  document.querySelector(".projector")?.classList.toggle("in-play", stage === "playing");
  useSeatColours(state.look.empty.shape);
  refill(byId("status"), [stage, report?.complete, idle, state.waiting_for], () => describeStatus(state));
  byId("report-links").hidden = !state.has_report;
  byId("trouble").textContent = sentence(state.problem ?? "");
  showTeacher(state);
  followBoards(stage === "playing" ? state : null);
  games = state.games ?? games;
  if (report) {
    showSections(report, games, state.games_played);
    fetchGames();
  } else {
    fill(byId("title"), title.split(": ")[0]);
    fill(byId("rules"), title.split(": ")[1]);
  }
  // It comes last, since it fits itself into the room that is left.
  showLobby(state, site);
}

/** The games are large, so they are fetched once, and again only while someone looks at them. */
async function fetchGames() {
  const count = state?.report?.games ?? 0;
  const isDue = performance.now() > fetched.at + GAMES_PERIOD_MS && (gamesInView || !games.length);
  if (state?.games || count === fetched.count || !isDue) return;
  fetched = { count, at: performance.now() };
  games = await call("/api/tournament/games").catch(() => games);
  if (state) draw(state);
}

/** Whether the class that this page shows is still there to be asked about. */
const isOpen = () => state?.id === drawnId;

async function close() {
  const what =
    state?.kind === "practice"
      ? "Every table closes. The scores and the keys are kept, and it can be opened again."
      : "Its finished games are kept, and it can be opened again to play the rest.";
  if (await confirmed("Close the class?", what, "Close it", isOpen)) await control({ action: "close" });
}

async function resetScores() {
  const what = "Everyone here starts from no games. This cannot be undone.";
  if (await confirmed("Reset the scores?", what, "Reset them", isOpen)) await control({ action: "reset_scores" });
}

async function addLatecomer() {
  await control({ action: "add", name: field("late-name").value });
  field("late-name").value = "";
}

new IntersectionObserver(([entry]) => {
  gamesInView = entry.isIntersecting;
}).observe(byId("games"));
// The last games may come too soon after a fetch, with no state to follow them.
setInterval(fetchGames, 1000);

fill(byId("invite"), ...invitation(site, "/student", "To join, and to see your games, open"));
fill(byId("report-links"), ...reportLinks());
byId("start").addEventListener("click", () => attempt(() => control({ action: "start" })));
byId("close").addEventListener("click", () => attempt(close));
byId("remove").addEventListener("click", () => attempt(async () => state && removeStudent(state)));
byId("reset-scores").addEventListener("click", () => attempt(resetScores));
byId("pace").addEventListener("input", () =>
  attempt(() => control({ action: "speed", pause: Number(field("pace").value) })),
);
byId("latecomer").addEventListener("submit", () => attempt(addLatecomer));

/** The class that this page has drawn. */
let drawnId = "";

followLatest(
  "/api/class",
  (open) => open && { id: open.id, stream: "/api/class/live" },
  (latest, isLost) => {
    if (!latest && !isLost && data.gui && site.owner) return location.replace("/class/new");
    // Nothing of one class's results may show among another's.
    if (latest && (drawnId ||= latest.id) !== latest.id) return location.reload();
    state = isLost ? null : latest;
    [byId("idle").hidden, byId("class").hidden] = [Boolean(latest) || isLost, !latest];
    byId("class").classList.toggle("lost", isLost);
    if (state) return draw(state);
    followBoards(null);
    refill(byId("status"), "lost", () => [h("strong", {}, "This is the last known state.")]);
  },
);
