// The starter players that suit a game, and the command with which each takes a seat.

import { data } from "./page.js";
import { rulesFlag } from "./words.js";

/** @import { Rules } from "./types.js" */

/**
 * @typedef {object} Starter
 * @property {string} language
 * @property {string} file
 * @property {string | null} command Null for the function bot, which `referee agent` runs.
 * @property {boolean} any_move Whether its moves can be any JSON, and not only two numbers.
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
 */
export function startersFor(rules) {
  /** @type {Starter[]} */
  const all = data.starters;
  if (!rules?.hash) return all;
  return [...all.filter(({ command }) => !command), ...all.filter((one) => one.command && one.any_move)];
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
