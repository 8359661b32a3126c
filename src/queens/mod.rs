//! Places N queens on an N×N board, keeping those that are given. Rows and columns count from 0.

mod backtrack;
mod count;
mod repair;

use std::time::Instant;

use rand::{SeedableRng, rngs::StdRng};

use self::backtrack::Backtracker;
use crate::error::{Result, refuse};

pub(crate) const MAX_SIZE: usize = 10_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Queen {
    pub row: usize,
    pub column: usize,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Answer {
    /// The column of each row's queen.
    Solved(Vec<usize>),
    /// Two of the given queens attack each other.
    Clash([Queen; 2]),
    /// Every possibility has been ruled out.
    Impossible,
    /// The time ran out first.
    Unknown,
}

pub(crate) struct Puzzle {
    size: usize,
    /// The column of the queen that is given in each row.
    given: Vec<Option<usize>>,
    /// Which columns and diagonals the given queens hold.
    held: Vec<bool>,
    clash: Option<[Queen; 2]>,
}

impl Puzzle {
    /// Takes squares as the user counts them, from 1.
    pub(crate) fn new(size: usize, squares: &[(usize, usize)]) -> Result<Self> {
        if !(1..=MAX_SIZE).contains(&size) {
            refuse!("the size must be from 1 to {MAX_SIZE}, not {size}");
        }
        let (mut given, mut clash) = (vec![None; size], None);
        let mut holders: Vec<Option<Queen>> = vec![None; 5 * size];
        for &(row, column) in squares {
            if !(1..=size).contains(&row) || !(1..=size).contains(&column) {
                refuse!("{row},{column} is off the board: rows and columns run from 1 to {size}");
            }
            let queen = Queen { row: row - 1, column: column - 1 };
            let in_row =
                given[queen.row].replace(queen.column).map(|column| Queen { column, ..queen });
            let on_lines = lines(size, queen).map(|line| holders[line].replace(queen));
            let rival =
                on_lines.into_iter().chain([in_row]).flatten().find(|&other| other != queen);
            clash = clash.or(rival.map(|rival| [rival, queen]));
        }
        Ok(Self { size, given, held: holders.iter().map(Option::is_some).collect(), clash })
    }

    /// Repair is quick where there is room, but proves nothing when it fails. Backtracking is sure,
    /// but can lose itself. So they take turns, each time with twice the effort.
    pub(crate) fn solve(&self, deadline: Instant) -> Answer {
        if let Some(pair) = self.clash {
            return Answer::Clash(pair);
        }
        let mut random = StdRng::seed_from_u64(0);
        let (mut backtracker, mut steps) = (None, 1000 + 200 * self.size as u64);
        loop {
            if let Some(columns) = repair::attempt(self, steps, deadline, &mut random) {
                return Answer::Solved(columns);
            }
            let backtracker = backtracker.get_or_insert_with(|| Backtracker::new(self));
            match backtracker.attempt(steps, deadline, &mut random) {
                Answer::Unknown if Instant::now() < deadline => steps = steps.saturating_mul(2),
                answer => return answer,
            }
        }
    }

    fn free_rows(&self) -> Vec<usize> {
        (0..self.size).filter(|&row| self.given[row].is_none()).collect()
    }

    fn free_columns(&self) -> Vec<usize> {
        (0..self.size).filter(|&column| !self.held[column]).collect()
    }

    /// The column of every row's queen, with these queens in the free rows.
    fn completed_by(&self, queens: impl Iterator<Item = Queen>) -> Vec<usize> {
        let mut columns = self.given.clone();
        queens.for_each(|queen| columns[queen.row] = Some(queen.column));
        columns.into_iter().flatten().collect()
    }
}

/// The numbers of a queen's column and of its two diagonals, all distinct and below `5 * size`.
fn lines(size: usize, Queen { row, column }: Queen) -> [usize; 3] {
    [column, size + row + column, 4 * size + row - column]
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use proptest::prelude::*;

    use super::*;
    use crate::chess::random_games::seeded;

    fn in_an_hour() -> Instant {
        Instant::now() + Duration::from_secs(3600)
    }

    fn is_peaceful(columns: &[usize]) -> bool {
        let clash = |a: usize, b: usize| [0, b - a].contains(&columns[a].abs_diff(columns[b]));
        !(0..columns.len()).any(|b| (0..b).any(|a| clash(a, b)))
    }

    fn every_placement(size: usize) -> Vec<Vec<usize>> {
        (0..size).fold(vec![Vec::new()], |shorter, _| {
            let longer = shorter
                .iter()
                .flat_map(|start| (0..size).map(|next| [&start[..], &[next]].concat()));
            longer.filter(|columns| is_peaceful(columns)).collect()
        })
    }

    fn keeps(columns: &[usize], squares: &[(usize, usize)]) -> bool {
        squares.iter().all(|&(row, column)| columns[row - 1] == column - 1)
    }

    fn puzzles(most: usize) -> impl Strategy<Value = (usize, Vec<(usize, usize)>)> {
        (1..=most)
            .prop_flat_map(|size| (Just(size), prop::collection::vec((1..=size, 1..=size), 0..4)))
    }

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn small_boards_agree_with_trying_everything((size, squares) in puzzles(8)) {
            let mut truth = every_placement(size);
            truth.retain(|columns| keeps(columns, &squares));
            let puzzle = Puzzle::new(size, &squares).unwrap();
            prop_assert_eq!(puzzle.count(in_an_hour()).unwrap(), Some(truth.len() as u64));
            let mut answers = vec![puzzle.solve(in_an_hour())];
            if puzzle.clash.is_none() {
                let random = &mut StdRng::seed_from_u64(0);
                answers.push(Backtracker::new(&puzzle).attempt(u64::MAX, in_an_hour(), random));
            }
            for answer in answers {
                match answer {
                    Answer::Solved(columns) => prop_assert!(truth.contains(&columns)),
                    other => prop_assert!(truth.is_empty() && other != Answer::Unknown),
                }
            }
        }

        #[test]
        fn any_part_of_a_placement_is_completed(size in 4..70_usize, kept in any::<u128>()) {
            let solve = |squares: &[_]| match Puzzle::new(size, squares).unwrap().solve(in_an_hour()) {
                Answer::Solved(columns) => columns,
                other => panic!("{other:?}"),
            };
            let mut squares: Vec<_> = (1..).zip(solve(&[]).iter().map(|column| column + 1)).collect();
            squares.retain(|(row, _)| kept >> row & 1 == 1);
            let columns = solve(&squares);
            prop_assert!(columns.len() == size && is_peaceful(&columns) && keeps(&columns, &squares));
        }
    }

    #[test]
    fn running_out_of_time_proves_nothing() {
        let puzzle = Puzzle::new(18, &[]).unwrap();
        assert_eq!(puzzle.solve(Instant::now()), Answer::Unknown);
        assert_eq!(puzzle.count(Instant::now()), Ok(None));
    }
}
