// How to join with a program: a starter player to get once, and the command that runs it.

import { store, stored } from "./api.js";
import { byId, field, h, refill, setText } from "./dom.js";
import { OWN_SYSTEM, showInstall } from "./install.js";
import { runCommand, startersFor } from "./run-command.js";

/** @import { Joining, Starter } from "./run-command.js" */

showInstall();

/**
 * A command as the reader's system needs it. Windows has no `python3`, and in PowerShell `curl` is
 * another program.
 * @param {string} command
 */
const forOwnSystem = (command) =>
  OWN_SYSTEM === "Windows" ? command.replace(/^python3 /, "py ").replace(/^curl /, "curl.exe ") : command;

/**
 * A key as a command-line argument. Anything may have been typed, so only safe characters stay.
 * @param {string} typed
 */
export const keyArgument = (typed) => typed.replace(/\W/g, "") || "KEY";

/**
 * What a starter needs before it can run, after a space.
 * @param {Starter} starter
 * @param {Joining["rules"]} rules
 */
function needs({ language, command }, rules) {
  if (command) return language === "rust" ? " The top of the file says how to make a crate of it." : "";
  if (rules?.file) return ` It needs referee, and your teacher's ${rules.file} in the same folder.`;
  return rules?.hash ? " It needs referee, and the open_spiel package." : " It needs referee.";
}

/**
 * Fills in starter.html, for a program that takes a seat.
 * @param {Joining} joining
 */
export function showStarter(joining) {
  const hint = (/** @type {Starter} */ starter) => `run it.${needs(starter, joining.rules)}`;
  showStarterWith(joining.rules, (starter) => [hint(starter), runCommand(starter, joining)]);
}

/**
 * Fills in starter.html for the language that is chosen, now and whenever another is.
 * @param {Joining["rules"]} rules
 * @param {(starter: Starter) => string[]} nextStep What to do with it, and the command for that.
 */
export function showStarterWith(rules, nextStep) {
  const starters = startersFor(rules);
  // A language that was picked stays, when another game brings other starters.
  const option = (/** @type {Starter} */ { language }, /** @type {number} */ at) =>
    h("option", { value: at, selected: language === stored("language") }, language);
  refill(byId("language"), starters, () => starters.map(option));
  const starter = starters[Number(field("language").value)];
  const { file, path } = starter;
  byId("download").setAttribute("href", path);
  setText(byId("download"), `Download ${file}`);
  // With -J, curl refuses to replace a file that is there.
  setText(byId("fetch"), forOwnSystem(`curl -fOJ ${location.origin}${path}`));
  const [step, command] = nextStep(starter);
  setText(byId("starter-hint"), `Write your strategy in its one function, and ${step}`);
  setText(byId("command"), forOwnSystem(command));
  byId("language").oninput = () => {
    store("language", starters[Number(field("language").value)].language);
    showStarterWith(rules, nextStep);
  };
}
