// The first page: the games, and what can be done with each.

import { byId, fill, h } from "../lib/dom.js";
import { gamePicture, describePreset } from "../lib/game-cards.js";
import { getSite, poll } from "../lib/latest.js";
import { launch, showRunning } from "../lib/launch.js";
import { attempt, data } from "../lib/page.js";
import { showStopped } from "../lib/stopped.js";
import { count } from "../lib/words.js";

/** @import { Game } from "../lib/game-cards.js" */
/** @import { MatchListing, Preset } from "../lib/types.js" */

/** The seconds after each move. At full speed a game is over before anyone has seen it. */
const PAUSE = { playing: 0.3, watching: 0.5 };

/** @param {Game} game */
function card(game) {
  const { heading, preset, page } = game;
  /** @type {Preset} */
  const { opponents, rules } = data.presets.find((/** @type {Preset} */ one) => one.name === preset);
  const [usual] = opponents;
  const start = (/** @type {string} */ kind, /** @type {number} */ pause) => {
    const players = Array.from({ length: rules.seats }, (_, at) => ({ kind: at ? usual : kind }));
    const request = { preset, pause, players };
    return () => launch(async () => request, true);
  };
  const play = page ? () => location.assign(page) : start("human", PAUSE.playing);
  const watch = start(usual, PAUSE.watching);
  return h(
    "div",
    { class: "card stack" },
    gamePicture(game),
    h("h2", {}, heading),
    h(
      "div",
      { class: "buttons" },
      h("button", { class: "primary", click: play, "aria-label": `Play ${heading}` }, "Play"),
      h("button", { click: watch, "aria-label": `Watch ${heading}` }, "Watch"),
    ),
  );
}

/** @param {Preset} preset */
const presetLink = (preset) =>
  h("a", { href: `/setup?preset=${encodeURIComponent(preset.name)}`, title: describePreset(preset, true) }, preset.name);

fill(byId("games"), ...data.games.map(card));
fill(byId("presets"), ...data.presets.map(presetLink));

const site = await getSite();
[byId("guest").hidden, byId("more").hidden] = [site.control, !site.control];
for (const buttons of byId("games").querySelectorAll(".buttons")) {
  buttons.toggleAttribute("hidden", !site.control);
}

/** The stopped matches are read from the disk, so they are asked for only when these change. */
let knownMatches = "";

poll("/api/matches", (/** @type {MatchListing[]} */ matches) => {
  showRunning(byId("running"), matches, site);
  const now = JSON.stringify(matches.filter((match) => !match.of_class).map(({ id, status }) => [id, status]));
  if (site.control && now !== knownMatches) attempt(() => showStopped(byId("stopped")));
  knownMatches = now;
});
poll("/api/class", (open) => {
  byId("open-class").hidden = !open;
  const what = open?.kind === "practice" ? "Practice tables are open" : "A tournament is open";
  byId("class-words").textContent = open && `${what}, for ${count(open.students.length, "student")}.`;
});
