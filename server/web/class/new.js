// Opening a class: practice tables or a tournament. The referee says what cannot work.

import { call, onRestart, store, stored } from "../lib/api.js";
import { confirmed } from "../lib/dialog.js";
import { byId, field, fill, h } from "../lib/dom.js";
import { gamePicture, describePreset } from "../lib/game-cards.js";
import { getSite, poll } from "../lib/latest.js";
import { data } from "../lib/page.js";
import { remember, takeFromAddress } from "../lib/remember.js";
import { count, pace, sentence } from "../lib/words.js";
import { showEarlier } from "./earlier.js";

/** @import { Game } from "../lib/game-cards.js" */
/** @import { Preset } from "../lib/types.js" */
/** @import { RecentClass } from "./earlier.js" */

/** The largest roster, as at the terminal. */
const MAX_ROSTER = 1 << 20;

/** Where the browser keeps what the box of names said when it last agreed with a class. */
const LISTED_NAMES = "names of the last class";

/** A name that the referee might take for a heading, or for a row with more than a name in it. */
const MAY_BE_MISREAD = /["@;|%]|\d{4}|\d[./ ]\d|name|^students?$|,(?! \p{Lu}\p{L}[^\d,]*$)/iu;

/** Text that has several columns. A single comma may be that of `Lee, Ann`. */
const HAS_COLUMNS = /[\t;]|,.*[,@\d]/;

/** @type {Preset[]} */
const presets = data.presets;
const form = /** @type {HTMLFormElement} */ (byId("form"));

/** @param {string} name */
const choice = (name) => /** @type {RadioNodeList} */ (form.elements.namedItem(name));
const isPractice = () => choice("kind").value === "practice";

let isBusy = false;
/** @type {{ name: string, player: string }[]} */
let lastStudents = [];

/**
 * Does something that the referee may refuse, and shows why.
 * @param {() => Promise<unknown>} action
 * @param {string} [where] The id of the element that shows it.
 */
async function attempt(action, where = "refusal") {
  if (isBusy) return;
  isBusy = true;
  for (const id of ["refusal", "not-reopened"]) fill(byId(id));
  await action().catch((error) => {
    fill(byId(where), sentence(error.message));
    byId(where).scrollIntoView({ block: "nearest" });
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
  byId("same-names").hidden = !lastStudents.length || field("names").value === asText(lastStudents);
}

function newClass() {
  const tables = Math.min(Number(field("tables").value), Number(field("tables").max));
  const numbered = Array.from({ length: tables }, (_, at) => `Table ${at + 1}`);
  const settings = {
    pause: field("pause").value,
    seat_keys: byId("keys-row").hidden ? null : field("seat_keys").checked,
    preset: field("preset").value,
    games: field("length").value,
    move_time: field("move_time").value || null,
    time: field("time").value.trim() || null,
    players: new FormData(form).getAll("house").map((kind) => ({ kind })),
  };
  const names = byId("tables-row").hidden ? field("names").value : numbered.join("\n");
  return { kind: choice("kind").value, names, settings };
}

/**
 * Opens a class. One that is open is closed only once nothing can refuse the new one.
 * @param {object} request
 * @returns {Promise<void>}
 */
async function open(request) {
  const replaced = await call("/api/class");
  const replace = Boolean(replaced);
  if (replace) {
    await call("/api/class/check", request);
    const what = "Its scores and finished games are kept, and it can be reopened. Students keep their keys.";
    if (!(await confirmed("Close the class that is open?", what, "Close it and open"))) return;
    // The answer is for that class, and not for one that was opened while the question was.
    const now = await call("/api/class");
    if (now && now.id !== replaced.id) return open(request);
  }
  await call("/api/class", { ...request, replace });
  if ("names" in request) store(LISTED_NAMES, field("names").value);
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
  showNames(players);
}

/** @param {{ name: string, player: string }[]} players */
function asText(players) {
  const quoted = (/** @type {string} */ cell) => `"${cell.replaceAll('"', '""')}"`;
  const arePlain = players.every(({ name, player }) => player === "remote" && !MAY_BE_MISREAD.test(name));
  const lines = arePlain
    ? players.map(({ name }) => name)
    : ["name,player", ...players.map(({ name, player }) => `${quoted(name)},${quoted(player)}`)];
  return lines.join("\n");
}

/** @param {{ name: string, player: string }[]} players */
function showNames(players) {
  field("names").value = asText(players);
  field("names").dispatchEvent(new Event("input", { bubbles: true }));
}

function useLastStudents() {
  showNames(lastStudents);
  store(LISTED_NAMES, field("names").value);
}

/**
 * Offers the students of the latest class that had names, with its latecomers and without those who
 * were removed. They go straight into the box unless the teacher has changed it since.
 * @param {RecentClass[]} recent
 */
function offerNames(recent) {
  const named = recent.find(({ names }) => names.some((name) => !/^Table \d+$/.test(name)));
  lastStudents = named?.names.map((name) => ({ name, player: "remote" })) ?? [];
  fill(byId("same-names"), `Use the last class's ${count(lastStudents.length, "name")}`);
  if (named && field("names").value === (stored(LISTED_NAMES) ?? "")) useLastStudents();
  showLabels();
}

async function showSite() {
  const site = await getSite();
  [byId("guest").hidden, form.hidden] = [site.owner, !site.owner];
  byId("keys-row").hidden = !site.public;
  const list = (/** @type {string} */ path) => (site.owner ? call(path).catch(() => []) : []);
  const [recent, tournaments] = await Promise.all(["/api/class/recent", "/api/class/stored"].map(list));
  showEarlier(recent, tournaments, (folder) => attempt(() => open({ kind: "stored", folder }), "not-reopened"));
  offerNames(recent);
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
byId("same-names").addEventListener("click", useLastStudents);
// Rows that are pasted from a spreadsheet are a roster too, and the box may be on the projector.
byId("names").addEventListener("input", (event) => {
  const { value } = field("names");
  const isPasted = event instanceof InputEvent && event.inputType === "insertFromPaste";
  if (isPasted && HAS_COLUMNS.test(value)) attempt(() => readRoster(new File([value], "what was pasted")));
});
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

/** @type {string | undefined} The id of the open class that the lists were made for. */
let listedFor;
poll("/api/class", (open) => {
  byId("already").hidden = !open;
  if (listedFor !== undefined && listedFor !== (open?.id ?? "")) showSite();
  listedFor = open?.id ?? "";
});
