//! Analyses one position, with whichever evaluator and human model it is given.

use std::sync::Arc;

use shakmaty::Move;

use super::{
    checks::Checks,
    effort::{Effort, Moves},
    metrics,
    requester::Requester,
    result::{self, Analysis},
    risk::{Person, Risk},
    scores::Scores,
    scoring::Scoring,
    settings::Settings,
    verdict::{Verdict, link_to_best},
};
use crate::{
    chess::{
        continuation,
        state::{GameState, Status},
    },
    engine::evaluator::{Evaluator, Work},
    error::Result,
    human::{Player, model::HumanModel},
    metric::{
        classify::{Class, Flag, Thresholds},
        doubt, shortlist, stakes,
    },
};

/// Raised whenever the same engine and settings would give another analysis, so that no file mixes two methods.
pub(crate) const METHOD: u32 = 4;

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

    /// How many positions to have in hand, so that no engine waits for one's first search.
    pub(crate) fn positions_at_once(&self) -> usize {
        self.engines * 2 + 2
    }

    /// `played` has the moves that will be judged, whose verdicts are therefore confirmed.
    /// `order` is the position's place among the requester's: earlier ones are searched first.
    pub(crate) async fn analyse(
        &self,
        state: &GameState,
        played: &[Move],
        requester: &Requester,
        order: u64,
    ) -> Result<Analysis> {
        if state.status() != Status::Playing {
            return self.finished_game(state).await;
        }
        let person = self.person(state).await?;
        let effort = self.settings.effort;
        let shortlist = match effort.moves {
            Moves::All => None,
            Moves::Likely => person.as_ref().map(|person| shortlist::of(person.guess())),
            Moves::Played => Some(Vec::new()),
        };
        let scoring = Scoring {
            evaluator: &*self.evaluator,
            settings: &self.settings,
            state,
            requester,
            order,
            shortlist,
        };
        let mut scores = scoring.run().await?;
        // The published measures are defined on searches of one depth.
        let metrics = (self.settings.metrics).then(|| metrics::measure(state.position(), &scores));
        let checks = Checks::new(&scoring)?;
        checks.settle(&mut scores).await?;

        // A move that changes a table's result is bad, however lenient the thresholds.
        let thresholds = &if checks.is_exact {
            Thresholds::new(self.settings.thresholds.scale, None, None)?
        } else {
            self.settings.thresholds
        };
        // The risk is final before any played move is looked at.
        let mut risk = None;
        while let Some(person) = &person {
            let moves = verdicts(state, &scores, thresholds, checks.is_exact);
            let assessed = risk.insert(Risk::assess(person, state, &scores, &moves));
            if effort.moves != Moves::All {
                assessed.allow_for_unscored(person, effort);
            }
            let traps = &assessed.traps;
            if !checks.for_traps().confirm(&mut scores, traps).await? {
                break;
            }
        }
        let trap_moves = risk.as_ref().map_or(&[][..], |risk| &risk.traps);
        let before_play = explained(
            state,
            verdicts(state, &scores, thresholds, checks.is_exact),
            trap_moves,
        );
        let traps = (trap_moves.iter())
            .filter_map(|&legal| before_play.iter().find(|verdict| verdict.legal == legal))
            .cloned()
            .collect();

        let mut moves = before_play;
        let mut has_changed = scoring.include(&mut scores, played).await?;
        while checks.confirm(&mut scores, played).await? {
            has_changed = true;
        }
        if has_changed {
            moves = explained(
                state,
                verdicts(state, &scores, thresholds, checks.is_exact),
                trap_moves,
            );
        }
        let moves = explained(state, moves, played);
        let trends: Vec<_> = scores
            .moves
            .iter()
            .map(|one| (one.score, one.trend()))
            .collect();
        let own_search = scores.root.last();
        let (engine, introduction) = self.evaluator.name().await?;
        Ok(Analysis {
            state: state.clone(),
            engine,
            settings: self.settings,
            own_search: Some((own_search.depth, own_search.score.of_chosen_move())),

            sharpness_range: doubt::sharpness_range(thresholds, &trends)
                .filter(|_| scoring.shortlist.is_none()),
            flags: flags(state, &moves),
            risk,
            traps,
            metrics,
            work: [scores.work, introduction].into_iter().sum::<Work>(),
            moves,
        })
    }

    async fn person(&self, state: &GameState) -> Result<Option<Person<'_>>> {
        let is_wanted = self.settings.effort.moves != Moves::Played;
        let Some(player) = self.settings.player.filter(|_| is_wanted) else {
            return Ok(None);
        };
        let is_exact = self.evaluator.is_exact_in(state.position())?;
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

fn verdicts(
    state: &GameState,
    scores: &Scores,
    thresholds: &Thresholds,
    is_exact: bool,
) -> Vec<Verdict> {
    let best = scores.best().score;
    (scores.moves.iter())
        .map(|scored| {
            let loss = thresholds.loss(best, scored.score);
            let after = state.after(scored.candidate);
            Verdict {
                legal: scored.candidate,
                score: scored.score,
                loss,
                class: thresholds.class(loss),
                depth: scored.depth(),
                is_bound: scored.is_bound(),
                is_too_slow: scored.is_too_slow(),
                line: continuation::legal_part(after.position(), scored.variation()),
                why: None,
                better: None,
                table: is_exact.then(|| scored.score.eval().outcome()),
            }
        })
        .collect()
}

fn explained(state: &GameState, mut moves: Vec<Verdict>, named: &[Move]) -> Vec<Verdict> {
    link_to_best(&mut moves);
    for verdict in &mut moves {
        if named.contains(&verdict.legal) {
            verdict.why = verdict.reason(state);
        }
    }
    moves
}

fn flags(state: &GameState, moves: &[Verdict]) -> Vec<Flag> {
    let recaptures = |verdict: &Verdict| {
        verdict.legal.is_capture() && Some(verdict.legal.to()) == state.just_captured_on()
    };
    let mut ok_moves = moves.iter().filter(|verdict| verdict.class == Class::Ok);
    let scores: Vec<_> = moves.iter().map(|verdict| verdict.score).collect();
    result::counts(state, moves).flags(stakes::is_decided(&scores), ok_moves.all(recaptures))
}
