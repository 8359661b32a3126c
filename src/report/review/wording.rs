//! The words that a review's formats share.

use crate::{
    report::{
        lines::numbered,
        mistake::Mistake,
        phrases::{count, percent},
    },
    study::review::{
        Advice, Comparison, Kind, Moment, Phase, PlayedGame, Review, Standing, Subject, TimeLeft,
        Topic,
    },
};

/// Such as "Black against Smith, 2024-03-09, Sicilian Defense".
pub(crate) fn game(game: &PlayedGame) -> String {
    let opponent = game
        .opponent
        .as_ref()
        .map(|name| format!(" against {name}"));
    let occasion = match game.date {
        Some(date) => Some(date.to_string()),
        None => opponent.is_none().then(|| format!("game {}", game.record)),
    };
    let parts = [
        Some(game.side.name().to_owned() + &opponent.unwrap_or_default()),
        occasion,
        game.opening().map(|opening| opening.family().to_owned()),
    ];
    Vec::from_iter(parts.into_iter().flatten()).join(", ")
}

pub(super) fn topic(topic: &Topic, review: &Review) -> String {
    let name = match topic {
        Topic::All => "All moves",
        Topic::Period(places) => {
            let date = |place: usize| review.games[place].played.date;
            return match date(places.start).zip(date(places.end - 1)) {
                Some((first, last)) if first != last => format!("{first} to {last}"),
                _ => format!("Games {} to {}", places.start + 1, places.end),
            };
        }
        Topic::Opening(side, family) => return format!("{} in the {family}", side.name()),
        Topic::Phase(Phase::Opening) => "Opening",
        Topic::Phase(Phase::Middlegame) => "Middlegame",
        Topic::Phase(Phase::Endgame) => "Endgame",
        Topic::Kind(Kind::HangingPieces) => "Hanging material",
        Topic::Kind(Kind::AllowedTactics) => "Allowing tactics or mate",
        Topic::Kind(Kind::MissedChances) => "Missing your own tactics",
        Topic::Kind(Kind::Positional) => "Positional",
        Topic::Standing(Standing::Winning) => "When winning",
        Topic::Standing(Standing::Level) => "When about level",
        Topic::Standing(Standing::Losing) => "When losing",
        Topic::TimeLeft(TimeLeft::Plenty) => "Over half the time left",
        Topic::TimeLeft(TimeLeft::Some) => "Under half left",
        Topic::TimeLeft(TimeLeft::Little) => "Under a fifth left",
    };
    name.to_owned()
}

/// Such as "31 errors, where your peers would make 20".
pub(in crate::report) fn against_peers(comparison: &Comparison) -> String {
    let errors = &comparison.errors;
    format!(
        "{}, where your peers would make {}",
        count(errors.actual() as u64, "error"),
        expected(comparison)
    )
}

pub(super) fn expected(comparison: &Comparison) -> String {
    let expected = comparison.errors.expected();
    let decimals = usize::from(expected < 10.0);
    format!("{expected:.decimals$}")
}

pub(super) fn mistake(moment: &Moment) -> Mistake<'_> {
    Mistake::new(moment.state.position(), &moment.verdict)
}

pub(super) fn find(moment: &Moment) -> String {
    format!(
        "Only {} of your peers find it, and {} play a bad move.",
        percent(moment.own_chance),
        percent(moment.risk)
    )
}

pub(super) fn advice(advice: &Advice, review: &Review) -> String {
    let cost = format!("{:.0} points of winning chance", advice.cost);
    match &advice.about {
        Subject::Topic(one) => {
            let all = review.compare(Topic::All).errors.actual();
            let share = match one.errors.actual() {
                errors if errors < all => format!("{errors} of your {all} errors"),
                errors => count(errors as u64, "error"),
            };
            let weakness = if one.is_weakness() {
                " That is a weakness."
            } else {
                ""
            };
            format!(
                "{}: {share} cost {cost}. Your peers would make {}.{weakness} {}",
                topic(&one.topic, review),
                expected(one),
                remedy(&one.topic)
            )
        }
        Subject::Recurrence(places) => {
            let moment = places.0[0].moment;
            format!(
                "A mistake that you repeat: in {} games it cost {cost}. Learn {} in its place.",
                places.0.len(),
                numbered(moment.state.position(), &[moment.verdict.best().legal])
            )
        }
    }
}

fn remedy(topic: &Topic) -> &'static str {
    match topic {
        Topic::Kind(Kind::HangingPieces) => "Before each move, ask what it leaves unguarded.",
        Topic::Kind(Kind::AllowedTactics) => {
            "Before each move, look for the opponent's checks, captures and threats."
        }
        Topic::Kind(Kind::MissedChances) => {
            "After each of their moves, look for your own checks and captures first."
        }
        Topic::Kind(Kind::Positional) => {
            "Before a quiet move, ask what they threaten, and what your move lets them do."
        }
        Topic::Phase(Phase::Opening) | Topic::Opening(..) => {
            "Go through these lines, and learn their plans and traps."
        }
        Topic::Phase(Phase::Endgame) => "Play these endings out against the sparring partner.",
        Topic::Standing(Standing::Winning) => {
            "When you are ahead, ask first what counterplay they have."
        }
        Topic::Standing(Standing::Losing) => {
            "When you are behind, keep looking for the most stubborn move."
        }
        Topic::TimeLeft(TimeLeft::Plenty) => "You have time here, so use it.",
        Topic::TimeLeft(_) => "Keep more time for the end.",
        _ => "Work through these positions slowly, before you look at the answer.",
    }
}
