//! The game so far: its moves, how it ended, and its PGN.

use std::time::{SystemTime, UNIX_EPOCH};

use chrono::{DateTime, Datelike};
use shakmaty::{ByColor, Color, KnownOutcome, Move, Position};

use crate::{
    app::save::Target,
    chess::{
        pgn::{self, Game, Node, Variation},
        state::{GameState, Status},
    },
    error::{Error, Result},
};

/// The tags of a loaded game that are no longer true when it goes on, perhaps with other players.
const OUTDATED_TAGS: [&str; 7] = [
    "White",
    "Black",
    "WhiteElo",
    "BlackElo",
    "Result",
    "Termination",
    "PlyCount",
];

#[derive(Debug, Clone)]
pub(super) struct Ending {
    pub outcome: KnownOutcome,
    pub reason: String,
}

pub(crate) struct Scoresheet {
    names: ByColor<String>,
    /// The game as it was loaded. Its tags, comments and variations are written again.
    loaded: Game,
    /// The start, and the state after each move.
    states: Vec<GameState>,
    /// An ending that the players chose.
    conceded: Option<Ending>,
}

impl Scoresheet {
    pub(crate) fn new(loaded: Game, names: ByColor<String>) -> Self {
        let steps = loaded.line().steps();
        let states = steps.into_iter().map(|(state, _)| state).collect();
        Self {
            names,
            loaded,
            states,
            conceded: None,
        }
    }

    pub(super) fn state(&self) -> &GameState {
        self.states.last().expect("the start is never taken back")
    }

    pub(super) fn turn(&self) -> Color {
        self.state().position().turn()
    }

    pub(super) fn play(&mut self, legal: Move) {
        self.states.push(self.state().after(legal));
    }

    /// Takes back this many plies, if so many have been played.
    pub(super) fn take_back(&mut self, plies: usize) -> bool {
        let is_possible = plies < self.states.len();
        if is_possible {
            self.states.truncate(self.states.len() - plies);
        }
        is_possible
    }

    pub(super) fn resign(&mut self) {
        let outcome = KnownOutcome::Decisive {
            winner: !self.turn(),
        };
        self.conceded = Some(Ending {
            outcome,
            reason: format!("{} resigns", title(self.turn())),
        });
    }

    pub(super) fn agree_draw(&mut self) {
        let reason = "Draw by agreement".to_owned();
        self.conceded = Some(Ending {
            outcome: KnownOutcome::Draw,
            reason,
        });
    }

    pub(super) fn ending(&self) -> Option<Ending> {
        let state = self.state();
        let winner = !self.turn();
        let (outcome, reason) = match state.status() {
            Status::Playing => return self.conceded.clone(),
            Status::Checkmate => (
                KnownOutcome::Decisive { winner },
                format!("{} wins by checkmate", title(winner)),
            ),
            Status::Stalemate => (KnownOutcome::Draw, "Draw by stalemate".to_owned()),
            Status::Draw => (
                KnownOutcome::Draw,
                format!("Draw by {}", state.draw_reason()?),
            ),
        };
        Some(Ending { outcome, reason })
    }

    pub(crate) fn save(&self, target: &mut Target) -> Result<()> {
        self.save_as(target, self.ending().is_some())
    }

    pub(super) fn save_as(&self, target: &mut Target, is_finished: bool) -> Result<()> {
        let written = target.write(&self.pgn(), is_finished);
        written.map_err(|cause| Error::file("write", target.path(), cause))
    }

    fn pgn(&self) -> String {
        let ending = self.ending();
        let mut nodes = self.moves();
        if let (Some(last), Some(ending)) = (nodes.last_mut(), &ending)
            && !last.comments.contains(&ending.reason)
        {
            last.comments.push(ending.reason.clone());
        }
        pgn::write_game(&Game {
            tags: self.tags(),
            start: self.loaded.start.clone(),
            main_line: Variation {
                introduction: self.loaded.main_line.introduction.clone(),
                nodes,
            },
            result: ending.map(|ending| ending.outcome.as_str()),
        })
    }

    /// Loaded moves that were taken back become a variation.
    fn moves(&self) -> Vec<Node> {
        let played = Vec::from_iter(self.states.iter().skip(1).filter_map(GameState::last_move));
        let loaded = &self.loaded.main_line.nodes;
        let pairs = loaded.iter().zip(&played);
        let standing = pairs
            .take_while(|&(node, &legal)| node.played == Some(legal))
            .count();
        let mut new = Node::all(&played[standing..]);
        let mut taken_back = loaded[standing..].to_vec();
        if let (Some(first), Some(replaced)) = (new.first_mut(), taken_back.first_mut()) {
            first.alternatives = std::mem::take(&mut replaced.alternatives);
            first.alternatives.push(Variation {
                introduction: Vec::new(),
                nodes: taken_back,
            });
        }
        [&loaded[..standing], &new].concat()
    }

    fn tags(&self) -> Vec<(String, String)> {
        let mut tags = self.loaded.tags.clone();
        tags.retain(|(name, _)| {
            !OUTDATED_TAGS
                .iter()
                .any(|one| one.eq_ignore_ascii_case(name))
        });
        for (name, value) in [
            ("Event", "Casual game"),
            ("Date", &today()),
            ("Round", "-"),
            ("White", &self.names.white),
            ("Black", &self.names.black),
        ] {
            if pgn::tag(&tags, name).is_none() {
                tags.push((name.to_owned(), value.to_owned()));
            }
        }
        tags
    }
}

pub(crate) fn title(side: Color) -> &'static str {
    side.fold_wb("White", "Black")
}

/// In UTC, as PGN writes dates.
fn today() -> String {
    let elapsed = SystemTime::now().duration_since(UNIX_EPOCH).ok();
    match elapsed.and_then(|elapsed| DateTime::from_timestamp(elapsed.as_secs() as i64, 0)) {
        Some(now) => format!("{}.{:02}.{:02}", now.year(), now.month(), now.day()),
        None => "????.??.??".to_owned(),
    }
}
