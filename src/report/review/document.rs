//! A review as a coach would hand it over.

use std::collections::HashSet;

use super::wording;
use crate::{
    analysis::Miss,
    metric::classify::Class,
    report::{
        departures,
        document::{Block, Document, Entry, Link, List, Section, Text, Tone, Viewer},
        lines::numbered,
        phrases::{count, percent},
    },
    study::{
        departures::Departures,
        review::{Advice, Comparison, Place, Recurrence, Review, Subject, Topic},
    },
};

const WORST_IN_TEXT: usize = 5;
const OTHERS_IN_TEXT: usize = 2;
/// A longer way to a recurring position is not spelt out.
const MOST_PLIES_SPELT_OUT: usize = 24;

/// The viewer has the review's games, in their order.
pub(super) fn whole(review: &Review, left: Option<&Departures>, mut viewer: Viewer) -> Document {
    let mut sections = Vec::new();
    if review.moves() > 0 {
        sections = findings(review, &mut viewer);
        sections
            .extend(left.map(|left| departures::section(left, OTHERS_IN_TEXT + 1, &mut viewer)));
        sections.push(peers(review).into_detail());
    }
    Document {
        title: format!("Review of {}", review.player),
        lead: lead(review),
        rating: review.games.last().map(|game| game.played.player.rating),
        sections,
        viewer: Some(viewer),
        ..Document::default()
    }
}

/// Each move is told once, in the first section that has it.
fn findings(review: &Review, viewer: &mut Viewer) -> Vec<Section> {
    let advice = review.advice();
    let examples = advice.iter().flat_map(|one| &one.examples);
    let mut told: HashSet<_> = examples.map(Place::key).collect();
    let mut repeated = review.recurrences();
    repeated.retain(|one| told.insert(one.0[0].key()));
    let mut others = review.lessons_in(&Topic::All);
    others.retain(|place| told.insert(place.key()));

    let mut sections = vec![what_to_work_on(&advice, review, viewer)];
    let mut add = |heading: &str, list: List, most_in_text| {
        let has_any = list.total > 0;
        sections.extend(
            has_any.then(|| Section::of_list(heading, "", list.cut_in_text_at(most_in_text))),
        );
    };
    let repeated = List::first_of(repeated.iter().map(|one| recurrence(one, viewer)));
    add("Mistakes that you repeat", repeated, OTHERS_IN_TEXT);
    let others = List::first_of(others.into_iter().map(|one| error(one, viewer)));
    add("Other errors, the costliest first", others, WORST_IN_TEXT);
    let finds = List::first_of(review.finds().into_iter().map(|one| find(one, viewer)));
    add("Best finds", finds, OTHERS_IN_TEXT);
    sections
}

fn lead(review: &Review) -> Vec<String> {
    let players = review.games.iter().map(|game| game.played.player);
    let mut ratings = Vec::from_iter(players.map(|player| player.own_rating()));
    ratings.sort_unstable();
    let on_each_scale = ratings.chunk_by(|one, other| one.scale == other.scale);
    let ranges = Vec::from_iter(on_each_scale.map(|ratings| match ratings {
        [lowest, .., highest] if lowest < highest => format!("{lowest} to {}", highest.rating),
        _ => ratings[0].to_string(),
    }));
    let peers = match ranges[..] {
        [] => String::new(),
        _ => format!(", against peers rated {}", ranges.join(" and ")),
    };
    let mut lead = vec![format!(
        "{} in {}{peers}.",
        count(review.moves() as u64, "move"),
        count(review.games.len() as u64, "game")
    )];
    if review.unfinished > 0 {
        let left = count(review.unfinished as u64, "older game");
        lead.push(format!("The review was stopped, with {left} still to do."));
    }
    if review.moves() > 0 {
        let all = review.compare(Topic::All);
        let verdict = verdict(&all);
        lead.push(format!(
            "You made {} in the same positions: {verdict}.",
            wording::against_peers(&all)
        ));
        let (thrown, unpunished) = (review.thrown_wins().len(), review.unpunished().len());
        if thrown + unpunished > 0 {
            lead.push(format!("Of those, {thrown} threw a win away, and {unpunished} let a blunder of theirs go unpunished."));
        }
    }
    lead
}

pub(in crate::report) fn verdict(all: &Comparison) -> &'static str {
    if all.is_weakness() {
        "more than chance explains"
    } else if all.is_strength() {
        "fewer than chance explains"
    } else {
        "no clear difference"
    }
}

fn peers(review: &Review) -> Section {
    let groups = [
        ("Over time", review.periods()),
        ("By phase", review.phases()),
        ("By opening, in its first 20 moves", review.openings()),
        ("By kind of error", review.kinds()),
        ("By how you stood", review.standings()),
        (
            "By time left, against peers with any time left",
            review.times_left(),
        ),
    ];
    let mut entries = vec![comparison(&review.compare(Topic::All), review, 0)];
    for (heading, comparisons) in groups.iter().filter(|(_, group)| !group.is_empty()) {
        entries.push(Entry::new(Text::faint(heading)));
        entries.extend(comparisons.iter().map(|one| comparison(one, review, 1)));
    }
    let note = "Your errors against theirs, and the ratio with its 95% interval. Above 1 is worse.";
    Section::of_list("Against your peers", note, List::new(entries))
}

pub(in crate::report) fn comparison(one: &Comparison, review: &Review, level: usize) -> Entry {
    let verdict = if one.is_weakness() {
        Some((Class::Bad, "a weakness"))
    } else {
        one.is_strength().then_some((Class::Ok, "a strength"))
    };
    let (actual, expected) = (one.errors.actual(), one.errors.expected());
    let mut facts = Text::from(format!("{actual:>3} against {:>3}", wording::expected(one)));
    // With less than one error to expect, a ratio is only noise.
    let interval = one.interval().filter(|_| expected >= 1.0);
    if let Some([low, high]) = interval {
        facts += format!(",  {:.2} ", actual / expected);
        facts += Text::faint(format!("({low:.2} to {high:.2})"));
    }
    facts += verdict.map(|(class, word)| Text::from(", ") + Text::of_class(class, word));
    let tone = verdict.map_or(Tone::Faint, |(class, _)| Tone::Class(class));
    facts += interval.map(|interval| Text::ratio(actual / expected, interval, tone));
    Entry {
        level,
        facts,
        ..Entry::new(wording::topic(&one.topic, review))
    }
}

fn link(place: Place, viewer: &mut Viewer) -> Link {
    let verdict = &place.moment.verdict;
    let mut arrows = vec![(verdict.legal, verdict.class)];
    if verdict.is_mistake() {
        arrows.push((verdict.best().legal, Class::Ok));
    }
    let line = place.game.played.game.line();
    viewer.link(place.index, &line.moves()[..place.ply], &arrows, &[])
}

/// The game has the last line.
fn in_game(entry: Entry, place: Place, viewer: &mut Viewer) -> Entry {
    let played = &place.game.played;
    let address =
        (played.link.as_ref()).map(|link| Text::from(" ") + Text::new(Tone::Address, link));
    let game = Text::faint(wording::game(played) + ".") + address;
    entry.detail(game).linked(link(place, viewer))
}

pub(in crate::report) fn error(place: Place, viewer: &mut Viewer) -> Entry {
    let moment = place.moment;
    let mistake = wording::mistake(moment);
    let times = place.times_running();
    let remarks = [
        Some(mistake.details()),
        (times > 1).then(|| format!("You went wrong in this way on {times} moves running.")),
        (place.follows_a_blunder()).then(|| "They had just blundered.".to_owned()),
        (moment.miss() == Some(Miss::Hard)).then(|| {
            format!(
                "A hard one: {} of your peers go wrong.",
                percent(moment.risk)
            )
        }),
    ];
    let detail = Vec::from_iter(remarks.into_iter().flatten()).join(" ");
    in_game(Entry::new(mistake.headline()).detail(detail), place, viewer)
}

fn find(place: Place, viewer: &mut Viewer) -> Entry {
    let moment = place.moment;
    let name = numbered(moment.state.position(), &[moment.verdict.legal]) + "!";
    let entry = Entry::new(Text::of_class(Class::Ok, name)).detail(wording::find(moment));
    in_game(entry, place, viewer)
}

fn recurrence(Recurrence(places): &Recurrence, viewer: &mut Viewer) -> Entry {
    let place = places[0];
    let line = place.game.played.game.line();
    let way = match place.ply {
        1..=MOST_PLIES_SPELT_OUT => {
            format!(
                ", after {}",
                numbered(line.start(), &line.moves()[..place.ply])
            )
        }
        _ => String::new(),
    };
    let mistake = wording::mistake(place.moment);
    Entry::new(mistake.headline())
        .detail(format!(
            "In {} games{way}. {}",
            places.len(),
            mistake.details()
        ))
        .linked(link(place, viewer))
}

fn what_to_work_on(advice: &[Advice], review: &Review, viewer: &mut Viewer) -> Section {
    let list = |(number, advice): (usize, &Advice)| {
        let examples = match &advice.about {
            Subject::Recurrence(one) => vec![recurrence(one, viewer)],
            Subject::Topic(_) => {
                Vec::from_iter(advice.examples.iter().map(|&one| error(one, viewer)))
            }
        };
        let words = format!("{number}) {}", wording::advice(advice, review));
        let (name, rest) = words.split_at(words.find(':').map_or(0, |colon| colon + 1));
        let title = Text::strong(name) + rest;
        Block::List(List::new(examples).titled(title))
    };
    let mut blocks = Vec::from_iter((1..).zip(advice).map(list));
    if blocks.is_empty() {
        blocks.push(Block::paragraph("These games show no error to work on."));
    }
    Section {
        heading: "What to work on".to_owned(),
        blocks,
        ..Section::default()
    }
}
