// The types of what the referee sends. docs/reference/http.md describes them.

/**
 * Any JSON value but null, so `0`, `""` and `false` are moves too. Only its game knows what it
 * means: a page compares moves and sends them back, and the referee supplies their words.
 * @typedef {number | string | boolean | object} Move
 */

/** @typedef {[number, number]} Place `[row, column]` */

/** @typedef {"grid" | "squares" | "hex" | "piles" | "rack" | "cloth"} Shape */

/**
 * @typedef {object} Cell
 * @property {number | "counter" | "taken"} [piece] A number is that seat's mark.
 * @property {string} [text] Shown in place of the piece.
 * @property {Move} [click] The move that a click makes, if it is legal.
 * @property {string} [label] For a screen reader, in place of the cell's name and content.
 * @property {boolean} [legal] The mover may put a piece here.
 * @property {boolean} [last]
 * @property {boolean} [blocked]
 * @property {boolean} [winning]
 * @property {boolean} [mistake] In a review: the move that is about to be made is a mistake.
 * @property {boolean} [better] In a review: this move would be better.
 */

/**
 * @typedef {object} Picture
 * @property {Shape} shape
 * @property {number} rows
 * @property {number} columns
 * @property {Cell[]} cells Row by row. A game with no board has none.
 * @property {[Place, Place][]} bands
 * @property {string} [note] A sentence to show with it, or several lines to show as they are.
 * @property {{ move: Move, clicks?: Place[], label: string, blocked?: boolean }[]} [moves] The
 *   mover's moves that no cell's `click` makes.
 * @property {boolean} [text_is_mark] A piece's text already says whose it is.
 * @property {string[]} [chance] What chance has brought since the last move.
 */

/**
 * What one turn does to a picture.
 * @typedef {{ size?: [number, number], cells: [number, Cell][], bands?: Picture["bands"],
 *   note?: string, chance?: string[] }} PictureChange
 */

/**
 * @typedef {object} Betting
 * @property {number} tokens
 * @property {number} ante
 * @property {number} move_cost
 * @property {string} on_draw
 * @property {string} when_broke
 */

/**
 * The game's parameters are fields of it too.
 * @typedef {object} Rules
 * @property {string} game
 * @property {number} seats
 * @property {string} [block]
 * @property {Betting | null} [betting]
 * @property {string} [hash] Only a hosted game has this, and those below.
 * @property {string} [file]
 * @property {string} [about]
 */

/**
 * @typedef {object} Look
 * @property {string} heading
 * @property {boolean} has_marks
 * @property {boolean} has_search
 * @property {Record<string, string>} endings
 * @property {Picture} empty
 */

/** @typedef {{ rules: Rules, look: Look }} Match What a live match and a log both have. */

/**
 * @typedef {object} Frame
 * @property {number} game
 * @property {number} ply
 * @property {Picture} picture In a replay, a frame may have only the `change`.
 * @property {PictureChange} [change]
 * @property {string[]} [labels] What a hosted game calls each seat in this game.
 * @property {number | null} mover
 * @property {number[]} active
 * @property {string | null} blocked_words
 * @property {"heads" | "tails" | null} coin
 * @property {number[]} [tokens]
 * @property {number} [pot]
 * @property {number[]} [clock_ms]
 * @property {{ winner: number | null, reason: string, scores?: number[] } | null} result
 */

/** @typedef {{ score?: number, depth?: number, nodes?: number, comment?: string }} Info */

/**
 * @typedef {{ seat: number, move?: Move, blocked?: Move, out?: string, detail?: string,
 *   ms?: number, info?: Info }} Turn
 */

/** @typedef {{ move: string | null, blocked: string | null, chance?: string[], detail?: string, passed?: number }} TurnWords */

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
 * @property {string} [seed] Once the match is over, and cannot be resumed.
 * @property {{ name: string, wins: number, win_percent: number, forfeits: number, tokens?: number }[]} players
 */

/**
 * @typedef {object} Seat
 * @property {number} seat
 * @property {string} name
 * @property {"human" | "remote" | "program"} kind
 * @property {boolean} taken
 * @property {"freed" | "cut" | "left" | "disconnected" | null} vacancy Why it has lost its player.
 * @property {{ seconds_left: number | null } | null} awaited Set while play waits for its player.
 * @property {number | null} seconds_left For its turn, while its clock runs.
 * @property {boolean} in_browser
 * @property {number} sitting
 * @property {boolean} playable
 * @property {boolean} needs_key
 * @property {boolean} port_has_key
 * @property {string} address
 * @property {string | null} public_address
 * @property {number | null} player_port
 * @property {number | null} move_time
 * @property {{ id: number, legal: Move[], seconds_left: number | null } | null} asked
 */

/**
 * @typedef {object} State
 * @property {string} id
 * @property {string} first_id The id that it had before it was ever resumed.
 * @property {boolean} featured
 * @property {boolean} of_class
 * @property {"waiting" | "playing" | "over"} status
 * @property {Rules} rules
 * @property {Look} look
 * @property {number} games
 * @property {string | null} time The game clock, as `--time` takes it.
 * @property {number | null} join_time
 * @property {boolean} held
 * @property {number} pause
 * @property {Seat[]} seats
 * @property {Frame | null} frame
 * @property {Turn[]} turns
 * @property {TurnWords[]} words
 * @property {Summary | null} score
 * @property {Point[]} chart
 * @property {{ seat: number, player: string | null, what: string }[]} note_words
 * @property {string | null} stop_words
 */

/**
 * @typedef {{ id: string, first_id: string, title: string, status: string, featured: boolean, of_class: boolean,
 *   players: string[] }} MatchListing
 */

/** @typedef {{ name: string, label: string, min: number, max: number, choices: number[] }} Parameter */

/**
 * What the form offers for one game.
 * @typedef {object} GameForm
 * @property {Parameter[]} parameters
 * @property {string | null} example_piles Null in a game with no piles.
 * @property {number[]} seats
 * @property {boolean} blocking
 * @property {boolean} betting
 * @property {string[]} schemes
 */

/**
 * @typedef {object} Preset
 * @property {string} name
 * @property {string} game
 * @property {Rules & Record<string, number>} rules
 * @property {Look} look
 * @property {GameForm} form
 * @property {number} games
 * @property {string[]} players
 * @property {string[]} opponents The built-in players of many games that can play it, the usual one first.
 */

export {};
