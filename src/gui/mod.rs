//! The program as an engine in someone's own GUI: in front of the real engine, or as a person.
//!
//! One thread listens and answers at once. The work is done on the runtime, and is dropped at `stop`.

mod analyst;
mod person;
mod settings;

use std::{io::BufRead, sync::Arc, time::Instant};

use shakmaty::Move;
use tokio::sync::mpsc::{self, UnboundedSender};

pub(crate) use self::settings::Mode;
use self::{person::Person, settings::Settings};
use crate::{
    app::{Options, Workbench, task::Control},
    chess::{side::Side, state::Status},
    error::Result,
    search::{
        quick::{self, Lookahead},
        uci::protocol::{self, Engine, Search, game_over, info_string},
    },
};

/// Writes one line, and tells whether anyone is still reading.
pub(crate) type Say = fn(&str) -> bool;

struct Order {
    settings: Settings,
    task: Task,
}

enum Task {
    /// Start the engines and read the games now, and not on the clock.
    GetReady,
    NewGame,
    /// With the moment at which it was asked for, and what stops it.
    Go(Option<Box<Search>>, Instant, Control),
}

struct Front {
    say: Say,
    settings: Settings,
    orders: UnboundedSender<Order>,
    /// Shared by every search since the last `stop`.
    control: Control,
}

impl Front {
    fn post(&self, task: Task) {
        let settings = self.settings.clone();
        let _ = self.orders.send(Order { settings, task });
    }
}

impl Engine for Front {
    fn title(&self) -> String {
        format!("{} ", self.settings.mode.name())
    }

    fn options(&self) -> Vec<String> {
        self.settings.declarations()
    }

    fn set_option(&mut self, name: &str, value: &str) -> Result<()> {
        self.settings.set(name, value)
    }

    fn confirm_ready(&mut self) {
        (self.say)("readyok");
        self.post(Task::GetReady);
    }

    fn new_game(&mut self) {
        self.post(Task::NewGame);
    }

    fn go(&mut self, search: Option<Search>) {
        self.post(Task::Go(
            search.map(Box::new),
            Instant::now(),
            self.control.clone(),
        ));
    }

    fn stop(&mut self) {
        std::mem::take(&mut self.control).stop();
    }
}

/// The engines, and what else outlasts one search.
struct Desk {
    say: Say,
    workbench: Arc<Workbench>,
    person: Person,
    /// Each is said once.
    warnings: Vec<String>,
}

impl Desk {
    async fn get_ready(&mut self, settings: &Settings) -> Result<()> {
        self.fit_to(settings);
        let options = settings.options();
        self.workbench.engine(&options)?.pool.introduction().await?;
        if settings.mode == Mode::Human {
            for side in Side::BOTH {
                self.person
                    .with_colour(side, &self.workbench, settings)
                    .await?;
            }
        }
        Ok(())
    }

    fn fit_to(&mut self, settings: &Settings) {
        if self.workbench.options().jobs != settings.options().jobs {
            self.workbench = Arc::new(Workbench::new(settings.options()));
        }
    }

    /// `best` always holds what to play if the time ran out now.
    async fn think(
        &mut self,
        search: &Search,
        settings: &Settings,
        control: &Control,
        best: &mut Option<Move>,
    ) -> Result<()> {
        self.fit_to(settings);
        if settings.mode == Mode::Human {
            *best = Some(self.person.first_thought(search, settings).await?);
        }
        let analyser = (self.workbench).analyser_noting(&settings.options(), &control.notes)?;
        self.warn(control.notes.texts());
        match settings.mode {
            Mode::Analyse => analyst::analyse(&analyser, search, settings, self.say, best).await,
            Mode::Human => {
                let chosen = self
                    .person
                    .choose(&self.workbench, &analyser, search, settings)
                    .await?;
                *best = chosen.or(*best);
                self.warn(self.person.notes());
                Ok(())
            }
        }
    }

    fn warn(&mut self, warnings: Vec<String>) {
        for warning in warnings {
            if !self.warnings.contains(&warning) {
                (self.say)(&info_string(&warning));
                self.warnings.push(warning);
            }
        }
    }

    async fn answer(
        &mut self,
        search: &Search,
        settings: &Settings,
        asked: Instant,
        control: &Control,
    ) -> Option<Move> {
        let (state, limits) = (search.line.end(), &search.go.limits);
        let mut best = None;
        if state.played_on().status() != Status::Playing {
            (self.say)(game_over(state.position()));
        } else {
            let thinking = self.think(search, settings, control, &mut best);
            let in_time = async {
                match limits.thinking_time().filter(|_| !search.go.waits_for_stop) {
                    Some(time) => tokio::time::timeout_at((asked + time).into(), thinking)
                        .await
                        .ok(),
                    None => Some(thinking.await),
                }
            };
            let remark = match control.unless_stopped(in_time).await {
                Some(Some(Err(error))) => Some(format!("error: {error}")),
                Some(None) if settings.mode == Mode::Human || best.is_none() => {
                    Some("Time ran out, so this move is chosen by its looks alone.".to_owned())
                }
                _ => None,
            };
            if let Some(remark) = remark {
                (self.say)(&info_string(&remark));
            }
        }
        if search.go.waits_for_stop {
            control.unless_stopped(std::future::pending::<()>()).await;
        }
        best.or_else(|| {
            let mut moves = quick::scores(&state, Lookahead::Reply);
            moves.retain(|&(legal, _)| limits.allow(legal));
            moves
                .into_iter()
                .max_by_key(|&(_, worth)| worth)
                .map(|(legal, _)| legal)
        })
    }
}

/// Obeys the input until `quit`. `player` is the library's player whom a person is to be like.
pub(crate) async fn serve(
    mode: Mode,
    options: Options,
    player: Option<String>,
    input: impl FnOnce() -> Box<dyn BufRead> + Send + 'static,
    say: Say,
) -> Result<()> {
    let settings = Settings::new(mode, options, player)?;
    let mut desk = Desk {
        say,
        workbench: Arc::new(Workbench::new(settings.options())),
        person: Person::new(),
        warnings: Vec::new(),
    };
    let (orders, mut waiting) = mpsc::unbounded_channel();
    let mut front = Front {
        say,
        settings,
        orders,
        control: Control::default(),
    };
    std::thread::spawn(move || protocol::listen(input(), &say, &mut front));

    let mut next = waiting.recv().await;
    while let Some(Order { settings, task }) = next {
        match task {
            Task::GetReady => tokio::select! {
                ready = desk.get_ready(&settings) => if let Err(error) = ready {
                    desk.warn(vec![format!("error: {error}")]);
                },
                order = waiting.recv() => {
                    next = order;
                    continue;
                }
            },
            Task::NewGame => desk.person.new_game(),
            Task::Go(search, asked, control) => {
                let mut best = "0000".to_owned();
                if let Some(search) = search
                    && let Some(legal) = desk.answer(&search, &settings, asked, &control).await
                {
                    best = legal.to_uci(search.mode).to_string();
                }
                say(&format!("bestmove {best}"));
            }
        }
        next = waiting.recv().await;
    }
    desk.workbench.shut_down().await;
    Ok(())
}
