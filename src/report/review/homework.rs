//! A player's own errors as puzzles, a chapter each.

use std::collections::HashSet;

use shakmaty::{Chess, Move, Position};

use super::wording;
use crate::{
    chess::{
        notation,
        pgn::{Game, Node, Variation, result, write_game},
        side::Side,
        state::hash,
    },
    report::{
        annotation,
        lines::{REFUTATION_PLIES, beginning, numbered},
        phrases::percent,
    },
    study::{
        departures::{Departure, Departures},
        review::{Moment, Place, Review},
    },
};

/// A Lichess study holds no more.
const MOST_CHAPTERS: usize = 64;
/// Whoever pastes the file into a study sees this among the first lines.
const HOW_TO_IMPORT: &str = "Choose the mode Interactive lesson and the orientation Automatic";
const MOST_OTHERS_NAMED: usize = 4;

/// Moves of a repertoire that were forgotten come first.
pub(super) fn write(review: &Review, left: Option<&Departures>) -> String {
    let forgotten = left
        .iter()
        .flat_map(|left| &left.all)
        .filter(|one| one.is_by_player());
    let mut seen = HashSet::new();
    let forgotten = Vec::from_iter(
        forgotten
            .filter(|one| seen.insert(hash(one.before.end_position())))
            .take(MOST_CHAPTERS / 4),
    );
    let seen = HashSet::<_>::from_iter(forgotten.iter().map(|one| hash(one.before.end_position())));
    let mut errors = review.homework();
    errors.retain(|place| !seen.contains(&place.key().0));
    let lines = (1..)
        .zip(&forgotten)
        .map(|(number, one)| repertoire_move(number, one));
    let puzzles = (1 + forgotten.len()..)
        .zip(errors)
        .map(|(number, place)| chapter(&format!("{number}. "), place));
    lines
        .chain(puzzles)
        .take(MOST_CHAPTERS)
        .map(|game| write_game(&game))
        .collect()
}

/// One error as a chapter of PGN.
pub(crate) fn puzzle(place: Place) -> String {
    write_game(&chapter("", place))
}

/// It has no moves yet.
fn lesson(position: &Chess, title: String, task: &str) -> Game {
    let side = Side::from(position.turn()).name();
    let mut game = Game::at(position.clone());
    let tags = [
        ("Event", title.clone()),
        ("ChapterName", title),
        ("ChapterMode", "gamebook".to_owned()),
        ("Orientation", side.to_lowercase()),
        ("LichessImport", HOW_TO_IMPORT.to_owned()),
    ];
    game.tags = Vec::from(tags.map(|(name, value)| (name.to_owned(), value)));
    game.main_line.introduction = vec![format!("{side} to move. {task}")];
    // Lichess's import ignores ChapterMode and Orientation. It turns a lesson's board to the side that moves
    // last, but a finished game's to White, so even a mate must have no result.
    game.result = Some(result::UNKNOWN);
    game
}

fn repertoire_move(number: usize, departure: &Departure) -> Game {
    let position = departure.before.end_position();
    let title = format!("{number}. Your repertoire with {}", departure.side.name());
    let task = format!(
        "You left your repertoire with {}: find its move.",
        numbered(position, &[departure.played])
    );
    let mut game = lesson(position, title, &task);
    game.main_line.nodes = Node::all(&departure.expected[..1]);
    game
}

fn chapter(number: &str, place: Place) -> Game {
    let (moment, played) = (place.moment, &place.game.played);
    let title = format!("{number}{}", wording::game(played));
    let mut game = lesson(
        moment.state.position(),
        title,
        "You went wrong here: find a better move.",
    );
    game.tags
        .extend(played.link.clone().map(|link| ("GameURL".to_owned(), link)));

    let mut mistake = Node::all(&moment.verdict.with_line(1 + REFUTATION_PLIES));
    mistake[0]
        .glyphs
        .extend(annotation::glyph_of(moment.verdict.class));
    mistake[0].comments.push(format!(
        "You played this. {}",
        wording::mistake(moment).comment(false)
    ));
    let mut solution = Node::all(&solution(moment));
    solution[0].comments.push(praise(moment));
    // Any earlier, it would give the later moves away.
    let last = solution.len() - 1;
    solution[last].comments.push(engine_line(moment));
    solution[0].alternatives.push(Variation {
        introduction: Vec::new(),
        nodes: mistake,
    });
    game.main_line.nodes = solution;
    game
}

/// The best move, and the engine's line for as long as our moves in it capture, check or promote.
fn solution(moment: &Moment) -> Vec<Move> {
    let mut line = moment.verdict.best().with_line(REFUTATION_PLIES);
    let mut position = moment.state.position().clone();
    let mut length = 1;
    for (ply, &legal) in line.iter().enumerate() {
        position.play_unchecked(legal);
        if ply % 2 == 0 {
            if !(legal.is_capture() || legal.is_promotion() || position.is_check()) {
                break;
            }
            length = ply + 1;
        }
    }
    line.truncate(length);
    line
}

fn engine_line(moment: &Moment) -> String {
    let best = moment.verdict.best();
    let line = best.with_line(1 + beginning(&best.line).len());
    format!(
        "The engine's line is {}.",
        numbered(moment.state.position(), &line)
    )
}

fn praise(moment: &Moment) -> String {
    let position = moment.state.position();
    let mut text = format!("Of your peers, {} find this.", percent(moment.best_chance));
    let others = moment.also_good.iter().take(MOST_OTHERS_NAMED);
    let others = Vec::from_iter(others.map(|&legal| notation::san(position, legal)));
    if !others.is_empty() {
        text += &format!(" At a glance, these will do too: {}.", others.join(", "));
    }
    text
}
