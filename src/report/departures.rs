//! Where games left a repertoire.

use serde::Serialize;

use super::{
    document::{Addition, Block, Entry, List, Section, Text, Viewer},
    lines::{beginning, numbered},
    phrases::{count, percent},
    playthrough::Playthrough,
};
use crate::{
    chess::{continuation, fen, notation, pgn::Game, side::Side},
    metric::{classify::Class, rounded},
    study::departures::{Departure, Departures},
};

/// A page lists so many of each side's. Each has a game in its viewer.
const MOST_ON_A_PAGE: usize = 20;

#[derive(Serialize)]
#[cfg_attr(
    feature = "server",
    derive(schemars::JsonSchema),
    schemars(rename = "Departure")
)]
pub(super) struct DepartureReport {
    /// It ends with the move that left.
    path: Vec<String>,
    by: Leaver,
    games: usize,
    /// The latest first.
    records: Vec<u64>,
    /// The repertoire's moves.
    expected: Vec<String>,
    /// The player's.
    side: Side,
    /// Before the move.
    fen: String,
    /// The player's share of the points in those games.
    score: Option<f64>,
    /// The engine's line after an opponent's move. Only the commonest have one.
    suggestion: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
enum Leaver {
    Player,
    Opponent,
}

fn score(one: &Departure) -> Option<f64> {
    (!one.scores.is_empty()).then(|| one.scores.iter().sum::<f64>() / one.scores.len() as f64)
}

impl DepartureReport {
    pub(super) fn all(departures: &Departures) -> Vec<Self> {
        let report = |one: &Departure| {
            let position = one.before.end_position();
            Self {
                path: continuation::sans(one.before.start(), one.path()),
                by: if one.is_by_player() {
                    Leaver::Player
                } else {
                    Leaver::Opponent
                },
                games: one.records.len(),
                records: one.records.clone(),
                expected: one
                    .expected
                    .iter()
                    .map(|&legal| notation::san(position, legal))
                    .collect(),
                side: one.side,
                fen: fen::write(position),
                score: score(one).map(|score| rounded(score, 3)),
                suggestion: continuation::sans(
                    &one.after(),
                    beginning(&one.answer).iter().copied(),
                ),
            }
        };
        departures.all.iter().map(report).collect()
    }
}

fn entry(one: &Departure, viewer: &mut Viewer) -> Entry {
    let (position, path) = (one.before.end_position(), one.path());
    let name = numbered(one.before.start(), &path);
    let mut game = Game::of(&one.before);
    game.graft(position, &[one.played]);
    viewer
        .games
        .push(Playthrough::titled(&game, &name, one.side));
    let index = viewer.games.len() - 1;
    let outcome = match (score(one), one.scores.len()) {
        (None, _) => String::new(),
        (Some(score), 1) => format!(
            ", which you {}",
            ["lost", "drew", "won"][(2.0 * score) as usize % 3]
        ),
        (Some(score), _) => format!(", where you scored {}", percent(score)),
    };
    let games = format!(
        "In {} with {}{outcome}.",
        count(one.records.len() as u64, "game"),
        one.side.name()
    );
    if one.is_by_player() {
        let known = Vec::from_iter(
            one.expected
                .iter()
                .map(|&legal| numbered(position, &[legal])),
        );
        let arrows = [
            (one.played, Class::Inaccurate),
            (one.expected[0], Class::Ok),
        ];
        return Entry::new(name)
            .detail(format!(
                "{games} Your repertoire has {}.",
                known.join(" or ")
            ))
            .linked(viewer.link(index, one.before.moves(), &arrows, &one.expected[..1]));
    }
    let answer = beginning(&one.answer);
    let arrows = Vec::from_iter(answer.first().map(|&first| (first, Class::Ok)));
    let advice = answer
        .first()
        .map(|_| format!(" Try {}.", numbered(&one.after(), answer)));
    Entry {
        addition: answer
            .first()
            .map(|&first| Addition::new(one.side, position, &[one.played, first])),
        ..Entry::new(name)
            .detail(games + &advice.unwrap_or_default())
            .linked(viewer.link(index, &path, &arrows, answer))
    }
}

/// The player's own departures and the gaps, as far as there are any.
pub(super) fn lists(
    departures: &Departures,
    most_in_text: usize,
    viewer: &mut Viewer,
) -> Vec<Block> {
    let mut list = |title, is_own| {
        let all = Vec::from_iter(
            departures
                .all
                .iter()
                .filter(|one| one.is_by_player() == is_own),
        );
        let entries = all
            .iter()
            .take(MOST_ON_A_PAGE)
            .map(|one| entry(one, viewer));
        let list = List {
            total: all.len(),
            ..List::new(entries.collect())
        };
        (!all.is_empty()).then(|| {
            Block::List(
                list.titled(Text::strong(title))
                    .cut_in_text_at(most_in_text)
                    .with_boards(3),
            )
        })
    };
    let lists = [
        list("Where you left your repertoire", true),
        list("Moves that your repertoire has no answer to", false),
    ];
    lists.into_iter().flatten().collect()
}

pub(super) fn section(
    departures: &Departures,
    most_in_text: usize,
    viewer: &mut Viewer,
) -> Section {
    let games = |is_own| {
        let theirs = departures
            .all
            .iter()
            .filter(|one| one.is_by_player() == is_own);
        theirs.map(|one| one.records.len()).sum::<usize>()
    };
    let summary = match departures.games {
        0 => "No game was played with a side that has a repertoire.".to_owned(),
        all => format!(
            "Of {}, you left it first in {}, and your opponent in {}.",
            count(all as u64, "game"),
            games(true),
            games(false)
        ),
    };
    let mut blocks = vec![Block::paragraph(summary)];
    blocks.extend(lists(departures, most_in_text, viewer));
    Section {
        heading: "Games against your repertoire".to_owned(),
        blocks,
        ..Section::default()
    }
}
