// Opening a class: practice tables or a tournament. The referee says what cannot work.

import { call, onRestart } from "../lib/api.js";
import { confirmed } from "../lib/dialog.js";
import { byId, field, fill, h } from "../lib/dom.js";
import { gamePicture, describePreset } from "../lib/game-cards.js";
import { getSite, poll } from "../lib/latest.js";
import { data } from "../lib/page.js";
import { remember, takeFromAddress } from "../lib/remember.js";
import { count, pace, sentence } from "../lib/words.js";

/** @import { Game } from "../lib/game-cards.js" */
/** @import { Preset } from "../lib/types.js" */

/** The largest roster, as at the terminal. */
const MAX_ROSTER = 1 << 20;

/** @type {Preset[]} */
const presets = data.presets;
const form = /** @type {HTMLFormElement} */ (byId("form"));

/** @param {string} name */
const choice = (name) => /** @type {RadioNodeList} */ (form.elements.namedItem(name));
const isPractice = () => choice("kind").value === "practice";

let isBusy = false;

/**
 * Does something that the referee may refuse, and shows why beside the button.
 * @param {() => Promise<unknown>} action
 */
async function attempt(action) {
  if (isBusy) return;
  isBusy = true;
  fill(byId("refusal"));
  await action().catch((error) => {
    fill(byId("refusal"), sentence(error.message));
    byId("refusal").scrollIntoView({ block: "nearest" });
  });
  isBusy = false;
}

/**
 * @param {Game} game
 * @param {number} at
 */
function gameChoice(game, at) {
  const radio = h("input", { type: "radio", name: "game", value: game.name, checked: at === 0 });
  return h("label", {}, gamePicture(game), h("span", {}, radio, game.heading));
}

/** Offers the rules and the built-in players that the chosen game has. */
function showGame() {
  const own = presets.filter(({ game }) => game === choice("game").value);
  // Presets that differ only in their number of games are the same here.
  const byDescription = new Map(own.toReversed().map((one) => [describePreset(one, false), one]));
  const distinct = own.filter((one) => byDescription.get(describePreset(one, false)) === one);
  const option = (/** @type {Preset} */ one) => h("option", { value: one.name }, describePreset(one, false));
  fill(byId("preset"), ...distinct.map(option));
  showHousePlayers();
}

function showHousePlayers() {
  const preset = presets.find(({ name }) => name === field("preset").value);
  const type = isPractice() ? "radio" : "checkbox";
  const box = (/** @type {string} */ kind, /** @type {number} */ at) =>
    h("label", {}, h("input", { type, name: "house", value: kind, checked: isPractice() && !at }), kind);
  fill(byId("house"), ...[...(preset?.opponents ?? []), ...(preset?.form.schemes ?? [])].map(box));
}

function showLabels() {
  const words = isPractice()
    ? ["in each match", "Opponent", "Open the tables"]
    : ["for each pairing", "Also enter", "Open the lobby"];
  ["length-words", "house-label", "open"].forEach((id, at) => fill(byId(id), words[at]));
  fill(byId("pace"), pace(Number(field("pause").value)));
  field("move_time").placeholder = field("time").value.trim() ? "0" : "10";
  byId("tables-row").hidden = !isPractice() || Boolean(field("names").value.trim());
}

/** The settings that apply to a stored tournament too. */
const runSettings = () => ({
  pause: field("pause").value,
  seat_keys: byId("keys-row").hidden ? null : field("seat_keys").checked,
});

function newClass() {
  const tables = Math.min(Number(field("tables").value), Number(field("tables").max));
  const numbered = Array.from({ length: tables }, (_, at) => `Table ${at + 1}`);
  const settings = {
    ...runSettings(),
    preset: field("preset").value,
    games: field("length").value,
    move_time: field("move_time").value || null,
    time: field("time").value.trim() || null,
    players: new FormData(form).getAll("house").map((kind) => ({ kind })),
  };
  const names = byId("tables-row").hidden ? field("names").value : numbered.join("\n");
  return { kind: choice("kind").value, names, settings };
}

/** @param {object} request */
async function open(request) {
  if (await call("/api/class")) {
    const what = "Its students are disconnected. A tournament keeps its finished games.";
    if (!(await confirmed("Close the class that is open?", what, "Close it and open"))) return;
    await call("/api/class/control", { action: "close" });
  }
  await call("/api/class", request);
  location.assign("/class");
}

/**
 * Puts a roster's players in the box. Its other columns stay off the projector.
 * @param {File} [file]
 */
async function readRoster(file) {
  if (!file) return;
  if (file.size > MAX_ROSTER) throw new Error(`${file.name} is over 1 MiB; is it the right file?`);
  /** @type {{ name: string, player: string }[]} */
  const players = await call("/api/class/roster", file);
  if (!players.length) throw new Error(`${file.name} has no names in it`);
  const quoted = (/** @type {string} */ cell) => `"${cell.replaceAll('"', '""')}"`;
  const arePlain = players.every(({ name, player }) => player === "remote" && !/"|name/i.test(name));
  const lines = arePlain
    ? players.map(({ name }) => name)
    : ["name,player", ...players.map(({ name, player }) => `${quoted(name)},${quoted(player)}`)];
  field("names").value = lines.join("\n");
  field("names").dispatchEvent(new Event("input", { bubbles: true }));
}

/** @param {{ folder: string, title: string, players: number }} tournament */
function storedLine({ folder, title, players }) {
  const click = () => attempt(() => open({ kind: "stored", folder, settings: runSettings() }));
  return h(
    "div",
    { class: "row" },
    h("span", { class: "grow" }, h("strong", {}, folder), ` ${title}; ${count(players, "player")}`),
    h("button", { click, "aria-label": `Open ${folder}` }, "Open"),
  );
}

async function showSite() {
  const site = await getSite();
  [byId("guest").hidden, form.hidden] = [site.owner, !site.owner];
  byId("keys-row").hidden = !site.public;
  const earlier = site.owner ? await call("/api/class/stored").catch(() => []) : [];
  byId("stored").hidden = !earlier.length;
  fill(byId("stored"), h("h2", {}, "Earlier tournaments"), ...earlier.map(storedLine));
}

fill(byId("games"), ...data.games.map(gameChoice));
showGame();
showLabels();

form.addEventListener("input", ({ target }) => {
  const { name } = /** @type {HTMLInputElement} */ (target);
  if (name === "game") showGame();
  if (name === "kind") showHousePlayers();
  showLabels();
});
remember("class", form);
const linkedKind = takeFromAddress("kind");
for (const radio of choice("kind")) if (radio.value === linkedKind) radio.click();
form.addEventListener("submit", () => attempt(() => open(newClass())));
byId("choose").addEventListener("click", () => byId("file").click());
byId("file").addEventListener("change", async () => {
  await attempt(() => readRoster(field("file").files?.[0]));
  // Otherwise the same file, once it is corrected, could not be chosen again.
  field("file").value = "";
});
addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
addEventListener("drop", (event) => {
  const [file, ...others] = event.dataTransfer?.files ?? [];
  if (!file) return;
  event.preventDefault();
  attempt(async () => {
    if (others.length) throw new Error("a class has one roster; drop one file");
    await readRoster(file);
  });
});
onRestart(showSite);
await showSite();
poll("/api/class", (open) => (byId("already").hidden = !open));
