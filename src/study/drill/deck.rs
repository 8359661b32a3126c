//! Puzzles and repertoires, laid out as the positions that a drill passes through.

use shakmaty::{Chess, Move, Position};

use super::schedule::{Schedule, epd};
use crate::{
    chess::{
        pgn::commands,
        repertoire::{Chapter, Repertoire, WrittenMove},
        side::Side,
        state::{GameState, Status},
        tree::walk::Walk,
    },
    error::Result,
    library::Card,
};

pub(crate) struct Deck {
    /// Puzzles first, in the file's order.
    pub(super) exercises: Vec<Exercise>,
}

/// One puzzle, or all of a repertoire's lines from one start.
pub(super) struct Exercise {
    pub is_puzzle: bool,
    /// Only a puzzle has these two.
    pub title: String,
    pub introduction: String,
    pub side: Side,
    /// Each comes after all that lead to it.
    pub positions: Vec<DeckPosition>,
}

pub(super) struct DeckPosition {
    pub position: Chess,
    pub epd: String,
    /// There is one on our turn, if the file has a move.
    pub card: Option<Card>,
    pub moves: Vec<DeckMove>,
}

pub(super) struct DeckMove {
    pub written: WrittenMove,
    /// The position that it leads to, unless it is a warning or goes round in a circle.
    pub next: Option<usize>,
}

impl Deck {
    /// It may be empty.
    pub(crate) fn new(chapters: Vec<Chapter>) -> Result<Self> {
        let (puzzles, lines): (Vec<_>, Vec<_>) =
            chapters.into_iter().partition(|one| one.is_puzzle);
        let (white, black) = lines.into_iter().partition(|one| one.side == Side::White);
        let groups = puzzles.into_iter().map(|puzzle| vec![puzzle]);
        let mut exercises = Vec::new();
        for repertoire in groups.chain([white, black]).map(Repertoire::new) {
            let roots = repertoire.roots()?.into_iter();
            exercises.extend(roots.map(|root| Exercise::new(&repertoire, root)));
        }
        exercises.retain(|exercise| exercise.cards().next().is_some());
        Ok(Self { exercises })
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.exercises.is_empty()
    }

    /// Exercise by exercise.
    pub(crate) fn cards(&self) -> Vec<Card> {
        self.exercises
            .iter()
            .flat_map(Exercise::cards)
            .cloned()
            .collect()
    }

    /// The other's exercises come first.
    pub(crate) fn after(self, mut other: Self) -> Self {
        other.exercises.extend(self.exercises);
        other
    }

    pub(crate) fn has_repertoire_for(&self, side: Side) -> bool {
        (self.exercises.iter()).any(|exercise| !exercise.is_puzzle && exercise.side == side)
    }
}

impl Exercise {
    fn new(repertoire: &Repertoire, root: &Chapter) -> Self {
        let walk = Walk::along(GameState::new(root.game.start.clone()), |state| {
            let moves = repertoire.moves(state.position());
            moves.into_iter().map(|played| (played, 1.0)).collect()
        });
        let mut positions: Vec<DeckPosition> = Vec::new();
        for (index, visit) in walk.visits.iter().enumerate() {
            for arrival in &visit.arrivals {
                let mut moves = positions[arrival.parent].moves.iter_mut();
                if let Some(one) = moves.find(|one| one.written.played == arrival.played) {
                    one.next = Some(index);
                }
            }
            let position = visit.state.position();
            positions.push(DeckPosition::new(position, repertoire, root.side));
        }
        let puzzle = Some(root).filter(|root| root.is_puzzle);
        let words = |puzzle: &Chapter| commands::words(&puzzle.game.main_line.introduction);
        Self {
            is_puzzle: root.is_puzzle,
            title: puzzle.and_then(Chapter::title).unwrap_or("").to_owned(),
            introduction: puzzle.map(words).unwrap_or_default(),
            side: root.side,
            positions,
        }
    }

    /// Whether the file has replies here, but gives no answer to this one though the game goes on.
    pub(super) fn leaves_open(&self, here: &DeckPosition, reply: Move) -> bool {
        let next = here.find(reply).and_then(|one| one.next);
        let is_answered = next.is_some_and(|next| self.positions[next].card.is_some());
        let has_replies = here.position.turn() != self.side.colour() && !here.moves.is_empty();
        let after = GameState::new(here.position.clone()).after(reply);
        !self.is_puzzle && has_replies && !is_answered && after.status() == Status::Playing
    }

    /// Our move here, or the mistakes here that we have had to punish before.
    pub(super) fn cards_at<'a>(
        &'a self,
        here: &'a DeckPosition,
        schedule: &'a Schedule,
    ) -> impl Iterator<Item = &'a Card> {
        let is_open = move |card: &&Card| {
            (card.mistake(&here.position)).is_some_and(|reply| self.leaves_open(here, reply))
        };
        here.card
            .iter()
            .chain(schedule.punishments(&here.epd).filter(is_open))
    }

    pub(super) fn cards(&self) -> impl Iterator<Item = &Card> {
        self.positions.iter().filter_map(|one| one.card.as_ref())
    }

    /// For each position, whether it is a wanted one, or leads to one.
    pub(super) fn leading_to(&self, is_wanted: impl Fn(&DeckPosition) -> bool) -> Vec<bool> {
        let mut leads = vec![false; self.positions.len()];
        for (index, here) in self.positions.iter().enumerate().rev() {
            let mut onward = here.moves.iter().filter_map(|one| one.next);
            leads[index] = onward.any(|next| leads[next]) || is_wanted(here);
        }
        leads
    }
}

impl DeckPosition {
    fn new(position: &Chess, repertoire: &Repertoire, side: Side) -> Self {
        let main = repertoire.moves(position).first().copied();
        let ours = main.filter(|_| position.turn() == side.colour());
        let unlinked = |written: &WrittenMove| DeckMove {
            written: written.clone(),
            next: None,
        };
        Self {
            position: position.clone(),
            epd: epd(position),
            card: ours.map(|main| Card::to_play(position, main)),
            moves: repertoire.written(position).iter().map(unlinked).collect(),
        }
    }

    pub(super) fn find(&self, played: Move) -> Option<&DeckMove> {
        self.moves.iter().find(|one| one.written.played == played)
    }
}
