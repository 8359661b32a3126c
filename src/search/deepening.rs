//! Iterative deepening: one depth after another, each in a narrow window around the last score.

use std::time::Duration;

use shakmaty::{Move, Position};

use super::{
    searcher::Searcher,
    value::{INFINITE, MATE, is_mate, steadied, to_eval},
};
use crate::chess::score::Eval;

const MAX_DEPTH: u64 = 99;
const FIRST_MARGIN: i32 = 20;

/// What one finished depth found.
pub(super) struct Progress {
    pub depth: i32,
    pub deepest_ply: usize,
    pub score: Eval,
    pub nodes: u64,
    pub elapsed: Duration,
    pub variation: Vec<Move>,
}

impl Searcher<'_> {
    /// Searches until a limit is reached, and returns the best move, if there is any.
    pub(super) fn run(mut self, report: impl Fn(&Progress)) -> Option<Move> {
        let choices = self.root.node.position.legal_moves();
        let mut best = *choices.first()?;
        let (mut value, mut told) = (0, None);
        for depth in 1..=self.limits.depth.unwrap_or(MAX_DEPTH).clamp(1, MAX_DEPTH) as i32 {
            self.root_depth = depth;
            value = self.aspire(value, &mut best);
            if self.is_aborted {
                break;
            }
            let steady = told.map_or(value, |before| steadied(value, before));
            told = Some(steady);
            report(&Progress {
                depth,
                deepest_ply: self.deepest_ply,
                score: to_eval(steady),
                nodes: self.nodes,
                elapsed: self.started.elapsed(),
                variation: self.variation(),
            });
            let is_plain = choices.len() == 1 || depth > 10 + 2 * (MATE - value.abs());
            let is_wanted_mate = matches!(to_eval(value), Eval::Mate(moves @ 1..)
                if self.limits.mate.is_some_and(|most| moves as u64 <= most));
            if is_wanted_mate
                || (is_plain && self.limits.clock.is_some())
                || self.limits.forbid_another_depth(self.nodes, self.started)
            {
                break;
            }
        }
        Some(best)
    }

    /// Widens the window until the value lies inside it. `best` is kept up even if time runs out.
    fn aspire(&mut self, expected: i32, best: &mut Move) -> i32 {
        let root = &self.root.node;
        let is_erratic = self.root_depth < 5 || is_mate(expected);
        let mut margin = if is_erratic {
            2 * INFINITE
        } else {
            FIRST_MARGIN + expected.abs() / 16
        };
        let mut alpha = expected - margin;
        let mut beta = expected + margin;
        loop {
            let window = [alpha.max(-INFINITE), beta.min(INFINITE)];
            let value = self.negamax(root, window, self.root_depth, 0, false);
            *best = self.variation().first().copied().unwrap_or(*best);
            margin *= 2;
            match value {
                _ if self.is_aborted => return value,
                _ if value <= alpha => alpha = value - margin,
                _ if value >= beta => beta = value + margin,
                _ => return value,
            }
        }
    }

    fn variation(&self) -> Vec<Move> {
        let frame = &self.frames[0];
        let mut position = self.root.node.position.clone();
        (frame.variation[..frame.variation_length].iter())
            .map_while(|packed| {
                packed
                    .unpack(&position)
                    .inspect(|&one| position.play_unchecked(one))
            })
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use proptest::prelude::*;

    use super::*;
    use crate::{
        chess::{line::Line, notation, random_games},
        search::{limits::Limits, node::Root, searcher::Memory},
    };

    /// The score, node count and line of each depth.
    fn search(memory: &mut Memory, line: &Line, depth: u64) -> Vec<(Eval, u64, Vec<Move>)> {
        let root = Root::of(line);
        let limits = Limits {
            depth: Some(depth),
            ..Limits::default()
        };
        let found = RefCell::new(Vec::new());
        memory.forget();
        Searcher::new(memory, &root, &limits, &|_| {}).run(|one| {
            found
                .borrow_mut()
                .push((one.score, one.nodes, one.variation.clone()))
        });
        found.into_inner()
    }

    fn verdict(text: &str, depth: u64) -> (String, Eval) {
        let line = Line::parse(text).unwrap();
        let (score, _, variation) = search(&mut Memory::new(), &line, depth).pop().unwrap();
        (notation::san(line.end_position(), variation[0]), score)
    }

    #[test]
    fn mates_are_found_and_counted_in_moves() {
        let smothered = "r6k/6pp/7N/8/8/1Q6/8/6K1 w - -";
        assert_eq!(verdict(smothered, 10), ("Qg8+".into(), Eval::Mate(2)));
        assert_eq!(
            verdict(&format!("{smothered} Qg8+"), 4),
            ("Rxg8".into(), Eval::Mate(-1))
        );
        assert_eq!(
            verdict("6nb/5Ppk/7p/7K/8/8/8/8 w - -", 3),
            ("f8=N#".into(), Eval::Mate(1))
        );
    }

    #[test]
    fn a_mate_by_zugzwang_is_found() {
        let found = verdict("kbK5/pp6/1P6/8/8/8/8/R7 w - -", 15);
        assert_eq!(found, ("Ra6".into(), Eval::Mate(2)));
    }

    #[test]
    fn the_losing_side_takes_a_draw_by_the_rules() {
        let queen_down = "1n4k1/8/8/8/8/8/8/Q3K3 w - - 0 1 Qa2+ Kh7 Qa1 Kg8 Qa2+ Kh7 Qa1";
        assert_eq!(verdict(queen_down, 6), ("Kg8".into(), Eval::Cp(0)));
        assert_eq!(
            verdict("6k1/8/8/8/8/8/8/Q3K3 b - - 99 80", 6).1,
            Eval::Cp(0)
        );
        assert_eq!(
            verdict("6k1/8/6K1/8/8/8/8/R7 w - - 99 80", 6).1,
            Eval::Mate(1)
        );
    }

    proptest! {
        #![proptest_config(random_games::seeded(20))]

        #[test]
        fn a_search_depends_on_nothing_that_was_forgotten(line in random_games::lines(120)) {
            let mut memory = Memory::new();
            let first = search(&mut memory, &line, 5);
            let deeper = search(&mut memory, &line, 6);
            prop_assert!(deeper.starts_with(&first));
            prop_assert!(deeper.iter().all(|(_, _, variation)| !variation.is_empty()));
        }
    }
}
