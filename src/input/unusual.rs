//! Games that say nothing about how a person usually plays.

use shakmaty::{Board, Chess, Position};

use super::record::Record;
use crate::chess::side::Side;

/// A shorter game says nothing of its players' skill, unless it ends in mate.
const LEAST_PLIES: usize = 10;
const FORFEIT_WORDS: [&str; 6] = [
    "forfeit", "default", "walkover", "unplayed", "no show", "kampflos",
];
/// chess.com's names for such games, in letters alone.
const COMPUTER_EVENTS: [&str; 4] = ["vscomputer", "playvsbot", "playvscoach", "computeropponent"];
/// No person is called so.
const ENGINES: [&str; 9] = [
    "stockfish",
    "lc0",
    "komodo",
    "rybka",
    "gnuchess",
    "builtin",
    "line_sharpness",
    "computer",
    "engine",
];
/// These are engines only with a version after them.
const ENGINES_OR_PEOPLE: [&str; 9] = [
    "fritz", "maia", "leela", "houdini", "shredder", "crafty", "dragon", "hiarcs", "level",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Unusual {
    Forfeit,
    Odds,
    /// Against an engine, a bot or a site's coach.
    Computer,
    Chess960,
    Short,
    SetPosition,
}

/// What the games are wanted for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Interest {
    Openings,
    WholeGames,
}

impl Unusual {
    /// `side` is the person's. Without one, the game is judged for both players.
    pub(crate) fn of(record: &Record, side: Option<Side>, interest: Interest) -> Option<Self> {
        let game = &record.game;
        let start = &game.start;
        if is_forfeit(record) {
            Some(Self::Forfeit)
        } else if start.castles().mode().is_chess960() {
            Some(Self::Chess960)
        } else if is_at_odds(start) {
            Some(Self::Odds)
        } else if is_against_computer(record, side) {
            Some(Self::Computer)
        } else if interest == Interest::Openings {
            (side.is_some() && *start != Chess::new()).then_some(Self::SetPosition)
        } else {
            let is_short = game.main_line.nodes.len() < LEAST_PLIES;
            (is_short && !game.end().is_checkmate()).then_some(Self::Short)
        }
    }
}

fn lower(record: &Record, name: &str) -> String {
    record.field(name).unwrap_or_default().to_lowercase()
}

fn is_forfeit(record: &Record) -> bool {
    let plies = record.game.main_line.nodes.len();
    let termination = lower(record, "Termination");
    let has_ended = record.result().is_some() || !termination.is_empty();
    let is_marked = lower(record, "Result").contains(['+', 'f'])
        || (FORFEIT_WORDS.iter())
            .any(|word| termination.contains(word) && !termination.contains("time"));
    let has_an_idle_side = plies == 0 || (plies == 1 && has_ended);
    record.fault.is_none() && (has_an_idle_side || (is_marked && plies < LEAST_PLIES))
}

/// The pieces stand as at the start, give or take a move or two, and one side lacks some.
fn is_at_odds(start: &Chess) -> bool {
    let (board, usual) = (start.board(), Board::new());
    let moved = board
        .iter()
        .filter(|&(square, piece)| usual.piece_at(square) != Some(piece));
    let material = board.material();
    material.white != material.black && moved.count() <= 2 && board.occupied().count() > 16
}

/// Where both players are programs, that is their usual play.
fn is_against_computer(record: &Record, side: Option<Side>) -> bool {
    let [white, black] = Side::BOTH.map(|side| is_computer(record, side));
    if white || black {
        return white != black && side.is_none_or(|side| !is_computer(record, side));
    }
    let event = lower(record, "Event").replace(|c: char| !c.is_alphabetic(), "");
    let link = lower(record, "Link");
    COMPUTER_EVENTS.contains(&event.as_str())
        || ["/game/computer/", "/game/coach/"]
            .iter()
            .any(|path| link.contains(path))
}

fn is_computer(record: &Record, side: Side) -> bool {
    let about = |kind: &str| lower(record, &format!("{}{kind}", side.name()));
    let name = about("");
    let mut words = name.split([' ', '/', '(']).filter(|word| !word.is_empty());
    let first = words.next().unwrap_or_default();
    let has_version = (words.next())
        .is_some_and(|word| word.trim_start_matches('v').starts_with(char::is_numeric));
    about("Title") == "bot"
        || ["program", "computer", "engine"].contains(&about("Type").as_str())
        || about("IsComp") == "yes"
        || name.starts_with("lichess ai level")
        || name.starts_with("human:")
        || record
            .field(side.name())
            .is_some_and(|name| name.ends_with("-BOT"))
        || ENGINES.contains(&first)
        || (ENGINES_OR_PEOPLE.contains(&first) && has_version)
}
