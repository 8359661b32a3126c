//! `players`: who is in the library.

use std::path::PathBuf;

use clap::{Arg, Args, Subcommand};
use serde_json::json;

use super::{
    arguments::LibraryFlag,
    console::Terminal,
    document::Outputs,
    exit::{Outcome, Stop},
    sources::{NotationFlag, ReadingFlags},
    terminal,
};
use crate::{
    app::{
        Options, Workbench,
        players::{self, Detail, PlayerChange, repertoires},
        sources::Source,
        task::{Control, in_library},
    },
    chess::side::BySide,
    engine::evaluator::Client,
    error::Error,
    human::scale::Rating,
    library::{Library, Member},
    note::Naming,
    report::{
        format::{Report, WithNotes},
        json::line,
        player::Everyone,
        position::SCHEMA,
    },
    study::overview::Overview,
};

const EXAMPLES: &str = "\
Examples:
  line_sharpness players add Anna --games lichess:NAME --white white.pgn --black black.pgn
  line_sharpness players add Smith --games club.pgn --as \"Smith, J\"
  line_sharpness players show";

#[derive(Args)]
#[command(after_help = EXAMPLES, mut_args(|flag: Arg| flag.global(true)))]
pub(super) struct Arguments {
    #[command(subcommand)]
    action: Option<Action>,
    /// Write JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    library: LibraryFlag,
    /// Read this config file instead of the user's
    #[arg(long, value_name = "FILE", env = "LINE_SHARPNESS_CONFIG")]
    config: Option<PathBuf>,
}

#[derive(Subcommand)]
enum Action {
    /// Add a player, or change what is given of one
    Add(Box<AddFlags>),
    /// Say where a player stands, without an engine or a network
    Show { name: Option<String> },
    /// Remove a player with all that is theirs, after asking
    Remove {
        name: String,
        /// Remove only their games, with the reviews and the homework
        #[arg(long)]
        only_games: bool,
        /// Do not ask
        #[arg(short, long)]
        yes: bool,
    },
    /// Write a player with all that is theirs to one file
    Export {
        name: Option<String>,
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,
        /// Replace the file, whatever it holds
        #[arg(long)]
        force: bool,
    },
    /// Restore the player of such a file, or merge them into the one of that name
    Import { file: PathBuf },
}

#[derive(Args)]
struct AddFlags {
    /// What you call them here
    name: String,
    /// A file of games, lichess:NAME or chesscom:NAME; may be repeated
    #[arg(long, value_name = "SOURCE")]
    games: Vec<PathBuf>,
    /// Their name in those files; may be repeated [default: NAME, or the name in nearly every game]
    #[arg(long = "as", value_name = "NAME")]
    names: Vec<String>,
    /// 1500 (Lichess), chesscom:1100 or fide:1650 [default: theirs, in each game]
    #[arg(long, value_name = "RATING")]
    rating: Option<Rating>,
    /// Their repertoire with White
    #[arg(long, value_name = "FILE")]
    white: Option<PathBuf>,
    /// Their repertoire with Black
    #[arg(long, value_name = "FILE")]
    black: Option<PathBuf>,
    /// Call them this from now on
    #[arg(long, value_name = "NAME")]
    rename: Option<String>,
    /// Take back what one of these flags said; may be repeated
    #[arg(long, value_name = "FLAG")]
    clear: Vec<Detail>,
    #[command(flatten)]
    notation: NotationFlag,
    #[command(flatten)]
    reading: ReadingFlags,
}

impl AddFlags {
    fn change(self) -> Result<PlayerChange, Error> {
        let source = |path: &PathBuf| Source::named(path);
        Ok(PlayerChange {
            games: self.games.iter().map(source).collect::<Result<_, _>>()?,
            keeps_sources: false,
            repertoires: BySide {
                white: self.white.as_ref().map(source).transpose()?,
                black: self.black.as_ref().map(source).transpose()?,
            },
            speeds: self.reading.speed.iter().copied().collect(),
            assumptions: self.reading.assumptions(&self.notation),
            name: self.name,
            new_name: self.rename,
            names: self.names,
            rating: self.rating,
            cleared: self.clear,
        })
    }
}

pub(super) async fn run(arguments: Arguments) -> Outcome {
    let Arguments {
        action,
        json,
        library,
        config,
    } = arguments;
    let workbench = Workbench::new(Options {
        library: library.file,
        config,
        ..Options::default()
    });
    let (library, control) = (
        &workbench.library,
        Control::with_naming(Client::default(), Naming::Flags, None),
    );
    let overview = async |player: Member| -> Result<Overview, Error> {
        repertoires::refresh(&player, &workbench, &control).await?;
        in_library(library, |library| players::overview(library, player, None)).await
    };
    let say = |text: String, facts| terminal::print(&if json { line(&facts) } else { text + "\n" });
    match action {
        None => {
            let mut all = Vec::new();
            for player in in_library(library, Library::players).await? {
                all.push(overview(player).await?);
            }
            print(Everyone(all), json, &control)
        }
        Some(Action::Add(flags)) => {
            let mut shown = overview(flags.change()?.apply(&workbench, &control).await?).await?;
            shown.is_brief = true;
            print(shown, json, &control)
        }
        Some(Action::Show { name }) => print(
            overview(players::find(library, name.as_deref()).await?).await?,
            json,
            &control,
        ),
        Some(Action::Remove {
            name,
            only_games,
            yes,
        }) => {
            let Member { id, name, .. } = players::find(library, Some(&name)).await?;
            let games = in_library(library, move |library| library.moves_of_games(id))
                .await?
                .len();
            let what = if only_games {
                format!("{name}'s games, of which there are {games}")
            } else {
                format!("{name}, with all their games ({games}), repertoires and progress")
            };
            if !yes {
                confirm(&what).await?;
            }
            let remove = if only_games {
                Library::remove_games
            } else {
                Library::remove_player
            };
            in_library(library, move |library| remove(library, id)).await?;
            say(
                format!("Removed {what}."),
                json!({"schema": SCHEMA, "removed": name, "games": games}),
            )
        }
        Some(Action::Export {
            name,
            output,
            force,
        }) => {
            let player = players::find(library, name.as_deref()).await?;
            let (name, file) = (player.name.clone(), output.display().to_string());
            in_library(library, move |library| {
                players::export(library, &player, &output, force)
            })
            .await?;
            say(
                format!("{name} is written to {file}."),
                json!({"schema": SCHEMA, "name": name, "file": file}),
            )
        }
        Some(Action::Import { file }) => {
            let merged = in_library(library, move |library| {
                library.import(&file, &file.to_string_lossy(), true)
            })
            .await?;
            let lines = Vec::from_iter(
                merged
                    .iter()
                    .map(|(name, new)| format!("{name} is imported. New games: {new}.")),
            );
            let players = Vec::from_iter(
                merged
                    .iter()
                    .map(|(name, new)| json!({"name": name, "new_games": new})),
            );
            say(
                lines.join("\n"),
                json!({"schema": SCHEMA, "players": players}),
            )
        }
    }
}

fn print(report: impl Report, json: bool, control: &Control) -> Outcome {
    Outputs::printing(json).write(
        &WithNotes::new(report, control.notes.texts()),
        None,
        control,
    )
}

async fn confirm(what: &str) -> Outcome {
    let answer = Terminal::new()
        .next_line(&format!("Remove {what}? This cannot be undone. [y/N] "))
        .await?;
    match answer.map(|answer| answer.to_lowercase()).as_deref() {
        Some("y" | "yes") => Ok(()),
        _ => Err(Stop::Failed(Error::Input(
            "nothing is removed. Answer yes, or give --yes".to_owned(),
        ))),
    }
}
