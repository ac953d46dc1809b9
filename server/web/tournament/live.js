// The page of a running tournament: the lobby, and the standings as they change.

import { call, follow } from "../lib/api.js";
import { byId, fill, h, refill } from "../lib/dom.js";
import { showSections } from "./sections.js";

/**
 * @typedef {{ name: string, port: number, state: string, opponents: string[] }} LobbyEntry
 * @typedef {import("./games.js").SampleGame} SampleGame
 * @typedef {{ stage: "lobby" | "playing" | "over", host: string, has_keys: boolean,
 *   lobby: LobbyEntry[], report: import("./tables.js").Report,
 *   games: SampleGame[] | null }} TournamentState
 */

/** @type {Record<string, string>} */
const STATES = { connected: "✓ connected", absent: "not here", stuck: "! keeps timing out" };

/** The least time between two fetches of the games, in milliseconds. */
const GAMES_PERIOD = 5000;

/** @type {import("../lib/api.js").Site} */
const site = await call("/api/site");
/** @type {Map<string, string>} */
const keys = new Map(Object.entries(site.control ? await call("/api/tournament/keys") : {}));
/** @type {TournamentState} */
let state;
/** @type {SampleGame[]} */
let games = [];
let gamesInView = false;
let fetched = { count: 0, at: -GAMES_PERIOD };

/**
 * A key, masked unless it is clicked: the page is on a projector.
 * @param {string} name
 */
function keyButton(name) {
  const button = h("button", { "aria-label": `Show or hide the key of ${name}` }, "key");
  button.onclick = () => fill(button, button.textContent === "key" ? keys.get(name) : "key");
  return button;
}

/** @param {LobbyEntry} entry */
function tile({ name, port }) {
  return h(
    "li",
    {},
    h("strong", { class: "name", title: name }, name),
    h("span", { class: "port", title: "Port" }, String(port)),
    h("span", { class: "state name small" }),
    keys.has(name) && keyButton(name),
  );
}

function showLobby() {
  const { stage, host, has_keys: hasKeys, lobby } = state;
  byId("lobby").hidden = !lobby.length || stage === "over";
  byId("start").hidden = stage !== "lobby" || !site.control;
  // Until the round starts, the lobby comes before any earlier standings.
  byId("standings").style.order = stage === "lobby" ? "1" : "";
  const present = lobby.filter((entry) => entry.state !== "absent").length;
  fill(byId("present"), `${present} of ${lobby.length} connected`);
  refill(byId("joining"), host, () => [
    "Join with the port beside your name: ",
    h("code", {}, `python3 player.py ${host} PORT${hasKeys ? " KEY" : ""} --again`),
    " ",
    h("a", { href: "/starters/player.py", download: true }, "Get player.py"),
    site.public && site.links.length > 0 && ` at ${site.links[0]}`,
  ]);
  const list = byId("lobby-entries");
  refill(list, lobby.map(({ name, port }) => [name, port]), () => lobby.map(tile));
  lobby.forEach((entry, at) => {
    list.children[at].className = entry.state;
    fill(list.children[at].children[2], STATES[entry.state] ?? `vs ${entry.opponents.join(", ")}`);
  });
}

function draw() {
  const { stage, report } = state;
  games = state.games ?? games;
  showLobby();
  showSections(report, games);
  const end = report.complete ? "Final standings" : "The round is over, with games left to play";
  const waiting = site.control ? "In the lobby" : "Waiting for the teacher";
  fill(byId("status"), { lobby: waiting, playing: "Playing", over: end }[stage]);
  fetchGames();
}

/** The games are large, so they are fetched once, and again only while someone looks at them. */
async function fetchGames() {
  const isDue = performance.now() > fetched.at + GAMES_PERIOD && (gamesInView || !games.length);
  if (state.stage === "over" || state.report.games === fetched.count || !isDue) return;
  fetched = { count: state.report.games, at: performance.now() };
  games = await call("/api/tournament/games").catch(() => games);
  draw();
}

new IntersectionObserver(([entry]) => {
  gamesInView = entry.isIntersecting;
  if (state) fetchGames();
}).observe(byId("games"));

byId("start").addEventListener("click", () => {
  call("/api/tournament/start", {}).catch((error) => fill(byId("problem"), error.message));
});

follow(
  "/api/tournament/live",
  (latest) => {
    state = latest;
    fill(byId("problem"));
    draw();
  },
  (finished) => {
    if (!finished && state?.stage !== "over") {
      fill(byId("problem"), "The referee does not answer; these may not be the latest standings.");
    }
  },
);
