//! The thread that searches, while another listens for `stop`.

use std::{
    sync::{
        atomic::{AtomicUsize, Ordering},
        mpsc::Receiver,
    },
    thread,
    time::Duration,
};

use shakmaty::CastlingMode;

use super::{
    command::Go,
    protocol::{Search, WriteLine, game_over},
};
use crate::search::{
    deepening::Progress,
    node::Root,
    searcher::{Memory, Searcher},
};

pub(super) enum Job {
    Search(Box<Search>),
    Forget,
    Resize {
        megabytes: usize,
    },
    /// Says a line once all earlier jobs are done.
    Say(&'static str),
}

/// Does the jobs in order, and counts `searches` down as each one ends.
pub(super) fn work(jobs: Receiver<Job>, searches: &AtomicUsize, say: WriteLine) {
    let mut memory = Memory::new();
    for job in jobs {
        match job {
            Job::Search(asked) => {
                let best = search(
                    &mut memory,
                    &Root::of(&asked.line),
                    &asked.go,
                    asked.mode,
                    say,
                );
                searches.fetch_sub(1, Ordering::SeqCst);
                say(&format!("bestmove {best}"));
            }
            Job::Forget => memory.forget(),
            Job::Resize { megabytes } => {
                if !memory.table.resize(megabytes) {
                    say(&format!(
                        "info string error: there is no room for {megabytes} MB of hash"
                    ));
                }
            }
            Job::Say(line) => {
                say(line);
            }
        }
    }
}

fn search(memory: &mut Memory, root: &Root, go: &Go, mode: CastlingMode, say: WriteLine) -> String {
    // With nobody left to listen, the search would only keep the process alive.
    let tell = |line: String| {
        go.limits.stop.fetch_or(!say(&line), Ordering::Relaxed);
    };
    let heartbeat = |nodes| tell(format!("info nodes {nodes}"));
    let best = Searcher::new(memory, root, &go.limits, &heartbeat)
        .run(|progress| tell(describe(progress, mode)));
    if best.is_none() {
        tell(game_over(&root.node.position).to_owned());
    }
    while go.waits_for_stop && !go.limits.stop.load(Ordering::Relaxed) {
        thread::sleep(Duration::from_millis(2));
    }
    best.map_or("0000".to_owned(), |best| best.to_uci(mode).to_string())
}

fn describe(progress: &Progress, mode: CastlingMode) -> String {
    let Progress {
        depth,
        deepest_ply,
        score,
        nodes,
        elapsed,
        variation,
    } = progress;
    let score = score.in_uci();
    let speed = u128::from(*nodes) * 1_000_000 / elapsed.as_micros().max(1);
    let moves: Vec<String> = variation
        .iter()
        .map(|one| one.to_uci(mode).to_string())
        .collect();
    format!(
        "info depth {depth} seldepth {deepest_ply} score {score} nodes {nodes} nps {speed} time {} pv {}",
        elapsed.as_millis(),
        moves.join(" ")
    )
}
