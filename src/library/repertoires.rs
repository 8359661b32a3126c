//! A player's two repertoires. The library has a copy of each, so a file that vanishes loses nothing.

use std::path::PathBuf;

use rusqlite::{Connection, params};
use serde::{Deserialize, Serialize};

use super::{
    database::{Library, Outcome, from_json, rows, to_json},
    players::PlayerId,
};
use crate::{chess::side::Side, error::Result};

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct StoredRepertoire {
    /// The file that it is read from again when that changes.
    pub file: Option<PathBuf>,
    pub fingerprint: String,
    /// That side's chapters, in the standard's export format.
    pub pgn: String,
    /// The oldest first. They are kept apart, so that they outlast a change of the file.
    pub edits: Vec<Edit>,
}

/// Moves that are added in a position.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Edit {
    pub fen: String,
    /// With spaces between them.
    pub moves: String,
    /// The moves in that position which go, with all that follows them.
    pub replaces: Vec<String>,
}

impl StoredRepertoire {
    /// Takes a new copy of a file. The edits stay.
    pub(super) fn read_again(&mut self, copy: Self) {
        (self.file, self.fingerprint, self.pgn) = (copy.file, copy.fingerprint, copy.pgn);
    }
}

pub(super) fn find(
    connection: &Connection,
    player: PlayerId,
    side: Side,
) -> Outcome<Option<StoredRepertoire>> {
    let query = "SELECT * FROM repertoires WHERE player = ? AND side = ?";
    let mut found: Vec<_> = rows(connection, query, params![player.0, side.name()], |row| {
        Ok(StoredRepertoire {
            file: row.get::<_, Option<String>>("file")?.map(PathBuf::from),
            fingerprint: row.get("fingerprint")?,
            pgn: row.get("pgn")?,
            edits: from_json(row, "edits")?,
        })
    })?;
    Ok(found.pop())
}

pub(super) fn set(
    connection: &Connection,
    player: PlayerId,
    side: Side,
    repertoire: &StoredRepertoire,
) -> Outcome<()> {
    let StoredRepertoire {
        file,
        fingerprint,
        pgn,
        edits,
    } = repertoire;
    let file = file.as_ref().map(|file| file.to_string_lossy());
    let values = params![
        player.0,
        side.name(),
        file,
        fingerprint,
        to_json(edits),
        pgn
    ];
    connection.execute("REPLACE INTO repertoires VALUES (?, ?, ?, ?, ?, ?)", values)?;
    Ok(())
}

impl Library {
    pub(crate) fn repertoire(
        &self,
        player: PlayerId,
        side: Side,
    ) -> Result<Option<StoredRepertoire>> {
        self.read(|library| find(library, player, side))
    }

    pub(crate) fn remove_repertoire(&self, player: PlayerId, side: Side) -> Result<()> {
        self.write(|library| {
            library.execute(
                "DELETE FROM repertoires WHERE player = ? AND side = ?",
                params![player.0, side.name()],
            )?;
            Ok(())
        })
    }

    pub(crate) fn read_repertoire_again(
        &self,
        player: PlayerId,
        side: Side,
        copy: StoredRepertoire,
    ) -> Result<()> {
        self.change_repertoire(player, side, |stored| {
            stored.read_again(copy);
            Ok(())
        })
    }

    /// A player who has none for this side gets one.
    pub(crate) fn change_repertoire(
        &self,
        player: PlayerId,
        side: Side,
        change: impl FnOnce(&mut StoredRepertoire) -> Result<()>,
    ) -> Result<()> {
        self.write(|library| {
            let mut repertoire = find(library, player, side)?.unwrap_or_default();
            change(&mut repertoire)?;
            set(library, player, side, &repertoire)
        })
    }
}
