// How to join with a program: a starter player to get once, and the command that runs it.

import { byId, field, fill, h, setText } from "./dom.js";
import { runCommand } from "./links.js";
import { data } from "./page.js";

/** @type {{ language: string, file: string, command: string }[]} */
const starters = data.starters;

/**
 * A key as a command-line argument. Anything may have been typed, so only safe characters stay.
 * @param {string} typed
 */
export const keyArgument = (typed) => typed.replace(/\W/g, "") || "KEY";

/**
 * Fills in starter.html for the language that is chosen, now and whenever another is.
 * @param {{ host: string, port: string }} address
 * @param {string[]} more The command-line arguments after the port.
 */
export function showStarter(address, more) {
  const { file, language, command } = starters[Number(field("language").value)];
  const setUp = language === "rust" ? " The top of the file says how to make a crate of it." : "";
  byId("download").setAttribute("href", `/starters/${file}`);
  setText(byId("download"), `Download ${file}`);
  // With -J, curl refuses to replace a file that is there.
  setText(byId("fetch"), `curl -fOJ ${location.origin}/starters/${file}`);
  setText(byId("starter-hint"), `Write your strategy in its one function, and run it.${setUp}`);
  setText(byId("command"), runCommand(command, address, more));
  byId("language").oninput = () => showStarter(address, more);
}

fill(byId("language"), ...starters.map(({ language }, at) => h("option", { value: at }, language)));
