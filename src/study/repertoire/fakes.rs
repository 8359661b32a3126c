//! An opponent and repertoires for tests.

use std::sync::Arc;

use super::opponent::Opponent;
use crate::{
    analysis::settings,
    chess::{repertoire::Repertoire, side::Side, tree::Tree, typed},
};

/// Each game is given as its moves and its result.
pub(in crate::study) fn opponent(games: &[&str]) -> Opponent {
    let mut tree = Tree::default();
    for moves in games {
        tree.add_game(&typed::read_game(None, moves, false).unwrap(), None, 40);
    }
    Opponent {
        name: None,
        player: settings::player(1500, None).unwrap(),
        games: Arc::new(tree),
    }
}

/// For White.
pub(in crate::study) fn repertoire(chapters: &[&str]) -> Arc<Repertoire> {
    Arc::new(Repertoire::of(Side::White, chapters))
}
