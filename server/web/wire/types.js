// The types of what the referee sends of a match's wire. docs/reference/http.md describes them.

/** @typedef {{ bytes: number, read: number, after_us: number }} Part The part of a line that came in one read. */

/**
 * @typedef {object} Line
 * @property {number} number
 * @property {number} seat
 * @property {boolean} to_player
 * @property {string} text
 * @property {number} bytes
 * @property {number | null} round_trip_us
 * @property {Part[]} [parts]
 */

/** @typedef {{ number: number, after: number, seat: number, kind: string, text: string }} Note */

/** @typedef {Partial<Record<"delay" | "jitter" | "split" | "rate", number>>} Link */

/**
 * @typedef {object} WireSeat
 * @property {number} seat
 * @property {Link} link
 * @property {string} link_words
 * @property {boolean} frozen
 * @property {number} unfinished
 */

/**
 * @typedef {object} Wire
 * @property {Line[]} lines
 * @property {number} count
 * @property {number} bytes
 * @property {Note[]} notes
 * @property {WireSeat[]} seats
 * @property {boolean} links_can_change
 */

export {};
