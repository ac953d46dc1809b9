// The Set up page: presets, the matching command line, and starting a match.

import { call, stored } from "../lib/api.js";
import { byId, field, fill, h } from "../lib/dom.js";
import { controlMatch, takeSeat } from "../lib/match-client.js";
import { attempt, copyButton, data, masked, sentence } from "../lib/page.js";
import { count, extras } from "../lib/words.js";
import { fillForm, form, readForm, showDefaults } from "./form.js";

/** @import { Site } from "../lib/api.js" */
/** @import { Preset } from "./form.js" */
/** @import { MatchListing } from "../lib/types.js" */

/** @type {Preset[]} */
const presets = data.presets;
let preset = presets[0];

/** @type {Site} */
let site = { public: false, links: [], control: true, owner: false };

/** Counts checks, so that a slow answer cannot replace a newer one. */
let checks = 0;
let isStarting = false;

/** Has the referee check the form, and shows the command or the problem. Gives a valid request. */
async function check() {
  const [request, mine] = [readForm(preset, site.public), ++checks];
  const { command, problem, rules } = await call("/api/command", request);
  if (mine === checks) {
    byId("command").textContent = command ?? "";
    byId("refusal").textContent = sentence(problem ?? "");
    if (rules) showDefaults(rules);
  }
  return problem ? null : request;
}

/** @returns {Promise<MatchListing[]>} */
async function running() {
  return (await call("/api/matches")).filter(
    (/** @type {MatchListing} */ match) => match.status !== "over",
  );
}

/** Starts the match in place of the one that the class is watching. */
async function start() {
  if (isStarting) return;
  isStarting = true;
  await attempt(async () => {
    const request = await check();
    if (!request) return;
    for (const { id, featured } of await running()) if (featured) await controlMatch(id, "stop");
    const { id } = await call("/api/matches", request);
    // With no class to invite, every human is at this screen.
    for (const [at, { kind }] of request.players.entries()) {
      if (kind === "human" && !site.public) await takeSeat(id, at + 1);
    }
    location.assign("/watch");
  });
  isStarting = false;
}

/** @param {Preset} chosen */
function choose(chosen) {
  preset = chosen;
  fillForm(preset);
  byId("presets")
    .querySelectorAll(".pick")
    .forEach((button, at) => {
      button.ariaPressed = String(presets[at] === preset);
    });
}

/** @param {Preset} one */
function tile(one) {
  const { name, rules, look, games } = one;
  const { shape, rows, columns } = look.empty;
  const board = shape === "piles" ? `${rows} piles` : `${rows}×${columns}`;
  const about = [board, ...extras(rules), count(games, "game").replace(" ", "\u00a0")].join(", ");
  const pick = () => {
    choose(one);
    attempt(check);
  };
  const play = () => {
    choose(one);
    start();
  };
  return h(
    "div",
    {},
    h("button", { class: "pick", click: pick }, h("strong", {}, name), h("small", {}, about)),
    h("button", {
      class: "go",
      click: play,
      "aria-label": `Start ${name}`,
      title: `Start ${name}`,
    }),
  );
}

async function showRunning() {
  const matches = await running();
  const stop = (/** @type {string} */ id) =>
    attempt(() => controlMatch(id, "stop").then(showRunning));
  const line = (/** @type {MatchListing} */ { id, title, players, featured }) =>
    h(
      "div",
      { class: "row" },
      h("span", { class: "grow" }, h("strong", {}, "Running: "), `${title}; ${players.join(", ")}`),
      featured && site.control && h("span", { class: "quiet" }, "Starting another stops it."),
      h("a", { class: "button", href: `/watch?match=${id}` }, "Watch"),
      site.control && h("button", { click: () => stop(id) }, "Stop"),
    );
  byId("running").hidden = !matches.length;
  fill(byId("running"), ...matches.map(line));
}

function showSite() {
  const base = site.links[0] ?? location.origin;
  const controlLink = () => `${base}/#control=${stored("control")}`;
  byId("guest").hidden = site.control;
  for (const button of [field("start"), ...document.querySelectorAll(".go")]) {
    button.toggleAttribute("disabled", !site.control);
  }
  byId("class").hidden = !(site.public && site.owner);
  fill(
    byId("class"),
    h("div", { class: "row grow" }, "Students open", h("a", { href: "/join" }, `${base}/join`)),
    h(
      "div",
      { class: "row" },
      "Your control link",
      masked("the control link", controlLink),
      copyButton("Copy", controlLink),
    ),
  );
}

fill(byId("presets"), ...presets.map(tile));
byId("paste").append(copyButton("Copy", () => byId("command").textContent ?? ""));
form.addEventListener("input", () => attempt(check));
form.addEventListener("submit", (event) => {
  event.preventDefault();
  start();
});
choose(preset);
readForm(preset, false);
attempt(async () => {
  site = await call("/api/site");
  showSite();
  await Promise.all([check(), showRunning()]);
});
