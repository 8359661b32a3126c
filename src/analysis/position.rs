//! Builds the report of one position.

use std::cmp::Reverse;

use shakmaty::{Move, Position};

use super::{
    Analyser, Errand, metrics,
    reports::{EngineName, MoveReport, Played, PositionReport, ReportSettings, SCHEMA},
    risk,
    scoring::{Scores, Scoring},
    settings::Settings,
};
use crate::{
    chess::{
        fen, notation,
        state::{GameState, Status},
    },
    engine::evaluator::{Evaluation, Evaluator, Limit, Work},
    error::Result,
    metric::{
        classify::{Class, Counts},
        doubt,
    },
};

impl Analyser {
    /// `order` is the position's place in its errand: earlier ones are searched first.
    pub(crate) async fn analyse(
        &self,
        state: &GameState,
        played: Option<Move>,
        errand: &Errand,
        order: u64,
    ) -> Result<PositionReport> {
        let mut report = blank_report(state, &self.settings);
        if report.status == Status::Playing {
            let scoring =
                Scoring { evaluator: &*self.cache, settings: &self.settings, state, errand, order };
            let maia = async {
                match self.human_model.as_ref().filter(|_| self.settings.player.is_some()) {
                    Some(model) => model.1.move_chances(state.canonical()).await.map(Some),
                    None => Ok(None),
                }
            };
            let (mut scores, maia) = tokio::try_join!(scoring.run(), maia)?;
            report.metrics =
                self.settings.metrics.then(|| metrics::measure(state.position(), &scores));
            fill(&mut report, state, &mut scores);
            if let Some(player) = &self.settings.player {
                risk::assess(&mut report, state, &scores, player, maia);
            }
        }
        let (name, work) = self.cache.name().await?;
        report.engine.name = name;
        report.work += work;
        report.played = played.map(|played| {
            let uci = notation::uci(state.position(), played);
            match report.moves.iter().find(|one| one.uci == uci) {
                Some(scored) => Played::Scored(scored.clone()),
                None => Played::Unscored { san: notation::san(state.position(), played), uci },
            }
        });
        risk::judge_played(&mut report);
        Ok(report)
    }
}

fn blank_report(state: &GameState, settings: &Settings) -> PositionReport {
    let (depth, movetime) = match settings.limit {
        Limit::Depth(depth) => (depth, None),
        Limit::Milliseconds(time) => (0, Some(time)),
    };
    PositionReport {
        schema: SCHEMA,
        engine: EngineName { name: String::new() },
        depth,
        settings: ReportSettings {
            thresholds: settings.thresholds,
            exhaustive: settings.exhaustive,
            movetime,
        },
        fen: fen::write(state.position()),
        turn: state.position().turn().into(),
        status: state.status(),
        eval: None,
        counts: Counts::default(),
        sharpness: None,
        sharpness_range: None,
        flags: Vec::new(),
        moves: Vec::new(),
        risk: None,
        metrics: None,
        played: None,
        searched_eval: None,
        work: Work::default(),
    }
}

fn fill(report: &mut PositionReport, state: &GameState, scores: &mut Scores) {
    let (position, thresholds) = (state.position(), report.settings.thresholds);
    scores
        .moves
        .sort_by_cached_key(|one| (Reverse(one.score), notation::uci(position, one.candidate)));
    let Some(best) = scores.moves.first().map(|best| best.score) else { return };
    let mut every_ok_move_recaptures = true;
    for scored in &scores.moves {
        let loss = thresholds.loss(best, scored.score);
        let (class, last) = (thresholds.class(loss), scored.search.as_ref().map(Evaluation::last));
        let recaptures = scored.candidate.is_capture()
            && Some(scored.candidate.to()) == state.just_captured_on();
        every_ok_move_recaptures &= class != Class::Ok || recaptures;
        report.moves.push(MoveReport {
            san: notation::san(position, scored.candidate),
            uci: notation::uci(position, scored.candidate),
            eval: scored.score.for_white(position.turn()),
            loss,
            class,
            depth: last.map_or(0, |last| last.depth),
            probability: None,
            bound: last.is_some_and(|last| last.lower_bound),
            continuation: last.map(|last| last.variation.clone()).unwrap_or_default(),
        });
    }
    if report.settings.movetime.is_some() {
        report.depth = scores.root.last().depth;
    }
    report.eval = Some(best.for_white(position.turn()));
    report.searched_eval =
        Some(scores.root.last().score.of_chosen_move().for_white(position.turn()));
    report.counts = Counts::of(report.moves.iter().map(|one| one.class));
    report.sharpness = report.counts.sharpness();
    let uncertain = scores.moves.iter().map(|one| (one.score, one.trend()));
    report.sharpness_range = doubt::sharpness_range(&thresholds, &uncertain.collect::<Vec<_>>());
    report.flags = report.counts.flags(best, every_ok_move_recaptures);
    report.work = scores.work;
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::{
        analysis::{Options, scoring::Scoring},
        chess::{
            random_games,
            score::{Eval, Score},
        },
        engine::evaluator::{Iteration, Priority, Request},
    };

    /// Scores a position by a hash of its pieces as the side to move sees them, differently at each depth.
    struct ColourBlind;

    impl Evaluator for ColourBlind {
        fn name(&self) -> futures_util::future::BoxFuture<'_, Result<(String, Work)>> {
            Box::pin(async { Ok(Default::default()) })
        }

        fn evaluate(
            &self,
            request: Request,
            _: Priority,
        ) -> futures_util::future::BoxFuture<'_, Result<(Evaluation, Work)>> {
            let mut board = request.position.reached.board().clone();
            if request.position.reached.turn().is_black() {
                board.mirror();
            }
            let seed = (board.white().0 ^ board.black().0.rotate_left(7))
                .wrapping_mul(0x9E37_79B9_7F4A_7C15)
                >> 40;
            let iteration = |depth: u8| Iteration {
                depth,
                score: Score::new(Eval::Cp(
                    (seed % 400) as i32 - 200 + (seed * u64::from(depth) % 23) as i32,
                )),
                lower_bound: false,
                nodes: 1,
                wdl: None,
                variation: Vec::new(),
            };
            let whole =
                Evaluation { iterations: (1..=15).map(iteration).collect(), complete: true };
            Box::pin(async move { Ok((whole.replay(&request).unwrap(), Work::default())) })
        }
    }

    fn report(position: shakmaty::Chess, exhaustive: bool) -> PositionReport {
        let settings = Settings::new(&Options { exhaustive, ..Options::default() }).unwrap();
        let (state, errand) = (GameState::new(position), Errand::default());
        let scoring = Scoring {
            evaluator: &ColourBlind,
            settings: &settings,
            state: &state,
            errand: &errand,
            order: 0,
        };
        let mut report = blank_report(&state, &settings);
        if report.status == Status::Playing {
            fill(
                &mut report,
                &state,
                &mut futures_util::FutureExt::now_or_never(scoring.run()).unwrap().unwrap(),
            );
        }
        report
    }

    proptest! {
        #![proptest_config(random_games::seeded(200))]

        #[test]
        fn swapping_the_colours_keeps_the_classes(line in random_games::lines(80)) {
            let position = line.end_position().clone();
            let mut swapped = position.to_setup(shakmaty::EnPassantMode::Legal);
            swapped.mirror();
            let swapped = report(fen::legal_position(swapped, position.castles().mode().is_chess960()).unwrap(), true);
            let original = report(position, true);
            prop_assert_eq!((original.counts, original.sharpness), (swapped.counts, swapped.sharpness));
            for one in &original.moves {
                let uci = one.uci.parse::<shakmaty::uci::UciMove>().unwrap().to_mirrored().to_string();
                let twin = swapped.moves.iter().find(|twin| twin.uci == uci).unwrap();
                prop_assert_eq!((one.class, one.loss), (twin.class, twin.loss));
                prop_assert_eq!(one.eval.clamped_centipawns(), -twin.eval.clamped_centipawns());
            }
        }

        #[test]
        fn the_counts_add_up_and_the_best_move_gets_the_full_depth(line in random_games::lines(80)) {
            let report = report(line.end_position().clone(), false);
            let Counts { legal, ok, inaccurate, bad } = report.counts;
            prop_assert_eq!((legal, report.moves.len()), (ok + inaccurate + bad, legal));
            if let (Some(best), Some(sharpness), Some([low, high])) = (report.moves.first(), report.sharpness, report.sharpness_range) {
                prop_assert_eq!(legal, line.end_position().legal_moves().len());
                prop_assert!(best.loss == 0.0 && [0, 15].contains(&best.depth));
                prop_assert!(report.moves.is_sorted_by(|a, b| a.loss <= b.loss));
                prop_assert!(0.0 <= low && low <= sharpness && sharpness <= high && high < 1.0);
            }
        }
    }
}
