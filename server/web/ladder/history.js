// How a student's bot has done over time: a graph of its rating, and the games that it lost.

import { call } from "../lib/api.js";
import { ticks } from "../lib/chart.js";
import { byId, fill, h, refill, svgElement } from "../lib/dom.js";
import { count, nameList } from "../lib/words.js";
import { gameLink, moment } from "./about.js";

/** @import { LostGame, Me, Point } from "./types.js" */

const [WIDTH, HEIGHT] = [360, 170];
const PLOT = { left: 34, right: 352, top: 16, bottom: 152 };

/** A version needs so much width to have its number written over it. */
const LABEL_WIDTH = 18;

/** How far beyond the ratings the graph goes, to show their intervals. The first are far wider. */
const MARGIN_ELO = 100;

/** The least time between two fetches. */
const PERIOD_MS = 5000;

let [fetchedFor, fetchedAt] = [0, -Infinity];

/**
 * Runs of points that are of one version. A version that was chosen again has several.
 * @param {Point[]} points
 */
function runs(points) {
  /** @type {Point[][]} */
  const all = [];
  for (const point of points) {
    if (all.at(-1)?.[0].version === point.version) all.at(-1)?.push(point);
    else all.push([point]);
  }
  return all;
}

/** @param {Point[]} points At least one. */
function graph(points) {
  const [elos, last] = [points.map(({ elo }) => elo), points[points.length - 1]];
  const levels = ticks(Math.min(...elos) - MARGIN_ELO, Math.max(...elos) + MARGIN_ELO);
  const [low, high] = [levels[0], levels[levels.length - 1]];
  const x = (/** @type {number} */ games) => PLOT.left + (games / last.games) * (PLOT.right - PLOT.left);
  const y = (/** @type {number} */ elo) =>
    PLOT.bottom - ((Math.min(Math.max(elo, low), high) - low) / (high - low)) * (PLOT.bottom - PLOT.top);
  const line = (/** @type {Point[]} */ run, /** @type {number} */ side) =>
    run.map(({ games, elo, elo_error: error }) => `${x(games)},${y(elo + side * error)}`).join(" ");

  const svg = svgElement("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img" });
  svg.ariaLabel = `After ${count(last.games, "game")}, version ${last.version} is rated ${Math.round(last.elo)}`;
  for (const level of levels) {
    svg.append(
      svgElement("path", { class: "level", d: `M${PLOT.left} ${y(level)}H${PLOT.right}` }),
      svgElement("text", { x: PLOT.left - 5, y: y(level) + 3, "text-anchor": "end" }, String(level)),
    );
  }
  for (const run of runs(points)) {
    const [first, end] = [run[0], run[run.length - 1]];
    svg.append(
      svgElement("polygon", { class: "interval", points: `${line(run, 1)} ${line(run.toReversed(), -1)}` }),
      svgElement("polyline", { class: "elo", points: line(run, 0) }),
      svgElement("circle", { class: "end", cx: x(end.games), cy: y(end.elo), r: 2.5 }),
    );
    if (x(end.games) - x(first.games) >= LABEL_WIDTH) {
      svg.append(svgElement("text", { x: x(first.games), y: PLOT.top - 5 }, `v${first.version}`));
    }
  }
  svg.append(svgElement("text", { x: PLOT.right, y: HEIGHT - 4, "text-anchor": "end" }, count(last.games, "game")));
  return h("figure", { class: "chart" }, h("figcaption", {}, "Your rating, with its interval"), svg);
}

/** @param {LostGame} lost */
const lostItem = ({ match, game, time, version, opponents }) =>
  h(
    "li",
    {},
    h("a", { href: gameLink(match, game) }, "Against ", ...nameList(opponents)),
    h("small", { class: "quiet" }, `Version ${version} · ${moment(time)}`),
  );

/** @param {Me} me */
export async function showHistory({ versions }) {
  const games = versions.reduce((sum, { rating }) => sum + (rating?.games ?? 0), 0);
  if (games === fetchedFor || performance.now() < fetchedAt + PERIOD_MS) return;
  fetchedAt = performance.now();
  /** @type {{ graph: Point[], lost: LostGame[] } | null} */
  const history = await call("/api/ladder/history").catch(() => null);
  if (!history) return;
  fetchedFor = games;
  byId("graph").hidden = !history.graph.length;
  fill(byId("graph"), history.graph.length > 0 && graph(history.graph));
  byId("lost").hidden = !history.lost.length;
  refill(byId("lost-games"), history.lost, () => history.lost.map(lostItem));
}
