// What the live page and the report have in common: everything but the lobby.

import { byId, fill, h, refill } from "../lib/dom.js";
import { number } from "../lib/words.js";
import { GameStepper } from "./games.js";
import { cross, duel, standings, timeAndForfeits } from "./tables.js";

const stepper = new GameStepper(byId("games"));

/**
 * @param {import("./tables.js").Report} report
 * @param {import("./games.js").SampleGame[]} games
 * @param {number} [played] The games so far, with those of the batches that are being played.
 */
export function showSections(report, games, played = report.games) {
  const [title, rules] = report.title.split(": ");
  fill(byId("title"), title);
  fill(byId("rules"), rules);
  const planned = report.complete ? "" : ` of ${number(report.planned)}`;
  fill(byId("count"), `${number(played)}${planned} games`);
  const bar = { max: report.planned || 1, value: played, hidden: report.complete };
  Object.assign(byId("progress"), bar);

  const warnings = () =>
    report.plain_warnings.map((text) => h("p", { class: "notice" }, `Note: ${text}.`));
  // Before the first game there is nothing to count, but there may be a reason for that.
  const causes = report.standings.map((row) => row.unplayed_cause);
  const isExplained = causes.some((cause) => cause && cause !== "still_to_play");
  const inputs = [report.games, report.planned, report.standings.map((row) => row.unplayed_because)];
  const builders = { standings, duel, cross, "time-and-forfeits": timeAndForfeits, warnings };
  for (const [id, build] of Object.entries(builders)) {
    const section = byId(id);
    // A new table would start scrolled to its left edge.
    const scrolled = section.querySelector(".scroll")?.scrollLeft;
    const isShown = report.games > 0 || (build === standings && isExplained);
    refill(section, inputs, () => (isShown ? build(report) : []));
    if (scrolled) section.querySelector(".scroll")?.scrollTo(scrolled, 0);
    section.hidden = !section.firstChild;
  }
  stepper.offer(games);

  const sections = [...document.querySelectorAll("section")].filter(({ hidden }) => !hidden);
  const links = sections.map(({ id, dataset }) => [`#${id}`, dataset.title]);
  refill(byId("sections"), links, () => links.map(([href, text]) => h("a", { href }, text)));
}

/**
 * Draws a report, which does not change.
 * @param {{ report: import("./tables.js").Report, games: import("./games.js").SampleGame[] }} all
 */
export function showReport({ report, games }) {
  showSections(report, games);
  fill(byId("status"), report.complete ? "Final standings" : "Not finished");
}
