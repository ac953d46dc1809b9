// The Set up page: presets, the matching command line, and starting a match.

import { call, onRestart, store, stored } from "../lib/api.js";
import { byId, field, fill, h } from "../lib/dom.js";
import { describePreset } from "../lib/game-cards.js";
import { getSite, poll } from "../lib/latest.js";
import { launch, showRunning } from "../lib/launch.js";
import { publicLink } from "../lib/links.js";
import { attempt, copyButton, data, masked } from "../lib/page.js";
import { remember, takeFromAddress } from "../lib/remember.js";
import { sentence } from "../lib/words.js";
import { fillForm, form, readForm, showDefaults } from "./form.js";

/** @import { Site } from "../lib/api.js" */
/** @import { Preset } from "../lib/types.js" */

/** @type {Preset[]} */
const presets = data.presets;
const presetNamed = (/** @type {string | null} */ wanted = null) => presets.find(({ name }) => name === wanted);
const [linked, lastUsed] = [presetNamed(takeFromAddress("preset")), presetNamed(stored("preset"))];
let preset = linked ?? lastUsed ?? presets[0];

/** @type {Site} */
let site = { public: false, links: [], control: true, owner: false, wheels: [] };

/** Counts checks, so that a slow answer cannot replace a newer one. */
let checks = 0;

/** Has the referee check the form, and shows the command or the problem. Returns a valid request. */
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

/** With no class to invite, every human is at this screen. */
const start = () => launch(check, !site.public);

/** @param {Preset} chosen */
function choose(chosen) {
  preset = chosen;
  store("preset", preset.name);
  fillForm(preset);
  byId("presets")
    .querySelectorAll(".pick")
    .forEach((button, at) => {
      button.ariaPressed = String(presets[at] === preset);
    });
}

/** @param {Preset} one */
function tile(one) {
  const [{ name }, about] = [one, describePreset(one, true)];
  // The rest of an OpenSpiel game's name is in `about`.
  const shortName = one.rules.hash && !one.rules.file ? "OpenSpiel" : name;
  const pick = () => {
    choose(one);
    keepForm();
    attempt(check);
  };
  const play = () => {
    choose(one);
    keepForm();
    start();
  };
  return h(
    "div",
    {},
    h("button", { class: "pick", click: pick }, h("strong", {}, shortName), h("small", {}, about)),
    h("button", {
      class: "go",
      click: play,
      "aria-label": `Start ${name}`,
      title: `Start ${name}`,
    }),
  );
}

async function showSite() {
  site = await getSite();
  const controlLink = () => publicLink(site, `/#control=${stored("control")}`);
  byId("guest").hidden = site.control;
  for (const button of [field("start"), ...document.querySelectorAll(".go")]) {
    button.toggleAttribute("disabled", !site.control);
  }
  byId("class").hidden = !(site.public && site.owner);
  fill(
    byId("class"),
    h("div", { class: "row grow" }, "Students open", h("a", { href: "/join" }, publicLink(site, "/join"))),
    h(
      "div",
      { class: "row" },
      "Your control link",
      masked("the control link", controlLink),
      copyButton("Copy", controlLink),
    ),
  );
  await attempt(check);
}

fill(byId("presets"), ...presets.map(tile));
choose(preset);
const keepForm = remember("setup", form, Boolean(linked) || !lastUsed);
form.addEventListener("input", () => attempt(check));
form.addEventListener("submit", start);
readForm(preset, false);
onRestart(showSite);
await showSite();
poll("/api/matches", (matches) => showRunning(byId("running"), matches, site));
