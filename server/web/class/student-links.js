// What a student is given: the link to their page, and the command that joins their table.

import { addressToConnect, publicLink, runCommand } from "../lib/links.js";
import { data } from "../lib/page.js";

/** @import { Site } from "../lib/api.js" */
/** @import { ClassCommon, LobbyEntry } from "./types.js" */

/** @param {string} name */
export const studentPath = (name) => `/student?${new URLSearchParams({ name })}`;

/**
 * The key is after the `#`, which a browser sends to nobody.
 * @param {Site} site
 * @param {string} name
 * @param {string} [key]
 */
export const studentLink = (site, name, key) =>
  publicLink(site, studentPath(name)) + (key ? `#key=${key}` : "");

/**
 * The arguments after the port in a student's command. `--again` plays one match after another.
 * @param {string} [key]
 */
export const argumentsAfterPort = (key) => [...(key ? [key] : []), "--again"];

/**
 * @param {ClassCommon} state
 * @param {LobbyEntry} entry
 * @param {string} [key]
 */
export const studentCommand = ({ host }, { address }, key) =>
  runCommand(data.starters[0].command, addressToConnect(address, host), argumentsAfterPort(key));
