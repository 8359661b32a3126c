//! Exporting and importing. An export is a library with one player, so both are one merge, and an
//! export of any release is read as its library would be.

use std::{
    collections::{HashMap, HashSet},
    fs,
    path::Path,
};

use rusqlite::{Connection, params, params_from_iter, types::Value};
use tempfile::NamedTempFile;

use super::{
    cards,
    database::{Library, Outcome, now, rows},
    games,
    players::{self, Member, PlayerId, Profile},
    repertoires,
};
use crate::{
    chess::side::Side,
    error::{Error, Result, refuse},
    text::printable,
};

/// Their rows are copied as they are. Each starts with the player.
const PLAIN_TABLES: [&str; 5] = [
    "sources",
    "passed_over",
    "suggestions",
    "dropped_cards",
    "answers",
];

impl Library {
    /// Writes the player into a new file in this directory.
    pub(crate) fn export(&self, player: &Member, directory: &Path) -> Result<NamedTempFile> {
        self.take_over_earlier_progress()?;
        let file = NamedTempFile::new_in(directory)
            .map_err(|cause| Error::file("write to", directory, cause))?;
        let export = Self::new(Some(file.path()));
        self.read(|from| Ok(export.write(|to| merge(from, player, to))?))?;
        Ok(file)
    }

    /// Whether the file is an export of the player, with no game, card or edit that they lack here.
    pub(crate) fn holds_all_of(&self, file: &Path, player: &Member) -> bool {
        let keys = "SELECT id FROM games WHERE player = ?1 UNION ALL SELECT position || task FROM cards WHERE player = ?1
            UNION ALL SELECT side || value FROM repertoires, json_each(edits) WHERE player = ?1";
        let all = |library: &Self, player: PlayerId| {
            library.read(|library| {
                rows::<String, HashSet<_>>(library, keys, [player.0], |row| Ok(row.get(0)?))
            })
        };
        let compare = || {
            let copy = copy_of(file).ok()?;
            let other = Self::new(Some(copy.path()));
            let [theirs] = &other.players().ok()?[..] else {
                return None;
            };
            Some(
                theirs.is_called(&player.name)
                    && all(&other, theirs.id)
                        .ok()?
                        .is_subset(&all(self, player.id).ok()?),
            )
        };
        compare() == Some(true)
    }

    /// Merges each player of a file into the one of the same name, and counts their new games. The file itself
    /// is only read, and `name` is for messages. Whoever may not name files here cannot bring in their paths.
    pub(crate) fn import(
        &self,
        file: &Path,
        name: &str,
        keeps_paths: bool,
    ) -> Result<Vec<(String, usize)>> {
        let copy = copy_of(file).map_err(|cause| Error::file("read", name.as_ref(), cause))?;
        let other = Self::new(Some(copy.path()));
        let theirs = other.players().map_err(|error| {
            let message = error
                .to_string()
                .replace(&*copy.path().to_string_lossy(), &printable(name));
            Error::Input(message.replacen("use the library", "import", 1))
        })?;
        if theirs.is_empty() {
            refuse!("{} has no player to import", printable(name));
        }
        let mut theirs = theirs;
        if !keeps_paths {
            theirs
                .iter_mut()
                .for_each(|player| player.profile.files.clear());
            other
                .write(|library| Ok(library.execute("UPDATE repertoires SET file = NULL", [])?))?;
        }
        self.take_over_earlier_progress()?;
        self.write(|to| {
            let one = |player: &Member| {
                Ok((
                    player.name.clone(),
                    other.read(|from| merge(from, player, to))?,
                ))
            };
            theirs.iter().map(one).collect()
        })
    }
}

fn copy_of(file: &Path) -> std::io::Result<NamedTempFile> {
    let copy = NamedTempFile::new()?;
    std::io::copy(&mut fs::File::open(file)?, &mut copy.as_file())?;
    Ok(copy)
}

/// Counts the games that are new. Where the two disagree, what is there already stands, but for a
/// card's later memory.
fn merge(from: &Connection, player: &Member, to: &Connection) -> Outcome<usize> {
    let known = players::find_or_add(to, &player.name)?;
    let (theirs, ours) = (player.id, known.id);
    for id in &player.profile.uploads {
        let body: Vec<u8> = from.query_row("SELECT body FROM files WHERE id = ?", [id], |row| {
            row.get(0)
        })?;
        to.execute(
            "INSERT OR IGNORE INTO files VALUES (?, ?, ?)",
            params![id, now(), body],
        )?;
    }
    players::set_profile(to, ours, &merged(known.profile, &player.profile))?;

    let replaced_in = |library, player: PlayerId| {
        let query = "SELECT id, successor FROM replaced WHERE player = ?";
        rows::<(String, String), HashMap<_, _>>(library, query, [player.0], |row| {
            Ok(row.try_into()?)
        })
    };
    let outdated = replaced_in(to, ours)?;
    for (old, new) in replaced_in(from, theirs)? {
        if !outdated.contains_key(&new) {
            games::replace(to, ours, &old, &new)?;
        }
    }
    let mut new = 0;
    rows::<_, ()>(
        from,
        "SELECT * FROM games WHERE player = ? ORDER BY rowid",
        [theirs.0],
        |row| {
            let game = games::game_in(row)?;
            new +=
                usize::from(!outdated.contains_key(&game.line.id) && games::add(to, ours, &game)?);
            Ok(())
        },
    )?;
    // A game's homework belongs to its review, so it comes only with that.
    let query = "SELECT id FROM games WHERE player = ?1 AND id NOT IN (SELECT game FROM reviews WHERE player = ?1)";
    for game in rows::<String, Vec<_>>(to, query, [ours.0], |row| Ok(row.get(0)?))? {
        for table in ["reviews", "homework"] {
            copy(from, theirs, to, ours, table, Some(&game))?;
        }
    }
    for table in PLAIN_TABLES {
        copy(from, theirs, to, ours, table, None)?;
    }
    rows::<_, ()>(
        from,
        "SELECT * FROM cards WHERE player = ?",
        [theirs.0],
        |row| cards::remember(to, ours, &cards::card_in(row)?, cards::memory_in(row)?),
    )?;
    for side in Side::BOTH {
        let Some(other) = repertoires::find(from, theirs, side)? else {
            continue;
        };
        let mut own = repertoires::find(to, ours, side)?.unwrap_or_else(|| other.clone());
        if own.pgn.is_empty() {
            own.read_again(other.clone());
        }
        add_missing(&mut own.edits, &other.edits);
        repertoires::set(to, ours, side, &own)?;
    }
    Ok(new)
}

fn copy(
    from: &Connection,
    theirs: PlayerId,
    to: &Connection,
    ours: PlayerId,
    table: &str,
    game: Option<&str>,
) -> Outcome<()> {
    let condition = game.map_or("?2 IS NULL", |_| "game = ?2");
    let query = format!("SELECT * FROM {table} WHERE player = ?1 AND {condition}");
    rows(from, &query, params![theirs.0, game], |row| {
        let columns = (0..row.as_ref().column_count()).map(|column| row.get(column));
        let mut values: Vec<Value> = columns.collect::<rusqlite::Result<_>>()?;
        values[0] = ours.0.into();
        let insert = format!(
            "INSERT OR IGNORE INTO {table} VALUES ({})",
            vec!["?"; values.len()].join(", ")
        );
        to.prepare_cached(&insert)?
            .execute(params_from_iter(values))?;
        Ok(())
    })
}

fn merged(mut own: Profile, other: &Profile) -> Profile {
    if own == Profile::default() {
        return other.clone();
    }
    add_missing(&mut own.accounts, &other.accounts);
    let files = other.files.iter().filter(|path| path.exists()).cloned();
    add_missing(&mut own.files, &Vec::from_iter(files));
    add_missing(&mut own.uploads, &other.uploads);
    add_missing(&mut own.names, &other.names);
    own.rating = own.rating.or(other.rating);
    own
}

fn add_missing<T: Clone + PartialEq>(own: &mut Vec<T>, others: &[T]) {
    let missing = Vec::from_iter(others.iter().filter(|other| !own.contains(other)).cloned());
    own.extend(missing);
}
