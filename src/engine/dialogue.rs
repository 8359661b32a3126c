//! The dialogue with one running engine. Every wait has a deadline.

use std::{pin::pin, time::Duration};

use shakmaty::{CastlingMode, Chess};
use tokio::time::{Instant, sleep_until, timeout};

use super::{
    discover::HOW_TO_INSTALL,
    evaluator::{Evaluation, Limit, Request, Series, Work},
    info::Info,
    lc0,
    policy::Policy,
    process::Process,
    spec::{Command, EngineSpec, TABLES_OPTION},
    transcript::Transcript,
    uci::{self, Handshake},
};
use crate::{chess::state::CanonicalPosition, error::Error};

/// More lines than this in answer to one command are a flood.
const MAX_LINES: usize = 200_000;
/// How long an engine gets to obey `stop` before it is replaced.
const STOP_GRACE: Duration = Duration::from_millis(500);
/// A depth may take this many times as long as all before it.
const STALL_FACTOR: u32 = 20;

/// Clearing the usual hash takes a large part of so small a search, which gives the same in one megabyte.
const SMALL_SEARCH_DEPTH: u8 = 9;
const SMALL_SEARCH_NODES: u64 = 10_000;

/// Why an engine's process is no longer to be trusted.
#[derive(Debug, Clone, Copy, thiserror::Error)]
pub(super) enum Fault {
    #[error("it stopped running")]
    Ended,
    #[error("it did not {} within {:.1} s", .0, .1.as_secs_f64())]
    Late(&'static str, Duration),
    #[error("it flooded its output")]
    Flood,
    #[error("{0}")]
    Nonsense(&'static str),
}

pub(super) struct StartFailure {
    pub error: Error,
    /// It crashed, which is quick to try again and may not recur.
    pub crashed: bool,
}

/// How a search ended, and whether the engine can take another.
pub(super) struct Outcome<Found> {
    /// `None` if it was cancelled.
    pub answer: Option<(Found, Work)>,
    pub reusable: bool,
}

pub(super) struct Dialogue {
    process: Process,
    spec: EngineSpec,
    pub handshake: Handshake,
    pub name: String,
    mode: Option<CastlingMode>,
    has_small_hash: bool,
    /// Its last search ended by itself, so what it has learned does not depend on timing.
    is_foreseeable: bool,
    /// The position of its last search, to name if it fails.
    pub searching: Option<Chess>,
}

impl Dialogue {
    /// Starts the process and learns who it is. It must then be prepared.
    pub(super) async fn start(spec: &EngineSpec, command: &Command) -> Result<Self, StartFailure> {
        let fatal = |error| StartFailure {
            error,
            crashed: false,
        };
        let process = Process::spawn(command).map_err(|cause| {
            let place = command
                .directory
                .as_ref()
                .map_or(String::new(), |path| format!(" in {}", path.display()));
            fatal(Error::Engine(format!(
                "cannot start the engine {command}{place}: {cause}"
            )))
        })?;
        let sets_mode = spec
            .options
            .iter()
            .any(|(name, _)| name.eq_ignore_ascii_case("UCI_Chess960"));
        let mode = (!sets_mode).then_some(CastlingMode::Standard);
        let mut dialogue = Self {
            process,
            spec: spec.clone(),
            handshake: Handshake::default(),
            name: command
                .program
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned(),
            mode,
            has_small_hash: false,
            is_foreseeable: false,
            searching: None,
        };
        let mut handshake = Handshake::default();
        let greeting = dialogue.exchange(
            &["uci"],
            "answer uci with uciok",
            spec.deadlines.start,
            |line| handshake.read(line),
        );
        if let Err(fault) = greeting.await {
            let advice = if spec.hosts.is_empty() {
                format!("\n{HOW_TO_INSTALL}")
            } else {
                String::new()
            };
            let last_words = dialogue.last_words().await;
            let error = Error::Engine(format!(
                "{command} does not work as a UCI engine: {fault}. {last_words}{advice}"
            ));
            return Err(StartFailure {
                error,
                crashed: matches!(fault, Fault::Ended),
            });
        }
        dialogue.name = handshake.name.clone().unwrap_or(dialogue.name);
        dialogue.handshake = handshake;
        Ok(dialogue)
    }

    pub(super) fn is_lc0(&self) -> bool {
        lc0::is_name(&self.name)
    }

    /// Sets the options, and has lc0 load its network, which no search's deadline allows for.
    pub(super) async fn prepare(mut self, command: &Command) -> Result<Self, StartFailure> {
        let mut wanted = self.spec.options.clone();
        if let (Some(tables), Some(name)) =
            (&self.spec.tables, self.handshake.offers(TABLES_OPTION))
        {
            wanted.push((name.to_owned(), tables.path.clone()));
        }
        let options = self.handshake.setup(&wanted).map_err(|why| StartFailure {
            error: Error::Input(format!("{} {why}", self.name)),
            crashed: false,
        })?;
        let deadlines = self.spec.deadlines;
        let prepared = if self.is_lc0() {
            self.load_network(options)
                .await
                .map_err(|fault| ("to load its network", fault))
        } else {
            let deadline = deadlines.start.max(deadlines.ready);
            self.synchronise(options, deadline)
                .await
                .map_err(|fault| ("on its options", fault))
        };
        if let Err((step, fault)) = prepared {
            let last_words = self.last_words().await;
            return Err(StartFailure {
                error: Error::Engine(format!("{command} failed {step}: {fault}. {last_words}")),
                crashed: matches!(fault, Fault::Ended),
            });
        }
        tracing::info!("started {}", self.name);
        Ok(self)
    }

    async fn load_network(&mut self, mut commands: Vec<String>) -> Result<(), Fault> {
        let deadline = self.spec.deadlines.load;
        commands.push("ucinewgame".to_owned());
        self.synchronise(commands, deadline).await?;
        // Without a network lc0 says so and goes on running, but never gives a move.
        let mut has_failed = false;
        let is_last = |line: &str| {
            has_failed = line.starts_with("error");
            has_failed || line.starts_with("bestmove")
        };
        let one_node = uci::one_node_commands(&Request::probe().position);
        self.exchange(&one_node, "search one node", deadline, is_last)
            .await?;
        if has_failed {
            return Err(Fault::Nonsense("it reported an error"));
        }
        Ok(())
    }

    /// An engine without Chess960 would misread the castling rights.
    pub(super) fn check_supports(&self, position: &CanonicalPosition) -> Result<(), Error> {
        if position.mode.is_chess960() && self.handshake.offers("UCI_Chess960").is_none() {
            return Err(Error::Engine(format!(
                "{} does not play Chess960, which {} needs",
                self.name, position.fen
            )));
        }
        Ok(())
    }

    /// Makes the searches from a clean state, until all are made or `cancelled` resolves.
    pub(super) async fn search(
        &mut self,
        series: &Series,
        cancelled: impl Future<Output = ()>,
    ) -> Result<Outcome<Vec<Evaluation>>, Fault> {
        let mut cancelled = pin!(cancelled);
        let (mut made, mut total) = (Vec::new(), Work::default());
        let mut next = series.after(&made);
        self.fit_hash_to(series.first.limit).await?;
        self.is_foreseeable = false;
        while let Some(mut request) = next {
            // lc0 gives no scores on the way by which to tell that a shallow search will do.
            if self.is_lc0() {
                request.limit = series.first.limit;
            }
            self.searching = Some(request.position.reached.clone());
            // An engine that had to be stopped has kept whatever it had time for.
            if !self.is_foreseeable || self.mode != Some(request.position.mode) {
                self.forget_earlier_searches(request.position.mode).await?;
            }
            let Outcome { answer, reusable } = self.search_one(&request, &mut cancelled).await?;
            let Some((evaluation, work)) = answer else {
                let answer = None;
                return Ok(Outcome { answer, reusable });
            };
            made.push(evaluation);
            total += work;
            next = series.after(&made);
            match (reusable, &next) {
                (true, _) => {}
                (false, Some(_)) => return Err(Fault::Late("obey stop", STOP_GRACE)),
                (false, None) => {
                    let answer = Some((made, total));
                    return Ok(Outcome { answer, reusable });
                }
            }
        }
        Ok(Outcome {
            answer: Some((made, total)),
            reusable: true,
        })
    }

    async fn search_one(
        &mut self,
        request: &Request,
        cancelled: impl Future<Output = ()>,
    ) -> Result<Outcome<Evaluation>, Fault> {
        let (Limit::Depth(depth), true) = (request.limit, self.is_lc0()) else {
            return self.search_as_asked(request, cancelled).await;
        };
        let in_nodes = Request {
            limit: Limit::Nodes(lc0::nodes_for(depth)),
            ..request.clone()
        };
        let mut outcome = self.search_as_asked(&in_nodes, cancelled).await?;
        if let Some((evaluation, _)) = &mut outcome.answer {
            *evaluation = lc0::at_depth(evaluation, depth);
        }
        // It would count the nodes of a tree that it has kept against the next limit.
        self.is_foreseeable = false;
        Ok(outcome)
    }

    async fn search_as_asked(
        &mut self,
        request: &Request,
        cancelled: impl Future<Output = ()>,
    ) -> Result<Outcome<Evaluation>, Fault> {
        self.send(&uci::search_commands(request)).await?;
        let mut transcript = Transcript::new(request, self.spec.score_scale);
        let mut watch = Watch::new(&self.spec, request.limit);
        let mut cancelled = pin!(cancelled);
        let mut alarm = pin!(sleep_until(watch.deadline()));
        let mut is_cancelled = false;
        let mut is_stopping = false;
        let mut lines = 0;
        let (best_move, reusable) = loop {
            tokio::select! {
                biased;
                () = &mut cancelled, if !is_cancelled => is_cancelled = true,
                line = self.process.next_line() => {
                    let line = line.ok_or(Fault::Ended)?;
                    let mut words = line.split_ascii_whitespace();
                    match words.next() {
                        Some("bestmove") => break (words.next().unwrap_or_default().to_owned(), true),
                        Some("info") => transcript.read(Info::read(words)),
                        _ => {}
                    }
                    watch.note(transcript.depth, transcript.nodes);
                    lines += 1;
                    if lines > MAX_LINES {
                        return Err(Fault::Flood);
                    }
                }
                // The alarm is moved only when it rings, which is cheaper than on every line.
                () = &mut alarm => match watch.fault() {
                    _ if is_stopping => break (String::new(), false),
                    Some(fault) => return Err(fault),
                    None => alarm.as_mut().reset(watch.deadline()),
                },
            }
            if !is_stopping && (is_cancelled || transcript.satisfied || transcript.has_overshot()) {
                is_stopping = true;
                self.send(&["stop"]).await?;
                alarm.as_mut().reset(Instant::now() + STOP_GRACE);
            }
        };
        self.is_foreseeable = !is_stopping;
        if is_cancelled {
            return Ok(Outcome {
                answer: None,
                reusable,
            });
        }
        let work = Work {
            searches: 1,
            nodes: transcript.nodes,
            cache_hits: 0,
        };
        Ok(Outcome {
            answer: Some((transcript.end(&best_move).map_err(Fault::Nonsense)?, work)),
            reusable,
        })
    }

    pub(super) async fn policy(&mut self, position: &CanonicalPosition) -> Result<Policy, Fault> {
        self.searching = None;
        self.forget_earlier_searches(position.mode).await?;
        let mut policy = Policy::default();
        let listen = |line: &str| {
            policy.read(line);
            line.starts_with("bestmove")
        };
        self.exchange(
            &uci::one_node_commands(position),
            "give its move chances",
            self.spec.deadlines.stall,
            listen,
        )
        .await?;
        Ok(policy)
    }

    async fn fit_hash_to(&mut self, limit: Limit) -> Result<(), Fault> {
        let is_small = matches!(
            limit,
            Limit::Depth(..=SMALL_SEARCH_DEPTH) | Limit::Nodes(..=SMALL_SEARCH_NODES)
        );
        if std::mem::replace(&mut self.has_small_hash, is_small) == is_small {
            return Ok(());
        }
        let Some(usual) = self.handshake.adjustable_hash(&self.spec.options) else {
            return Ok(());
        };
        let megabytes = if is_small { 1 } else { usual };
        self.send(&[uci::set_option(uci::HASH, &megabytes.to_string())])
            .await
    }

    /// With its hash kept, an engine's score would depend on what it searched before.
    async fn forget_earlier_searches(&mut self, mode: CastlingMode) -> Result<(), Fault> {
        let mut commands = Vec::new();
        if self.mode.replace(mode) != Some(mode) {
            commands.push(uci::set_option(
                "UCI_Chess960",
                &mode.is_chess960().to_string(),
            ));
        }
        commands.push("ucinewgame".to_owned());
        self.synchronise(commands, self.spec.deadlines.ready).await
    }

    async fn synchronise(
        &mut self,
        mut commands: Vec<String>,
        deadline: Duration,
    ) -> Result<(), Fault> {
        commands.push("isready".to_owned());
        self.exchange(&commands, "answer isready", deadline, |line| {
            line == "readyok"
        })
        .await
    }

    /// Sends commands and reads up to the line that `is_last` accepts.
    async fn exchange(
        &mut self,
        commands: &[impl AsRef<str>],
        duty: &'static str,
        deadline: Duration,
        mut is_last: impl FnMut(&str) -> bool,
    ) -> Result<(), Fault> {
        let answer = async {
            // If it has already ended, its output still says why.
            let _ = self.process.send(commands).await;
            for _ in 0..MAX_LINES {
                if is_last(&self.process.next_line().await.ok_or(Fault::Ended)?) {
                    return Ok(());
                }
            }
            Err(Fault::Flood)
        };
        timeout(deadline, answer)
            .await
            .map_err(|_| Fault::Late(duty, deadline))?
    }

    async fn send(&mut self, commands: &[impl AsRef<str>]) -> Result<(), Fault> {
        let deadline = self.spec.deadlines.ready;
        let sent = timeout(deadline, self.process.send(commands)).await;
        sent.map_err(|_| Fault::Late("read its input", deadline))?
            .map_err(|_| Fault::Ended)
    }

    pub(super) async fn last_words(self) -> String {
        self.process.last_words().await
    }

    pub(super) async fn quit(self) {
        self.process.quit().await;
    }
}

/// Tells a hung search from a long one.
struct Watch {
    started: Instant,
    stall: Duration,
    whole: Duration,
    progress: (u8, u64),
    progressed: Instant,
}

impl Watch {
    fn new(spec: &EngineSpec, limit: Limit) -> Self {
        let (stall, whole) = match limit {
            Limit::Depth(_) | Limit::Nodes(_) => (spec.deadlines.stall, spec.deadlines.search),
            Limit::Milliseconds(time) => {
                let allowed = Duration::from_millis(time.into()) + spec.deadlines.stall;
                (allowed, allowed)
            }
        };
        let started = Instant::now();
        Self {
            started,
            stall,
            whole,
            progress: (0, 0),
            progressed: started,
        }
    }

    fn note(&mut self, depth: u8, nodes: u64) {
        if (depth, nodes) != self.progress {
            self.progress = (depth, nodes);
            self.progressed = Instant::now();
        }
    }

    fn patience(&self) -> Duration {
        self.stall
            .max((self.progressed - self.started) * STALL_FACTOR)
    }

    fn deadline(&self) -> Instant {
        (self.progressed + self.patience()).min(self.started + self.whole)
    }

    fn fault(&self) -> Option<Fault> {
        if self.started.elapsed() >= self.whole {
            Some(Fault::Late("finish the search", self.whole))
        } else {
            (self.progressed.elapsed() >= self.patience())
                .then(|| Fault::Late("make progress", self.patience()))
        }
    }
}
