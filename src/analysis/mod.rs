//! Which searches one position needs, and what they mean.

mod analyser;

mod effort;
#[cfg(test)]
pub(crate) mod fakes;
mod lanes;
mod metrics;
mod requester;
mod requests;
mod result;
mod risk;
mod scores;
mod searcher;
mod searches;
pub(crate) mod settings;
mod steps;
#[cfg(test)]
mod tests;
mod verdict;

pub use self::analyser::Analyser;
pub(crate) use self::{
    analyser::METHOD,
    effort::{Depth, Effort, Moves},
    metrics::Metrics,
    requester::{News, Requester},
    result::Analysis,
    risk::{Miss, Risk, RiskAtRating, beyond_the_data},
    verdict::{Verdict, link_to_best},
};
