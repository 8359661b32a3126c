//! A player's standing, for people.

use chrono::DateTime;
use shakmaty::Position;

use std::collections::HashSet;

use super::news::News;
use crate::{
    chess::{fen, notation, pgn::Game, side::Side},
    metric::classify::Class,
    report::{
        departures,
        document::{Block, Cell, Column, Document, Entry, List, Section, Table, Text, Viewer},
        drill,
        phrases::{count, percent},
        playthrough::Playthrough,
        review::{self, against_peers},
    },
    study::{
        overview::{Habit, Overview, Record, Relapse},
        review::{Comparison, Review, Topic},
    },
};

const WORST_IN_TEXT: usize = 3;
const WORST_ON_A_PAGE: usize = 6;
const MOST_MONTHS: usize = 12;

pub(super) fn day(seconds: i64) -> String {
    DateTime::from_timestamp(seconds, 0)
        .unwrap_or_default()
        .date_naive()
        .to_string()
}

fn viewer_of(games: &Review) -> Viewer {
    Viewer::new(games.games.iter().map(review::playthrough).collect())
}

fn worst(games: &Review, viewer: &mut Viewer) -> Option<List> {
    let mut told = HashSet::new();
    let lessons = games
        .lessons_in(&Topic::All)
        .into_iter()
        .filter(|place| told.insert(place.key()))
        .take(WORST_ON_A_PAGE);
    let entries = Vec::from_iter(lessons.map(|place| review::error(place, viewer)));
    (!entries.is_empty()).then(|| List::new(entries).cut_in_text_at(WORST_IN_TEXT))
}

fn whats_due(overview: &Overview) -> String {
    let queue = &overview.queue;
    match (queue.size, queue.due()) {
        (0, _) => "There is nothing to drill yet.".to_owned(),
        (_, 0) => drill::nothing_due(queue.wait),
        (size, due) => format!(
            "To drill today: {due} of your {}.",
            count(size as u64, "card")
        ),
    }
}

fn waiting(overview: &Overview) -> Option<String> {
    let waiting = overview.games - overview.reviewed.len();
    (waiting > 0).then(|| {
        format!(
            "The next update has {} to review.",
            count(waiting as u64, "game")
        )
    })
}

pub(super) fn news(news: &News) -> Section {
    let News {
        overview,
        new_games,
        reviewed,
        departures,
    } = news;
    let mut viewer = viewer_of(&overview.recent);
    let mut summary = match new_games {
        0 => "No new games.".to_owned(),
        &games => count(games as u64, "new game") + ".",
    };
    if !reviewed.is_empty() {
        let games = if reviewed.len() == *new_games {
            String::new()
        } else {
            format!(
                " in the {} just reviewed",
                count(reviewed.len() as u64, "game")
            )
        };
        summary += &format!(
            " You made {}{games}.",
            against_peers(&Record::of(reviewed.iter()).all)
        );
    }
    let mut blocks = Vec::from_iter(
        [Some(summary), waiting(overview)]
            .into_iter()
            .flatten()
            .map(Block::paragraph),
    );
    let worst = worst(&overview.recent, &mut viewer)
        .map(|list| list.titled(Text::strong("The worst new mistakes")));
    blocks.extend(worst.map(|mut list| {
        list.entries.truncate(WORST_IN_TEXT);
        Block::List(List {
            total: list.entries.len(),
            ..list
        })
    }));
    blocks.extend(departures::lists(departures, 2, &mut viewer));
    blocks.push(Block::paragraph(whats_due(overview)));
    Section {
        heading: overview.player.name.clone(),
        viewer: Some(viewer).filter(|one| !one.games.is_empty()),
        blocks,
        ..Section::default()
    }
}

pub(super) fn everyone(players: &[Overview]) -> Document {
    if players.is_empty() {
        return Document {
            lead: vec!["The library has no player yet. Add one with `players add`.".to_owned()],
            ..Document::default()
        };
    }
    let columns = [
        Column::words("name"),
        Column::numbers("games"),
        Column::numbers("reviewed"),
        Column::numbers("cards"),
        Column::numbers("due"),
    ];
    let row = |one: &Overview| {
        let counts = [
            one.games,
            one.reviewed.len(),
            one.queue.size,
            one.queue.due(),
        ];
        Vec::from_iter(
            [Cell::new(&*one.player.name)]
                .into_iter()
                .chain(counts.map(Cell::count)),
        )
    };
    let blocks = vec![Block::Table(Table::new(
        "Players",
        &columns,
        players.iter().map(row).collect(),
    ))];
    Document {
        sections: vec![Section {
            blocks,
            ..Section::default()
        }],
        ..Document::default()
    }
}

pub(super) fn overview(overview: &Overview) -> Document {
    let mut viewer = viewer_of(&overview.recent);
    let all = overview.record().all;
    let games = match (overview.games, overview.reviewed.len()) {
        (0, _) => Some("There are no games yet. An update fetches and reviews them.".to_owned()),
        (_, 0) => None,
        (_, reviewed) => Some(format!(
            "In {} you made {}: {}.",
            count(reviewed as u64, "game"),
            against_peers(&all),
            review::verdict(&all)
        )),
    };
    let heading = format!(
        "The worst moments of your latest {}",
        count(overview.recent.games.len() as u64, "game")
    );
    let has_repertoire = overview.departures.games > 0;
    let sections = [
        worst(&overview.recent, &mut viewer)
            .map(|list| ("worst", Section::of_list(heading, "", list))),
        has_repertoire.then(|| {
            (
                "repertoire",
                departures::section(&overview.departures, WORST_IN_TEXT, &mut viewer),
            )
        }),
        (all.moves > 0).then(|| ("progress", progress(overview))),
        drills(overview, &mut viewer).map(|section| ("drills", section)),
        openings(overview).map(|section| ("openings", section)),
        Some(("sources", profile(overview).into_detail())),
    ];
    Document {
        title: overview.player.name.clone(),
        rating: overview
            .recent
            .games
            .last()
            .map(|game| game.played.player.rating),
        lead: [games, waiting(overview), Some(whats_due(overview))]
            .into_iter()
            .flatten()
            .collect(),
        sections: sections
            .into_iter()
            .flatten()
            .filter(|&(id, _)| !overview.is_brief || id == "sources")
            .map(|(id, section)| Section {
                id: id.to_owned(),
                ..section
            })
            .collect(),
        viewer: Some(viewer).filter(|one| !one.games.is_empty()),
        ..Document::default()
    }
}

/// With less than one error to expect, a ratio is only noise.
fn ratio(one: &Comparison) -> Cell {
    let interval = one.interval().filter(|_| one.errors.expected() >= 1.0);
    let ratio = one.errors.actual() / one.errors.expected();
    Cell::new(interval.map(|[low, high]| {
        Text::from(format!("{ratio:.2} ")) + Text::faint(format!("({low:.1}-{high:.1})"))
    }))
}

fn progress(overview: &Overview) -> Section {
    let explanation =
        "Your errors against your peers', and the ratio with its 95% interval. Above 1 is worse.";
    let record = overview.record();
    let topics = [&record.all].into_iter().chain(&record.kinds);
    let totals = List::new(
        topics
            .map(|one| review::comparison(one, &overview.recent, 0))
            .collect(),
    );
    let mut section = Section::of_list("Progress", explanation, totals);
    let names = [
        "games",
        "all errors",
        "hanging",
        "tactics allowed",
        "tactics missed",
        "positional",
    ];
    let columns = Vec::from_iter(
        [Column::words("month")]
            .into_iter()
            .chain(names.map(Column::numbers)),
    );
    let row = |(month, record): &(String, Record)| {
        let first = [
            Cell::new(&**month),
            Cell::count(record.all.errors.batches()),
            ratio(&record.all),
        ];
        Vec::from_iter(first.into_iter().chain(record.kinds.iter().map(ratio)))
    };
    let months = overview.months();
    let latest = months.rchunks(MOST_MONTHS).next();
    section.blocks.extend(latest.map(|months| {
        Block::Table(Table::new(
            "By month",
            &columns,
            months.iter().map(row).collect(),
        ))
    }));
    if overview.reviewers().len() > 1 {
        let doubt = "These games were not all reviewed in the same way, so a change may be partly the engine's.";
        section.blocks.push(Block::paragraph(Text::faint(doubt)));
    }
    section
}

fn drills(overview: &Overview, viewer: &mut Viewer) -> Option<Section> {
    let retention = &overview.retention;
    if retention.drilled + retention.dropped == 0 {
        return None;
    }
    let mut summary = format!(
        "You have drilled {}.",
        count(retention.drilled as u64, "move")
    );
    if retention.asked_again > 0 {
        let share = percent(retention.retained as f64 / retention.asked_again as f64);
        summary += &format!(
            " Asked again after a day or more, you knew {} of {} ({share}).",
            retention.retained, retention.asked_again
        );
    }
    if retention.dropped > 0 {
        summary += &format!(" You have dropped {}.", retention.dropped);
    }
    let entries = Vec::from_iter(
        overview
            .relapses
            .iter()
            .take(WORST_ON_A_PAGE)
            .filter_map(|one| relapse(one, viewer)),
    );
    let relapses = match overview.relapses.len() {
        0 => Block::paragraph("None of them has gone wrong in a game since."),
        total => Block::List(
            List {
                total,
                ..List::new(entries)
            }
            .titled(Text::strong("Drilled, and then missed in a game"))
            .cut_in_text_at(WORST_IN_TEXT),
        ),
    };
    Some(Section {
        heading: "Drills".to_owned(),
        blocks: vec![Block::paragraph(summary), relapses],
        ..Section::default()
    })
}

fn relapse(one: &Relapse, viewer: &mut Viewer) -> Option<Entry> {
    let position = fen::read(&one.card.position, false).ok()?;
    let legal = notation::read_move(&position, &one.card.task).ok()?;
    let side = Side::from(position.turn());
    let name = notation::san(&position, legal);
    viewer.games.push(Playthrough::titled(
        &Game::at(position.clone()),
        &name,
        side,
    ));
    let link = viewer.link(viewer.games.len() - 1, &[], &[(legal, Class::Ok)], &[legal]);

    Some(
        Entry::new(format!("{name}, with {}", side.name()))
            .detail(format!(
                "Drilled from {}, and missed on {}.",
                day(one.drilled),
                day(one.played)
            ))
            .linked(link),
    )
}

fn openings(overview: &Overview) -> Option<Section> {
    let entry = |one: &Habit| {
        let score = (one.scored > 0)
            .then(|| format!(", scoring {}", percent(one.points / one.scored as f64)));
        let facts = Text::faint(count(one.games as u64, "game") + &score.unwrap_or_default());
        Entry {
            facts,
            ..Entry::new(format!("{} in the {}", one.side.name(), one.family))
        }
    };
    let list = List::new(overview.openings.iter().map(entry).collect());
    (list.total > 0).then(|| Section::of_list("Your commonest openings lately", "", list))
}

fn profile(overview: &Overview) -> Section {
    let profile = &overview.player.profile;
    let mut fields: Vec<(&str, Text)> = Vec::new();
    let mut add = |name, values: Vec<String>| {
        let names = [name].into_iter().chain(std::iter::repeat(""));
        fields.extend(names.zip(values.into_iter().map(Text::from)));
    };
    let files = profile.files.iter().map(|file| file.display().to_string());
    let uploads =
        (!profile.uploads.is_empty()).then(|| count(profile.uploads.len() as u64, "uploaded file"));
    add(
        "games",
        profile
            .accounts
            .iter()
            .cloned()
            .chain(files)
            .chain(uploads)
            .collect(),
    );
    add("as", profile.names.clone());
    add(
        "rating",
        Vec::from_iter(profile.rating.map(|rating| rating.to_string())),
    );
    add(
        "speed",
        profile
            .speeds
            .iter()
            .map(|speed| format!("{speed:?}").to_lowercase())
            .collect(),
    );
    for side in Side::BOTH {
        let described = overview.repertoires.get(side).iter().map(|stored| {
            let file = stored
                .file
                .as_ref()
                .map_or("kept in the library".to_owned(), |file| {
                    file.display().to_string()
                });
            match stored.edits.len() {
                0 => file,
                edits => format!("{file}, with {}", count(edits as u64, "edit")),
            }
        });
        add(side.colour().fold_wb("white", "black"), described.collect());
    }
    let reviewers = overview.reviewers().into_iter();
    add(
        "reviews",
        reviewers
            .map(|(by, games)| {
                format!(
                    "{} by {}, {} ({})",
                    count(games as u64, "game"),
                    by.engine,
                    by.search,
                    by.method
                )
            })
            .collect(),
    );
    if fields.is_empty() {
        fields.push(("games", "none are named".into()));
    }
    Section {
        heading: "Sources".to_owned(),
        blocks: vec![Block::Fields(fields)],
        ..Section::default()
    }
}
