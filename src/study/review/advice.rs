//! What to work on, by the winning chance that it cost.

use std::collections::HashSet;

use super::{
    comparison::Comparison,
    findings::{Place, Recurrence, Review, cost},
    parameters::REVIEW,
    topic::{Phase, Standing, TimeLeft, Topic},
};

pub(crate) struct Advice<'a> {
    pub about: Subject<'a>,
    /// In points of winning chance.
    pub cost: f64,
    /// No move is the example of two pieces of advice.
    pub examples: Vec<Place<'a>>,
}

pub(crate) enum Subject<'a> {
    Topic(Comparison),
    Recurrence(Recurrence<'a>),
}

impl Advice<'_> {
    pub(crate) fn is_weakness(&self) -> bool {
        matches!(&self.about, Subject::Topic(one) if one.is_weakness())
    }
}

impl Review {
    /// The costliest first.
    pub(crate) fn advice(&self) -> Vec<Advice<'_>> {
        let about_topic = |one: Comparison| {
            let examples = self.lessons_in(&one.topic);
            Advice {
                cost: cost(&examples),
                about: Subject::Topic(one),
                examples,
            }
        };
        let mut advice = Vec::from_iter(self.topics_to_advise_on().map(about_topic));
        advice.extend(self.recurrences().into_iter().take(1).map(|one| Advice {
            cost: cost(&one.0),
            examples: vec![one.0[0]],
            about: Subject::Recurrence(one),
        }));
        advice.retain(|one| one.cost > 0.0);
        advice.sort_by(|a, b| b.cost.total_cmp(&a.cost));
        // A weakness beyond chance is told, however little it has cost so far.
        let mut rank = 0;
        advice.retain(|one| {
            rank += 1;
            rank <= REVIEW.most_advice || one.is_weakness()
        });

        // A move says most about a habit, then about its kind, and least about its circumstances.
        let mut choosers = Vec::from_iter(&mut advice);
        choosers.sort_by_key(|one| match &one.about {
            Subject::Recurrence(_) => 0,
            Subject::Topic(one) if matches!(one.topic, Topic::Kind(_)) => 1,
            Subject::Topic(_) => 2,
        });
        let mut shown = HashSet::new();
        for one in choosers {
            let fresh = one
                .examples
                .iter()
                .filter(|place| shown.insert(place.key()));
            one.examples = fresh.take(REVIEW.examples).copied().collect();
        }
        // It would only say again what other advice has said of the same moves.
        advice.retain(|one| !one.examples.is_empty());
        advice
    }

    /// Each kind of error, and the circumstances that are a weakness or hold many of the errors.
    fn topics_to_advise_on(&self) -> impl Iterator<Item = Comparison> {
        let all = self.compare(Topic::All).errors.actual();
        let is_telling = move |one: &Comparison| {
            let can_be_practised = matches!(
                one.topic,
                Topic::Standing(Standing::Winning)
                    | Topic::Phase(Phase::Endgame)
                    | Topic::TimeLeft(TimeLeft::Little)
            );
            let errors = one.errors.actual();
            let has_many = errors >= REVIEW.least_errors.max(REVIEW.telling_share * all);
            one.is_weakness() || (can_be_practised && has_many)
        };
        let circumstances = [
            self.phases(),
            self.openings(),
            self.standings(),
            self.times_left(),
        ];
        (self.kinds().into_iter()).chain(circumstances.into_iter().flatten().filter(is_telling))
    }
}
