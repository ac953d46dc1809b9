// What the referee sends to the pages of a class. docs/reference/http.md describes it.

/** @import { Look, Rules } from "../lib/types.js" */

/** @typedef {{ games: number, wins: number, draws: number, losses: number, forfeits: number }} Score */

/**
 * @typedef {object} LobbyEntry
 * @property {string} name
 * @property {string} address
 * @property {number} port
 * @property {"playing" | "connected" | "silent" | "dropped" | "stuck" | "absent"} state
 * @property {{ cause: string, games: number } | null} fault The latest games, if it forfeited them.
 * @property {string[]} opponents
 * @property {string | null} match
 * @property {number | null} seat
 * @property {Score} [results] At a practice table.
 */

/**
 * What every page of a class is sent.
 * @typedef {object} ClassCommon
 * @property {string} id
 * @property {"tournament" | "practice"} kind
 * @property {"lobby" | "playing" | "over"} stage
 * @property {string} title
 * @property {Rules} rules
 * @property {string} host
 * @property {boolean} has_keys
 * @property {boolean} [has_report] Whether `/report` has the standings as they are now.
 */

/**
 * The projector's state. Of the optional fields, practice tables have only `problem`.
 * @typedef {ClassCommon & { look: Look, lobby: LobbyEntry[], waiting_for?: string[],
 *   idle?: boolean, games_played?: number, stays?: boolean, pause?: number, problem?: string | null,
 *   report?: import("../tournament/tables.js").Report,
 *   games?: import("../tournament/games.js").SampleGame[] | null }} ClassState
 */

export {};
