//! The flags that say where a batch's results go.

use std::{io, path::PathBuf};

use clap::Args;

use super::{
    document::ForceFlag,
    terminal::{self, AboveProgress},
};
use crate::{
    app::batch::{Destination, Screen},
    error::Result,
    report::batch::BatchFormat,
};

#[derive(Args)]
pub(super) struct OutputFlags {
    /// What to write [default: as the ending of -o says, else text]
    #[arg(long)]
    format: Option<BatchFormat>,
    /// Write to this file instead of stdout
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    force: ForceFlag,
}

impl OutputFlags {
    pub(super) fn format(&self) -> Option<BatchFormat> {
        let ending = self
            .output
            .as_ref()
            .and_then(|path| path.extension()?.to_str());
        self.format
            .or_else(|| match ending?.to_lowercase().as_str() {
                "txt" => Some(BatchFormat::Text),
                "json" | "ndjson" => Some(BatchFormat::Jsonl),
                "htm" => Some(BatchFormat::Html),
                other => clap::ValueEnum::from_str(other, false).ok(),
            })
    }

    pub(super) fn destination(&self, inputs: &[PathBuf]) -> Result<Destination> {
        match self
            .output
            .as_deref()
            .filter(|path| path.as_os_str() != "-")
        {
            Some(path) => Destination::at(path, self.force.guard(inputs)),
            None => Ok(Destination::Screen(Screen {
                plain: Box::new(AboveProgress(io::stdout())),
                coloured: Box::new(AboveProgress(anstream::stdout())),
                look: terminal::look(),
            })),
        }
    }
}
