//! Decides which searches to run, and builds reports from them.

mod analyser;
pub(crate) mod batch;
pub(crate) mod find;
mod line;
mod metrics;
mod position;
pub(crate) mod reports;
mod risk;
mod scoring;
pub(crate) mod settings;

pub use analyser::Analyser;
pub(crate) use analyser::Errand;
pub(crate) use risk::beyond_the_data;
pub use settings::Options;
