//! Finds out whether an engine repeats itself. One that hides its threads, or runs on a GPU, may not.

use super::evaluator::{Limit, Request};

/// Long enough for racing threads to show, which they often do not in the probe.
pub(crate) fn test_search() -> Request {
    Request {
        limit: Limit::Depth(10),
        ..Request::probe()
    }
}
