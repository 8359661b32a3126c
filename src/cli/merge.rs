//! `merge`: joins the parts of a sharded batch.

use std::path::PathBuf;

use clap::Args;

use super::{
    exit::{Outcome, Stop},
    output::OutputFlags,
};
use crate::{
    app::batch::merge,
    note::{Naming, Notes},
};

#[derive(Args)]
pub(super) struct Arguments {
    /// The -o files of `batch --shard`, each with its sidecar beside it
    #[arg(value_name = "PART", required = true)]
    parts: Vec<PathBuf>,
    #[command(flatten)]
    output: OutputFlags,
}

pub(super) async fn run(Arguments { parts, output }: Arguments) -> Outcome {
    let notes = Notes::new(Naming::Flags, drop);
    merge(&parts, output.destination(&parts)?, output.format(), &notes).await?;
    Stop::if_refused(notes.faults())
}
