//! Runs a game: whose turn it is, what is shown, and what each order does.

use std::{ops::ControlFlow, path::PathBuf};

use rand::rngs::StdRng;
use shakmaty::{ByColor, Color, Move, Position};

use super::{
    human::{self, Order},
    player::Player,
    record::{Record, title},
};
use crate::{
    analysis::{
        Analyser, Errand, Options,
        reports::{MoveReport, PositionReport},
    },
    chess::{fen, notation},
    error::{Error, Result},
    report::{
        board::{Diagram, Look},
        style::{FAINT, STRONG, paint},
        text,
    },
    search::quick,
};

/// A computer takes a draw when its opponent leads by this many centipawns.
const LEAD_THAT_EARNS_A_DRAW: i32 = 50;

/// The screen and the keyboard.
pub(crate) trait Console {
    /// What ends a game from outside.
    type Stop: From<Error>;

    fn look(&self) -> Look;

    fn show(&mut self, text: &str) -> Result<(), Self::Stop>;

    /// The next line that is not blank, trimmed, or `None` at the end of input.
    async fn ask(&mut self, prompt: &str) -> Result<Option<String>, Self::Stop>;
}

pub(crate) struct Session<C> {
    pub console: C,
    pub record: Record,
    pub players: ByColor<Player>,
    pub random: StdRng,
    /// For `hint` and `sharp`.
    pub options: Options,
    /// Made when it is first needed.
    pub adviser: Option<Analyser>,
    /// A file that is rewritten after every turn, so that it survives any end of the program.
    pub autosave: Option<PathBuf>,
}

impl<C: Console> Session<C> {
    pub(crate) async fn run(&mut self) -> Result<(), C::Stop> {
        if self.players.iter().any(Player::is_human) {
            self.console.show("Type a move, such as e2 e4 or Nf3, or help.\n")?;
        }
        self.show_board()?;
        while self.record.ending().is_none() {
            if let Player::Computer(computer) = &self.players[self.record.turn()] {
                let chosen = computer.choose(self.record.state(), &mut self.random).await?;
                self.play(chosen)?;
                // The simple players never wait, and Ctrl-C is heard only in a pause.
                tokio::task::yield_now().await;
            } else if self.take_order().await?.is_break() {
                break;
            }
            if let Some(path) = &self.autosave {
                self.record.save(path)?;
            }
        }
        let verdict =
            self.record.ending().map_or("The game is unfinished: *".to_owned(), |ending| {
                format!("{}: {}", ending.reason, ending.outcome)
            });
        self.console.show(&(paint(STRONG, verdict) + "\n"))?;
        for player in self.players.iter() {
            player.leave().await;
        }
        if let Some(adviser) = &self.adviser {
            adviser.shut_down().await;
        }
        Ok(())
    }

    fn play(&mut self, legal: Move) -> Result<(), C::Stop> {
        let position = self.record.state().position();
        let played =
            format!("{} {}", notation::move_number(position), notation::san(position, legal));
        let announcement =
            format!("\n{} plays {}\n", title(position.turn()), paint(STRONG, played));
        self.record.play(legal);
        self.console.show(&announcement)?;
        self.show_board()
    }

    fn show_board(&mut self) -> Result<(), C::Stop> {
        let (state, turn) = (self.record.state(), self.record.turn());
        let position = state.position();
        let squares = |last: Move| {
            let to = last.castling_side().map_or(last.to(), |side| side.king_to(!turn));
            last.from().into_iter().chain([to]).collect()
        };
        let diagram = Diagram {
            look: self.console.look(),
            flipped: self.players.black.is_human() && !self.players.white.is_human(),
            last_move: state.last_move().map(squares).unwrap_or_default(),
            check: position.board().king_of(turn).filter(|_| position.is_check()),
        };
        let status = match (self.record.ending(), position.is_check()) {
            (Some(_), _) => String::new(),
            (None, true) => format!("{} to move, in check\n", title(turn)),
            (None, false) => format!("{} to move\n", title(turn)),
        };
        let (board, fen) = (diagram.draw(position.board()), paint(FAINT, fen::write(position)));
        self.console.show(&format!("\n{board}{fen}\n{status}"))
    }

    /// Breaks if the player leaves. An order that fails is explained, and the game goes on.
    async fn take_order(&mut self) -> Result<ControlFlow<()>, C::Stop> {
        let turn = self.record.turn();
        let Some(line) = self.console.ask(&format!("{}> ", title(turn))).await? else {
            return Ok(ControlFlow::Break(()));
        };
        let reply = match human::read(&line, self.record.state().position()) {
            Ok(Order::Quit) => return Ok(ControlFlow::Break(())),
            Ok(Order::Play(legal)) => return self.play(legal).map(ControlFlow::Continue),
            Ok(Order::Board) => return self.show_board().map(ControlFlow::Continue),
            Ok(Order::Undo) => return self.undo(turn).map(ControlFlow::Continue),
            Ok(Order::Draw) => return self.offer_draw(turn).await.map(ControlFlow::Continue),
            Ok(Order::Resign) => {
                self.record.resign();
                Ok(String::new())
            }
            Ok(Order::Help) => Ok(human::HELP.to_owned()),
            Ok(Order::Moves) => Ok(self.legal_moves()),
            Ok(Order::Save(path)) => {
                self.record.save(&path).map(|()| format!("Saved {}\n", path.display()))
            }
            Ok(Order::Hint) => self.analyse().await.map(|report| hint(&report)),
            Ok(Order::Sharp) => {
                let look = self.console.look();
                self.analyse().await.map(|report| text::position(&report, look, false))
            }
            Err(error) => Err(error),
        };
        self.console
            .show(&reply.unwrap_or_else(|error| format!("{error}\n")))
            .map(ControlFlow::Continue)
    }

    /// Against a computer its reply is taken back too.
    fn undo(&mut self, turn: Color) -> Result<(), C::Stop> {
        if self.record.take_back(if self.players[!turn].is_human() { 1 } else { 2 }) {
            self.show_board()
        } else {
            self.console.show("There is no move to take back.\n")
        }
    }

    async fn offer_draw(&mut self, turn: Color) -> Result<(), C::Stop> {
        let accepts = if self.players[!turn].is_human() {
            let prompt = format!("{}, do you accept a draw (yes or no)? ", title(!turn));
            let answer = self.console.ask(&prompt).await?.unwrap_or_default().to_lowercase();
            matches!(answer.as_str(), "y" | "yes")
        } else {
            let ranked = quick::ranked_moves(self.record.state());
            ranked
                .first()
                .is_some_and(|(_, lead)| lead.clamped_centipawns() >= LEAD_THAT_EARNS_A_DRAW)
        };
        if !accepts {
            return self.console.show(&format!("{} declines the draw.\n", title(!turn)));
        }
        self.record.agree_draw();
        Ok(())
    }

    fn legal_moves(&self) -> String {
        let position = self.record.state().position();
        let mut moves: Vec<String> =
            position.legal_moves().iter().map(|&legal| notation::san(position, legal)).collect();
        moves.sort();
        moves.chunks(12).map(|line| line.join(" ") + "\n").collect()
    }

    async fn analyse(&mut self) -> Result<PositionReport> {
        let adviser = match &self.adviser {
            Some(adviser) => adviser,
            None => self.adviser.insert(Analyser::new(&self.options)?),
        };
        adviser.analyse(self.record.state(), None, &Errand::default(), 0).await
    }
}

fn hint(report: &PositionReport) -> String {
    let describe = |best: &MoveReport| format!("Hint: {} ({} for White)\n", best.san, best.eval);
    report.moves.first().map(describe).unwrap_or_default()
}
