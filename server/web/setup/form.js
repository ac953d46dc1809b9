// The Set up page's form: filling it from a preset, and reading a match request from it.
// It checks nothing: the referee says what cannot work.

import { byId, fill, h } from "../lib/dom.js";
import { badge } from "../lib/match-panels.js";
import { pace } from "../lib/words.js";

/** @import { Rules } from "../lib/types.js" */
/** @typedef {{ name: string, rules: Rules, games: number, players: string[] }} Preset */

const MAX_SEATS = 9;
const AMOUNTS = /** @type {const} */ (["tokens", "ante", "move_cost"]);
const KINDS = ["alphabeta", "random", "human", "remote"];
const NIM_KINDS = ["s1", "nimsum"];

/** At full speed a game is over before anyone has seen it. */
const PAUSE_FOR_FEW_GAMES = 0.5;

export const form = /** @type {HTMLFormElement} */ (byId("form"));

/** @param {string} name */
const input = (name) => /** @type {HTMLInputElement} */ (form.elements.namedItem(name));

/**
 * Sets radio buttons that have an "other".
 * @param {string} name
 * @param {number} value
 */
function setChoice(name, value) {
  input(name).value = String(value);
  if (input(name).value === String(value)) return;
  [input(name).value, input(`${name}_other`).value] = ["other", String(value)];
}

/** @param {string} name */
const choice = (name) => input(input(name).value === "other" ? `${name}_other` : name).value;

/**
 * @param {number} seat
 * @param {Preset} preset
 */
function playerRow(seat, { rules, players }) {
  const kinds = rules.game === "nim" ? [...NIM_KINDS, ...KINDS] : KINDS;
  const options = kinds.map((kind) => h("option", { selected: kind === players[seat - 1] }, kind));
  const name = { name: `name${seat}`, placeholder: "name (optional)", maxlength: 40 };
  return h(
    "div",
    {},
    h("span"),
    h("select", { name: `kind${seat}`, "aria-label": `Player in seat ${seat}` }, ...options),
    h("input", { ...name, "aria-label": `Name in seat ${seat}`, autocomplete: "off" }),
  );
}

/** @param {Preset} preset */
export function fillForm(preset) {
  const { size = 3, line = 3, block = "off", betting, seats, game } = preset.rules;
  form.reset();
  form.dataset.game = game;
  setChoice("size", size);
  setChoice("games", preset.games);
  const pause = preset.games === 1 ? PAUSE_FOR_FEW_GAMES : 0;
  for (const [name, value] of Object.entries({ line, block, seats, pause })) {
    input(name).value = String(value);
  }
  input("betting").checked = Boolean(betting);
  fill(byId("players"), ...Array.from({ length: MAX_SEATS }, (_, at) => playerRow(at + 1, preset)));
}

/**
 * Shows only the fields that apply, and gives what they say.
 * @param {Preset} preset
 * @param {boolean} isPublic Whether other machines can reach the referee.
 */
export function readForm({ name, rules }, isPublic) {
  const seats = Number(input("seats").value);
  const hasBetting = input("betting").checked;
  const players = Array.from({ length: seats }, (_, at) => ({
    kind: input(`kind${at + 1}`).value,
    name: input(`name${at + 1}`).value,
  }));
  const hasKeys = isPublic && players.some(({ kind }) => kind === "human" || kind === "remote");
  byId("players")
    .querySelectorAll("div")
    .forEach((row, at) => {
      row.hidden = at >= seats;
      if (!row.hidden) row.firstChild?.replaceWith(badge(at + 1, { ...rules, seats }));
    });
  for (const name of ["size", "games"])
    input(`${name}_other`).hidden = input(name).value !== "other";
  [byId("stakes").hidden, byId("keys-row").hidden] = [!hasBetting, !hasKeys];
  byId("pace").textContent = pace(Number(input("pause").value));

  const values = (/** @type {string[]} */ ...names) =>
    Object.fromEntries(names.map((name) => [name, input(name).value.trim() || null]));
  const stakes = hasBetting ? values(...AMOUNTS, "on_draw", "when_broke") : {};
  const lineGame = {
    size: choice("size"),
    ...values("line", "block"),
    betting: hasBetting,
    ...stakes,
  };
  return {
    preset: name,
    games: choice("games"),
    ...values("pause"),
    ...(rules.game === "nim" ? values("piles") : lineGame),
    seat_keys: hasKeys ? input("seat_keys").checked : null,
    players,
  };
}

/**
 * Shows what the amounts are when they are left empty.
 * @param {Rules} rules
 */
export function showDefaults({ betting }) {
  for (const name of AMOUNTS) input(name).placeholder = String(betting?.[name] ?? "");
}
