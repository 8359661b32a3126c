//! Whom a repertoire has to face.

use std::sync::Arc;

use shakmaty::{Chess, Move};

use crate::{
    analysis::Analyser,
    chess::tree::{Tree, tally::Tally},
    human::{Player, book::Book},
};

#[derive(Clone)]
pub(crate) struct Opponent {
    pub name: Option<String>,
    pub player: Player,
    /// The openings of their games, with the colour that they will have.
    pub games: Arc<Tree>,
}

impl Opponent {
    /// Fewer say too little about what someone will play.
    pub(crate) const LEAST_GAMES: u32 = 10;

    pub(crate) fn has_enough_games(&self) -> bool {
        self.games.games() >= Self::LEAST_GAMES
    }

    /// An analyser who expects this opponent's moves.
    pub(in crate::study) fn seen_by(&self, analyser: &Analyser) -> Analyser {
        let mut analyser = analyser.for_player(Some(self.player));
        if self.has_enough_games() {
            let book = Book::new(Arc::clone(&self.games), analyser.human_model);
            analyser.human_model = Arc::new(book);
        }
        analyser
    }

    /// Their games in which this move was played.
    pub(super) fn games_with(&self, position: &Chess, legal: Move) -> Tally {
        let mut branches = self.games.branches(position);
        let found = branches.find(|branch| branch.played == legal);
        found.map_or_else(Tally::default, |branch| branch.tally())
    }
}
