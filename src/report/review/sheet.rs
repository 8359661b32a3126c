//! A review as a coach would hand it over.

use super::wording;
use crate::{
    analysis::Miss,
    metric::classify::Class,
    report::{
        coaching,
        lines::numbered,
        phrases::{count, percent},
        sheet::{Entry, Gauge, List, Picture, Sheet},
        style::{FAINT, STRONG, of_class, paint},
    },
    study::review::{Comparison, Place, Recurrence, Review, Topic},
};

const WORST_IN_TEXT: usize = 5;
const OTHERS_IN_TEXT: usize = 2;
/// A longer way to a recurring position is not spelt out.
const MOST_PLIES_SPELT_OUT: usize = 24;

pub(super) fn whole(review: &Review, notes: &[String]) -> Sheet {
    let mut sheet = Sheet {
        title: format!("Review of {}", review.player),
        lead: lead(review, notes),
        lists: Vec::new(),
    };
    if review.moves() == 0 {
        return sheet;
    }
    let list = |heading: &str, entries: Vec<Entry>, most_in_text| {
        let note = if entries.is_empty() { "None." } else { "" };
        List::new(heading, note, entries).cut_in_text_at(most_in_text)
    };
    let errors = |places: Vec<Place>| places.into_iter().map(error).collect();
    let recurrences = review.recurrences().iter().map(recurrence).collect();
    sheet.lists = vec![
        peers(review),
        list("Worst moves", errors(review.errors()), WORST_IN_TEXT),
        list(
            "Wins thrown away",
            errors(review.thrown_wins()),
            OTHERS_IN_TEXT,
        ),
        list(
            "Their blunders that you did not punish",
            errors(review.unpunished()),
            OTHERS_IN_TEXT,
        ),
        list("Mistakes that you repeat", recurrences, OTHERS_IN_TEXT),
        list(
            "Best finds",
            review.finds().into_iter().map(find).collect(),
            OTHERS_IN_TEXT,
        ),
        advice(review),
    ];
    sheet
}

fn lead(review: &Review, notes: &[String]) -> Vec<String> {
    let mut ratings = Vec::from_iter(review.games.iter().map(|game| game.played.player.rating));
    ratings.sort_unstable();
    let peers = match ratings[..] {
        [lowest, .., highest] if lowest < highest => {
            format!(", against peers rated {lowest} to {highest}")
        }
        [only, ..] => format!(", against peers rated {only}"),
        [] => String::new(),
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
    lead.extend_from_slice(notes);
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

fn peers(review: &Review) -> List {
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
        entries.push(Entry {
            text: paint(FAINT, heading),
            ..Entry::default()
        });
        entries.extend(comparisons.iter().map(|one| comparison(one, review, 1)));
    }
    let note = "Your errors against theirs, and the ratio with its 95% interval. Above 1 is worse.";
    List::new("Against your peers", note, entries)
}

fn comparison(one: &Comparison, review: &Review, level: usize) -> Entry {
    let verdict = if one.is_weakness() {
        Some((Class::Bad, "a weakness"))
    } else {
        one.is_strength().then_some((Class::Ok, "a strength"))
    };
    let gauge = one.interval().map(|interval| Gauge {
        ratio: one.errors.actual() / one.errors.expected(),
        interval,
        class: verdict.map(|(class, _)| class),
    });
    let width = 28 - 2 * level;
    let mut text = format!(
        "{:<width$} {:>3} against {:>3}",
        wording::topic(&one.topic, review) + ":",
        one.errors.actual(),
        wording::expected(one)
    );
    // With less than one error to expect, a ratio is only noise.
    let gauge = gauge.filter(|_| one.errors.expected() >= 1.0);
    if let Some(Gauge {
        ratio,
        interval: [low, high],
        ..
    }) = gauge
    {
        text += &format!(
            ",  {ratio:.2} {}",
            paint(FAINT, format!("({low:.2} to {high:.2})"))
        );
    }
    text.extend(verdict.map(|(class, word)| format!(", {}", paint(of_class(class), word))));
    Entry {
        level,
        text,
        gauge,
        ..Entry::default()
    }
}

fn picture(place: Place) -> Option<Picture> {
    let verdict = &place.moment.verdict;
    let mut arrows = vec![(verdict.legal, verdict.class)];
    if verdict.is_mistake() {
        arrows.push((verdict.best().legal, Class::Ok));
    }
    Some(Picture {
        game: place.index,
        path: place.game.played.game.line().moves()[..place.ply].to_vec(),
        arrows,
        lines: Vec::new(),
    })
}

fn in_game(place: Place, text: String) -> Entry {
    let game = paint(FAINT, format!("({})", wording::game(&place.game.played)));
    Entry {
        text: format!("{text} {game}"),
        picture: picture(place),
        ..Entry::default()
    }
}

fn headline(place: Place) -> String {
    coaching::headline(place.moment.state.position(), &place.moment.verdict)
}

fn error(place: Place) -> Entry {
    let moment = place.moment;
    let mut detail = coaching::details(moment.state.position(), &moment.verdict);
    if moment.miss() == Some(Miss::Hard) {
        detail += &format!(
            " A hard one: {} of your peers go wrong.",
            percent(moment.risk)
        );
    }
    Entry {
        detail: Some(detail),
        ..in_game(place, headline(place))
    }
}

fn find(place: Place) -> Entry {
    let moment = place.moment;
    let name = numbered(moment.state.position(), &[moment.verdict.legal]) + "!";
    Entry {
        detail: Some(wording::find(moment)),
        ..in_game(place, paint(of_class(Class::Ok), name))
    }
}

fn recurrence(Recurrence(places): &Recurrence) -> Entry {
    let place = places[0];
    let line = place.game.played.game.line();
    let way = match place.ply {
        1..=MOST_PLIES_SPELT_OUT => format!(
            ", after {}",
            numbered(line.start(), &line.moves()[..place.ply])
        ),
        _ => String::new(),
    };
    let details = coaching::details(place.moment.state.position(), &place.moment.verdict);
    Entry {
        text: headline(place),
        detail: Some(format!("In {} games{way}. {details}", places.len())),
        picture: picture(place),
        ..Entry::default()
    }
}

fn advice(review: &Review) -> List {
    let mut entries = Vec::new();
    for (number, advice) in (1..).zip(review.advice()) {
        entries.push(Entry {
            text: format!(
                "{} {}",
                paint(STRONG, format!("{number})")),
                wording::advice(&advice, review)
            ),
            ..Entry::default()
        });
        entries.extend(advice.examples().iter().map(|&place| Entry {
            level: 1,
            ..in_game(place, headline(place))
        }));
    }
    let note = if entries.is_empty() {
        "These games show nothing that stands out. More of them may."
    } else {
        ""
    };
    List::new("What to work on", note, entries)
}
