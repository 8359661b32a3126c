//! The command line: one file for each command.

mod analyse;
mod arguments;
mod audit;
mod batch;
mod cache;
mod compare;
mod console;
mod document;
mod drill;
mod engines;
mod exit;
mod find;
mod launch;
mod logging;
mod merge;
mod moves;
mod openings;
mod opponent;
mod output;
mod perft;
mod play;
mod players;
mod prepare;
mod progress;
mod queens;
mod retro;
mod review;
#[cfg(feature = "server")]
mod serve;
mod sources;
mod study;
mod terminal;
mod uci;
mod update;

use std::{ffi::OsString, path::PathBuf, process::ExitCode};

use clap::{CommandFactory, Parser, Subcommand};

use self::exit::Outcome;

const EXAMPLES: &str = "\
Examples:
  line_sharpness compare \"King's Gambit\" \"Exchange French\"    which is sharper, and for whom
  line_sharpness 1.e4 c6 2.d4 d5 3.e5 Bf5 4.g4 Bg6 5.h4 h5    the position after these moves
  line_sharpness -l e4 e5 Bc4 Nc6 Qh5                         every position of the line
  line_sharpness -e stockfish -d 18 --all -f '4k3/8/8/8/8/8/4P3/4K3 w - -'";

/// How sharp is a chess position or line? Scores every legal move with a UCI engine.
#[derive(Parser)]
#[command(name = "line_sharpness", version, args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    analyse: analyse::Arguments,
    #[command(flatten)]
    verbosity: logging::Verbosity,
}

#[derive(Subcommand)]
enum Command {
    /// Compare how sound and how sharp some lines or openings are
    Compare(compare::Arguments),
    /// Look up openings by name or ECO code
    Openings(openings::Arguments),
    /// Build a small repertoire against an opponent, or against anyone of a rating
    Prepare(prepare::Arguments),
    /// Find what is wrong with a repertoire
    Audit(audit::Arguments),
    /// Compare a player's games with their peers', and say what to work on
    Review(review::Arguments),
    /// Say once who you are, and see where you stand; also for pupils and opponents
    Players(players::Arguments),
    /// Fetch and review a player's new games, and say what is due
    Update(update::Arguments),
    /// Practise what is due today, or a file of homework or a repertoire
    Drill(drill::Arguments),
    /// Analyse games, repertoires or positions, from files or from Lichess and chess.com
    Batch(batch::Arguments),
    /// Join the parts of a sharded batch
    Merge(merge::Arguments),
    /// Search for sound lines that are hard for the opponent
    Find(find::Arguments),
    /// Serve an analysis board and an HTTP API
    #[cfg(feature = "server")]
    Serve(serve::Arguments),
    /// Look at, empty or fill the cache of searches
    Cache(cache::Arguments),
    /// List the configured and installed engines, check one, or install Stockfish
    Engines(engines::Arguments),
    /// List the legal moves, best first by a quick score
    Moves(moves::Arguments),
    /// Count the move sequences of a given length
    Perft(perft::Arguments),
    /// Play a game in the terminal
    Play(play::Arguments),
    /// Place queens so that none attacks another
    Queens(queens::Arguments),
    /// Be an engine in a chess GUI: the built-in one, an analyst, or a person
    Uci(uci::Arguments),
    /// Find the last moves, and whether a position can have arisen at all
    Retro(retro::Arguments),
    /// Print completions for a shell
    Completions { shell: clap_complete::Shell },
    /// Write the manual pages into a directory
    Manpages { directory: PathBuf },
}

/// Runs the program with the process's arguments. It is the binary's, and not for embedding.
pub fn run_command_line() -> ExitCode {
    crate::engine::discover::IS_OWN_PROGRAM.store(true, std::sync::atomic::Ordering::Relaxed);
    #[cfg(unix)]
    exit::survive_file_size_limit();
    // Windows's shells leave patterns such as *.pgn to the program.
    let mut words = Vec::from_iter(wild::args_os());
    let command = launch::command_in_name(&words);
    words.splice(
        words.len().min(1)..words.len().min(1),
        command.iter().map(OsString::from),
    );
    #[cfg(feature = "server")]
    if words.len() == 1 && launch::was_double_clicked() {
        return open_the_page(words);
    }
    run(Cli::parse_from(words))
}

#[cfg(feature = "server")]
fn open_the_page(mut words: Vec<OsString>) -> ExitCode {
    let Some(command) = launch::command_for_page() else {
        let _ = open::that_detached(format!("http://{}/", launch::USUAL_ADDRESS));
        return ExitCode::SUCCESS;
    };
    let _ = terminal::print(
        "The page opens in your browser. Keep this window open while you use it.\n",
    );
    words.extend(command);
    let code = run(Cli::parse_from(words));
    if code != ExitCode::SUCCESS {
        // The window would close, and the error with it.
        let _ = terminal::print("Press Enter to close this window.\n");
        let _ = std::io::stdin().read_line(&mut String::new());
    }
    code
}

fn run(cli: Cli) -> ExitCode {
    cli.verbosity.start_logging();
    exit::code(match cli.command {
        None => exit::block_on(analyse::run(cli.analyse, Command::has_subcommand)),
        Some(Command::Compare(arguments)) => exit::block_on(compare::run(arguments)),
        Some(Command::Openings(arguments)) => openings::run(arguments),
        Some(Command::Prepare(arguments)) => exit::block_on(prepare::run(arguments)),
        Some(Command::Audit(arguments)) => exit::block_on(audit::run(arguments)),
        Some(Command::Review(arguments)) => exit::block_on(review::run(arguments)),
        Some(Command::Players(arguments)) => exit::until_interrupted(players::run(arguments)),
        Some(Command::Update(arguments)) => exit::block_on(update::run(arguments)),
        Some(Command::Drill(arguments)) => exit::until_interrupted(drill::run(arguments)),
        Some(Command::Batch(arguments)) => exit::block_on(batch::run(arguments)),
        Some(Command::Merge(arguments)) => exit::until_interrupted(merge::run(arguments)),
        Some(Command::Find(arguments)) => exit::block_on(find::run(arguments)),
        #[cfg(feature = "server")]
        Some(Command::Serve(arguments)) => exit::block_on(serve::run(arguments)),
        Some(Command::Cache(arguments)) => cache::run(arguments),
        Some(Command::Engines(arguments)) => exit::until_interrupted(engines::run(arguments)),
        Some(Command::Moves(arguments)) => moves::run(arguments),
        Some(Command::Perft(arguments)) => perft::run(arguments),
        Some(Command::Play(arguments)) => play::run(arguments),
        Some(Command::Queens(arguments)) => queens::run(arguments),
        Some(Command::Uci(arguments)) => uci::run(arguments),
        Some(Command::Retro(arguments)) => retro::run(arguments),
        Some(Command::Completions { shell }) => completions(shell),
        Some(Command::Manpages { directory }) => {
            let written = std::fs::create_dir_all(&directory)
                .and_then(|()| clap_mangen::generate_to(Cli::command(), &directory));
            written.map_err(|cause| terminal::write_failure(&directory, cause))
        }
    })
}

fn completions(shell: clap_complete::Shell) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "line_sharpness", &mut script);
    terminal::print_plain(&script)
}
