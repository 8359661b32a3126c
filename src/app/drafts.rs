//! Games that the user works on. The library has the file as it came and a list of changes, so two windows can
//! change one game, and any change can be taken back.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::edits::{self, Wish};
use crate::{
    chess::{
        pgn::{Branches, Game, write_game},
        side::Side,
    },
    error::{Error, Result, refuse},
    input::own_games,
    library::Edit,
};

const MOST_CHANGES: usize = 10_000;

/// The library stores it as it is, so a change takes a new version of that format.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Draft {
    /// The ids of its files. Without any it is one game.
    pub input: Vec<String>,
    /// As PGN, by their places from 0: the games that have been changed, as they were before.
    originals: BTreeMap<usize, String>,
    changes: Vec<Change>,
    /// If it is a repertoire: White's, and then Black's.
    edits: [Vec<Edit>; 2],
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Change {
    /// Any text that no other change has. A change that is sent twice is made once.
    pub id: String,
    /// The game's place, from 0.
    #[serde(default)]
    pub game: usize,
    /// The moves from its start, in UCI. Where a position has a move twice, the second is `e2e4~1`.
    pub path: Vec<String>,
    action: Action,
    /// For a comment.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    text: String,
}

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Action {
    Play,
    Cut,
    Promote,
    Comment,
}

impl Change {
    fn make(&self, game: &mut Branches) -> Result<()> {
        match self.action {
            Action::Play => game.play(&self.path),
            Action::Cut => game.cut(&self.path),
            Action::Promote => game.promote(&self.path),
            Action::Comment => game.comment(&self.path, &self.text),
        }
    }
}

impl Draft {
    pub(crate) fn of_files(input: Vec<String>) -> Self {
        Self {
            input,
            ..Self::default()
        }
    }

    pub(crate) fn has_original(&self, place: usize) -> bool {
        self.originals.contains_key(&place)
    }

    /// A game must have been given so before it can be changed.
    pub(crate) fn keep_original(&mut self, place: usize, game: &Game) {
        self.originals
            .entry(place)
            .or_insert_with(|| write_game(game));
    }

    /// With its changes. `None` if it is as in the file.
    pub(crate) fn game(&self, place: usize) -> Result<Option<Game>> {
        let Some(original) = self.originals.get(&place) else {
            return Ok(None);
        };
        let record = own_games(original)?
            .pop()
            .ok_or_else(|| Error::Io("a kept game is damaged".to_owned()))?;
        let mut game = Branches::of(record.game);
        for change in self.changes.iter().filter(|change| change.game == place) {
            change.make(&mut game)?;
        }
        Ok(Some(game.into_game()))
    }

    pub(crate) fn last_change(&self, place: usize) -> Option<&Change> {
        self.changes.iter().rfind(|change| change.game == place)
    }

    /// `undone` has the ids of changes to take back.
    pub(crate) fn change(&mut self, changes: &[Change], undone: &[String]) -> Result<()> {
        for change in changes {
            if !self.changes.iter().any(|known| known.id == change.id) {
                self.changes.push(change.clone());
            }
        }
        self.changes.retain(|change| !undone.contains(&change.id));
        if self.changes.len() > MOST_CHANGES {
            refuse!(
                "a file takes at most {MOST_CHANGES} changes: save it, and open what you saved"
            );
        }
        let places =
            std::collections::BTreeSet::from_iter(changes.iter().map(|change| change.game));
        places
            .into_iter()
            .try_for_each(|place| self.game(place).map(drop))
    }

    pub(crate) fn edits(&self, side: Side) -> &[Edit] {
        &self.edits[side as usize]
    }

    /// `in_files` has the games of its files.
    pub(crate) fn grant(&mut self, wish: &Wish, in_files: Vec<Game>) -> Result<()> {
        let games = self.changed(in_files)?;
        wish.grant(games, &mut self.edits[wish.side as usize])
    }

    fn changed(&self, mut games: Vec<Game>) -> Result<Vec<Game>> {
        for &place in self.originals.keys() {
            games.splice(
                place.min(games.len())..(place + 1).min(games.len()),
                self.game(place)?,
            );
        }
        Ok(games)
    }

    /// All its games as they now are.
    pub(crate) fn written(&self, in_files: Vec<Game>) -> Result<String> {
        let mut games = self.changed(in_files)?;
        for side in Side::BOTH {
            edits::apply(&mut games, side, self.edits(side))?;
        }
        Ok(games.iter().map(write_game).collect())
    }
}
