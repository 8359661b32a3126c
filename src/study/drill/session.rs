//! One run of a drill: which question comes next, and how an answer counts.

use std::collections::{BTreeMap, BTreeSet};

use rand::rngs::StdRng;
use shakmaty::{Move, Position};

use super::{
    deck::{Chapter, Deck, Stop, Written},
    question::{Feedback, Kind, Outcome, Question, Tally},
    schedule::{Card, Memory, Recall, Schedule},
};
use crate::{
    analysis::{Analyser, Effort, Requester},
    chess::{line::Line, state::Status},
    error::{Error, Result},
    metric::classify::Class,
    study::{repertoire::Opponent, sparring},
};

/// A card that was missed comes back after so many other questions.
const REST: usize = 3;

pub(crate) struct Drill {
    deck: Deck,
    schedule: Schedule,
    judge: Analyser,
    opponent: Analyser,
    pub requester: Requester,
    random: StdRng,
    /// What is not due is asked too: each puzzle once, and a repertoire without end.
    pub asks_all: bool,
    tally: Tally,
    solved: BTreeSet<Card>,
    /// The number of questions after which each missed card may come again.
    resting: BTreeMap<Card, usize>,
    round: Option<Round>,
    asked: Option<Asked>,
}

/// One line through a chapter.
#[derive(Clone)]
struct Round {
    chapter: usize,
    stop: usize,
    line: Line,
    has_asked: bool,
    follows_a_mistake: bool,
}

struct Asked {
    question: Question,
    card: Card,
    recall: Recall,
    /// Never empty, and the main one first.
    solutions: Vec<Move>,
    /// A punishment is not in the file, and ends its line.
    round: Option<Round>,
}

impl Drill {
    pub(crate) fn new(
        deck: Deck,
        schedule: Schedule,
        analyser: &Analyser,
        opponent: &Opponent,
        random: StdRng,
    ) -> Self {
        Self {
            deck,
            schedule,
            judge: analyser.with_effort(Effort::PLAYED_MOVES),
            opponent: opponent.seen_by(analyser).with_effort(Effort::LIKELY_MOVES),
            requester: Requester::default(),
            random,
            asks_all: false,
            tally: Tally::default(),
            solved: BTreeSet::new(),
            resting: BTreeMap::new(),
            round: None,
            asked: None,
        }
    }

    pub(crate) fn tally(&self) -> Tally {
        self.tally
    }

    /// What has been learnt since this was last called.
    pub(crate) fn take_progress(&mut self) -> Vec<(Card, Memory)> {
        self.schedule.take_unsaved()
    }

    fn cards(&self) -> BTreeSet<&Card> {
        let mut cards = BTreeSet::new();
        for chapter in &self.deck.chapters {
            cards.extend(
                chapter
                    .stops
                    .iter()
                    .flat_map(|stop| self.cards_at(chapter, stop)),
            );
        }
        cards
    }

    fn cards_at<'a>(
        &'a self,
        chapter: &'a Chapter,
        stop: &'a Stop,
    ) -> impl Iterator<Item = &'a Card> {
        let is_open = move |card: &&Card| {
            (card.mistake(&stop.position)).is_some_and(|mistake| chapter.leaves_open(stop, mistake))
        };
        let punishments = self.schedule.punishments(&stop.epd).filter(is_open);
        stop.card.iter().chain(punishments)
    }

    /// How many moves are new or due, and of how many.
    pub(crate) fn due(&self, now: i64) -> [usize; 2] {
        let cards = self.cards();
        let due = cards.iter().filter(|card| self.schedule.is_due(card, now));
        [due.count(), cards.len()]
    }

    /// When the first move that has been seen is due.
    pub(crate) fn next_due(&self) -> Option<i64> {
        let cards = self.cards().into_iter();
        cards.filter_map(|card| self.schedule.due(card)).min()
    }

    fn questions(&self) -> usize {
        self.tally.right + self.tally.missed
    }

    fn is_wanted(&self, chapter: &Chapter, card: &Card, now: i64) -> bool {
        let is_resting = (self.resting.get(card)).is_some_and(|&end| self.questions() < end);
        let is_extra = self.asks_all && !(chapter.is_puzzle && self.solved.contains(card));
        !is_resting && (is_extra || self.schedule.is_due(card, now))
    }

    fn wanted_stops(&self, chapter: &Chapter, now: i64) -> Vec<bool> {
        chapter.leading_to(|stop| {
            self.cards_at(chapter, stop)
                .any(|card| self.is_wanted(chapter, card, now))
        })
    }

    /// The question that stands, or else the next. `None` when nothing is due.
    pub(crate) async fn question(&mut self, now: i64) -> Result<Option<Question>> {
        while self.asked.is_none() {
            let Some(round) = self.round.take().or_else(|| self.begin(now)) else {
                if self.resting.is_empty() {
                    return Ok(None);
                }
                self.resting.clear();
                continue;
            };
            self.asked = self.advance(round, now).await?;
        }
        Ok(self.asked.as_ref().map(|asked| asked.question.clone()))
    }

    /// What was missed before goes first.
    fn begin(&self, now: i64) -> Option<Round> {
        let chapters = self.deck.chapters.iter().enumerate();
        let wanted = chapters.filter(|(_, chapter)| self.wanted_stops(chapter, now)[0]);
        let (chapter, first) = wanted.min_by_key(|(_, chapter)| {
            let dates = chapter.cards().filter_map(|card| self.schedule.due(card));
            dates.filter(|&due| due <= now).min().unwrap_or(i64::MAX)
        })?;
        Some(Round {
            chapter,
            stop: 0,
            line: Line::new(first.stops[0].position.clone()),
            has_asked: false,
            follows_a_mistake: false,
        })
    }

    /// Plays on to the next question of this line. Our moves that are not due play themselves.
    async fn advance(&mut self, mut round: Round, now: i64) -> Result<Option<Asked>> {
        let wanted = self.wanted_stops(&self.deck.chapters[round.chapter], now);
        loop {
            let chapter = &self.deck.chapters[round.chapter];
            let stop = &chapter.stops[round.stop];
            if let Some(card) = &stop.card
                && (chapter.is_puzzle || self.is_wanted(chapter, card, now))
            {
                return Ok(Some(Asked::in_file(chapter, card.clone(), round)));
            }
            if !(chapter.is_puzzle || wanted[round.stop]) {
                return Ok(None);
            }
            let is_onward = |one: &&Written| {
                one.next
                    .is_some_and(|next| chapter.is_puzzle || wanted[next])
            };
            let onward = Vec::from_iter(stop.moves.iter().filter(is_onward).map(|one| one.legal));
            let (chosen, is_bad) = if chapter.is_puzzle || stop.card.is_some() {
                (onward.first().copied(), false)
            } else {
                let (chances, mistakes) = self.replies(&round, &onward, now).await?;
                let drawn = sparring::draw(&chances, &mut self.random);
                (drawn, drawn.is_some_and(|legal| mistakes.contains(&legal)))
            };
            let Some(chosen) = chosen else {
                return Ok(None);
            };
            round.line.push(chosen)?;
            let written = stop.written(chosen).filter(|_| onward.contains(&chosen));
            let Some((written, next)) = written.and_then(|one| Some((one, one.next?))) else {
                let card = Card::to_punish(&stop.position, chosen);
                return self.punishment(card, round).await.map(Some);
            };
            round.stop = next;
            round.follows_a_mistake =
                is_bad || (stop.card.is_none() && written.is_marked_as_mistake);
        }
    }

    /// The chances of the file's replies and of the tempting mistakes that it lacks, and which are bad.
    async fn replies(
        &self,
        round: &Round,
        onward: &[Move],
        now: i64,
    ) -> Result<(Vec<(Move, f64)>, Vec<Move>)> {
        let chapter = &self.deck.chapters[round.chapter];
        let stop = &chapter.stops[round.stop];
        let state = round.line.end();
        let analysis = self
            .opponent
            .analyse(&state, &[], &self.requester, 0)
            .await?;
        let traps = analysis
            .traps
            .iter()
            .filter(|trap| trap.class == Class::Bad);
        let mut mistakes = Vec::from_iter(traps.map(|trap| trap.legal));
        mistakes.extend(
            self.cards_at(chapter, stop)
                .filter_map(|card| card.mistake(&stop.position)),
        );
        let is_to_punish = |legal: &Move| {
            mistakes.contains(legal)
                && chapter.leaves_open(stop, *legal)
                && self.is_wanted(chapter, &Card::to_punish(&stop.position, *legal), now)
        };
        let chances = (stop.position.legal_moves().into_iter())
            .filter(|legal| onward.contains(legal) || is_to_punish(legal))
            .map(|legal| (legal, analysis.chance_of(legal).unwrap_or_default()));
        Ok((chances.collect(), mistakes))
    }

    async fn punishment(&self, card: Card, round: Round) -> Result<Asked> {
        // Without its past, no repetition can have ended the game.
        let state = Line::new(round.line.end_position().clone()).end();
        let analysis = self.judge.analyse(&state, &[], &self.requester, 0).await?;
        let best = (analysis.best()).ok_or_else(|| {
            Error::Input("a line of the file ends in a draw by the rules".to_owned())
        })?;
        Ok(Asked {
            question: Question {
                kind: Kind::Punishment,
                title: String::new(),
                introduction: String::new(),
                line: round.line,
                is_first: !round.has_asked,
                follows_a_mistake: true,
            },
            card,
            recall: Recall::Unaided,
            solutions: vec![best.legal],
            round: None,
        })
    }

    fn asked(&mut self) -> Result<&mut Asked> {
        (self.asked.as_mut()).ok_or_else(|| Error::Input("no question is open".to_owned()))
    }

    /// The solution, of which the player is to see a part.
    pub(crate) fn hint(&mut self) -> Result<Move> {
        let asked = self.asked()?;
        asked.recall = asked.recall.max(Recall::Hinted);
        Ok(asked.solutions[0])
    }

    /// `None` gives up.
    pub(crate) async fn answer(&mut self, played: Option<Move>, now: i64) -> Result<Feedback> {
        let feedback = self.feedback(played).await?;
        let asked = self.asked()?;
        let card = asked.card.clone();
        // A miss is stored at once, so that leaving does not undo it.
        if matches!(feedback.outcome, Outcome::Wrong | Outcome::Shown)
            && asked.recall != Recall::Missed
        {
            asked.recall = Recall::Missed;
            self.tally.missed += 1;
            self.resting.insert(card.clone(), self.questions() + REST);
            self.schedule.record(&card, Recall::Missed, now)?;
        }
        if let Some(asked) = self.asked.take_if(|_| feedback.outcome.ends_the_question()) {
            if asked.recall != Recall::Missed {
                self.tally.right += 1;
                if self.schedule.is_due(&card, now) {
                    self.schedule.record(&card, asked.recall, now)?;
                }
                self.solved.insert(card);
            }
            self.round = asked
                .round
                .and_then(|round| self.after(round, feedback.played));
        }
        Ok(feedback)
    }

    fn after(&self, mut round: Round, played: Move) -> Option<Round> {
        round.stop = self.stop_of(&round).written(played)?.next?;
        round.line.push(played).ok()?;
        round.has_asked = true;
        Some(round)
    }

    fn stop_of(&self, round: &Round) -> &Stop {
        &self.deck.chapters[round.chapter].stops[round.stop]
    }

    async fn feedback(&mut self, given: Option<Move>) -> Result<Feedback> {
        let asked = self.asked()?;
        let question = asked.question.clone();
        let solutions = asked.solutions.clone();
        let round = asked.round.clone();
        let played = given.unwrap_or(solutions[0]);
        let stop = round.map(|round| self.stop_of(&round));
        let rejected = stop.and_then(|stop| stop.rejected.iter().find(|one| one.legal == played));
        let written = stop.and_then(|stop| stop.written(played)).or(rejected);

        let state = Line::new(question.line.end_position().clone()).end();
        let mut verdict = None;
        if question.kind == Kind::Punishment || !solutions.contains(&played) {
            let analysis = self
                .judge
                .analyse(&state, &[played], &self.requester, 0)
                .await?;
            verdict = analysis.verdict_on(played).cloned();
        }
        let mates = state.after(played).status() == Status::Checkmate;
        let is_mistake = verdict.as_ref().is_some_and(|found| found.is_mistake());
        let outcome = match question.kind {
            _ if given.is_none() => Outcome::Shown,
            _ if solutions.contains(&played) || mates => Outcome::Right,
            _ if is_mistake || rejected.is_some() => Outcome::Wrong,
            Kind::Repertoire => Outcome::NotInRepertoire,
            Kind::Puzzle | Kind::Punishment => Outcome::AlsoGood,
        };
        Ok(Feedback {
            outcome,
            position: state.position().clone(),
            played,
            solution: solutions[0],
            comment: written.map(|one| one.comment.clone()).unwrap_or_default(),
            verdict,
        })
    }
}

impl Asked {
    fn in_file(chapter: &Chapter, card: Card, round: Round) -> Self {
        let moves = chapter.stops[round.stop].moves.iter();
        Self {
            question: Question {
                kind: if chapter.is_puzzle {
                    Kind::Puzzle
                } else {
                    Kind::Repertoire
                },
                title: chapter.title.clone(),
                introduction: chapter.introduction.clone(),
                line: round.line.clone(),
                is_first: !round.has_asked,
                follows_a_mistake: round.follows_a_mistake,
            },
            card,
            recall: Recall::Unaided,
            solutions: moves.map(|written| written.legal).collect(),
            round: Some(round),
        }
    }
}
