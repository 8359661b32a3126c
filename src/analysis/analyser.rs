//! Analyses one position, with whichever evaluator and human model it is given.

use std::sync::Arc;

use futures_util::future::try_join_all;
use shakmaty::Move;

use super::{
    effort::{Effort, Moves},
    metrics,
    requester::Requester,
    result::{self, Analysis},
    risk::{Person, Risk},
    scores::Scores,
    searcher::Searcher,
    searches::Question,
    settings::Settings,
    steps,
    verdict::Verdict,
};
use crate::{
    chess::state::{GameState, Status},
    engine::evaluator::{Evaluator, WorkCounter},
    error::Result,
    human::{Player, model::HumanModel},
    metric::{
        classify::{Class, Flag},
        doubt, shortlist, stakes,
    },
};

/// Raised whenever the same engine and settings would give another analysis, so that no file mixes two methods.
pub(crate) const METHOD: u32 = 7;

/// Analyses positions with a pool of engines, which start when they are first needed and end
/// when the last clone is dropped. Its methods must run in a tokio runtime with I/O and time.
///
/// ```
/// use line_sharpness::{Analyser, Line, Options};
///
/// # #[tokio::main(flavor = "current_thread")]
/// # async fn main() -> Result<(), line_sharpness::Error> {
/// let mut options = Options::default();
/// options.depth = Some(6);
/// options.no_cache = true;
/// let report = Analyser::new(&options)?.position(&Line::parse("e4 e5 Bc4 Nc6 Qh5")?).await?;
/// assert!(report.sharpness > Some(0.5));
/// # Ok(())
/// # }
/// ```
#[derive(Clone)]
pub struct Analyser {
    pub(crate) evaluator: Arc<dyn Evaluator>,
    pub(crate) human_model: Arc<dyn HumanModel>,
    pub(crate) settings: Settings,
    /// Who stands in where a person is needed and the settings have none.
    pub(crate) anyone: Player,
    /// How many searches the evaluator can make at once.
    pub(crate) engines: usize,
}

impl Analyser {
    /// The metrics belong to the analysis that the user asked for, and are left out.
    pub(crate) fn with_effort(&self, effort: Effort) -> Self {
        let mut analyser = self.clone();
        analyser.settings.effort = effort;
        analyser.settings.metrics = false;
        analyser
    }

    pub(crate) fn for_player(&self, player: Option<Player>) -> Self {
        let mut analyser = self.clone();
        analyser.settings.player = player;
        analyser
    }

    pub(crate) fn player_or_anyone(&self) -> Player {
        self.settings.player.unwrap_or(self.anyone)
    }

    /// How many positions to have in hand, so that no engine waits for one's first search.
    pub(crate) fn positions_at_once(&self) -> usize {
        self.engines * 2 + 2
    }

    /// `played` has the moves that will be judged, whose verdicts are therefore confirmed. They
    /// show that the game went on, even if a draw could have been claimed.
    /// `order` is the position's place among the requester's: earlier ones are searched first.
    pub(crate) async fn analyse(
        &self,
        state: &GameState,
        played: &[Move],
        requester: &Requester,
        order: u64,
    ) -> Result<Analysis> {
        let state = &match played {
            [] => state.clone(),
            _ => state.played_on(),
        };
        if state.status() != Status::Playing {
            return self.finished_game(state).await;
        }
        let is_exact = self.evaluator.is_exact_in(state.position())?;
        let person = self.person(state, is_exact).await?;
        let question = Question {
            state,
            settings: &self.settings,
            shortlist: match self.settings.effort.moves {
                Moves::All => None,
                Moves::Likely => person.as_ref().map(|person| shortlist::of(person.guess())),
                Moves::Played => Some(Vec::new()),
            },
            is_exact,
        };
        let searcher = Searcher {
            evaluator: &*self.evaluator,
            question: &question,
            requester,
            order,
            work: WorkCounter::default(),
        };

        let searches = &mut searcher.begin().await?;
        searcher.run(searches, steps::reopen).await?;
        // The published measures are defined on searches of one depth.
        let metrics = (self.settings.metrics).then(|| metrics::measure(&Scores::of(searches)));
        searcher.run(searches, steps::settle).await?;

        // The risk is final before any played move is looked at, so that it cannot depend on it.
        let mut risk = None;
        if let Some(person) = &person {
            let step = |scores: &Scores| {
                let risk = risk.insert(Risk::assess(person, scores));
                steps::confirm_traps(scores, &risk.suspects(self.settings.effort))
            };
            searcher.run(searches, step).await?;
        }
        (searcher.run(searches, |scores| steps::score_played(scores, played))).await?;
        (searcher.run(searches, |scores| steps::confirm_played(scores, played))).await?;

        let (engine, introduction) = self.evaluator.name().await?;
        searcher.work.add(introduction);
        let scores = Scores::of(searches);
        let traps = risk.as_ref().map_or(&[][..], |risk| &risk.traps);
        let mut moves = scores.verdicts();
        let is_named =
            |one: &&mut Verdict| traps.contains(&one.legal) || played.contains(&one.legal);
        try_join_all(
            moves
                .iter_mut()
                .filter(is_named)
                .map(|one| searcher.explain(one)),
        )
        .await?;
        let own_search = scores.position.last();
        Ok(Analysis {
            state: state.clone(),
            engine,
            settings: self.settings,
            own_search: Some((own_search.depth, own_search.score.of_chosen_move())),
            sharpness_range: sharpness_range(&scores),
            flags: flags(state, &moves),
            traps: result::traps_among(&moves, traps),
            risk,
            metrics,
            work: searcher.work.total(),
            moves,
        })
    }

    async fn person(&self, state: &GameState, is_exact: bool) -> Result<Option<Person<'_>>> {
        let is_wanted = self.settings.effort.moves != Moves::Played;
        let Some(player) = self.settings.player.filter(|_| is_wanted) else {
            return Ok(None);
        };
        let person = Person::at(state, &*self.human_model, player, &self.settings, is_exact);
        person.await.map(Some)
    }

    async fn finished_game(&self, state: &GameState) -> Result<Analysis> {
        let (engine, work) = self.evaluator.name().await?;
        Ok(Analysis {
            state: state.clone(),
            engine,
            settings: self.settings,
            moves: Vec::new(),
            own_search: None,

            sharpness_range: None,
            flags: Vec::new(),
            risk: None,
            traps: Vec::new(),
            metrics: None,
            work,
        })
    }
}

/// Only the scores of all moves give a ratio.
fn sharpness_range(scores: &Scores) -> Option<[f64; 2]> {
    if scores.question.shortlist.is_some() {
        return None;
    }
    let trends = Vec::from_iter(scores.moves.iter().map(|one| (one.score, one.trend())));
    doubt::sharpness_range(&scores.thresholds(), &trends)
}

fn flags(state: &GameState, moves: &[Verdict]) -> Vec<Flag> {
    let recaptures = |verdict: &Verdict| {
        verdict.legal.is_capture() && Some(verdict.legal.to()) == state.just_captured_on()
    };
    let mut ok_moves = moves.iter().filter(|verdict| verdict.class == Class::Ok);
    let scores: Vec<_> = moves.iter().map(|verdict| verdict.score).collect();
    result::counts(state, moves).flags(stakes::is_decided(&scores), ok_moves.all(recaptures))
}
