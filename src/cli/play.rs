//! `play`.

use std::{path::PathBuf, rc::Rc};

use clap::{Arg, Args};
use rand::{SeedableRng, rngs::StdRng};
use shakmaty::{ByColor, Color};

use super::{
    arguments::AnalysisFlags,
    console::Terminal,
    document::ForceFlag,
    exit::{self, Outcome},
    opponent::OpponentFlags,
    sources::NotationFlag,
};
use crate::{
    app::{Options, Workbench, opponent::OpponentRequest, seed},
    chess::{pgn::Game, typed},
    error::Error,
    play::{
        console::Console,
        load,
        referee::Referee,
        scoresheet::{Scoresheet, title},
        seat::{CHOICES, Seat},
    },
    text,
};

#[derive(Args)]
#[command(mut_args(for_a_game))]
pub(super) struct Arguments {
    /// human, human:RATING (a model of such a player), random, smart, grandmaster, builtin, or an engine as -e names it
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
    force: ForceFlag,
    /// Remark on your bad moves, and offer to take them back
    #[arg(long)]
    coach: bool,
    #[command(flatten)]
    opponent: OpponentFlags,
    #[command(flatten)]
    notation: NotationFlag,
    #[command(flatten)]
    analysis: Box<AnalysisFlags>,
}

fn for_a_game(flag: Arg) -> Arg {
    match flag.get_id().as_str() {
        "games" => {
            flag.help("Games whose moves human:RATING follows; human:auto takes their rating too")
        }
        _ => flag,
    }
}

pub(super) fn run(arguments: Arguments) -> Outcome {
    let mut begun = None;
    let outcome = exit::until_interrupted(async {
        let options = arguments.analysis.options()?;
        // A player makes one search at a time, whereas advice uses every core.
        let players = Workbench::new(Options {
            jobs: Some(1),
            rating: None,
            likely: false,
            ..options.clone()
        });
        let advice = Rc::new(Workbench::new(options));
        if let Some(referee) = set_up(&arguments, &players, Rc::clone(&advice)).await? {
            begun.insert(referee).run().await?;
        }
        players.shut_down().await;
        advice.shut_down().await;
        Ok(())
    });
    if let Some(Referee {
        scoresheet,
        pgn: Some(target),
        ..
    }) = &mut begun
    {
        scoresheet.save(target)?;
    }
    outcome
}

/// `None` if the input ends before the players are chosen.
async fn set_up(
    arguments: &Arguments,
    players: &Workbench,
    advice: Rc<Workbench>,
) -> Outcome<Option<Referee<Terminal>>> {
    let game = match &arguments.load {
        Some(path) => load::read(path, arguments.chess960)?,
        None => Game::of(&typed::read(
            arguments.fen.as_deref(),
            "",
            arguments.chess960,
        )?),
    };
    let guard = arguments
        .force
        .guard(&arguments.analysis.inputs(&arguments.opponent.games));
    let claim = |path| guard.clone().claim("pgn", path);
    let mut pgn = arguments.pgn.as_deref().map(claim).transpose()?;
    if let (Some(target), Some(loaded)) = (&mut pgn, &arguments.load) {
        target.continues(loaded);
    }
    // An engine that is named and missing is found out now.
    if advice.options().engine.is_some() || arguments.coach {
        advice.analyser()?;
    }
    let mut console = Terminal::new();
    let given = ByColor {
        white: arguments.white.as_deref(),
        black: arguments.black.as_deref(),
    };
    let games = arguments.opponent.request(&arguments.notation)?;
    games.check()?;
    let Some([(white, white_name), (black, black_name)]) =
        seat_both(given, &games, players, &mut console).await?
    else {
        return Ok(None);
    };
    if games.is_given() && !white.is_a_model_of_a_person() && !black.is_a_model_of_a_person() {
        return Err(Error::Input(
            "--games is for a player such as human:1500, or human:auto".to_owned(),
        )
        .into());
    }
    let seed = seed::or_random(arguments.seed);
    let heading = format!("{white_name} against {black_name}, seed {seed}");
    let scoresheet = Scoresheet::new(
        game,
        ByColor {
            white: white_name,
            black: black_name,
        },
    );
    let mut referee = Referee {
        console,
        scoresheet,
        seats: ByColor { white, black },
        random: StdRng::seed_from_u64(seed),
        adviser: Box::new(move || advice.analyser()),
        pgn,
        guard,
        coaches: arguments.coach,
    };
    // A file that cannot be written is found out now.
    referee.autosave()?;
    referee.console.show(&(text::printable(&heading) + "\n"))?;
    Ok(Some(referee))
}

async fn seat_both(
    given: ByColor<Option<&str>>,
    games: &OpponentRequest,
    players: &Workbench,
    console: &mut Terminal,
) -> Outcome<Option<[(Seat, String); 2]>> {
    if given.iter().all(Option::is_none) && console.is_interactive() {
        console.show(&format!("A player is {CHOICES}.\n"))?;
        let Some(white) = ask_for_player(Color::White, games, players, console).await? else {
            return Ok(None);
        };
        return Ok(ask_for_player(Color::Black, games, players, console)
            .await?
            .map(|black| [white, black]));
    }
    let computer = if games.is_given() {
        "human:auto"
    } else {
        "builtin"
    };
    let opponent_of = |other: &str| {
        if other.eq_ignore_ascii_case("human") {
            computer
        } else {
            "human"
        }
    };
    let white = given
        .white
        .unwrap_or(given.black.map_or("human", opponent_of));
    let black = given.black.unwrap_or(opponent_of(white));
    Ok(Some([
        Seat::named(white, Color::White, games, players).await?,
        Seat::named(black, Color::Black, games, players).await?,
    ]))
}

async fn ask_for_player(
    side: Color,
    games: &OpponentRequest,
    players: &Workbench,
    console: &mut Terminal,
) -> Outcome<Option<(Seat, String)>> {
    let usual = side.fold_wb("human", "builtin");
    while let Some(answer) = console
        .next_line(&format!("Who plays {} [{usual}]? ", title(side)))
        .await?
    {
        match Seat::named(
            if answer.is_empty() { usual } else { &answer },
            side,
            games,
            players,
        )
        .await
        {
            Ok(seated) => return Ok(Some(seated)),
            Err(error) => console.show(&format!("{error}\n"))?,
        }
    }
    Ok(None)
}
