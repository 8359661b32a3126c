//! Finds out what an engine supports, by asking it and by trying.

use std::time::{Duration, Instant};

use super::{
    evaluator::{Evaluator, Limit, Priority, Request},
    pool::Pool,
};
use crate::{chess::line::Line, error::Result};

const PROBE_DEPTH: u8 = 8;

pub(crate) struct Capabilities {
    pub name: String,
    pub start_time: Duration,
    pub options: Vec<String>,
    pub chess960: bool,
    pub wdl: bool,
    pub searchmoves: bool,
    /// One search gave the same result before and after others.
    pub repeatable: bool,
    /// Its score for the start position without White's queen's knight.
    pub knight_odds_centipawns: i32,
}

/// Checks a pool of one engine.
pub(crate) async fn check(pool: &Pool) -> Result<Capabilities> {
    let started = Instant::now();
    let (name, handshake) = pool.introduction().await?;
    let start_time = started.elapsed();
    let request = |line: &str| {
        Line::parse(line)
            .map(|line| Request::new(line.end().canonical(), Limit::Depth(PROBE_DEPTH)))
    };
    let search = async |request| {
        pool.evaluate(request, Priority::default()).await.map(|(evaluation, _)| evaluation)
    };

    let opening = request("e4 c5 Nf3 d6")?;
    let first = search(opening.clone()).await?;
    // No engine leaves the queen on h4 untaken, unless it is told to.
    let only = Vec::from_iter("a2a3".parse().ok());
    let restricted = search(Request { only: only.clone(), ..request("e4 e5 Nf3 Qh4")? }).await?;
    let odds = search(request("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/R1BQKBNR w KQkq -")?).await?;
    Ok(Capabilities {
        name,
        start_time,
        options: handshake.option_names().into_iter().map(str::to_owned).collect(),
        chess960: handshake.offers("UCI_Chess960").is_some(),
        wdl: first.last().wdl.is_some(),
        searchmoves: restricted.last().variation.starts_with(&only),
        repeatable: search(opening).await?.findings() == first.findings(),
        knight_odds_centipawns: odds.last().score.clamped_centipawns(),
    })
}
