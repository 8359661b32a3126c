//! Runs a game: whose turn it is, what is shown, and what each order does.

use std::ops::ControlFlow;

use rand::rngs::StdRng;
use shakmaty::{ByColor, Color, Move, Position};

use super::{
    console::Console,
    orders::{self, Order},
    scoresheet::{Scoresheet, title},
    seat::Seat,
};
use crate::{
    analysis::{Analyser, Analysis, Effort, Requester, Verdict},
    app::save::{Guard, Target},
    chess::{fen, line::Line, notation},
    error::Result,
    note::Naming,
    report::{
        board::Diagram,
        format::{Format, WithNotes},
        line::AnalysedLine,
        mistake::Mistake,
        style::{FAINT, STRONG, paint},
    },
    search::quick,
};

/// A computer takes a draw when its opponent leads by this many centipawns.
const LEAD_THAT_EARNS_A_DRAW: i32 = 50;

pub(crate) struct Referee<C> {
    pub console: C,
    pub scoresheet: Scoresheet,
    pub seats: ByColor<Seat>,
    pub random: StdRng,
    /// For `hint` and `sharp`. It is asked only then, so that a game needs no engine.
    pub adviser: Box<dyn Fn() -> Result<Analyser>>,
    /// A file is rewritten after every turn, so that it survives any end of the program.
    pub pgn: Option<Target>,
    /// For the files that a player names with `save`.
    pub guard: Guard,
    /// The adviser remarks on a person's bad move, and offers to take it back.
    pub coaches: bool,
}

impl<C: Console> Referee<C> {
    /// A pipe is left out, since it must get the game only once.
    pub(crate) fn autosave(&mut self) -> Result<()> {
        match &mut self.pgn {
            Some(target) if !target.is_device() => self.scoresheet.save(target),
            _ => Ok(()),
        }
    }

    pub(crate) async fn run(&mut self) -> Result<(), C::Stop> {
        if self.seats.iter().any(Seat::is_human) {
            self.console
                .show("Type a move, such as e2 e4 or Nf3, or help.\n")?;
        }
        self.show_board()?;
        while self.scoresheet.ending().is_none() {
            if let Seat::Computer(computer) = &self.seats[self.scoresheet.turn()] {
                let chosen = computer
                    .choose(self.scoresheet.state(), &mut self.random)
                    .await?;
                self.play(chosen)?;
                // The simple players never wait, and Ctrl-C is heard only in a pause.
                tokio::task::yield_now().await;
            } else if self.take_order().await?.is_break() {
                break;
            }
            self.autosave()?;
        }
        let verdict = self
            .scoresheet
            .ending()
            .map_or("The game is unfinished: *".to_owned(), |ending| {
                format!("{}: {}", ending.reason, ending.outcome)
            });
        self.console.show(&(paint(STRONG, verdict) + "\n"))?;
        Ok(())
    }

    fn play(&mut self, legal: Move) -> Result<(), C::Stop> {
        let position = self.scoresheet.state().position();
        let played = format!(
            "{} {}",
            notation::move_number(position),
            notation::san(position, legal)
        );
        let announcement = format!(
            "\n{} plays {}\n",
            title(position.turn()),
            paint(STRONG, played)
        );
        self.scoresheet.play(legal);
        self.console.show(&announcement)?;
        self.show_board()
    }

    async fn play_coached(&mut self, legal: Move) -> Result<(), C::Stop> {
        if self.coaches {
            let state = self.scoresheet.state().clone();
            let judge = (self.adviser)()?.with_effort(Effort::PLAYED_MOVES);
            let analysis = judge
                .analyse(&state, &[legal], &Requester::default(), 0)
                .await?;
            if let Some(error) = analysis.verdict_on(legal).filter(|one| one.is_error()) {
                let mistake = Mistake::new(state.position(), error);
                let remark = mistake.warning().painted();
                self.console.show(&format!("Coach: {remark}\n"))?;
                if self.agrees("Take it back (yes or no)? ").await? {
                    return self.show_board();
                }
                let better = mistake.better();
                self.console.show(&format!("Coach: {better}\n"))?;
            }
        }
        self.play(legal)
    }

    /// It asks until it gets a yes or a no, so that a move typed ahead is not taken for either.
    async fn agrees(&mut self, question: &str) -> Result<bool, C::Stop> {
        while let Some(answer) = self.console.ask(question).await? {
            match answer.to_lowercase().as_str() {
                "y" | "yes" | "undo" => return Ok(true),
                "n" | "no" | "quit" | "exit" => break,
                _ => {}
            }
        }
        Ok(false)
    }

    fn show_board(&mut self) -> Result<(), C::Stop> {
        let state = self.scoresheet.state();
        let turn = self.scoresheet.turn();
        let position = state.position();
        let flipped = self.seats.black.is_human() && !self.seats.white.is_human();
        let diagram = Diagram::of(state, self.console.look(), flipped);
        let status = match (self.scoresheet.ending(), position.is_check()) {
            (Some(_), _) => String::new(),
            (None, true) => format!("{} to move, in check\n", title(turn)),
            (None, false) => format!("{} to move\n", title(turn)),
        };
        let board = diagram.draw(position.board());
        let fen = paint(FAINT, fen::write(position));
        self.console.show(&format!("\n{board}{fen}\n{status}"))
    }

    /// Breaks if the player leaves. An order that fails is explained, and the game goes on.
    async fn take_order(&mut self) -> Result<ControlFlow<()>, C::Stop> {
        let turn = self.scoresheet.turn();
        let Some(line) = self.console.ask(&format!("{}> ", title(turn))).await? else {
            return Ok(ControlFlow::Break(()));
        };
        let reply = match orders::read(&line, self.scoresheet.state().position()) {
            Ok(Order::Quit) => return Ok(ControlFlow::Break(())),
            Ok(Order::Play(legal)) => {
                return self.play_coached(legal).await.map(ControlFlow::Continue);
            }
            Ok(Order::Board) => return self.show_board().map(ControlFlow::Continue),
            Ok(Order::Undo) => return self.undo(turn).map(ControlFlow::Continue),
            Ok(Order::Draw) => return self.offer_draw(turn).await.map(ControlFlow::Continue),
            Ok(Order::Resign) => {
                self.scoresheet.resign();
                Ok(String::new())
            }
            Ok(Order::Help) => Ok(orders::HELP.to_owned()),
            Ok(Order::Moves) => Ok(self.legal_moves()),
            Ok(Order::Save(path)) => (self.guard.clone().claim("pgn", &path))
                // The player asks for the game as it stands.
                .and_then(|mut target| self.scoresheet.save_as(&mut target, true))
                .map(|()| format!("Saved {}\n", path.display())),
            Ok(Order::Hint) => self.analyse().await.map(|analysis| hint(&analysis)),
            Ok(Order::Sharp) => {
                let look = self.console.look();
                self.analyse().await.map(|analysis| {
                    let position = AnalysedLine {
                        line: &Line::new(analysis.position().clone()),
                        analyses: &[analysis],
                        is_whole_line: false,
                        forecast: None,
                        all_moves: false,
                    };
                    WithNotes::new(position, Vec::new()).write(Format::Text, look)
                })
            }
            Err(error) => Err(error),
        };
        self.console
            .show(&reply.unwrap_or_else(|error| Naming::Flags.apply(&format!("{error}\n"))))
            .map(ControlFlow::Continue)
    }

    /// Against a computer its reply is taken back too.
    fn undo(&mut self, turn: Color) -> Result<(), C::Stop> {
        if self
            .scoresheet
            .take_back(if self.seats[!turn].is_human() { 1 } else { 2 })
        {
            self.show_board()
        } else {
            self.console.show("There is no move to take back.\n")
        }
    }

    async fn offer_draw(&mut self, turn: Color) -> Result<(), C::Stop> {
        let accepts = if self.seats[!turn].is_human() {
            let prompt = format!("{}, do you accept a draw (yes or no)? ", title(!turn));
            let answer = self
                .console
                .ask(&prompt)
                .await?
                .unwrap_or_default()
                .to_lowercase();
            matches!(answer.as_str(), "y" | "yes")
        } else {
            let ranked = quick::ranked_moves(self.scoresheet.state());
            ranked
                .first()
                .is_some_and(|(_, lead)| lead.clamped_centipawns() >= LEAD_THAT_EARNS_A_DRAW)
        };
        if !accepts {
            return self
                .console
                .show(&format!("{} declines the draw.\n", title(!turn)));
        }
        self.scoresheet.agree_draw();
        Ok(())
    }

    fn legal_moves(&self) -> String {
        let position = self.scoresheet.state().position();
        let mut moves: Vec<String> = position
            .legal_moves()
            .iter()
            .map(|&legal| notation::san(position, legal))
            .collect();
        moves.sort();
        moves.chunks(12).map(|line| line.join(" ") + "\n").collect()
    }

    async fn analyse(&self) -> Result<Analysis> {
        let analyser = (self.adviser)()?;
        analyser
            .analyse(self.scoresheet.state(), &[], &Requester::default(), 0)
            .await
    }
}

fn hint(analysis: &Analysis) -> String {
    let describe = |best: &Verdict| {
        let san = notation::san(analysis.position(), best.legal);
        format!(
            "Hint: {san} ({} for White)\n",
            analysis.for_white(best.score)
        )
    };
    analysis.best().map(describe).unwrap_or_default()
}
