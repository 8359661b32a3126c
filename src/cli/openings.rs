//! `openings`: the named openings that fit some words.

use clap::Args;

use super::{exit::Outcome, terminal};
use crate::{
    chess::openings,
    report::{
        format::{Format, WithNotes},
        openings::OpeningList,
    },
};

#[derive(Args)]
pub(super) struct Arguments {
    /// Words of the name, an ECO code such as C33, its beginning such as B9, or a range such as B90-B99
    words: Vec<String>,
    /// Write JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(arguments: Arguments) -> Outcome {
    let found = OpeningList(openings::search(&arguments.words.join(" ")));
    let format = if arguments.json {
        Format::Json
    } else {
        Format::Text
    };
    terminal::print(&WithNotes::new(found, Vec::new()).write(format, terminal::look()))
}
