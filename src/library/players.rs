//! Who the players are.

use std::{collections::BTreeSet, path::PathBuf};

use rusqlite::{Connection, params};
use serde::{Deserialize, Serialize};

use super::database::{Library, Outcome, from_json, rows, to_json};
use crate::{
    chess::{language::Language, time_control::Speed},
    error::{Error, Result, refuse},
    human::scale::{Rating, RatingScale},
    input::clock::ClockUnit,
    text::{excerpt, is_control},
};

const LONGEST_NAME: usize = 100;
/// What drills have kept, and so what the first player takes over.
const END_THEIR_WORK: &str = "DELETE FROM work WHERE kind IN ('update', 'drill')
    AND lower(request ->> 'player') = (SELECT lower(name) FROM players WHERE id = ?)";
const PROGRESS_TABLES: [&str; 3] = ["cards", "dropped_cards", "answers"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct PlayerId(pub(super) i64);

/// A player of the library.
#[derive(Debug, Clone)]
pub(crate) struct Member {
    pub id: PlayerId,
    pub name: String,
    pub profile: Profile,
}

/// What the user has said about a player.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Profile {
    /// Such as `lichess:NAME`.
    pub accounts: Vec<String>,
    pub files: Vec<PathBuf>,
    /// The ids of files that were sent to the daemon.
    pub uploads: Vec<String>,
    /// Their names in those files.
    pub names: Vec<String>,
    pub rating: Option<Rating>,
    /// Only games at these speeds are taken. None means all.
    pub speeds: BTreeSet<Speed>,
    pub notation: Option<Language>,
    pub clock_unit: Option<ClockUnit>,
    pub rating_scale: Option<RatingScale>,
    pub encoding: Option<String>,
}

impl PlayerId {
    /// Whoever drills before there is a player.
    pub(super) const NOBODY: Self = Self(0);
}

impl Member {
    /// Letter case does not tell two players apart.
    pub(crate) fn is_called(&self, name: &str) -> bool {
        self.name.to_lowercase() == name.trim().to_lowercase()
    }
}

/// In the order in which they were added.
pub(super) fn all(connection: &Connection) -> Outcome<Vec<Member>> {
    rows(
        connection,
        "SELECT * FROM players WHERE id > 0 ORDER BY id",
        [],
        |row| {
            Ok(Member {
                id: PlayerId(row.get("id")?),
                name: row.get("name")?,
                profile: from_json(row, "profile")?,
            })
        },
    )
}

/// The player of this name, who is added if there is none.
pub(super) fn find_or_add(connection: &Connection, name: &str) -> Outcome<Member> {
    let known = all(connection)?;
    if let Some(player) = known.iter().find(|player| player.is_called(name)) {
        return Ok(player.clone());
    }
    let name = checked_name(name)?;
    connection.execute(
        "INSERT INTO players (name, profile) VALUES (?, '{}')",
        [name],
    )?;
    let id = connection.last_insert_rowid();
    for table in PROGRESS_TABLES.iter().filter(|_| known.is_empty()) {
        connection.execute(
            &format!("UPDATE {table} SET player = ? WHERE player = 0"),
            [id],
        )?;
    }
    Ok(Member {
        id: PlayerId(id),
        name: name.to_owned(),
        profile: Profile::default(),
    })
}

fn checked_name(name: &str) -> Result<&str> {
    let name = name.trim();
    if !name.contains(char::is_alphanumeric)
        || name.contains(is_control)
        || name.chars().count() > LONGEST_NAME
    {
        refuse!(
            "a player's name needs a letter or a digit, and has at most {LONGEST_NAME} on one line, unlike \"{}\"",
            excerpt(name)
        );
    }
    Ok(name)
}

pub(super) fn set_profile(
    connection: &Connection,
    player: PlayerId,
    profile: &Profile,
) -> Outcome<()> {
    connection.execute(
        "UPDATE players SET profile = ? WHERE id = ?",
        params![to_json(profile), player.0],
    )?;
    connection.execute("DELETE FROM uses WHERE player = ?", [player.0])?;
    for file in &profile.uploads {
        connection.execute(
            "INSERT INTO uses (file, player) VALUES (?, ?)",
            params![file, player.0],
        )?;
    }
    Ok(())
}

impl Library {
    /// In the order in which they were added. A library that is not there has none, and is not made.
    pub(crate) fn players(&self) -> Result<Vec<Member>> {
        if !self.exists() {
            return Ok(Vec::new());
        }
        self.read(|library| all(library))
    }

    /// Adds the player if they are new, and changes their profile.
    pub(crate) fn change_player(
        &self,
        name: &str,
        change: impl FnOnce(&mut Profile),
    ) -> Result<Member> {
        self.take_over_earlier_progress()?;
        self.write(|library| {
            let mut player = find_or_add(library, name)?;
            let before = player.profile.clone();
            change(&mut player.profile);
            set_profile(library, player.id, &player.profile)?;
            // Other names or speeds may find other games in a file that has not changed.
            if player.profile != before {
                library.execute(
                    "UPDATE sources SET fingerprint = '' WHERE player = ?",
                    [player.id.0],
                )?;
            }
            Ok(player)
        })
    }

    /// Their open drills end, since those know them by name.
    pub(crate) fn rename_player(&self, player: PlayerId, name: &str) -> Result<()> {
        let name = checked_name(name)?;
        self.write(|library| {
            if all(library)?
                .iter()
                .any(|one| one.id != player && one.is_called(name))
            {
                Err(Error::Input(format!(
                    "there is a player called \"{name}\" already"
                )))?;
            }
            library.execute(END_THEIR_WORK, [player.0])?;
            library.execute(
                "UPDATE players SET name = ? WHERE id = ?",
                params![name, player.0],
            )?;
            Ok(())
        })
    }

    /// With their reviews and homework. The next update is a first one again.
    pub(crate) fn remove_games(&self, player: PlayerId) -> Result<()> {
        self.write(|library| {
            for table in [
                "sources",
                "games",
                "passed_over",
                "replaced",
                "reviews",
                "homework",
            ] {
                library.execute(&format!("DELETE FROM {table} WHERE player = ?"), [player.0])?;
            }
            Ok(())
        })
    }

    /// With all that is theirs.
    pub(crate) fn remove_player(&self, player: PlayerId) -> Result<()> {
        self.write(|library| {
            library.execute(END_THEIR_WORK, [player.0])?;
            library.execute("DELETE FROM players WHERE id = ?", [player.0])?;
            Ok(())
        })
    }
}
