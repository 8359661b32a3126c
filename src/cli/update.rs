//! `update`: fetch and review what is new.

use std::num::NonZeroU32;

use clap::{Arg, Args};

use super::{arguments::AnalysisFlags, document::Outputs, exit::Outcome, sources, study::Run};
use crate::{
    app::{Workbench, players::update::UpdateRequest},
    input::{Day, filters::Filters},
};

#[derive(Args)]
#[command(mut_args(for_an_update))]
pub(super) struct Arguments {
    /// Whose games to fetch and review [default: every player's]
    name: Option<String>,
    /// Take the latest N games [default: 100 at first, and then all that are new]
    #[arg(long, value_name = "N", value_parser = sources::count, allow_negative_numbers = true)]
    last: Option<NonZeroU32>,
    /// Take the games from this day on, such as 2024-03-09, 2024-03 or 2024
    #[arg(long, value_name = "DATE")]
    since: Option<Day>,
    /// Write JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    analysis: AnalysisFlags,
}

fn for_an_update(flag: Arg) -> Arg {
    match flag.get_id().as_str() {
        "rating" => flag.help("The rating of the peers in the new games [default: the player's]"),
        "likely" => flag.hide(true),
        _ => flag,
    }
}

pub(super) async fn run(arguments: Arguments) -> Outcome {
    let run = Run::begin("moves");
    let request = UpdateRequest {
        player: arguments.name,
        filters: Filters {
            last: arguments.last,
            since: arguments.since,
            ..Filters::default()
        },
    };
    let workbench = Workbench::new(arguments.analysis.batch_options());
    run.study(request, &workbench, Outputs::printing(arguments.json))
        .await
}
