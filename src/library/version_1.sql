-- Times are seconds since 1970, positions are EPD, and moves are UCI. Once released, this file never changes.

-- Row 0 has no name. It holds the progress of drills until there is a player.
CREATE TABLE players (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL UNIQUE, profile TEXT NOT NULL);
INSERT INTO players VALUES (0, '', '{}');

-- What each source was like when it was last read.
CREATE TABLE sources (
    player INTEGER NOT NULL REFERENCES players ON DELETE CASCADE,
    place TEXT NOT NULL, fingerprint TEXT NOT NULL, first INTEGER, last INTEGER,
    PRIMARY KEY (player, place)) WITHOUT ROWID;

CREATE TABLE games (
    player INTEGER NOT NULL REFERENCES players ON DELETE CASCADE,
    id TEXT NOT NULL, digest TEXT NOT NULL, time INTEGER NOT NULL, facts TEXT NOT NULL,
    start TEXT, moves TEXT NOT NULL, pgn TEXT NOT NULL,
    UNIQUE (player, id));
CREATE INDEX games_by_digest ON games (player, digest);
CREATE INDEX games_by_time ON games (player, time);

-- Games that a source had, and that were too old to be taken, or copies. They are not new when they are met again.
CREATE TABLE passed_over (
    player INTEGER NOT NULL REFERENCES players ON DELETE CASCADE, id TEXT NOT NULL,
    PRIMARY KEY (player, id)) WITHOUT ROWID;

-- Games that were corrected in their file, each with the one that took its place.
CREATE TABLE replaced (
    player INTEGER NOT NULL REFERENCES players ON DELETE CASCADE, id TEXT NOT NULL, successor TEXT NOT NULL,
    PRIMARY KEY (player, id)) WITHOUT ROWID;

CREATE TABLE reviews (
    player INTEGER NOT NULL REFERENCES players ON DELETE CASCADE,
    game TEXT NOT NULL, made_by TEXT NOT NULL, totals TEXT NOT NULL, moves BLOB NOT NULL,
    UNIQUE (player, game));

CREATE TABLE homework (
    player INTEGER NOT NULL REFERENCES players ON DELETE CASCADE,
    game TEXT NOT NULL, ply INTEGER NOT NULL, time INTEGER NOT NULL, worth REAL NOT NULL, cards TEXT NOT NULL,
    pgn BLOB NOT NULL,
    UNIQUE (player, game, ply));

CREATE TABLE repertoires (
    player INTEGER NOT NULL REFERENCES players ON DELETE CASCADE,
    side TEXT NOT NULL, file TEXT, fingerprint TEXT NOT NULL, edits TEXT NOT NULL, pgn TEXT NOT NULL,
    UNIQUE (player, side));

-- The engine's answers to the gaps of a repertoire.
CREATE TABLE suggestions (
    player INTEGER NOT NULL REFERENCES players ON DELETE CASCADE,
    position TEXT NOT NULL, made_by TEXT NOT NULL, line TEXT NOT NULL,
    PRIMARY KEY (player, position)) WITHOUT ROWID;

CREATE TABLE cards (
    player INTEGER NOT NULL REFERENCES players ON DELETE CASCADE,
    position TEXT NOT NULL, task TEXT NOT NULL, stability REAL NOT NULL, difficulty REAL NOT NULL,
    reviewed INTEGER NOT NULL, due INTEGER NOT NULL,
    PRIMARY KEY (player, position, task)) WITHOUT ROWID;
CREATE TABLE dropped_cards (
    player INTEGER NOT NULL REFERENCES players ON DELETE CASCADE, position TEXT NOT NULL, task TEXT NOT NULL,
    PRIMARY KEY (player, position, task)) WITHOUT ROWID;
CREATE TABLE answers (
    player INTEGER NOT NULL REFERENCES players ON DELETE CASCADE,
    position TEXT NOT NULL, task TEXT NOT NULL, time INTEGER NOT NULL, is_right INTEGER NOT NULL,
    PRIMARY KEY (player, position, task, time, is_right)) WITHOUT ROWID;
-- The files of drill progress that have been taken over, as they then were.
CREATE TABLE taken_over (fingerprint TEXT PRIMARY KEY) WITHOUT ROWID;

-- The daemon's jobs, drills and edits.
CREATE TABLE work (
    id TEXT NOT NULL UNIQUE, kind TEXT NOT NULL, name TEXT NOT NULL, is_renamed INTEGER NOT NULL,
    changed INTEGER NOT NULL, state TEXT NOT NULL, revision INTEGER NOT NULL, made_by TEXT,
    status TEXT NOT NULL, request TEXT NOT NULL);
CREATE TABLE results (
    work TEXT NOT NULL REFERENCES work (id) ON DELETE CASCADE, format TEXT NOT NULL, body BLOB NOT NULL,
    UNIQUE (work, format));

-- Uploads. One that nothing uses is deleted after a while.
CREATE TABLE files (id TEXT NOT NULL UNIQUE, time INTEGER NOT NULL, body BLOB NOT NULL);
CREATE TABLE uses (
    file TEXT NOT NULL REFERENCES files (id),
    work TEXT REFERENCES work (id) ON DELETE CASCADE, player INTEGER REFERENCES players ON DELETE CASCADE);
CREATE INDEX uses_by_work ON uses (work);
