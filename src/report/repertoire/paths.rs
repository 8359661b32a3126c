//! A repertoire's paths and mistakes, in words and on the board.

use shakmaty::{Chess, Move, Position};

use crate::{
    analysis::Verdict,
    chess::{continuation, pgn::Game, side::Side, state::GameState},
    metric::classify::Class,
    report::{
        document::{Entry, List, Text, Viewer},
        lines::{numbered, with_its_line},
        mistake::Mistake,
        phrases::{count, percent},
        playthrough::Playthrough,
    },
    study::repertoire::{MoveInTree, Opponent, RepertoireTree},
};

/// The viewer's games: the repertoire, and the lines of the opponent's games.
pub(crate) const REPERTOIRE: usize = 0;
pub(crate) const THEIR_GAMES: usize = 1;

/// Writes paths, which all begin at one position.
#[derive(Clone, Copy)]
pub(crate) struct Paths<'a> {
    pub start: &'a Chess,
    /// Ours.
    pub side: Side,
}

impl<'a> Paths<'a> {
    pub(crate) fn of(tree: &'a RepertoireTree) -> Self {
        Self {
            start: tree.given.start(),
            side: tree.side,
        }
    }

    pub(crate) fn sans(self, path: &[Move]) -> Vec<String> {
        continuation::sans(self.start, path.iter().copied())
    }

    pub(crate) fn numbered(self, path: &[Move]) -> String {
        numbered(self.start, path)
    }

    /// Such as " (Sicilian Defense: Najdorf Variation)", by the last named position on the way.
    pub(crate) fn opening(self, path: &[Move]) -> Text {
        let end = (path.iter()).fold(GameState::new(self.start.clone()), |state, &played| {
            state.after(played)
        });
        (end.opening())
            .map(|opening| Text::faint(format!(" ({})", opening.name)))
            .into()
    }

    /// The moves, and the opening's name.
    pub(crate) fn named(self, path: &[Move]) -> Text {
        Text::from(self.numbered(path)) + self.opening(path)
    }

    /// Move orders that reach one position and go on differently.
    pub(crate) fn contrasted(self, paths: &[Vec<Move>]) -> String {
        let orders: Vec<String> = paths.iter().map(|path| self.numbered(path)).collect();
        orders.join(", but ")
    }

    pub(crate) fn end(self, path: &[Move]) -> Chess {
        continuation::after(self.start, path)
    }

    /// The position in which the path's last move is played.
    pub(crate) fn before_last(self, path: &[Move]) -> Chess {
        self.end(&path[..path.len() - 1])
    }

    /// The entry on the path's last move. `how_often` is a sentence that comes before its cost.
    pub(crate) fn mistake(self, path: &[Move], verdict: &Verdict, how_often: &str) -> Entry {
        let position = self.before_last(path);
        let mistake = Mistake::new(&position, verdict);
        Entry::new(mistake.headline_after(self.start, path) + self.opening(path))
            .detail(format!("{how_often} {}", mistake.details()))
    }

    /// The same, linked to the position before it, with the better move and the refutation.
    pub(crate) fn mistake_on_board(
        self,
        (viewer, game): (&mut Viewer, usize),
        path: &[Move],
        verdict: &Verdict,
        how_often: &str,
    ) -> Entry {
        let arrows = [
            (verdict.legal, verdict.class),
            (verdict.best().legal, Class::Ok),
        ];
        let link = viewer.link(
            game,
            &path[..path.len() - 1],
            &arrows,
            &with_its_line(verdict),
        );
        self.mistake(path, verdict, how_often).linked(link)
    }
}

/// Its one game is the repertoire, to which entries add their lines.
pub(crate) fn viewer(repertoire: &Game, side: Side) -> Viewer {
    Viewer::new(vec![Playthrough::titled(
        repertoire,
        "Your repertoire",
        side,
    )])
}

/// Only a confirmed move has a reason, and no other is marked.
pub(crate) fn confirmed_mistake(one: MoveInTree<'_>) -> Option<&Verdict> {
    let verdict = one.choice.verdict.as_ref();
    verdict.filter(|verdict| verdict.is_mistake() && verdict.why.is_some())
}

/// Our mistakes, the costliest first.
pub(crate) fn unsound(tree: &RepertoireTree, viewer: &mut Viewer) -> List {
    let unsound = tree.unsound().into_iter();
    let unsound =
        Vec::from_iter(unsound.filter_map(|one| Some((one, one.choice.verdict.as_ref()?))));
    List::first_of(unsound.into_iter().map(|(one, verdict)| {
        let how_often = format!("In {} of games.", percent(one.reach()));
        Paths::of(tree).mistake_on_board((viewer, REPERTOIRE), &one.path(), verdict, &how_often)
    }))
}

/// What the opponent's chances rest on.
pub(crate) fn basis(opponent: &Opponent, side: Side) -> String {
    let (rating, clock) = (opponent.player.own_rating(), opponent.player.time_control());
    let mut text = format!("The opponent is rated {rating} and plays at {clock}");
    if opponent.has_enough_games() {
        let games = count(opponent.games.games(), "game");
        text += &format!(". Their moves are judged from {games}");
        if opponent.name.is_some() {
            text += &format!(" with {}", side.other().name());
        }
    }
    text + "."
}

/// Such as "It has your move 2 in 100% of games, move 3 in 63% and move 4 in 20%."
pub(crate) fn coverage(tree: &RepertoireTree) -> Option<String> {
    let start = tree.given.end_position();
    let is_past = start.turn().is_black() && tree.side == Side::White;
    let numbers = start.fullmoves().get() + u32::from(is_past)..;
    let shares = Vec::from_iter(numbers.zip(tree.coverage().into_iter().map(percent)));
    // A long repertoire has many moves in a row that round to the same share.
    let runs = Vec::from_iter(shares.chunk_by(|one, next| one.1 == next.1));
    runs.first()?;
    let parts = runs.iter().enumerate().map(|(index, run)| {
        let (first, share) = &run[0];
        let moves = match run {
            [_, (second, _)] => format!("moves {first} and {second}"),
            [_, .., (last, _)] => format!("moves {first} to {last}"),
            _ => format!("move {first}"),
        };
        match index {
            0 => format!("{moves} in {share} of games"),
            _ if index + 1 == runs.len() => format!(" and {moves} in {share}"),
            _ => format!(", {moves} in {share}"),
        }
    });
    Some(format!("It has your {}.", String::from_iter(parts)))
}
