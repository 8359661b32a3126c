//! `uci`.

use std::io;

use clap::{ArgGroup, Args};

use super::{
    arguments::AnalysisFlags,
    exit::{Outcome, interruptibly, until_interrupted},
    terminal,
};
use crate::{
    gui::{self, Mode},
    search::uci,
};

#[derive(Args)]
#[command(group = ArgGroup::new("mode"), mut_group("AnalysisFlags", |flags| flags.requires("mode")))]
pub(super) struct Arguments {
    /// Stand in front of the real engine, and add the sharpness, the risk, the trap and the forecast
    #[arg(long, group = "mode", alias = "analyze")]
    analyse: bool,
    /// Play like a person of the rating UCI_Elo
    #[arg(long, group = "mode")]
    human: bool,
    /// Play like this player of the library
    #[arg(
        long,
        value_name = "NAME",
        requires = "human",
        conflicts_with = "analyse"
    )]
    player: Option<String>,
    #[command(flatten)]
    analysis: AnalysisFlags,
}

fn say(line: &str) -> bool {
    terminal::print_plain(format!("{line}\n").as_bytes()).is_ok()
}

pub(super) fn run(arguments: Arguments) -> Outcome {
    let mode = match (arguments.analyse, arguments.human) {
        (true, _) => Mode::Analyse,
        (_, true) => Mode::Human,
        _ => return interruptibly(|| Ok(uci::serve(io::stdin().lock(), &say)?)),
    };
    let options = arguments.analysis.options()?;
    let input = || Box::new(io::stdin().lock()) as _;
    until_interrupted(async { Ok(gui::serve(mode, options, arguments.player, input, say).await?) })
}
