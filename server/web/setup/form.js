// The Set up page's form: filling it from a preset, and reading a match request from it.
// It checks nothing: the referee says what cannot work.

import { byId, fill, h } from "../lib/dom.js";
import { badge } from "../lib/match-panels.js";
import { pace } from "../lib/words.js";

/** @import { GameForm, Parameter, Preset, Rules } from "../lib/types.js" */

const MAX_SEATS = 9;
const AMOUNTS = /** @type {const} */ (["tokens", "ante", "move_cost"]);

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
 * A parameter's label and its field: radio buttons if it has usual values, or else a number input.
 * @param {Parameter} parameter
 */
function parameterRow({ name, label, min, max, choices }) {
  const box = { type: "number", min, max };
  if (!choices.length) {
    return [h("label", { for: name }, label), h("div", {}, h("input", { ...box, id: name, name }))];
  }
  const button = (/** @type {number | string} */ value) =>
    h("label", {}, h("input", { type: "radio", name, value }), String(value));
  const otherButton = button("other");
  // Buttons that run from one end of the range to the other are all the values that there are.
  otherButton.hidden = choices.includes(min) && choices.includes(max);
  const other = { name: `${name}_other`, "aria-label": `Other ${label.toLowerCase()}` };
  const beyondButtons = Math.min(Math.max(...choices) + 2, max);
  return [
    h("span", { id: `${name}-label` }, label),
    h(
      "div",
      { class: "row", role: "radiogroup", "aria-labelledby": `${name}-label` },
      h("div", { class: "segments" }, ...choices.map(button), otherButton),
      h("input", { ...box, ...other, value: beyondButtons }),
    ),
  ];
}

/** @param {string} example */
function pilesRow(example) {
  const box = h("input", { id: "piles", name: "piles", placeholder: `random, or ${example}` });
  return [h("label", { for: "piles" }, "Piles"), h("div", {}, box)];
}

/**
 * Puts in the fields that a game has, and hides the options that it lacks.
 * @param {GameForm} game
 */
function showFields({ parameters, example_piles, seats, blocking, betting }) {
  const rows = parameters.flatMap(parameterRow);
  if (example_piles) rows.push(...pilesRow(example_piles));
  for (const old of form.querySelectorAll(".parameter")) old.remove();
  for (const part of rows) part.classList.add("parameter");
  byId("settings").prepend(...rows);
  for (const [option, has] of Object.entries({ blocking, betting })) {
    for (const part of form.querySelectorAll(`.${option}-only`)) part.toggleAttribute("hidden", !has);
  }
  fill(input("seats"), ...seats.map((count) => h("option", {}, String(count))));
  byId("seats-row").hidden = seats.length < 2;
}

/**
 * @param {number} seat
 * @param {Preset} preset
 */
function playerRow(seat, preset) {
  const kinds = [...preset.form.schemes, ...preset.opponents, "human", "remote"];
  const options = kinds.map((kind) => h("option", { selected: kind === preset.players[seat - 1] }, kind));
  const name = { name: `name${seat}`, placeholder: "name (optional)" };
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
  const { block = "off", betting, seats } = preset.rules;
  showFields(preset.form);
  form.reset();
  for (const { name, choices } of preset.form.parameters) {
    if (choices.length) setChoice(name, preset.rules[name]);
    else input(name).value = String(preset.rules[name]);
  }
  setChoice("games", preset.games);
  const pause = preset.games === 1 ? PAUSE_FOR_FEW_GAMES : 0;
  for (const [name, value] of Object.entries({ block, seats, pause })) {
    input(name).value = String(value);
  }
  input("betting").checked = Boolean(betting);
  fill(byId("players"), ...Array.from({ length: MAX_SEATS }, (_, at) => playerRow(at + 1, preset)));
}

/**
 * Shows only the fields that apply, and returns what they say.
 * @param {Preset} preset
 * @param {boolean} isPublic Whether other machines can reach the referee.
 */
export function readForm({ name, rules, look, form: game }, isPublic) {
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
      if (!row.hidden) row.firstChild?.replaceWith(badge(at + 1, { rules: { ...rules, seats }, look }));
    });
  const choices = game.parameters.filter(({ choices }) => choices.length).map(({ name }) => name);
  for (const name of [...choices, "games"]) {
    input(`${name}_other`).hidden = input(name).value !== "other";
  }
  [byId("stakes").hidden, byId("keys-row").hidden] = [!hasBetting, !hasKeys];
  input("move_time").placeholder = input("time").value.trim() ? "0" : "10";
  byId("pace").textContent = pace(Number(input("pause").value));

  const values = (/** @type {string[]} */ ...names) =>
    Object.fromEntries(names.map((name) => [name, input(name).value.trim() || null]));
  const stakes = hasBetting ? values(...AMOUNTS, "on_draw", "when_broke") : {};
  return {
    preset: name,
    games: choice("games"),
    ...values("pause", "move_time", "time"),
    ...values(...game.parameters.map(({ name }) => name)),
    ...Object.fromEntries(choices.map((name) => [name, choice(name)])),
    ...(game.example_piles ? values("piles") : {}),
    ...(game.blocking ? values("block") : {}),
    ...(game.betting ? { betting: hasBetting, ...stakes } : {}),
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
