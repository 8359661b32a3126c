//! One run of a drill: which question comes next, and how an answer counts.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use rand::rngs::StdRng;
use shakmaty::{Move, Position};

use super::{
    deck::{Deck, DeckMove, DeckPosition, Exercise},
    question::{AnswerCounts, DrillSummary, Feedback, Grade, Question, QuestionKind},
    queue::Queue,
    schedule::{Attempt, Recall, Schedule},
};
use crate::{
    analysis::{Analyser, Effort, Requester, Verdict},
    chess::{
        line::Line,
        repertoire::Mark,
        side::BySide,
        state::{GameState, Status},
    },
    error::{Error, Result},
    library::{Card, Memory},
    study::{repertoire::Opponent, sparring},
};

/// What was missed is asked again after so many other questions.
const QUESTIONS_BEFORE_RETRY: usize = 3;
/// A mistake that leaves us less than this has only let an advantage go: there is nothing to punish.
const LEAST_ADVANTAGE_CENTIPAWNS: i32 = 50;

pub(crate) struct Drill {
    deck: Deck,
    /// Whoever stores the attempts keeps this up to date.
    pub schedule: Schedule,
    judge: Analyser,
    /// By the side that we play.
    opponents: BySide<Analyser>,
    pub requester: Requester,
    random: StdRng,
    /// What is not due is asked too: each puzzle once, and a repertoire without end.
    pub asks_all: bool,
    asked: usize,
    answers: AnswerCounts,
    /// The day's cards with their ranks, if it keeps to a queue.
    day: Option<(BTreeMap<Card, usize>, Queue)>,
    solved: BTreeSet<Card>,
    /// The later moves of puzzles that were solved in another way.
    sidestepped: BTreeSet<Card>,
    /// Missed questions, the oldest first.
    retries: VecDeque<OpenQuestion>,
    /// The line that is being played, between two of its questions.
    round: Option<Round>,
    open: Option<OpenQuestion>,
}

/// One line through an exercise.
#[derive(Clone)]
struct Round {
    exercise: usize,
    position: usize,
    line: Line,
    has_asked: bool,
    follows_a_mistake: bool,
    /// A puzzle's comments so far, which might give its later moves away.
    held_back: Vec<String>,
}

struct OpenQuestion {
    question: Question,
    card: Card,
    when_asked: Option<Memory>,
    recall: Recall,
    /// Never empty, and the main one first.
    solutions: Vec<Move>,
    /// A punishment has none: it is not in the file, and ends its line.
    round: Option<Round>,
}

impl Drill {
    pub(crate) fn new(
        deck: Deck,
        analyser: &Analyser,
        opponents: &BySide<Opponent>,
        random: StdRng,
    ) -> Self {
        let expecting = |side| opponents.get(side).seen_by(analyser);
        Self {
            deck,
            schedule: Schedule::default(),
            judge: analyser.with_effort(Effort::PLAYED_MOVES),
            opponents: BySide::new(|side| expecting(side).with_effort(Effort::LIKELY_MOVES)),
            requester: Requester::default(),
            random,
            asks_all: false,
            asked: 0,
            answers: AnswerCounts::default(),
            day: None,
            solved: BTreeSet::new(),
            sidestepped: BTreeSet::new(),
            retries: VecDeque::new(),
            round: None,
            open: None,
        }
    }

    /// Asks only the day's cards, in their order.
    pub(crate) fn keep_to(&mut self, queue: Queue) {
        self.day = Some((queue.ranks(&self.schedule), queue));
    }

    #[cfg(feature = "server")]
    pub(crate) fn bookmark(&self) -> super::Bookmark {
        super::Bookmark {
            asked: self.asked,
            answers: self.answers,
            open: self
                .open
                .as_ref()
                .map(|open| (open.card.clone(), open.recall)),
        }
    }

    /// Goes on from a drill that had come so far. No two questions get one number, and the open one keeps
    /// its own if it comes first again.
    #[cfg(feature = "server")]
    pub(crate) async fn resume(&mut self, bookmark: super::Bookmark, now: i64) -> Result<()> {
        (self.asked, self.answers) = (bookmark.asked, bookmark.answers);
        self.question(now).await?;
        if let Some((open, (card, recall))) = self.open.as_mut().zip(bookmark.open)
            && open.card == card
        {
            (self.asked, open.question.number, open.recall) =
                (bookmark.asked, bookmark.asked, recall);
        }
        Ok(())
    }

    pub(crate) fn summary(&self, now: i64) -> DrillSummary {
        let mut cards = BTreeSet::new();
        for exercise in &self.deck.exercises {
            let positions = exercise.positions.iter();
            cards.extend(positions.flat_map(|here| exercise.cards_at(here, &self.schedule)));
        }
        cards.retain(|card| self.rank(card).is_some());
        let due = cards.iter().filter(|card| self.schedule.is_due(card, now));
        let waits = cards
            .iter()
            .filter_map(|card| Some(self.schedule.due(card)? - now));
        let queue = self.day.as_ref().map(|(_, queue)| queue);
        DrillSummary {
            due: match queue {
                Some(_) => BTreeSet::from_iter(due.map(|card| self.rank(card))).len(),
                None => due.count(),
            },
            moves: queue.map_or(cards.len(), |queue| queue.size),
            later: queue.map_or(0, |queue| queue.later),
            answers: self.answers,
            wait: waits.chain(queue.and_then(|queue| queue.wait)).min(),
        }
    }

    /// Its place in the day's queue. Without a queue all are equal. `None` if it is not to be asked.
    fn rank(&self, card: &Card) -> Option<usize> {
        let rank = self
            .day
            .as_ref()
            .map_or(Some(&0), |(ranks, _)| ranks.get(card));
        rank.copied().filter(|_| !self.schedule.is_dropped(card))
    }

    fn is_wanted(&self, exercise: &Exercise, card: &Card, now: i64) -> bool {
        let awaits_retry = self.retries.iter().any(|retry| retry.card == *card);
        // Only a file's repertoire goes on without end.
        let is_done = (exercise.is_puzzle || self.day.is_some()) && self.solved.contains(card);
        let is_due = (self.asks_all && !is_done) || self.schedule.is_due(card, now);
        is_due && !awaits_retry && !self.sidestepped.contains(card) && self.rank(card).is_some()
    }

    /// Of the cards that are wanted in an exercise.
    fn best_rank(&self, exercise: &Exercise, now: i64) -> Option<usize> {
        let cards = exercise
            .positions
            .iter()
            .flat_map(|here| exercise.cards_at(here, &self.schedule));
        cards
            .filter(|card| self.is_wanted(exercise, card, now))
            .filter_map(|card| self.rank(card))
            .min()
    }

    /// In a queue the opponent's move is no guess, and takes no search: it leads to the most valuable
    /// card that can still be reached, or is the mistake that this card is about.
    fn reply_in_queue(&self, round: &Round, now: i64) -> Option<Move> {
        let exercise = &self.deck.exercises[round.exercise];
        let own = |here: &DeckPosition| {
            let wanted = exercise
                .cards_at(here, &self.schedule)
                .filter(|card| self.is_wanted(exercise, card, now));
            wanted
                .filter_map(|card| Some((self.rank(card)?, card.mistake(&here.position))))
                .min_by_key(|&(rank, _)| rank)
        };
        let mut best: Vec<Option<(usize, Option<Move>)>> = vec![None; exercise.positions.len()];
        for (index, here) in exercise
            .positions
            .iter()
            .enumerate()
            .skip(round.position)
            .rev()
        {
            let onward = here
                .moves
                .iter()
                .filter_map(|one| Some((best[one.next?]?.0, Some(one.written.played))));
            best[index] = onward.chain(own(here)).min_by_key(|&(rank, _)| rank);
        }
        best[round.position]?.1
    }

    /// For each position, whether there is something to ask in it or after it.
    fn wanted_positions(&self, exercise: &Exercise, now: i64) -> Vec<bool> {
        exercise.leading_to(|here| {
            (exercise.cards_at(here, &self.schedule))
                .any(|card| self.is_wanted(exercise, card, now))
        })
    }

    pub(crate) fn open_question(&self) -> Option<&Question> {
        self.open.as_ref().map(|open| &open.question)
    }

    /// The question that stands, or else the next. `None` when nothing is due.
    pub(crate) async fn question(&mut self, now: i64) -> Result<Option<Question>> {
        if self.open.is_none()
            && let Some(mut next) = self.next_question(now).await?
        {
            self.asked += 1;
            next.question.number = self.asked;
            next.when_asked = self.schedule.memory(&next.card);
            self.retries.retain(|retry| retry.card != next.card);
            self.open = Some(next);
        }
        Ok(self.open_question().cloned())
    }

    async fn next_question(&mut self, now: i64) -> Result<Option<OpenQuestion>> {
        loop {
            // A retry interrupts a repertoire's line, but waits for the end of a puzzle.
            let exercises = &self.deck.exercises;
            let is_in_puzzle = (self.round.iter()).any(|round| exercises[round.exercise].is_puzzle);
            let is_ready =
                |retry: &OpenQuestion| self.asked >= retry.question.number + QUESTIONS_BEFORE_RETRY;
            if !is_in_puzzle && self.retries.front().is_some_and(is_ready) {
                return Ok(self.retries.pop_front());
            }
            let Some(round) = self.round.take().or_else(|| self.begin(now)) else {
                return Ok(self.retries.pop_front());
            };
            if let Some(next) = self.advance(round, now).await? {
                return Ok(Some(next));
            }
        }
    }

    /// In a queue the most valuable exercise goes first. Otherwise it is the one that has been due for
    /// longest, and new ones go last.
    fn begin(&self, now: i64) -> Option<Round> {
        let exercises = self.deck.exercises.iter().enumerate();
        let wanted = exercises.filter(|(_, exercise)| self.wanted_positions(exercise, now)[0]);
        let (index, exercise) = wanted.min_by_key(|(_, exercise)| {
            let dates = exercise.cards().filter_map(|card| self.schedule.due(card));
            let rank = self.best_rank(exercise, now);
            (
                rank,
                dates.filter(|&due| due <= now).min().unwrap_or(i64::MAX),
            )
        })?;
        Some(Round {
            exercise: index,
            position: 0,
            line: Line::new(exercise.positions[0].position.clone()),
            has_asked: false,
            follows_a_mistake: false,
            held_back: Vec::new(),
        })
    }

    /// Plays on to the next question of this line. Our moves that are not due play themselves.
    async fn advance(&mut self, mut round: Round, now: i64) -> Result<Option<OpenQuestion>> {
        let exercise = &self.deck.exercises[round.exercise];
        let wanted = self.wanted_positions(exercise, now);
        let goes_on_to = |position: usize| exercise.is_puzzle || wanted[position];
        while goes_on_to(round.position) {
            let here = &exercise.positions[round.position];
            if let Some(card) = &here.card
                && (exercise.is_puzzle || self.is_wanted(exercise, card, now))
            {
                return Ok(Some(OpenQuestion::in_file(exercise, card.clone(), round)));
            }
            let is_onward = |one: &&DeckMove| one.next.is_some_and(goes_on_to);
            let onward = here.moves.iter().filter(is_onward);
            let onward = Vec::from_iter(onward.map(|one| one.written.played));
            let (chosen, mistakes) = if exercise.is_puzzle || here.card.is_some() {
                (onward.first().copied(), Vec::new())
            } else if self.day.is_some() {
                (self.reply_in_queue(&round, now), Vec::new())
            } else {
                let (chances, mistakes) = self.replies(&round, &onward, now).await?;
                (sparring::draw(&chances, &mut self.random), mistakes)
            };
            let Some(chosen) = chosen else { break };
            round.line.push(chosen)?;
            let in_file = here.find(chosen).filter(is_onward);
            let Some((written, next)) = in_file.and_then(|one| Some((&one.written, one.next?)))
            else {
                let card = Card::to_punish(&here.position, chosen);
                return self.punishment(card, round).await.map(Some);
            };
            round.position = next;
            round.follows_a_mistake =
                mistakes.contains(&chosen) || (here.card.is_none() && written.mark != Mark::None);
        }
        Ok(None)
    }

    /// The chances of the file's replies and of the tempting mistakes that it lacks, and which are bad.
    async fn replies(
        &self,
        round: &Round,
        onward: &[Move],
        now: i64,
    ) -> Result<(Vec<(Move, f64)>, Vec<Move>)> {
        let exercise = &self.deck.exercises[round.exercise];
        let here = self.position_of(round);
        let state = round.line.end();
        let opponent = self.opponents.get(exercise.side);
        let analysis = opponent.analyse(&state, &[], &self.requester, 0).await?;
        let can_be_punished = |trap: &&Verdict| {
            trap.is_error() && trap.score.clamped_centipawns() <= -LEAST_ADVANTAGE_CENTIPAWNS
        };
        let traps = analysis.traps.iter().filter(can_be_punished);
        let mut mistakes = Vec::from_iter(traps.map(|trap| trap.legal));
        let punished_before = exercise.cards_at(here, &self.schedule);
        mistakes.extend(punished_before.filter_map(|card| card.mistake(&here.position)));
        let is_to_punish = |legal: &Move| {
            mistakes.contains(legal)
                && exercise.leaves_open(here, *legal)
                && self.is_wanted(exercise, &Card::to_punish(&here.position, *legal), now)
        };
        let chances = (here.position.legal_moves().into_iter())
            .filter(|legal| onward.contains(legal) || is_to_punish(legal))
            .map(|legal| (legal, analysis.chance_of(legal).unwrap_or_default()));
        Ok((chances.collect(), mistakes))
    }

    async fn punishment(&self, card: Card, round: Round) -> Result<OpenQuestion> {
        // Without its past, no repetition can have ended the game.
        let state = GameState::new(round.line.end_position().clone());
        let analysis = self.judge.analyse(&state, &[], &self.requester, 0).await?;
        let best = (analysis.best()).ok_or_else(|| {
            Error::Input("a line of the file ends in a draw by the rules".to_owned())
        })?;
        let question = Question {
            follows_a_mistake: true,
            ..round.question(QuestionKind::Punishment)
        };
        Ok(OpenQuestion::new(question, card, vec![best.legal], None))
    }

    fn position_of(&self, round: &Round) -> &DeckPosition {
        &self.deck.exercises[round.exercise].positions[round.position]
    }

    /// The solution, of which the player is to see a part.
    pub(crate) fn hint(&mut self) -> Result<Move> {
        let open = self.open.as_mut().ok_or_else(no_question)?;
        open.recall = open.recall.max(Recall::Hinted);
        Ok(open.solutions[0])
    }

    /// Ends the open question unanswered, and gives the cards that are not to be asked again.
    pub(crate) fn drop_question(&mut self) -> Result<Vec<Card>> {
        let open = self.open.take().ok_or_else(no_question)?;
        let mut cards = self.puzzle_of(&open);
        cards.push(open.card);
        self.retries.retain(|retry| !cards.contains(&retry.card));
        Ok(cards)
    }

    /// All the cards of the question's puzzle, if it is from one.
    fn puzzle_of(&self, open: &OpenQuestion) -> Vec<Card> {
        let exercise = open
            .round
            .as_ref()
            .map(|round| &self.deck.exercises[round.exercise]);
        let puzzle = exercise.filter(|exercise| exercise.is_puzzle);
        puzzle
            .into_iter()
            .flat_map(Exercise::cards)
            .cloned()
            .collect()
    }

    /// `None` gives up. An attempt comes with the first miss, so that leaving does not undo it, or
    /// else with the answer that ends the question.
    pub(crate) async fn answer(
        &mut self,
        played: Option<Move>,
    ) -> Result<(Feedback, Option<Attempt>)> {
        let feedback = self.feedback(played).await?;
        let mut open = self.open.take().ok_or_else(no_question)?;
        let is_counted = open.recall == Recall::Missed;
        if matches!(feedback.grade, Grade::Wrong | Grade::Shown) {
            open.recall = Recall::Missed;
        }
        let counts_now = !is_counted && feedback.grade != Grade::NotInRepertoire;
        let attempt = counts_now.then(|| self.count(&open));
        if feedback.grade.ends_the_question() {
            self.close(open, feedback.played);
        } else {
            self.open = Some(open);
        }
        Ok((feedback, attempt))
    }

    fn count(&mut self, open: &OpenQuestion) -> Attempt {
        if open.recall == Recall::Missed {
            self.answers.missed += 1;
        } else {
            self.answers.right += 1;
            self.solved.insert(open.card.clone());
        }
        Attempt {
            card: open.card.clone(),
            recall: open.recall,
            when_asked: open.when_asked,
        }
    }

    fn close(&mut self, mut open: OpenQuestion, played: Move) {
        if !open.question.is_retry {
            self.round = (open.round.clone()).and_then(|round| self.after(round, played));
            if self.round.is_none() {
                let later = self
                    .puzzle_of(&open)
                    .into_iter()
                    .skip_while(|card| *card != open.card);
                self.sidestepped.extend(later.skip(1));
            }
        }
        if open.recall == Recall::Missed {
            open.recall = Recall::Unaided;
            open.question.is_retry = true;
            self.retries.push_back(open);
        }
    }

    fn after(&self, mut round: Round, played: Move) -> Option<Round> {
        let chosen = self.position_of(&round).find(played)?;
        round.position = chosen.next?;
        round.line.push(played).ok()?;
        round.has_asked = true;
        if self.deck.exercises[round.exercise].is_puzzle {
            round.held_back.push(chosen.written.comment.clone());
        }
        Some(round)
    }

    /// Even the file's own move is judged, since a file may be wrong.
    async fn feedback(&self, given: Option<Move>) -> Result<Feedback> {
        let open = self.open.as_ref().ok_or_else(no_question)?;
        let (kind, solution) = (open.question.kind, open.solutions[0]);
        let played = given.unwrap_or(solution);
        let state = GameState::new(open.question.line.end_position().clone());
        let named = [played];
        let analysis = self.judge.analyse(&state, &named, &self.requester, 0);
        let verdict = analysis.await?.verdict_on(played).cloned();

        let round = open.round.as_ref();
        let in_file = round.and_then(|round| self.position_of(round).find(played));
        let mates = state.after(played).status() == Status::Checkmate;
        let is_wrong = verdict.as_ref().is_some_and(|found| found.is_mistake())
            || in_file.is_some_and(|one| one.written.is_warning);
        let grade = match kind {
            _ if given.is_none() => Grade::Shown,
            _ if open.solutions.contains(&played) || mates => Grade::Right,
            _ if is_wrong => Grade::Wrong,
            QuestionKind::Repertoire => Grade::NotInRepertoire,
            QuestionKind::Puzzle | QuestionKind::Punishment => Grade::AlsoGood,
        };
        let asks_more = |(round, next): (&Round, usize)| {
            let later = &self.deck.exercises[round.exercise].positions[next..];
            later.iter().any(|one| one.card.is_some())
        };
        let puzzle_goes_on = kind == QuestionKind::Puzzle
            && (round.zip(in_file.and_then(|one| one.next))).is_some_and(asks_more);
        let mut comments = round.map_or(Vec::new(), |round| round.held_back.clone());
        comments.extend(in_file.map(|one| one.written.comment.clone()));
        comments.retain(|comment| !puzzle_goes_on && !comment.is_empty());
        Ok(Feedback {
            grade,
            kind,
            position: state.position().clone(),
            played,
            solution,
            puzzle_goes_on,
            comment: comments.join(" "),
            verdict,
        })
    }
}

fn no_question() -> Error {
    Error::Input("no question is open".to_owned())
}

impl Round {
    /// It gets its number when it is asked.
    fn question(&self, kind: QuestionKind) -> Question {
        Question {
            number: 0,
            kind,
            title: String::new(),
            introduction: String::new(),
            line: self.line.clone(),
            is_first: !self.has_asked,
            is_retry: false,
            follows_a_mistake: self.follows_a_mistake,
        }
    }
}

impl OpenQuestion {
    fn new(question: Question, card: Card, solutions: Vec<Move>, round: Option<Round>) -> Self {
        Self {
            question,
            card,
            when_asked: None,
            recall: Recall::Unaided,
            solutions,
            round,
        }
    }

    fn in_file(exercise: &Exercise, card: Card, round: Round) -> Self {
        let kind = if exercise.is_puzzle {
            QuestionKind::Puzzle
        } else {
            QuestionKind::Repertoire
        };
        let question = Question {
            title: exercise.title.clone(),
            introduction: exercise.introduction.clone(),
            ..round.question(kind)
        };
        let moves = exercise.positions[round.position].moves.iter();
        let solutions = moves.filter(|one| !one.written.is_warning);
        let solutions = solutions.map(|one| one.written.played).collect();
        Self::new(question, card, solutions, Some(round))
    }
}
