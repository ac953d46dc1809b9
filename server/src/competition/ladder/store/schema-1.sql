-- Version 1 of a ladder's database. Times are seconds since 1970.

-- It has one row.
CREATE TABLE ladder (
    -- The secret in the control link.
    control TEXT NOT NULL,
    -- Those that games are played under now.
    conditions INTEGER REFERENCES conditions,
    deadline TEXT,
    -- The last --deadline. The same flag again does not undo a move on the teacher's page.
    deadline_flag TEXT,
    shows_aliases INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE students (
    id INTEGER PRIMARY KEY,
    -- Namesakes have a number after it, which they keep.
    name TEXT NOT NULL,
    -- What the roster calls them, and its IDs for them, with a space between each two.
    roster_name TEXT NOT NULL,
    identifiers TEXT NOT NULL,
    alias TEXT NOT NULL UNIQUE,
    key TEXT NOT NULL UNIQUE,
    is_in_roster INTEGER NOT NULL DEFAULT 1,
    is_removed INTEGER NOT NULL DEFAULT 0,
    -- The version that plays. One that passes its trial takes over only if its number is higher
    -- than chosen_after, so a trial that ends late cannot undo the student's choice.
    chosen INTEGER REFERENCES versions,
    chosen_after INTEGER NOT NULL DEFAULT 0
) STRICT;

-- Every upload that was accepted, even one that made no new version.
CREATE TABLE uploads (
    student INTEGER NOT NULL REFERENCES students,
    time INTEGER NOT NULL
) STRICT;
CREATE INDEX uploads_of_student ON uploads (student, time);

CREATE TABLE versions (
    id INTEGER PRIMARY KEY,
    student INTEGER NOT NULL REFERENCES students,
    number INTEGER NOT NULL,
    file TEXT NOT NULL,
    bytes INTEGER NOT NULL,
    -- Of its unpacked files. It is null if they cannot be unpacked.
    digest TEXT,
    time INTEGER NOT NULL,
    state TEXT NOT NULL DEFAULT 'trying' CHECK (state IN ('trying', 'working', 'failed')),
    -- The seconds that a round took in its trial.
    seconds REAL NOT NULL DEFAULT 0,
    UNIQUE (student, number)
) STRICT;
CREATE INDEX versions_to_try ON versions (id) WHERE state = 'trying';

-- Why a version failed its trial, or its latest forfeits.
CREATE TABLE faults (
    id INTEGER PRIMARY KEY,
    version INTEGER NOT NULL REFERENCES versions,
    time INTEGER NOT NULL,
    match INTEGER REFERENCES matches,
    game INTEGER,
    problem TEXT NOT NULL,
    output TEXT NOT NULL
) STRICT;
CREATE INDEX faults_of_version ON faults (version);

-- All that decides a game, apart from who plays it. Ratings under different ones are never mixed.
CREATE TABLE conditions (
    id INTEGER PRIMARY KEY,
    description TEXT NOT NULL UNIQUE,
    -- The rules and the openings, as JSON.
    setup TEXT NOT NULL
) STRICT;

-- Whatever has a rating: a version or a house player, under some conditions.
CREATE TABLE players (
    id INTEGER PRIMARY KEY,
    conditions INTEGER NOT NULL REFERENCES conditions,
    version INTEGER REFERENCES versions,
    house_name TEXT,
    first_elo REAL NOT NULL,
    elo REAL NOT NULL,
    elo_error REAL NOT NULL,
    seconds REAL NOT NULL,
    rounds INTEGER NOT NULL DEFAULT 0,
    wins INTEGER NOT NULL DEFAULT 0,
    draws INTEGER NOT NULL DEFAULT 0,
    losses INTEGER NOT NULL DEFAULT 0,
    UNIQUE (conditions, version),
    CHECK ((version IS NULL) <> (house_name IS NULL))
) STRICT;

-- The index of the logs. A match is entered before it starts, and has no time until it is counted.
CREATE TABLE matches (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    time INTEGER,
    games INTEGER NOT NULL DEFAULT 0,
    digest TEXT
) STRICT;
CREATE INDEX matches_to_count ON matches (id) WHERE time IS NULL;

CREATE TABLE seats (
    match INTEGER NOT NULL REFERENCES matches,
    seat INTEGER NOT NULL,
    player INTEGER NOT NULL REFERENCES players,
    -- A letter for each game: w, d or l, or - if the seat sat it out.
    results TEXT NOT NULL DEFAULT '',
    -- The player's rating after the match.
    elo REAL,
    elo_error REAL,
    PRIMARY KEY (match, seat)
) STRICT, WITHOUT ROWID;
CREATE INDEX seats_of_player ON seats (player, match);

-- The sum of the matches of each two players, both ways round. Ratings are fitted to these.
CREATE TABLE pairings (
    player INTEGER NOT NULL REFERENCES players,
    opponent INTEGER NOT NULL REFERENCES players,
    wins INTEGER NOT NULL,
    draws INTEGER NOT NULL,
    losses INTEGER NOT NULL,
    rounds INTEGER NOT NULL,
    first_round INTEGER,
    has_varied INTEGER NOT NULL,
    PRIMARY KEY (player, opponent)
) STRICT, WITHOUT ROWID;

-- It is empty until the final round robin is over.
CREATE TABLE final_standings (
    place INTEGER PRIMARY KEY,
    student INTEGER NOT NULL REFERENCES students,
    rank INTEGER NOT NULL,
    wins INTEGER NOT NULL,
    draws INTEGER NOT NULL,
    losses INTEGER NOT NULL
) STRICT;
