//! The positions to learn from. A walk starts in a real game, and follows by turns one of a few
//! random moves and one of the best, as the searches after a position's moves do.

use std::{
    collections::HashSet,
    fs,
    io::{self, BufWriter, Write},
    path::Path,
};

use flate2::{Crc, read::GzDecoder};
use rand::{
    RngExt, SeedableRng,
    rngs::StdRng,
    seq::{IndexedRandom, SliceRandom},
};
use shakmaty::{Chess, Move, Position, san::SanPlus, zobrist::Zobrist64};

use super::{
    examples::Example,
    teacher::{Leaf, Question, Teacher},
};
use crate::{
    chess::{openings::Opening, state::hash},
    search::exchange::gains_at_least,
};

const WALKS_AT_ONCE: usize = 2048;
const RANDOM_LINES: usize = 14;
const BEST_LINES: usize = 6;
/// Half of the walks start within so many plies, since openings are asked about most.
const OPENING_PLIES: usize = 26;
/// The chances that a walk goes on, in an open game and in one that is decided.
const GOING_ON: [f64; 2] = [0.75, 0.3];
const DECIDED_CENTIPAWNS: i32 = 500;
const LARGEST_CENTIPAWNS: i32 = 3000;
const README_LINE: &str = "e4 c6 d4 d5 e5 Bf5 g4 Bg6 h4 h5";

struct Walker {
    /// The moves of each, in SAN.
    games: Vec<String>,
    random: StdRng,
    asked: HashSet<Zobrist64>,
    readme: Chess,
}

/// Writes at least `count` examples.
pub(super) fn label(data: &Path, seed: u64, count: usize, output: impl Write) -> io::Result<()> {
    let mut walker = Walker {
        games: training_games(data)?,
        random: StdRng::seed_from_u64(seed),
        asked: HashSet::new(),
        readme: replay(README_LINE, usize::MAX),
    };
    let mut teacher = Teacher::start()?;
    let mut output = BufWriter::new(output);
    let mut walks = Vec::new();
    let mut written = 0;
    for lines in [RANDOM_LINES, BEST_LINES].into_iter().cycle() {
        if written >= count {
            break;
        }
        walks.retain(|position| walker.is_new(position));
        walks.resize_with(WALKS_AT_ONCE, || walker.start());
        let questions = Vec::from_iter(walks.iter().map(|position| Question {
            position,
            moves: match lines {
                BEST_LINES => Vec::new(),
                _ => walker.some_moves(position, lines),
            },
        }));
        let answers = teacher.ask(&questions, lines)?;
        for (position, leaves) in walks.iter().zip(&answers) {
            let family = walker.family(position, leaves);
            family.iter().try_for_each(|one| one.write(&mut output))?;
            written += family.len() - 1;
        }
        walks = Vec::from_iter(answers.iter().filter_map(|leaves| walker.next(leaves)));
    }
    output.flush()?;
    teacher.quit()
}

impl Walker {
    /// The benchmark reports on the named openings, and the README shows its own position.
    fn is_held_out(&self, position: &Chess) -> bool {
        Opening::at(position).is_some() || position.board() == self.readme.board()
    }

    fn is_new(&mut self, position: &Chess) -> bool {
        !position.is_game_over() && !self.is_held_out(position) && self.asked.insert(hash(position))
    }

    fn start(&mut self) -> Chess {
        loop {
            let game = self
                .games
                .choose(&mut self.random)
                .expect("there are games");
            let mut plies = game.split(' ').count();
            if self.random.random_bool(0.5) {
                plies = plies.min(OPENING_PLIES);
            }
            let mut position = replay(game, self.random.random_range(0..=plies));
            // Popular positions come again and again, and random moves lead away from them.
            while !position.is_game_over() {
                if self.is_new(&position) {
                    return position;
                }
                let played = self.some_moves(&position, 1)[0];
                position.play_unchecked(played);
            }
        }
    }

    /// Random moves, few of which give something away. Winning captures come first.
    fn some_moves(&mut self, position: &Chess, count: usize) -> Vec<Move> {
        let mut moves = position.legal_moves().to_vec();
        moves.shuffle(&mut self.random);
        moves.sort_by_cached_key(|&one| {
            let is_plausible = gains_at_least(position, one, 0) || self.random.random_bool(0.25);
            (!gains_at_least(position, one, 1), !is_plausible)
        });
        moves.truncate(count);
        moves
    }

    fn family(&self, position: &Chess, leaves: &[Leaf]) -> Vec<Example> {
        let mut family = vec![Example::new(position, None)];
        for leaf in leaves
            .iter()
            .filter(|leaf| !self.is_held_out(&leaf.position))
        {
            let centipawns = leaf
                .centipawns
                .clamp(-LARGEST_CENTIPAWNS, LARGEST_CENTIPAWNS);
            let example = Example::new(&leaf.position, Some(centipawns as i16));
            if family.iter().all(|other| other.men != example.men) {
                family.push(example);
            }
        }
        family
    }

    /// The end of a line, most often of the best, and at times a random move further.
    fn next(&mut self, leaves: &[Leaf]) -> Option<Chess> {
        let leaf = leaves.iter().find(|_| self.random.random_bool(0.7))?;
        let is_decided = leaf.centipawns.abs() >= DECIDED_CENTIPAWNS;
        let goes_on = self.random.random_bool(GOING_ON[usize::from(is_decided)]);
        let mut position = goes_on.then(|| leaf.position.clone())?;
        if self.random.random_bool(0.3) {
            position.play_unchecked(*self.some_moves(&position, 1).first()?);
        }
        Some(position)
    }
}

/// The recent games, and the half of the others that `part_of` in scripts/speed/samples.py gives
/// to tuning.
fn training_games(data: &Path) -> io::Result<Vec<String>> {
    let is_for_tuning = |id: &str| {
        let mut checksum = Crc::new();
        checksum.update(id.as_bytes());
        checksum.sum() % 2 == 1
    };
    let mut games = Vec::new();
    for (name, is_whole) in [("games.tsv.gz", false), ("recent-games.tsv.gz", true)] {
        let table = io::read_to_string(GzDecoder::new(fs::File::open(data.join(name))?))?;
        let rows = column(&table, "id").zip(column(&table, "moves"));
        let wanted = rows.filter(|(id, _)| is_whole || is_for_tuning(id));
        games.extend(wanted.map(|(_, moves)| moves.to_owned()));
    }
    Ok(games)
}

fn column<'a>(table: &'a str, name: &str) -> impl Iterator<Item = &'a str> {
    let mut rows = table.lines();
    let index = (rows.next()).and_then(|header| header.split('\t').position(|one| one == name));
    let index = index.unwrap_or_else(|| panic!("the data has no column {name}"));
    rows.map(move |row| row.split('\t').nth(index).unwrap_or_default())
}

/// The position after at most so many of the moves.
fn replay(moves: &str, plies: usize) -> Chess {
    let mut position = Chess::default();
    for word in moves.split(' ').take(plies) {
        let read = word.parse::<SanPlus>().ok();
        match read.and_then(|read| read.san.to_move(&position).ok()) {
            Some(played) => position.play_unchecked(played),
            None => break,
        }
    }
    position
}
