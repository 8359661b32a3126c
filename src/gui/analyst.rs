//! `uci --analyse`: the main job at one depth after another, as an engine's lines.

use std::{cell::RefCell, time::Instant};

use futures_util::future::try_join;
use shakmaty::Move;
use tokio::sync::SetOnce;

use super::settings::Settings;
use crate::{
    analysis::{Analyser, Analysis, Requester, Verdict},
    engine::{
        config::MAX_DEPTH,
        evaluator::{Limit, WorkCounter},
    },
    error::Result,
    report::gui,
    search::uci::protocol::{Search, info_string},
    study::{explorer::Explorer, forecast::Forecast, hardest},
};

/// Shallower verdicts are too erratic to be put into words. The forecast begins here too.
const SHALLOWEST_WORDS: u8 = 8;
/// Up to this depth, a step of one ply would change too little to be worth its time.
const LAST_DOUBLE_STEP: u8 = 14;
const FIRST_DEPTH: u8 = 4;
/// The forecast's critical moments, and the risk after each sound move, are checked to this depth.
const SIDE_DEPTH: u8 = 12;

/// What the GUI has been told.
struct Screen<'a> {
    search: &'a Search,
    say: fn(&str) -> bool,
    started: Instant,
    work: WorkCounter,
    words: RefCell<[Option<String>; 2]>,
}

impl Screen<'_> {
    fn show_lines<'v>(&self, depth: u8, lines: impl Iterator<Item = &'v Verdict>) {
        let (nodes, time) = (self.work.total().nodes, self.started.elapsed());
        let speed = u128::from(nodes) * 1000 / time.as_millis().max(1);
        for (number, verdict) in (1..).zip(lines) {
            let moves = verdict.with_line(usize::MAX).into_iter();
            let moves = Vec::from_iter(moves.map(|one| one.to_uci(self.search.mode).to_string()));
            (self.say)(&format!(
                "info depth {depth} multipv {number} score {} nodes {nodes} nps {speed} time {} pv {}",
                verdict.score.eval().in_uci(),
                time.as_millis(),
                moves.join(" ")
            ));
        }
    }

    /// Many GUIs show only the latest string, so each has the position's words and the forecast's.
    fn show_words(&self, part: usize, words: String) {
        let mut parts = self.words.borrow_mut();
        parts[part] = Some(words);
        (self.say)(&info_string(
            &Vec::from_iter(parts.iter().flatten().cloned()).join(" "),
        ));
    }
}

fn at_depth(analyser: &Analyser, depth: u8) -> Analyser {
    let mut analyser = analyser.clone();
    analyser.settings.limit = Limit::Depth(depth);
    analyser
}

/// Goes on until a limit in depth or nodes is reached. The caller drops it when time is up.
pub(super) async fn analyse(
    analyser: &Analyser,
    search: &Search,
    settings: &Settings,
    say: fn(&str) -> bool,
    best: &mut Option<Move>,
) -> Result<()> {
    let (state, limits) = (search.line.end().played_on(), &search.go.limits);
    let most = settings.options().depth.unwrap_or(MAX_DEPTH);
    let deepest = limits
        .depth
        .map_or(most, |depth| depth.clamp(1, most.into()) as u8);
    let screen = Screen {
        search,
        say,
        started: Instant::now(),
        work: WorkCounter::default(),
        words: RefCell::default(),
    };
    let requester = Requester::default();
    let steady = SetOnce::<Analysis>::new();

    let deepen = async {
        let mut depth = FIRST_DEPTH.min(deepest);
        loop {
            let analysis = at_depth(analyser, depth)
                .analyse(&state, &[], &requester, 0)
                .await?;
            screen.work.add(analysis.work);
            let is_last = depth == deepest
                || limits
                    .nodes
                    .is_some_and(|most| screen.work.total().nodes >= most);
            let mut lines =
                Vec::from_iter(analysis.moves.iter().filter(|one| limits.allow(one.legal)));
            let mut risks = Vec::new();
            if settings.is_hardest_first {
                let side = at_depth(analyser, depth.min(SIDE_DEPTH));
                let explorer = Explorer::new(&side, requester.clone(), &|_, _| {});
                risks = hardest::put_first(&explorer, &state, &mut lines).await?;
                screen.work.add(explorer.work());
            }
            *best = lines.first().map(|first| first.legal);
            screen.show_lines(depth, lines.into_iter().take(settings.lines));
            if depth >= SHALLOWEST_WORDS || is_last {
                screen.show_words(
                    0,
                    gui::position(&analysis, search.line.end().draw_reason(), &risks),
                );
                let _ = steady.set(analysis);
            }
            if is_last {
                return Ok(());
            }
            depth = deepest.min(depth + if depth < LAST_DOUBLE_STEP { 2 } else { 1 });
        }
    };
    let look_ahead = async {
        // In a game, all the time goes to the move.
        if limits.clock.is_some() {
            return Ok(());
        }
        let mut end = steady.wait().await.clone();
        let side = at_depth(analyser, deepest.min(SIDE_DEPTH));
        let explorer = Explorer::new(&side, requester.clone(), &|_, _| {});
        let (player, plies) = (side.player_or_anyone(), settings.plies_ahead);
        if let Some(forecast) =
            Forecast::make(&explorer, &search.line, &mut end, player, plies).await?
        {
            screen.show_words(1, gui::forecast(&forecast));
        }
        Ok(())
    };
    try_join(deepen, look_ahead).await.map(drop)
}
