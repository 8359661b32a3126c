//! An evaluator whose scores are the tables' own wherever they cover a position.

use std::sync::Arc;

use futures_util::future::BoxFuture;
use shakmaty::{CastlingMode, Chess, Position, uci::UciMove};

use super::prober::{Entry, Settled, Tables, after};
use crate::{
    chess::score::{Eval, Outcome, Score},
    engine::evaluator::{Evaluation, Evaluator, Priority, Request, Series, Work, one_by_one},
    error::Result,
};

/// The engine is still asked, for what the tables do not hold: a mate's length, and natural moves.
pub(crate) struct WithTables {
    pub tables: Tables,
    pub engine: Arc<dyn Evaluator>,
}

impl WithTables {
    fn correct(
        &self,
        search: &mut Evaluation,
        position: &Chess,
        entry: Entry,
        settled: &mut Settled,
    ) -> Result<()> {
        let is_true_mate = |eval| match eval {
            Eval::Mate(1..) => entry.outcome == Outcome::Win,
            Eval::Mate(_) => entry.outcome == Outcome::Loss,
            _ => false,
        };
        let line = self.sound_line(position, entry, &search.last().variation, settled)?;
        for iteration in &mut search.iterations {
            if !is_true_mate(iteration.score.eval()) {
                iteration.score = Score::new(entry.eval());
            }
            iteration.lower_bound = false;
            iteration.variation.clone_from(&line);
            iteration.wdl = Some(match entry.outcome {
                Outcome::Win => [1000, 0, 0],
                Outcome::Draw => [0, 1000, 0],
                Outcome::Loss => [0, 0, 1000],
            });
        }
        Ok(())
    }

    /// The engine's line up to its first move that changes the result, which is put right.
    fn sound_line(
        &self,
        start: &Chess,
        entry: Entry,
        line: &[UciMove],
        settled: &mut Settled,
    ) -> Result<Vec<UciMove>> {
        let mut position = start.clone();
        let mut outcome = entry.outcome;
        let mut sound = Vec::new();
        for next in line {
            let Ok(reached) = next.to_move(&position).map(|next| after(&position, next)) else {
                break;
            };
            outcome = outcome.reversed();
            if self
                .tables
                .probe(&reached, settled)?
                .map(|entry| entry.outcome)
                != Some(outcome)
            {
                let best = self.tables.best_move(&position, settled)?;
                sound.extend(best.map(|best| best.to_uci(CastlingMode::Standard)));
                break;
            }
            sound.push(*next);
            position = reached;
        }
        Ok(sound)
    }
}

impl Evaluator for WithTables {
    fn name(&self) -> BoxFuture<'_, Result<(String, Work)>> {
        self.engine.name()
    }

    fn evaluate(
        &self,
        request: Request,
        priority: Priority,
    ) -> BoxFuture<'_, Result<(Evaluation, Work)>> {
        Box::pin(async move {
            let position = request.position.reached.clone();
            let mut settled = Settled::new();
            let entry = self.tables.probe(&position, &mut settled)?;
            let Some(entry) = entry.filter(|_| request.only.is_empty()) else {
                return self.engine.evaluate(request, priority).await;
            };
            // A rule for stopping early would see the engine's scores, and not the true one.
            let request = Request {
                enough: None,
                ..request
            };
            let (mut search, work) = self.engine.evaluate(request, priority).await?;
            self.correct(&mut search, &position, entry, &mut settled)?;
            Ok((search, work))
        })
    }

    fn evaluate_series(
        &self,
        series: Series,
        priority: Priority,
    ) -> BoxFuture<'_, Result<(Vec<Evaluation>, Work)>> {
        // A series is of one position and its moves, of which a capture may reach the tables.
        let men = series.first.position.reached.board().occupied().count();
        if men <= self.tables.most_men() + 1 {
            Box::pin(one_by_one(self, series, priority))
        } else {
            self.engine.evaluate_series(series, priority)
        }
    }

    fn unhurried_result(&self, position: &Chess) -> Result<Option<Outcome>> {
        self.tables.unhurried_result(position)
    }
}
