//! Decides which searches to run, and builds reports from them.

mod analyser;
mod line;
mod position;
pub(crate) mod reports;
mod scoring;
mod settings;

pub use analyser::Analyser;
pub(crate) use analyser::Errand;
pub use settings::Options;
