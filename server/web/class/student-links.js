// What a student is given: the link to their page, and the command that joins their table.

import { addressToConnect, publicLink } from "../lib/links.js";
import { runCommand, startersFor } from "../lib/run-command.js";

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
 * @param {ClassCommon} state
 * @param {LobbyEntry} entry
 * @param {string} [key]
 * @returns {import("../lib/run-command.js").Joining}
 */
export const joiningOf = ({ host, rules }, { address }, key) => ({
  address: addressToConnect(address, host),
  rules,
  key,
  again: true,
});

/**
 * @param {ClassCommon} state
 * @param {LobbyEntry} entry
 * @param {string} [key]
 */
export const studentCommand = (state, entry, key) =>
  runCommand(startersFor(state.rules)[0], joiningOf(state, entry, key));
