//! Which searches one position needs, and what they mean.

mod analyser;
mod checks;
mod effort;
#[cfg(test)]
pub(crate) mod fakes;
mod metrics;
mod preview;
mod requester;
mod result;
mod risk;
mod scores;
mod scoring;
pub(crate) mod settings;
#[cfg(test)]
mod tests;
mod verdict;

pub use self::analyser::Analyser;
pub(crate) use self::{
    analyser::METHOD,
    effort::{Effort, Moves},
    metrics::Metrics,
    requester::Requester,
    result::Analysis,
    risk::{Miss, Risk, RiskAtRating, beyond_the_data},
    verdict::{Verdict, link_to_best},
};
