//! `replay`: analyses a position as the program does, with recorded searches in place of an engine.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use futures_util::future::BoxFuture;
use serde::Deserialize;
use serde_json::{Value, json};
use shakmaty::{uci::UciMove, zobrist::Zobrist64};

use super::wire::{Result, answer_each, score};
use crate::{
    analysis::{
        Analyser, Effort, Requester,
        settings::{self, Settings},
    },
    chess::{line::Line, notation, state::hash},
    engine::evaluator::{Evaluation, Evaluator, Iteration, Limit, Priority, Request, Work},
    error::{self, Error},
    human::embedded::Embedded,
    metric::classify::{Scale, Thresholds},
};

/// For each depth: the depth, the score for the side to move, the nodes so far and the best move.
type Trace = Vec<(u8, i32, u64, String)>;

#[derive(Deserialize)]
struct Question {
    /// Moves or a FEN.
    line: String,
    root: Trace,
    /// By UCI, for each move that does not end the game.
    children: BTreeMap<String, Trace>,
    depth: u8,
    exhaustive: bool,
}

struct Recording(HashMap<Zobrist64, Vec<Iteration>>);

impl Recording {
    fn search(&self, request: &Request) -> Option<(Evaluation, Work)> {
        let Limit::Depth(depth) = request.limit else {
            return None;
        };
        let mut iterations = self.0.get(&hash(&request.position.reached))?.clone();
        iterations.retain(|iteration| iteration.depth <= depth);
        let whole = Evaluation {
            iterations,
            complete: true,
        };
        let evaluation = whole.replay(request)?;
        let work = Work {
            nodes: evaluation.iterations.last()?.nodes,
            ..Work::default()
        };
        Some((evaluation, work))
    }
}

impl Evaluator for Recording {
    fn name(&self) -> BoxFuture<'_, error::Result<(String, Work)>> {
        Box::pin(async { Ok(("a recording".to_owned(), Work::default())) })
    }

    fn evaluate(
        &self,
        request: Request,
        _: Priority,
    ) -> BoxFuture<'_, error::Result<(Evaluation, Work)>> {
        let missing = || Error::Input(format!("{} is not recorded", request.position.fen));
        let found = self.search(&request).ok_or_else(missing);
        Box::pin(async { found })
    }
}

fn iterations(trace: &Trace) -> Result<Vec<Iteration>> {
    let iterations = trace.iter().map(|(depth, number, nodes, best)| {
        Ok(Iteration {
            depth: *depth,
            score: score(*number),
            lower_bound: false,
            nodes: *nodes,
            wdl: None,
            variation: vec![best.parse()?],
        })
    });
    iterations.collect()
}

async fn answer(question: Question) -> Result<Value> {
    let state = Line::parse(&question.line)?.end();
    let position = state.position();
    let mut searches = HashMap::from([(hash(position), iterations(&question.root)?)]);
    for (uci, trace) in &question.children {
        let child = state.after(uci.parse::<UciMove>()?.to_move(position)?);
        searches.insert(hash(child.position()), iterations(trace)?);
    }
    let analyser = Analyser {
        evaluator: Arc::new(Recording(searches)),
        human_model: Arc::new(Embedded),
        settings: Settings {
            limit: Limit::Depth(question.depth),
            exhaustive: question.exhaustive,
            effort: Effort::EVERY_MOVE,
            thresholds: Thresholds::new(Scale::default(), None, None)?,
            player: None,
            metrics: false,
        },
        anyone: settings::player(1500, None)?,
        engines: 1,
    };
    let analysis = analyser
        .analyse(&state, &[], &Requester::default(), 0)
        .await?;
    let mut classes = BTreeMap::new();
    let mut centipawns = BTreeMap::new();
    for verdict in &analysis.moves {
        let uci = notation::uci(position, verdict.legal);
        classes.insert(uci.clone(), verdict.class);
        centipawns.insert(uci, verdict.score.clamped_centipawns());
    }
    Ok(json!({
        "classes": classes,
        "centipawns": centipawns,
    }))
}

pub(in crate::lab) fn run() -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().build()?;
    answer_each(|question| runtime.block_on(answer(question)))
}
