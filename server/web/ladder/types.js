// What a ladder's routes give. docs/reference/ladder-http.md describes each field.

/**
 * @typedef {{ time: number, words: string, local: string, zone: string }} Deadline
 * @typedef {{ game: string, deadline: Deadline | null, closed: boolean }} About
 * @typedef {{ wins: number, draws: number, losses: number }} Outcomes
 * @typedef {Outcomes & { elo: number, elo_error: number, games: number, provisional: boolean }} Rating
 * @typedef {"trying" | "working" | "failed"} VersionState
 */

/**
 * @typedef {Rating & { rank: number, name: string, version: number }} Standing
 * @typedef {{ name: string, elo: number, games: number }} HousePlayer
 * @typedef {{ name: string, version: number | null, results: string }} Seat
 * @typedef {{ match: number, time: number, seats: Seat[] }} Match
 * @typedef {Outcomes & { rank: number, name: string, points: number }} FinalStanding
 * @typedef {{ state: "playing" | "in_shards" | "over", games: number | null, planned: number | null,
 *   standings: FinalStanding[] }} Final
 * @typedef {{ about: About, standings: Standing[], house: HousePlayer[], recent: Match[], students: number,
 *   aliases: boolean, playing: number, resting: boolean, held_up: boolean, final: Final | null }} Leaderboard
 */

/**
 * @typedef {{ version: number, file: string, bytes: number, time: number, state: VersionState,
 *   plays: boolean, rating: Rating | null, problem: string | null }} Version
 * @typedef {{ time: number, match: number | null, game: number | null, problem: string, output: string }} Fault
 * @typedef {{ upload_bytes: number, uploads_left: number, bytes_left: number }} Limits
 * @typedef {{ about: About, name: string, alias: string | null, rank: number | null, ranked: number,
 *   final_rank: number | null, versions: Version[], limits: Limits }} Me
 * @typedef {{ games: number, version: number, elo: number, elo_error: number }} Point
 * @typedef {{ match: number, game: number, time: number, version: number, opponents: string[] }} LostGame
 */

/**
 * @typedef {{ id: number, name: string, alias: string, removed: boolean, version: number | null,
 *   rating: Rating | null,
 *   latest: { version: number, time: number, state: VersionState, problem: string | null } | null }} Student
 * @typedef {{ about: About, aliases: boolean, zone: string, problem: string | null, has_report: boolean,
 *   students: Student[] }} Class
 */

export {};
