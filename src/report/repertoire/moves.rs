//! Paths and mistakes in words.

use shakmaty::{Chess, Move, Position};

use crate::{
    analysis::Verdict,
    chess::{continuation, side::Side},
    metric::classify::Class,
    report::{
        lines::{beginning, numbered},
        phrases::{count, percent},
        sheet::Picture,
        style::{of_class, paint},
    },
    study::repertoire::{Opponent, RepertoireTree},
};

/// What a page lets one play through: the repertoire, and the lines of the opponent's games.
pub(super) const REPERTOIRE: usize = 0;
pub(super) const THEIR_GAMES: usize = 1;

/// Writes paths, which all begin at one position.
#[derive(Clone, Copy)]
pub(super) struct Paths<'a> {
    pub start: &'a Chess,
    /// Ours.
    pub side: Side,
}

impl<'a> Paths<'a> {
    pub(super) fn of(tree: &'a RepertoireTree) -> Self {
        Self {
            start: tree.given.start(),
            side: tree.side,
        }
    }

    pub(super) fn sans(self, path: &[Move]) -> Vec<String> {
        continuation::sans(self.start, path.iter().copied())
    }

    pub(super) fn numbered(self, path: &[Move]) -> String {
        numbered(self.start, path)
    }

    /// Move orders that reach one position and go on differently.
    pub(super) fn contrasted(self, paths: &[Vec<Move>]) -> String {
        let orders: Vec<String> = paths.iter().map(|path| self.numbered(path)).collect();
        orders.join(", but ")
    }

    pub(super) fn end(self, path: &[Move]) -> Chess {
        let mut position = self.start.clone();
        path.iter()
            .for_each(|&played| position.play_unchecked(played));
        position
    }

    /// The position in which the path's last move is played.
    pub(super) fn before_last(self, path: &[Move]) -> Chess {
        self.end(&path[..path.len() - 1])
    }

    /// Such as "1. e4 e5 2. Ba6? leaves the bishop on a6 hanging". The path ends with the mistake.
    pub(super) fn mistake(self, path: &[Move], verdict: &Verdict) -> String {
        let mark = paint(of_class(verdict.class), verdict.class.mark());
        let why = verdict.why.as_ref().map(|why| format!(" {}", why.text));
        format!("{}{mark}{}", self.numbered(path), why.unwrap_or_default())
    }

    /// Such as "Loses 3.10 to 2... Nxa6 3. d4".
    pub(super) fn cost(self, path: &[Move], loss: f64, refutation: &[Move]) -> String {
        match beginning(refutation) {
            [] => format!("Loses {loss:.2}"),
            line => format!("Loses {loss:.2} to {}", numbered(&self.end(path), line)),
        }
    }
}

/// The position after a path.
pub(super) fn picture(game: usize, path: &[Move], arrows: &[(Move, Class)]) -> Option<Picture> {
    Some(Picture {
        game,
        path: path.to_vec(),
        arrows: arrows.to_vec(),
        lines: Vec::new(),
    })
}

/// The position before the path's last move, which is a mistake.
pub(super) fn picture_of_mistake(
    game: usize,
    path: &[Move],
    verdict: &Verdict,
    better: Move,
) -> Option<Picture> {
    let arrows = [(verdict.legal, verdict.class), (better, Class::Ok)];
    Some(Picture {
        lines: vec![verdict.with_line(1 + beginning(&verdict.line).len())],
        ..picture(game, &path[..path.len() - 1], &arrows)?
    })
}

/// Such as "club-1950" or "a player rated 1600".
pub(super) fn who(opponent: &Opponent) -> String {
    let anyone = || format!("a player rated {}", opponent.player.rating);
    opponent.name.clone().unwrap_or_else(anyone)
}

/// What the opponent's chances rest on.
pub(super) fn basis(opponent: &Opponent, side: Side) -> String {
    let player = opponent.player;
    let mut text = format!(
        "The opponent is rated {} and plays at {}+{}",
        player.rating, player.base_seconds, player.increment_seconds
    );
    if opponent.has_enough_games() {
        text += &format!(
            ". Their moves are judged from {}",
            count(opponent.games.games(), "game")
        );
        text.extend(
            opponent
                .name
                .as_ref()
                .map(|_| format!(" with {}", side.other().name())),
        );
    }
    text + "."
}

pub(super) fn coverage(tree: &RepertoireTree) -> Option<String> {
    const LEAST_TOLD: f64 = 0.05;
    const MOST_TOLD: usize = 8;
    let coverage = tree.coverage();
    let told = coverage.iter().take_while(|&&chance| chance >= LEAST_TOLD);
    let shares: Vec<String> = told
        .take(MOST_TOLD)
        .map(|&chance| percent(chance))
        .collect();
    (!shares.is_empty()).then(|| {
        format!(
            "Games in which it has your first move, your second and so on: {}.",
            shares.join(", ")
        )
    })
}
