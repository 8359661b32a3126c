//! `play`.

use std::{
    io::{self, BufRead, IsTerminal, Read},
    path::PathBuf,
};

use clap::Args;
use rand::{SeedableRng, rngs::StdRng};
use rustyline::{DefaultEditor, error::ReadlineError};
use shakmaty::{ByColor, Color};

use super::{
    arguments::AnalysisFlags,
    exit::{self, Outcome, Stop},
    terminal,
};
use crate::{
    analysis::{Analyser, Options},
    chess::typed,
    error::Error,
    play::{
        load,
        player::{CHOICES, Player},
        record::{Record, title},
        session::{Console, Session},
    },
    report::board::Look,
    text,
};

const LONGEST_LINE: u64 = 4096;

#[derive(Args)]
pub(super) struct Arguments {
    /// human, random, smart, grandmaster, builtin, or an engine as -e names it
    #[arg(long, value_name = "PLAYER")]
    white: Option<String>,
    /// The same for Black. A side that is left out is builtin against a human, and else human
    #[arg(long, value_name = "PLAYER")]
    black: Option<String>,
    /// Start from this FEN or Lichess analysis URL
    #[arg(short, long)]
    fen: Option<String>,
    /// Start from the FEN, the PGN game or the diagram in this file
    #[arg(long, value_name = "FILE", conflicts_with = "fen")]
    load: Option<PathBuf>,
    /// Castle as in Chess960, even where the position does not show it
    #[arg(long)]
    chess960: bool,
    /// Make the computer's choices repeatable
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Write the game to this file, even if it is interrupted
    #[arg(long, value_name = "FILE")]
    pgn: Option<PathBuf>,
    #[command(flatten)]
    analysis: Box<AnalysisFlags>,
}

pub(super) fn run(arguments: Arguments) -> Outcome {
    let mut begun = None;
    let outcome = exit::until_interrupted(async {
        match set_up(&arguments).await? {
            Some(session) => begun.insert(session).run().await,
            None => Ok(()),
        }
    });
    if let (Some(session), Some(path)) = (begun, &arguments.pgn) {
        session.record.save(path)?;
    }
    outcome
}

/// `None` if the input ends before the players are chosen.
async fn set_up(arguments: &Arguments) -> Outcome<Option<Session<Terminal>>> {
    let line = match &arguments.load {
        Some(path) => load::read(path, arguments.chess960)?,
        None => typed::read(arguments.fen.as_deref(), "", arguments.chess960)?,
    };
    let (options, mut console) = (arguments.analysis.options()?, Terminal::new());
    let adviser = options.engine.as_ref().map(|_| Analyser::new(&options)).transpose()?;
    let given = ByColor { white: arguments.white.as_deref(), black: arguments.black.as_deref() };
    let Some([(white, white_name), (black, black_name)]) =
        seat_both(given, &options, &mut console).await?
    else {
        return Ok(None);
    };
    let seed = arguments.seed.unwrap_or_else(|| getrandom::u32().unwrap_or_default().into());
    let heading = format!("{white_name} against {black_name}, seed {seed}");
    let record = Record::new(&line, ByColor { white: white_name, black: black_name });
    // A pipe gets the game once, at the end. A file that cannot be written is found out now.
    let autosave =
        arguments.pgn.clone().filter(|path| !path.exists() || path.is_file() || path.is_dir());
    autosave.as_deref().map(|path| record.save(path)).transpose()?;
    console.show(&(text::printable(&heading) + "\n"))?;
    let (players, random) = (ByColor { white, black }, StdRng::seed_from_u64(seed));
    Ok(Some(Session { console, record, players, random, options, adviser, autosave }))
}

async fn seat_both(
    given: ByColor<Option<&str>>,
    options: &Options,
    console: &mut Terminal,
) -> Outcome<Option<[(Player, String); 2]>> {
    if given.iter().all(Option::is_none) && console.is_interactive() {
        console.show(&format!("A player is {CHOICES}.\n"))?;
        let Some(white) = ask_for_player(Color::White, options, console).await? else {
            return Ok(None);
        };
        return Ok(ask_for_player(Color::Black, options, console)
            .await?
            .map(|black| [white, black]));
    }
    let opponent_of =
        |other: &str| if other.eq_ignore_ascii_case("human") { "builtin" } else { "human" };
    let white = given.white.unwrap_or(given.black.map_or("human", opponent_of));
    let black = given.black.unwrap_or(opponent_of(white));
    Ok(Some([Player::seat(white, options).await?, Player::seat(black, options).await?]))
}

async fn ask_for_player(
    side: Color,
    options: &Options,
    console: &mut Terminal,
) -> Outcome<Option<(Player, String)>> {
    let usual = side.fold_wb("human", "builtin");
    while let Some(answer) =
        console.next_line(&format!("Who plays {} [{usual}]? ", title(side))).await?
    {
        match Player::seat(if answer.is_empty() { usual } else { &answer }, options).await {
            Ok(seated) => return Ok(Some(seated)),
            Err(error) => console.show(&format!("{error}\n"))?,
        }
    }
    Ok(None)
}

struct Terminal {
    /// `None` when input or output is redirected.
    editor: Option<DefaultEditor>,
}

impl Terminal {
    fn new() -> Self {
        let is_interactive = io::stdin().is_terminal() && io::stdout().is_terminal();
        Self { editor: is_interactive.then(DefaultEditor::new).and_then(Result::ok) }
    }

    fn is_interactive(&self) -> bool {
        self.editor.is_some()
    }

    /// Waits on another thread, so that signals are still heard.
    async fn next_line(&mut self, prompt: &str) -> Outcome<Option<String>> {
        let (mut editor, prompt) = (self.editor.take(), prompt.to_owned());
        let reading = tokio::task::spawn_blocking(move || {
            let line = match &mut editor {
                Some(editor) => edited_line(editor, &prompt),
                None => plain_line(&prompt),
            };
            (editor, line)
        });
        let (editor, line) = reading.await.map_err(unreadable)?;
        self.editor = editor;
        Ok(line?.map(|line| text::printable(&line).trim().to_owned()))
    }
}

impl Console for Terminal {
    type Stop = Stop;

    fn look(&self) -> Look {
        terminal::look()
    }

    fn show(&mut self, text: &str) -> Outcome {
        terminal::print(text)
    }

    async fn ask(&mut self, prompt: &str) -> Outcome<Option<String>> {
        loop {
            match self.next_line(prompt).await? {
                Some(line) if line.is_empty() => {}
                other => return Ok(other),
            }
        }
    }
}

fn edited_line(editor: &mut DefaultEditor, prompt: &str) -> Outcome<Option<String>> {
    match editor.readline(prompt) {
        Ok(line) => editor.add_history_entry(&line).map(|_| Some(line)).map_err(unreadable),
        Err(ReadlineError::Eof) => Ok(None),
        Err(ReadlineError::Interrupted) => Err(Stop::Interrupted),
        Err(cause) => Err(unreadable(cause)),
    }
}

/// What was read is shown after the prompt, as a terminal would show it.
fn plain_line(prompt: &str) -> Outcome<Option<String>> {
    terminal::print(prompt)?;
    let mut bytes = Vec::new();
    let length =
        io::stdin().lock().take(LONGEST_LINE).read_until(b'\n', &mut bytes).map_err(unreadable)?;
    if length as u64 == LONGEST_LINE {
        return Err(Error::Input(format!(
            "a line of input is over the limit of {LONGEST_LINE} bytes"
        ))
        .into());
    }
    // Without its zero bytes and its BOM, a move in UTF-16 is plain ASCII.
    bytes.retain(|byte| ![0, 0xFE, 0xFF].contains(byte));
    let line = text::decode(&bytes);
    terminal::print(&format!("{}\n", text::printable(line.trim())))?;
    Ok((length > 0).then_some(line))
}

fn unreadable(cause: impl std::fmt::Display) -> Stop {
    Error::Io(format!("cannot read the input: {cause}")).into()
}
