//! A review as a coach would hand it over.

use super::wording;
use crate::{
    analysis::Miss,
    metric::classify::Class,
    report::{
        document::{Document, Entry, Link, List, Section, Text, Tone, Viewer},
        lines::numbered,
        phrases::{count, percent},
    },
    study::review::{Comparison, Place, Recurrence, Review, Topic},
};

const WORST_IN_TEXT: usize = 5;
const OTHERS_IN_TEXT: usize = 2;
/// A longer way to a recurring position is not spelt out.
const MOST_PLIES_SPELT_OUT: usize = 24;

/// The viewer has the review's games, in their order.
pub(super) fn whole(review: &Review, mut viewer: Viewer) -> Document {
    Document {
        title: format!("Review of {}", review.player),
        lead: lead(review),
        sections: match review.moves() {
            0 => Vec::new(),
            _ => sections(review, &mut viewer),
        },
        viewer: Some(viewer),
        ..Document::default()
    }
}

fn sections(review: &Review, viewer: &mut Viewer) -> Vec<Section> {
    let section = |heading: &str, list: List, most_in_text| {
        let explanation = if list.total == 0 { "None." } else { "" };
        Section::of_list(heading, explanation, list.cut_in_text_at(most_in_text))
    };
    let mut errors =
        |places: Vec<Place>| List::first_of(places.into_iter().map(|one| error(one, viewer)));
    let worst = errors(review.errors());
    let thrown = errors(review.thrown_wins());
    let unpunished = errors(review.unpunished());
    let repeated = List::first_of(
        review
            .recurrences()
            .iter()
            .map(|one| recurrence(one, viewer)),
    );
    let finds = List::first_of(review.finds().into_iter().map(|one| find(one, viewer)));
    vec![
        peers(review),
        section("Worst moves", worst, WORST_IN_TEXT),
        section("Wins thrown away", thrown, OTHERS_IN_TEXT),
        section(
            "Their blunders that you did not punish",
            unpunished,
            OTHERS_IN_TEXT,
        ),
        section("Mistakes that you repeat", repeated, OTHERS_IN_TEXT),
        section("Best finds", finds, OTHERS_IN_TEXT),
        advice(review, viewer),
    ]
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
        let verdict = if all.is_weakness() {
            "more than chance explains"
        } else if all.is_strength() {
            "fewer than chance explains"
        } else {
            "no clear difference"
        };
        lead.push(format!(
            "You made {} in the same positions: {verdict}.",
            wording::against_peers(&all)
        ));
    }
    lead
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

fn comparison(one: &Comparison, review: &Review, level: usize) -> Entry {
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

fn in_game(place: Place, text: Text, viewer: &mut Viewer) -> Entry {
    let game = Text::faint(format!(" ({})", wording::game(&place.game.played)));
    Entry::new(text + game).linked(link(place, viewer))
}

fn error(place: Place, viewer: &mut Viewer) -> Entry {
    let moment = place.moment;
    let mistake = wording::mistake(moment);
    let mut detail = mistake.details();
    if moment.miss() == Some(Miss::Hard) {
        detail += &format!(
            " A hard one: {} of your peers go wrong.",
            percent(moment.risk)
        );
    }
    in_game(place, mistake.headline(), viewer).detail(detail)
}

fn find(place: Place, viewer: &mut Viewer) -> Entry {
    let moment = place.moment;
    let name = numbered(moment.state.position(), &[moment.verdict.legal]) + "!";
    in_game(place, Text::of_class(Class::Ok, name), viewer).detail(wording::find(moment))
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

fn advice(review: &Review, viewer: &mut Viewer) -> Section {
    let mut entries = Vec::new();
    for (number, advice) in (1..).zip(review.advice()) {
        let text = Text::strong(format!("{number}) ")) + wording::advice(&advice, review);
        entries.push(Entry::new(text));
        entries.extend(advice.examples().iter().map(|&place| Entry {
            level: 1,
            ..in_game(place, wording::mistake(place.moment).headline(), viewer)
        }));
    }
    let explanation = if entries.is_empty() {
        "These games show nothing that stands out. More of them may."
    } else {
        ""
    };
    Section::of_list("What to work on", explanation, List::new(entries))
}
