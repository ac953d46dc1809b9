// The tables of a tournament: standings, head to head, cross table, and time and forfeits.

import { h } from "../lib/dom.js";
import { column, headAndBody, numeric } from "../lib/table.js";
import { count, nameList, number, playerName, withoutFlags } from "../lib/words.js";

/** @import { Child } from "../lib/dom.js" */

/**
 * @typedef {{ wins: number, draws: number, losses: number }} Results
 * @typedef {Results & { rank: number, name: string, points: number, games: number,
 *   forfeits: number, elo: number, elo_error: number | null, tokens?: number,
 *   forfeit_wins: number, ranked: boolean, held_back: boolean, unplayed: number,
 *   unplayed_cause: string | null, unplayed_because: string | null }} Row
 * @typedef {{ name: string, ms_per_move: number | null, forfeits: Record<string, number>,
 *   fault_words: string | null }} TimeAndForfeits
 * @typedef {{ name: string, opponent: string, score: number, score_interval: number[],
 *   elo: number, elo_interval: number[], as_opener: Results, as_second: Results,
 *   different_games: number, different_games_exact: boolean, independent_games: number }} Duel
 */

/**
 * What `referee tournament --json` prints.
 * @typedef {object} Report
 * @property {Row[]} standings
 * @property {Results[][]} cross
 * @property {TimeAndForfeits[]} conduct
 * @property {{ seats: number, betting?: object | null }} rules
 * @property {string} title
 * @property {number} games
 * @property {number} planned
 * @property {boolean} complete
 * @property {Duel | null} duel
 * @property {{ elo0: number, elo1: number, llr: number, threshold: number,
 *   verdict: string | null } | null} sprt
 * @property {string[]} plain_warnings
 * @property {"points" | "rating"} ranked_by
 * @property {string} digest
 */

/** With more players than this, the tables are set more tightly. */
const MANY_PLAYERS = 16;

/** A note names this many players. It counts more. */
const MAX_NAMED = 4;

const CAUSES = {
  illegal: "Illegal",
  timeout: "Timeout",
  disconnect: "Disconnect",
  not_asked: "Not asked",
};

/** @param {number} value */
const signed = (value) => `${value <= -0.5 ? "−" : "+"}${number(Math.round(Math.abs(value)))}`;

/** @param {Results} results */
const total = ({ wins, draws, losses }) => wins + draws + losses;

/** @param {Results} results */
const percent = (results) => (100 * (results.wins + results.draws / 2)) / (total(results) || 1);

/** @param {Results} results */
const describeResults = ({ wins, draws, losses }) => `${wins} won, ${draws} drawn, ${losses} lost`;

/** @param {string} name */
const nameCell = (name) => h("th", { scope: "row", title: name }, playerName(name));

/**
 * @param {Child[]} heading
 * @param {Child[]} rows
 */
const table = (heading, rows, className = "") =>
  h("div", { class: "scroll", tabindex: 0 }, h("table", { class: className }, ...headAndBody(heading, rows)));

/**
 * A rating and its error bar, on a scale from `low` to `high`.
 * @param {Row} row
 * @param {number} low
 * @param {number} high
 */
function errorBar({ elo, elo_error: error }, low, high) {
  const place = (/** @type {number} */ at) => Math.max(0, Math.min((at - low) / (high - low), 1));
  const part = (/** @type {string} */ name, /** @type {number} */ from, to = from) => {
    const span = h("span", { class: name });
    span.style.left = `${100 * place(from)}%`;
    if (to > from) span.style.width = `${100 * (place(to) - place(from))}%`;
    return span;
  };
  const dot = elo < low || elo > high ? "dot beyond" : "dot";
  const marks = error === null ? [] : [part("whisker", elo - error, elo + error), part(dot, elo)];
  return h("td", { class: "range" }, h("div", { class: "track" }, part("zero", 0), ...marks));
}

/**
 * Whether a player's games are unplayed for a reason that is its own, or may be.
 * @param {Row} row
 */
const wasMissing = ({ unplayed_cause: cause }) =>
  cause !== null && cause !== "still_to_play" && cause !== "opponents_away";

/**
 * One note for all the players that missed the same opponents. After one absence, that is the
 * whole class.
 * @param {Row[]} rows
 */
function missedOpponents(rows) {
  const waiting = rows.filter((row) => row.unplayed_cause === "opponents_away");
  return [...new Set(waiting.map((row) => row.unplayed_because))].map((because) => {
    const group = waiting.filter((row) => row.unplayed_because === because);
    const names = nameList(group.map((row) => row.name));
    const who = group.length > MAX_NAMED ? [count(group.length, "player")] : names;
    return h("p", { class: "quiet small" }, ...who, `: ${because}`);
  });
}

/**
 * Columns with the class `range`, `extra` and `played` give way to the names in that order, as room
 * runs out. Those with `apart` are then joined in the one with `together`.
 * @param {Report} report
 */
export function standings({ standings: rows, rules, ranked_by: rankedBy, games, complete }) {
  // Early in a tournament nobody has half of its games, and the order so far is still of interest.
  const isUnranked = (/** @type {Row} */ row) => !row.games || (!row.ranked && rows[0].ranked);
  const hasForfeitWins = rows.some((row) => row.forfeit_wins > 0);
  // A rating for 0% or 100% is far out and vague, and would squeeze the others together.
  const mixed = rows.filter((row) => row.points > 0 && row.points < row.games);
  const scaled = mixed.length > 1 ? mixed : rows;
  const low = 1.1 * Math.min(-50, ...scaled.map((row) => row.elo - (row.elo_error ?? 0)));
  const high = 1.1 * Math.max(50, ...scaled.map((row) => row.elo + (row.elo_error ?? 0)));
  const points = (/** @type {Row} */ row) =>
    row.games ? row.points.toLocaleString("en", { minimumFractionDigits: 1 }) : "–";
  const played = (/** @type {Row} */ row) => {
    const due = h("span", { class: "quiet small" }, `of ${number(row.games + row.unplayed)}`);
    return h("td", { class: "number played" }, `${number(row.games)} `, due);
  };
  const line = (/** @type {Row} */ row) =>
    h(
      "tr",
      { class: row.rank === 1 && row.points > 0 && "leader" },
      numeric(isUnranked(row) ? "–" : String(row.rank)),
      nameCell(row.name),
      numeric(points(row), "points"),
      !complete && played(row),
      numeric(number(row.wins), "apart"),
      hasForfeitWins && numeric(row.forfeit_wins ? number(row.forfeit_wins) : "–", "extra quiet"),
      ...[row.draws, row.losses].map((count) => numeric(number(count), "apart")),
      numeric([row.wins, row.draws, row.losses].map(number).join("–"), "together"),
      numeric(row.forfeits ? number(row.forfeits) : "–", row.forfeits ? "extra bad" : "extra quiet"),
      row.tokens !== undefined && numeric(signed(row.tokens), "extra"),
      numeric(row.elo_error === null ? "–" : signed(row.elo)),
      numeric(row.elo_error === null ? "" : `±${Math.round(row.elo_error)}`, "quiet small"),
      errorBar(row, low, high),
    );
  const heading = () => [
    column("#"),
    column("Player", ""),
    column("Points"),
    !complete && column("Played", "number played"),
    column("Won", "number apart"),
    hasForfeitWins && column("By forfeit", "number extra"),
    ...["Drawn", "Lost"].map((text) => column(text, "number apart")),
    h("th", { scope: "col", class: "number together" }, h("abbr", { title: "Won, drawn and lost" }, "W–D–L")),
    column("Forfeits", "number extra"),
    rules.betting && column("Tokens", "number extra"),
    column("Elo"),
    column("95%"),
    h("td", { class: "range" }),
  ];
  const colspan = heading().filter(Boolean).length - 1;
  const absence = (/** @type {Row} */ row) => {
    const text = `${count(row.unplayed, "game")} unplayed. ${row.unplayed_because}`;
    return h("tr", { class: "absence" }, h("td"), h("td", { colspan }, text));
  };
  const lines = (/** @type {Row} */ row) => (wasMissing(row) ? [line(row), absence(row)] : line(row));
  const half = Math.ceil(rows.length / 2);
  const parts = rows.length > MANY_PLAYERS ? [rows.slice(0, half), rows.slice(half)] : [rows];
  const tables = parts.map((part) => table(heading(), part.flatMap(lines)));
  const notes = [
    rankedBy === "rating" && "Ranked by rating, since the players have not all had the same games.",
    rows.some((row) => row.held_back) && "Nobody ranks higher for leaving games than for losing them.",
    rows[0].ranked && rows.some(isUnranked) && "A player with under half of its games is unranked (–).",
    games > 0 && !rows[0].ranked && "The order is provisional: nobody has played half of its games.",
  ].filter(Boolean);
  return [
    h("div", { class: parts.length > 1 ? "halves many" : "halves" }, ...tables),
    ...missedOpponents(rows),
    notes.length > 0 && h("p", { class: "quiet small" }, notes.join(" ")),
  ];
}

/** @param {Report} report */
export function duel({ duel: result, sprt, complete }) {
  if (!result) return [];
  const fact = (/** @type {string[]} */ ...[term, value, note]) =>
    h("div", {}, h("dt", {}, term), h("dd", {}, value), h("dd", {}, note));
  const side = (/** @type {string} */ term, /** @type {Results} */ results) =>
    fact(term, `${percent(results).toFixed(1)}%`, describeResults(results));
  const [low, high] = result.score_interval.map((end) => end.toFixed(1));
  const different = `${result.different_games_exact ? "" : "≈"}${number(result.different_games)}`;
  const games = total(result.as_opener) + total(result.as_second);
  const repeats = result.independent_games < games ? "; repeats are no evidence" : "";
  const open = complete ? "No verdict" : "Running";
  return [
    h("h2", {}, playerName(result.name), " against ", playerName(result.opponent)),
    h(
      "dl",
      { class: "facts" },
      sprt &&
        fact(
          `SPRT ${sprt.elo0}, ${sprt.elo1}`,
          sprt.verdict ? `${sprt.verdict} accepted` : open,
          `LLR ${sprt.llr.toFixed(2)}, bounds ±${sprt.threshold.toFixed(2)}`,
        ),
      fact("Score", `${result.score.toFixed(1)}%`, `95%: ${low} to ${high}`),
      fact("Elo", signed(result.elo), `95%: ${result.elo_interval.map(signed).join(" to ")}`),
      side("As opener", result.as_opener),
      side("As second", result.as_second),
      fact("Different games", different, `of ${number(games)}${repeats}`),
    ),
  ];
}

/** @param {Report} report */
export function cross({ standings: rows, cross: cells, rules }) {
  const cell = (/** @type {number} */ row, /** @type {number} */ col) => {
    const results = cells[row][col];
    if (!total(results)) return h("td", { class: row === col && "self" }, row !== col && "·");
    const score = percent(results);
    const title = `${rows[row].name} against ${rows[col].name}: ${describeResults(results)}`;
    const lead = score - 100 / rules.seats;
    const text = score.toFixed(rows.length > MANY_PLAYERS ? 0 : 1);
    const element = h("td", { title, class: lead > 0 ? "ahead" : "behind" }, text);
    element.style.setProperty("--strength", `${Math.min(Math.abs(lead), 50) * 0.8}%`);
    return element;
  };
  const heading = rows.map(({ name }, at) => h("th", { scope: "col", title: name }, `${at + 1}`));
  const lines = rows.map(({ name }, row) => {
    const label = h("div", { class: "numbered" }, h("span", {}, `${row + 1}. `), playerName(name));
    return h("tr", {}, h("th", { scope: "row" }, label), ...rows.map((_, col) => cell(row, col)));
  });
  const where = rules.seats > 2 ? "at tables with" : "against";
  return [
    h("h2", {}, "Cross table"),
    table([h("td"), ...heading], lines, rows.length > MANY_PLAYERS ? "many" : ""),
    h("p", { class: "quiet small" }, `Each row's score, in per cent, ${where} each column.`),
  ];
}

/** @param {Report} report */
export function timeAndForfeits({ conduct: rows, digest }) {
  const time = (/** @type {number | null} */ ms) =>
    ms === null ? "–" : `${ms.toLocaleString("en", { maximumSignificantDigits: 3 })} ms`;
  const line = (/** @type {TimeAndForfeits} */ { name, ms_per_move: ms, forfeits, fault_words: fault }) =>
    h(
      "tr",
      {},
      nameCell(name),
      numeric(time(ms)),
      ...Object.keys(CAUSES).map((cause) =>
        forfeits[cause] ? numeric(number(forfeits[cause]), "bad") : numeric("–", "quiet"),
      ),
      h("td", { class: "fault" }, withoutFlags(fault ?? "")),
    );
  const numbers = ["Time per move", ...Object.values(CAUSES)].map((text) => column(text));
  const note = "A launched bot is not asked once it fails to start, or fails three games in a row.";
  return [
    h("h2", {}, "Time and forfeits"),
    table([column("Player", ""), ...numbers, column("What went wrong", "")], rows.map(line)),
    h("p", { class: "quiet small" }, note),
    h("p", { class: "quiet small digest" }, `Digest of the logs: ${digest}`),
  ];
}
