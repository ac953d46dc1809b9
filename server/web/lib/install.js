// How to install `referee` from the wheels that the site offers.

import { byId, field, fill, h, setText } from "./dom.js";
import { getSite } from "./latest.js";

/**
 * @typedef {object} Wheel
 * @property {string} file
 * @property {string} system Windows, macOS or Linux.
 * @property {string} label The system, and the processor if that is an unusual one.
 */

/** The system that the reader most likely has. A phone's owner may go on to any laptop. */
export const OWN_SYSTEM = /Windows/.test(navigator.userAgent)
  ? "Windows"
  : /Mac OS/.test(navigator.userAgent)
    ? "macOS"
    : "Linux";

const MAKE_VENV = "python3 -m venv --system-site-packages ~/referee-env";
const ACTIVATE = "source ~/referee-env/bin/activate";

/**
 * What a wheel's name says, such as `referee-0.1.0-py3-none-win_amd64.whl`.
 * @param {string} file
 * @returns {Wheel}
 */
function describe(file) {
  const system = file.includes("-win") ? "Windows" : file.includes("-macosx") ? "macOS" : "Linux";
  const processor = file.match(/(win32|x86_64|[a-z\d]+)\.whl$/)?.[1];
  const usual = { Windows: "amd64", macOS: "universal2", Linux: "x86_64" }[system];
  return { file, system, label: processor === usual ? system : `${system} (${processor})` };
}

/**
 * The commands that install the wheel at `url`, and what to know about them. Debian's and
 * Homebrew's Python install nothing outside a virtual environment. On Windows, PowerShell refuses
 * to activate one, so pipx puts `referee` on the PATH.
 * @param {string} system
 * @param {string} url
 */
function instructions(system, url) {
  if (system === "Windows") {
    return {
      commands: ["py -m pip install pipx", `py -m pipx install --force "${url}"`, "py -m pipx ensurepath"],
      hint: "Then open a new terminal. If py is not found, write python in its place.",
    };
  }
  const first = system === "Linux" ? "On Debian or Ubuntu, first run: sudo apt install python3-venv\n" : "";
  return {
    commands: [MAKE_VENV, ACTIVATE, `pip install --force-reinstall "${url}"`],
    hint: `${first}In each new terminal, run this again: ${ACTIVATE}`,
  };
}

/** @param {Wheel} wheel */
function showWheel({ file, system }) {
  const { commands, hint } = instructions(system, `${location.origin}/wheels/${file}`);
  byId("wheel").setAttribute("href", `/wheels/${file}`);
  setText(byId("install-command"), commands.join("\n"));
  setText(byId("install-hint"), hint);
}

/** Fills in the part of starter.html that installs `referee`, if the site has wheels. */
export async function showInstall() {
  const all = (await getSite()).wheels.map(describe);
  // The newest comes first, so it is the one that is kept of each kind.
  const wheels = all.filter((wheel) => wheel === all.find(({ label }) => label === wheel.label));
  if (!wheels.length) return;
  wheels.sort((one, other) => one.label.localeCompare(other.label));
  const own = wheels.find(({ system }) => system === OWN_SYSTEM);
  fill(byId("system"), ...wheels.map((wheel) => h("option", { selected: wheel === own }, wheel.label)));
  const showChosen = () => showWheel(wheels.find(({ label }) => label === field("system").value) ?? wheels[0]);
  byId("system").oninput = showChosen;
  showChosen();
  byId("install").hidden = false;
}
