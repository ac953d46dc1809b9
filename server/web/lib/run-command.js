// The starter players that suit a game, and the command with which each takes a seat.

import { data } from "./page.js";
import { rulesFlag } from "./words.js";

/** @import { Rules } from "./types.js" */

/** So many digits of a hosted game's hash name it, in an address that may have to be typed. */
const HASH_DIGITS = 8;

/**
 * @typedef {object} Starter
 * @property {string} language
 * @property {string} file
 * @property {string} path Where it is downloaded from.
 * @property {string | null} command Null for the function bot, which `referee agent` runs.
 */

/**
 * @typedef {object} Joining
 * @property {{ host: string, port: string }} address
 * @property {Rules} [rules]
 * @property {string} [key]
 * @property {boolean} [again] Whether to play one match after another.
 */

/**
 * The usual one is first. In a hosted game that is the function bot, which gets the rules.
 * @param {Rules} [rules]
 * @returns {Starter[]}
 */
export function startersFor(rules) {
  const programs = data.starters.map((/** @type {Starter} */ one) => ({ ...one, path: `/starters/${one.file}` }));
  if (!rules || !(rules.hash || data.python_games.includes(rules.game))) return programs;
  const path = `/starters/for/${rules.hash?.slice(0, HASH_DIGITS) ?? rules.game}/bot.py`;
  const bot = { language: "python, one function", file: "bot.py", path, command: null };
  return rules.hash ? [bot, ...programs] : [...programs, bot];
}

/**
 * @param {Starter} starter
 * @param {Joining} joining
 */
export function runCommand({ command, file }, { address: { host, port }, rules, key, again }) {
  // A shell would take the brackets of an IPv6 address for a pattern.
  const address = host.includes("[") ? `"${host}:${port}"` : `${host}:${port}`;
  const agent = `referee agent --connect ${address}${rules ? rulesFlag(rules) : ""} --player ${file}`;
  const words = command ? [command, host.replace(/[[\]]/g, ""), port, key] : [agent, key && `--key ${key}`];
  return [...words, again && "--again"].filter(Boolean).join(" ");
}
