// The shapes of what the referee sends. docs/http.md describes them.

/** @typedef {import("./board.js").Move} Move */

/**
 * @typedef {object} Betting
 * @property {number} tokens
 * @property {number} ante
 * @property {number} move_cost
 * @property {string} on_draw
 * @property {string} when_broke
 */

/**
 * @typedef {object} Rules
 * @property {"line" | "nim"} game
 * @property {number} seats
 * @property {number} [size]
 * @property {number} [line]
 * @property {string} [block]
 * @property {Betting | null} [betting]
 */

/**
 * @typedef {object} FrameDetails
 * @property {number} game
 * @property {number} ply
 * @property {number[]} active
 * @property {"heads" | "tails" | null} coin
 * @property {number[]} [tokens]
 * @property {number} [pot]
 * @property {{ winner: number | null, reason: string } | null} result
 * @typedef {import("./board.js").Picture & FrameDetails} Frame
 */

/** @typedef {{ seat: number, move?: Move, blocked?: Move, out?: string, detail?: string }} Turn */

/** @typedef {{ games: number, wins: number[], tokens?: number[] }} Point */

/**
 * @typedef {object} Summary
 * @property {number} games
 * @property {number} planned
 * @property {number} draws
 * @property {number} draw_percent
 * @property {number} [pot]
 * @property {number} [house]
 * @property {string | null} stopped
 * @property {string} [log]
 * @property {{ name: string, wins: number, win_percent: number, forfeits: number, tokens?: number }[]} players
 */

/**
 * @typedef {object} Seat
 * @property {number} seat
 * @property {string} name
 * @property {"human" | "remote" | "program"} kind
 * @property {boolean} taken
 * @property {boolean} in_browser
 * @property {boolean} playable
 * @property {boolean} needs_key
 * @property {boolean} port_has_key
 * @property {string} address
 * @property {string | null} public_address
 * @property {number | null} player_port
 * @property {number | null} move_time
 * @property {{ id: number, legal: Move[] } | null} asked
 */

/**
 * @typedef {object} State
 * @property {string} id
 * @property {"waiting" | "playing" | "over"} status
 * @property {Rules} rules
 * @property {number} games
 * @property {boolean} held
 * @property {number} pause
 * @property {Seat[]} seats
 * @property {Frame | null} frame
 * @property {Turn[]} turns
 * @property {Summary | null} score
 * @property {Point[]} chart
 * @property {string[]} notes
 */

/** @typedef {{ id: string, title: string, status: string, featured: boolean, players: string[] }} MatchListing */

export {};
