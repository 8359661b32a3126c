//! An engine's side of UCI, whichever engine it is. Bad input is answered with
//! `info string error: …`, and ends nothing.

use std::io::{BufRead, Read};

use shakmaty::{CastlingMode, Chess, Position};

use super::command::{self, Go};
use crate::{
    chess::line::Line,
    error::{Result, refuse},
    text::{excerpt, printable},
};

/// Room for the moves of the longest possible game.
const LONGEST_LINE: u64 = 1 << 20;

/// Writes one line, and tells whether anyone is still reading.
pub(crate) type WriteLine<'a> = &'a (dyn Fn(&str) -> bool + Sync);

/// None of its methods waits for a search.
pub(crate) trait Engine {
    /// What stands before the version in `id name`, which some GUIs cut short.
    fn title(&self) -> String;

    /// What follows `option name` for each option.
    fn options(&self) -> Vec<String>;

    /// The name is in lower case.
    fn set_option(&mut self, name: &str, value: &str) -> Result<()>;

    /// Says `readyok`.
    fn confirm_ready(&mut self);

    fn new_game(&mut self);

    /// Searches, after any earlier search, and then says `bestmove`. Without a search it says
    /// `bestmove 0000` in its turn.
    fn go(&mut self, search: Option<Search>);

    /// Ends every search that was asked for so far.
    fn stop(&mut self);
}

pub(crate) struct Search {
    pub line: Line,
    pub go: Go,
    /// How to write castling.
    pub mode: CastlingMode,
}

/// A message as one `info string`, whatever it holds.
pub(crate) fn info_string(message: &str) -> String {
    format!("info string {}", printable(&message.replace('\n', " ")))
}

/// What is said in place of a search, where the game is over.
pub(crate) fn game_over(position: &Chess) -> &'static str {
    match position.is_checkmate() {
        true => "info depth 0 score mate 0",
        false => "info depth 0 score cp 0",
    }
}

/// Obeys commands until `quit`. At the end of input, a search with a limit is left to finish.
pub(crate) fn listen(mut input: impl BufRead, say: WriteLine, engine: &mut impl Engine) {
    let mut listener = Listener {
        say,
        engine,
        line: Some(Line::new(Chess::default())),
        chess960: false,
        is_endless: false,
    };
    while let Some(line) = next_line(&mut input) {
        let words: Vec<&str> = line.split_whitespace().collect();
        if words.first() == Some(&"quit") {
            return listener.engine.stop();
        }
        if let Err(error) = listener.obey(&words) {
            say(&info_string(&format!("error: {error}")));
        }
    }
    if listener.is_endless {
        listener.engine.stop();
    }
}

/// A line that is too long reads as one unknown word.
fn next_line(input: &mut impl BufRead) -> Option<String> {
    let mut bytes = Vec::new();
    match input
        .take(LONGEST_LINE)
        .read_until(b'\n', &mut bytes)
        .ok()? as u64
    {
        0 => None,
        LONGEST_LINE if !bytes.ends_with(b"\n") => input
            .skip_until(b'\n')
            .ok()
            .map(|_| "(a-line-of-over-1-MB)".to_owned()),
        _ => Some(String::from_utf8_lossy(&bytes).replace('\u{FEFF}', "")),
    }
}

struct Listener<'a, E> {
    say: WriteLine<'a>,
    engine: &'a mut E,
    /// `None` after a bad `position`, so that no other position is searched in its place.
    line: Option<Line>,
    chess960: bool,
    is_endless: bool,
}

impl<E: Engine> Listener<'_, E> {
    fn obey(&mut self, words: &[&str]) -> Result<()> {
        for (at, &word) in words.iter().enumerate() {
            let arguments = &words[at + 1..];
            match word {
                "uci" => self.introduce(),
                "isready" => self.engine.confirm_ready(),
                "ucinewgame" => self.engine.new_game(),
                "setoption" => match command::option(arguments) {
                    (name, value) if name == "uci_chess960" => {
                        self.chess960 = command::flag("UCI_Chess960", &value)?;
                    }
                    (name, value) => self.engine.set_option(&name, &value)?,
                },
                "position" => {
                    self.line = None;
                    self.line = Some(command::position(arguments, self.chess960)?);
                }
                "go" => self.go(arguments),
                "stop" | "ponderhit" => self.engine.stop(),
                "debug" | "register" => {}
                // UCI asks that unknown words before a command be passed over.
                _ => continue,
            }
            return Ok(());
        }
        match words.first() {
            Some(word) => refuse!("unknown command \"{}\"", excerpt(word)),
            None => Ok(()),
        }
    }

    fn introduce(&self) {
        let options = self.engine.options().into_iter();
        (self.say)(&format!(
            "id name line_sharpness {}{}\n\
             id author the line_sharpness project\n\
             {}\
             option name UCI_Chess960 type check default false\n\
             uciok",
            self.engine.title(),
            env!("CARGO_PKG_VERSION"),
            String::from_iter(options.map(|option| format!("option name {option}\n")))
        ));
    }

    fn go(&mut self, arguments: &[&str]) {
        if self.is_endless {
            self.engine.stop();
        }
        let search = self.search(arguments).inspect_err(|error| {
            (self.say)(&info_string(&format!("error: {error}")));
        });
        self.is_endless = search.as_ref().is_ok_and(|search| search.go.is_endless());
        self.engine.go(search.ok());
    }

    fn search(&self, arguments: &[&str]) -> Result<Search> {
        let Some(line) = self.line.clone() else {
            refuse!("the last position was refused")
        };
        let position = line.end_position();
        Ok(Search {
            go: command::go(arguments, position)?,
            mode: match self.chess960 {
                true => CastlingMode::Chess960,
                false => position.castles().mode(),
            },
            line,
        })
    }
}
