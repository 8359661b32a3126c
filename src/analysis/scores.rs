//! From a position's searches to its moves' scores and verdicts. It is a pure function.
//!
//! A move's score is that of its latest search, corrected by the searches of the position:
//!
//! 1. The move that the position's search chose scores at least what that search saw.
//! 2. The score of another move in a lane is steadied by the depths before its last.
//! 3. The position's search is trusted over those in a lane or on a shortlist that stopped early: its
//!    choice gets its score, and no other move a higher one.
//! 4. A deeper search of the position is trusted in the same way over all that came before it.
//!
//! None of these overrules a confirming search, a mate, the rules or endgame tables.

use std::cmp::Reverse;

use shakmaty::{Move, uci::UciMove};

use super::{
    searches::{
        GLANCE_DEPTH, MoveSearch, Purpose, Question, Search, Searches, move_history,
        position_history,
    },
    verdict::{Verdict, link_to_best},
};
use crate::{
    chess::{
        continuation, notation,
        score::{Mover, Outcome, Score},
    },
    engine::evaluator::{Evaluation, Iteration},
    metric::{
        classify::Thresholds,
        confirmation::History,
        doubt::{Outlook, Trend},
    },
    motif::Evidence,
};

pub(super) struct Scores<'a> {
    pub question: &'a Question<'a>,
    /// Best first.
    pub moves: Vec<ScoredMove<'a>>,
    pub position: &'a Evaluation,
    /// The position's second search, if it has had one.
    pub deeper: Option<&'a Evaluation>,
    glances: &'a [(Move, Evaluation)],
}

pub(super) struct ScoredMove<'a> {
    pub legal: Move,
    pub score: Score<Mover>,
    /// Its latest.
    pub search: &'a MoveSearch,
    is_confirmed: bool,
    /// A search of the position that chose it and went deeper than its own, and so gives its line.
    chosen_by: Option<&'a Iteration>,
}

impl<'a> Scores<'a> {
    pub(super) fn of(searches: &'a Searches<'a>) -> Self {
        let Searches {
            question, position, ..
        } = searches;
        let first_choice = question.choice(position);
        let outlook = position_history(&position.iterations).outlook();
        let mut moves: Vec<ScoredMove> = Vec::new();
        let mut deeper = None;
        for search in &searches.later {
            match search {
                Search::Move(search) => {
                    let mut scored = ScoredMove::new(search);
                    let is_first_choice = Some(search.legal) == first_choice;
                    let is_in_lane = search.purpose == Purpose::InLane;
                    if is_in_lane && !is_first_choice && question.is_steadied() {
                        scored.steady(outlook);
                    }
                    let is_on_shortlist = question.shortlist.is_some() && search.purpose.is_first();
                    if (is_in_lane || is_on_shortlist) && scored.stopped_early() {
                        scored.defer_to(position.last(), is_first_choice);
                    }
                    match deeper {
                        None if is_first_choice => scored.raise_to(position.last()),
                        Some(deeper) if question.choice(deeper) == Some(search.legal) => {
                            scored.defer_to_deeper(deeper.last(), true);
                        }
                        _ => {}
                    }
                    moves.retain(|earlier| earlier.legal != search.legal);
                    moves.push(scored);
                }
                Search::Deeper(search) => {
                    deeper = Some(search);
                    let Some(choice) = question.choice(search) else {
                        continue;
                    };
                    for scored in &mut moves {
                        scored.defer_to_deeper(search.last(), scored.legal == choice);
                    }
                }
            }
        }
        // Of equals the confirmed comes first, then the engine's choice, then the deeper.
        moves.sort_by_cached_key(|one| {
            let rank = (
                one.score,
                one.is_confirmed,
                one.chosen_by.is_some(),
                !one.stopped_early(),
            );
            let name = notation::uci(question.state.position(), one.legal);
            (Reverse(rank), name)
        });
        Self {
            question,
            moves,
            position,
            deeper,
            glances: &searches.glances,
        }
    }

    /// How a move looked at each depth, to an engine that began with no knowledge.
    pub(super) fn impressions(&self, scored: &ScoredMove) -> Vec<(u8, Score<Mover>)> {
        if scored.search.purpose != Purpose::InLane {
            return scored.by_depth().collect();
        }
        let glance = self
            .glances
            .iter()
            .find(|(legal, _)| *legal == scored.legal);
        let mut looks = Vec::from_iter(
            glance
                .into_iter()
                .flat_map(|(_, one)| by_depth(&one.iterations)),
        );
        let glanced = looks.last().map_or(0, |&(depth, _)| depth);
        // A depth in a lane is worth the next one from an empty hash.
        let later = scored.by_depth().filter(|&(depth, _)| depth > glanced);
        looks.extend(
            later.map(|(depth, score)| {
                (depth.saturating_add(u8::from(depth > GLANCE_DEPTH)), score)
            }),
        );
        looks
    }

    pub(super) fn best(&self) -> &ScoredMove<'a> {
        &self.moves[0]
    }

    pub(super) fn get(&self, legal: Move) -> Option<&ScoredMove<'a>> {
        self.moves.iter().find(|one| one.legal == legal)
    }

    /// The move that the position's first search chose.
    pub(super) fn first_choice(&self) -> Option<&ScoredMove<'a>> {
        self.get(self.question.choice(self.position)?)
    }

    /// A move that changes a table's result is bad, however lenient the user's thresholds are.
    pub(super) fn thresholds(&self) -> Thresholds {
        let chosen = self.question.settings.thresholds;
        if self.question.is_exact {
            Thresholds::usual(chosen.scale)
        } else {
            chosen
        }
    }

    /// In the order of the moves, and without reasons.
    pub(super) fn verdicts(&self) -> Vec<Verdict> {
        let mut verdicts = Vec::from_iter(self.moves.iter().map(|one| self.verdict(one)));
        link_to_best(&mut verdicts);
        verdicts
    }

    fn verdict(&self, scored: &ScoredMove) -> Verdict {
        let thresholds = self.thresholds();
        let loss = thresholds.loss(self.best().score, scored.score);
        let after = self.question.state.after(scored.legal);
        let last = scored.search.iterations().last();
        Verdict {
            legal: scored.legal,
            score: scored.score,
            loss,
            class: thresholds.class(loss),
            depth: scored.depth(),
            is_bound: scored.chosen_by.is_none() && last.is_some_and(|last| last.lower_bound),
            table: (self.question.is_exact).then(|| scored.score.eval().outcome()),
            is_too_slow: scored.search.unhurried == Some(Outcome::Win)
                && scored.score.clamped_centipawns() == 0,
            line: continuation::legal_part(after.position(), scored.variation()),
            why: None,
            evidence: Evidence::default(),
            better: None,
        }
    }
}

impl<'a> ScoredMove<'a> {
    fn new(search: &'a MoveSearch) -> Self {
        Self {
            legal: search.legal,
            score: search.score,
            search,
            is_confirmed: search.purpose == Purpose::Confirm,
            chosen_by: None,
        }
    }

    /// One that beats the position's search keeps the engine's own score, since it may be the best.
    fn steady(&mut self, outlook: Outlook) {
        let is_rival = self.search.reached_its_limit() && self.score >= outlook.best;
        if let Some(history) = self.history().filter(|_| !self.is_certain() && !is_rival) {
            self.score = history.steadied(outlook).latest_first[0].min(outlook.best);
        }
    }

    fn raise_to(&mut self, of_position: &Iteration) {
        if self.search.unhurried.is_some() {
            // The tables' score stands, and the engine's choice is the most natural among equals.
            self.is_confirmed = true;
        } else if !self.is_certain() {
            self.score = self.score.max(of_position.score.of_chosen_move());
        }
    }

    fn defer_to(&mut self, of_position: &'a Iteration, is_its_choice: bool) {
        if self.is_certain() {
            return;
        }
        let score = of_position.score.of_chosen_move();
        if is_its_choice {
            self.score = score;
            self.chosen_by = Some(of_position);
        } else {
            self.score = self.score.min(score);
        }
    }

    fn defer_to_deeper(&mut self, deeper: &'a Iteration, is_its_choice: bool) {
        if is_its_choice && !self.is_certain() {
            self.defer_to(deeper, true);
            self.is_confirmed = true;
        } else if !deeper.score.is_mate() {
            self.defer_to(deeper, false);
        }
    }

    /// No further search could change its score: it is confirmed, a mate, or given by the rules or
    /// the tables.
    pub(super) fn is_certain(&self) -> bool {
        self.is_confirmed
            || self.search.evaluation.is_none()
            || self.score.is_mate()
            || self.search.unhurried.is_some()
    }

    /// Its score rests on a search that was neither settled nor confirmed.
    pub(super) fn is_unchecked(&self) -> bool {
        !self.is_confirmed && self.search.purpose != Purpose::Settle
    }

    /// Its score rests on a search that stopped short of the full depth.
    pub(super) fn stopped_early(&self) -> bool {
        self.is_unchecked() && self.chosen_by.is_none() && !self.search.reached_its_limit()
    }

    /// That of the search that gave its score, or 0 if the rules did.
    pub(super) fn depth(&self) -> u8 {
        match self.chosen_by {
            Some(of_position) => of_position.depth,
            None => self.search.iterations().last().map_or(0, |last| last.depth),
        }
    }

    /// The engine's line after it.
    fn variation(&self) -> &'a [UciMove] {
        let of_position = self.chosen_by.map(|search| &search.variation[1..]);
        let own = self.search.iterations().last();
        (of_position.filter(|line| !line.is_empty()))
            .unwrap_or_else(|| own.map_or(&[], |last| &last.variation))
    }

    /// `None` if the rules gave its score.
    pub(super) fn history(&self) -> Option<History> {
        let evaluation = self.search.evaluation.as_ref()?;
        Some(move_history(&evaluation.iterations))
    }

    /// `None` if its score is exact.
    pub(super) fn trend(&self) -> Option<Trend> {
        let history = self.history().filter(|_| self.search.unhurried.is_none())?;
        Some(history.trend(self.search.is_forcing))
    }

    /// Its score at each depth of its search.
    pub(super) fn by_depth(&self) -> impl Iterator<Item = (u8, Score<Mover>)> {
        by_depth(self.search.iterations())
    }
}

fn by_depth(iterations: &[Iteration]) -> impl Iterator<Item = (u8, Score<Mover>)> {
    (iterations.iter()).map(|iteration| (iteration.depth, iteration.score.of_previous_move()))
}
