// The parts that show a match, whether it is live or replayed. Each fills the element it is given.

import { chart } from "./chart.js";
import { h, refill, scrollListTo } from "./dom.js";
import { legendMark, symbol, useSeatColours } from "./marks.js";
import { column, headAndBody, numeric } from "./table.js";
import { asLabel, extras, number, playerName, resultSentence, turnText, withoutFlags } from "./words.js";

/** @import { Child } from "./dom.js" */
/** @import { Frame, Match, Point, State, Summary, Turn, TurnWords } from "./types.js" */

/** The characters of a name that always fit beside its numbers in the score. */
const SHORT_NAME = { plain: 9, withTokens: 3 };

/** The characters of a move that fit when the list of turns has two columns. */
const SHORT_MOVE = 8;

/** @type {WeakMap<Element, { rules: string, keys: string[], marked: number }>} What each list of turns holds. */
const listed = new WeakMap();

/**
 * A seat's mark, which screen readers can say.
 * @param {number} seat
 * @param {Match} match
 */
export function badge(seat, match) {
  const piece = legendMark(seat, piecesOf(match));
  return h("span", { class: "badge", role: "img", "aria-label": seatSymbol(seat, match) }, piece);
}

/**
 * What decides how the pieces of a match look.
 * @param {Match} match
 */
export const piecesOf = ({ rules, look }) => ({ seats: rules.seats, shape: look.empty.shape, hasMarks: look.has_marks });

/**
 * @param {number} seat
 * @param {Match} match
 */
const seatSymbol = (seat, { rules, look }) =>
  look.has_marks ? symbol(seat, rules.seats) : String(seat);

/**
 * @param {Element} parent
 * @param {Match} match
 */
export function showRules(parent, { rules, look }) {
  const { betting } = rules;
  const stakes = betting
    ? `: ante ${number(betting.ante)}, ${number(betting.move_cost)} per move`
    : "";
  const more = extras(rules).join(", ") + stakes;
  // A hosted game can have too many parameters for a heading.
  const heading = rules.hash ? rules.game : look.heading;
  const parameters = look.heading.slice(heading.length + " (".length, -1);
  refill(parent, rules, () => [
    h("h1", {}, heading),
    parameters && h("p", { class: "quiet about" }, parameters),
    more && h("p", { class: "quiet" }, more),
    rules.about && h("p", { class: "quiet about", dir: "auto" }, rules.about),
  ]);
  useSeatColours(look.empty.shape);
}

/**
 * Whose turn it is and the coin, or the result.
 * @param {Element} parent
 * @param {Frame} frame
 * @param {Match} match
 * @param {string[]} names
 * @param {boolean} [isMine] Whether this page is to move.
 */
export function showTurn(parent, frame, match, names, isMine) {
  const { mover, result, coin, blocked_words: blocked } = frame;
  const seat = result ? result.winner : mover;
  const name = seat ? playerName(names[seat - 1]) : "";
  const block = blocked === null ? "no block yet" : `${blocked} is blocked`;
  const label = mover && frame.labels?.[mover - 1];
  refill(parent, [seat, result, coin, blocked, names, isMine, label, match.rules], () => [
    h(
      "span",
      { class: "who" },
      seat ? badge(seat, match) : "",
      result && resultSentence(result, names, match.look.endings[result.reason]),
      !result && (isMine ? h("strong", {}, "Your move") : h("strong", {}, name, " to move")),
      label ? h("span", { class: "quiet" }, ` ${asLabel(label)}`) : "",
    ),
    coin &&
      h(
        "span",
        { class: "toss" },
        h("span", { class: `coin ${coin}`, "aria-hidden": "true" }, coin[0].toUpperCase()),
        coin === "heads" ? `Heads: ${block}` : "Tails: no block",
      ),
  ]);
}

/**
 * The name in each seat of a live match. Two people who gave none are told apart by their seats.
 * @param {State} state
 */
export function seatNames({ seats }) {
  const isShared = (/** @type {string} */ name) => seats.filter((other) => other.name === name).length > 1;
  return seats.map(({ seat, name, kind }) => (kind !== "program" && isShared(name) ? `${name} ${seat}` : name));
}

/**
 * As `showTurn`, for a live match, which may not have begun or may have been stopped.
 * @param {Element} parent
 * @param {State} state
 * @param {boolean} [isMine]
 */
export function showLiveTurn(parent, state, isMine) {
  const { frame, status } = state;
  const isOver = status === "over";
  if (frame && (frame.result || !isOver)) showTurn(parent, frame, state, seatNames(state), isMine);
  else refill(parent, status, () => [h("strong", {}, isOver ? "Stopped" : "Waiting for the players")]);
}

/**
 * The problems that the referee has had with the players.
 * @param {HTMLElement} parent
 * @param {State} state
 */
export function showNotes(parent, state) {
  const notes = state.note_words;
  const item = (/** @type {State["note_words"][0]} */ { seat, player, what }) =>
    h("li", {}, badge(seat, state), " ", player ? playerName(player) : `Seat ${seat}`, ` ${withoutFlags(what)}.`);
  parent.hidden = !notes.length;
  refill(parent, notes, () => notes.map(item));
}

/**
 * Wins, per cent and tokens for each player, with the draws and the pot.
 * @param {HTMLElement} parent
 * @param {Match} match
 * @param {string[]} names
 * @param {Summary | null} score
 * @param {Frame | null} frame The game in progress, whose tokens are newer than the score's.
 * @param {string[]} [labels] Each seat's label on the board that is shown.
 */
export function showScore(parent, match, names, score, frame, labels = frame?.labels) {
  const { rules } = match;
  const { betting } = rules;
  const percent = (/** @type {number} */ value = 0) => numeric(`${value.toFixed(1)}%`);
  const player = (/** @type {string} */ name, /** @type {number} */ at) => {
    const { wins = 0, win_percent = 0, forfeits = 0, tokens } = score?.players[at] ?? {};
    const isOut = frame && !frame.active.includes(at + 1);
    const role = labels && asLabel(labels[at]);
    const remark = [role, isOut && "out", forfeits && `${number(forfeits)} forfeited`].filter(Boolean);
    const label = h("span", {}, playerName(name), h("small", {}, remark.join(", ")));
    return h(
      "tr",
      { "aria-current": frame?.mover === at + 1 && "true", "data-seat": at + 1 },
      h("th", { scope: "row" }, h("span", { class: "player" }, badge(at + 1, match), label)),
      numeric(number(wins)),
      percent(win_percent),
      betting && numeric(number(frame?.tokens?.[at] ?? tokens ?? betting.tokens)),
    );
  };
  const other = (/** @type {string} */ name, /** @type {Child[]} */ ...cells) =>
    h("tr", { class: "other" }, h("th", { scope: "row" }, name), ...cells);
  const holder = (/** @type {string} */ name, /** @type {number} */ tokens) =>
    other(name, numeric(""), numeric(""), numeric(number(tokens)));
  const headings = ["Wins", "Share", ...(betting ? ["Tokens"] : [])];
  const room = betting ? SHORT_NAME.withTokens : SHORT_NAME.plain;
  parent.classList.toggle("crowded", names.some((name) => name.length > room));
  parent.style.setProperty("--numbers", String(headings.length));
  const inputs = [rules, names, score, frame?.mover, frame?.active, labels, frame?.tokens, frame?.pot];
  const rows = () => [
    ...names.map(player),
    other("Draws", numeric(number(score?.draws ?? 0)), percent(score?.draw_percent), betting && numeric("")),
    betting && holder("Pot", frame?.pot ?? score?.pot ?? 0),
    betting?.on_draw === "house" && holder("House", score?.house ?? 0),
  ];
  refill(parent, inputs, () => headAndBody([column("Player", ""), ...headings.map((text) => column(text))], rows()));
}

/**
 * The charts of wins and tokens. A single game has none.
 * @param {HTMLElement} parent
 * @param {Match} match
 * @param {Point[]} sampled
 * @param {Summary | null} score The latest point, which the samples may stop short of.
 * @param {number} [cursor] The game to mark.
 */
export function showCharts(parent, match, sampled, score, cursor) {
  parent.hidden = !score || score.planned < 2 || !sampled.length;
  if (!score || parent.hidden) return;
  const { games, players } = score;
  const [wins, tokens] = [players.map((p) => p.wins), players.map((p) => p.tokens ?? 0)];
  const points = [...sampled.filter((point) => point.games < games), { games, wins, tokens }];
  const symbols = players.map((_, at) => seatSymbol(at + 1, match));
  const draw = (/** @type {string} */ title, /** @type {"wins" | "tokens"} */ key) =>
    chart(
      title,
      points.map((p) => ({ games: p.games, values: p[key] ?? [] })),
      symbols,
      piecesOf(match),
      cursor,
    );
  refill(parent, [points, match.rules, cursor], () => [
    draw("Wins", "wins"),
    match.rules.betting && draw("Tokens", "tokens"),
  ]);
}

/**
 * The turns of one game.
 * @param {HTMLElement} parent
 * @param {Match} match
 * @param {{ turns: Turn[], words: TurnWords[] }} game
 * @param {number} marked The turn to mark, from 1.
 * @param {(turn: number) => void} [onPick]
 */
export function showTurns(parent, match, { turns, words }, marked, onPick) {
  const item = (/** @type {Turn} */ turn, /** @type {number} */ at) =>
    h(
      "li",
      { class: words[at].move === null && "wide", click: () => onPick?.(at + 1) },
      h("span", { class: "ply" }, String(at + 1)),
      badge(turn.seat, match),
      words[at].chance && h("small", { class: "rolled" }, words[at].chance.join("; ")),
      h("span", {}, turnText(turn, words[at]), words[at].detail && `: ${withoutFlags(words[at].detail)}`),
      words[at].blocked !== null && h("small", { title: "The blocked move" }, `*${words[at].blocked}`),
    );
  // A pass has no number, since it is no turn.
  const pass = (/** @type {number} */ seat, /** @type {number} */ at) =>
    h("li", { class: "pass", click: () => onPick?.(at + 2) }, h("span", { class: "ply" }), badge(seat, match), "passes");
  const items = (/** @type {Turn} */ turn, /** @type {number} */ at) =>
    words[at].passed ? [item(turn, at), pass(words[at].passed, at)] : [item(turn, at)];
  const itemsBefore = (/** @type {number} */ at) => at + words.slice(0, at).filter(({ passed }) => passed).length;
  // A game can have a thousand turns, so the items that are right already are kept.
  const rules = JSON.stringify(match.rules);
  const keys = turns.map((turn, at) => JSON.stringify([turn, words[at]]));
  const before = listed.get(parent);
  let kept = 0;
  while (before?.rules === rules && kept < keys.length && before.keys[kept] === keys[kept]) kept += 1;
  if (before?.marked === marked && kept === keys.length && kept === before.keys.length) return;
  listed.set(parent, { rules, keys, marked });
  const keptItems = itemsBefore(kept);
  while (parent.childElementCount > keptItems) parent.lastElementChild?.remove();
  parent.append(...turns.slice(kept).flatMap((turn, at) => items(turn, kept + at)));
  parent.classList.toggle("long", words.some(({ move, chance }) => chance || (move?.length ?? 0) > SHORT_MOVE));

  parent.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const current = marked ? parent.children[itemsBefore(marked - 1)] : undefined;
  current?.setAttribute("aria-current", "step");
  scrollListTo(parent, current ?? parent.lastElementChild);
}
