//! How a job ends, and what is kept of that.

use futures_util::future::BoxFuture;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::result::JobResult;
use crate::{library::MadeBy, server::error::ApiError};

/// The work of a job that has been checked.
pub(super) type Started = BoxFuture<'static, Ending>;

pub(super) struct Ending {
    pub result: JobResult,
    /// What the result takes in memory, beyond the events.
    pub bytes: usize,
    pub failure: Option<ApiError>,
    pub made_by: Option<MadeBy>,
}

/// What the library has of a job's events.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Status {
    pub done: usize,
    pub total: usize,
    pub warnings: Vec<Value>,
    pub errors: Vec<Value>,
}

impl From<ApiError> for Ending {
    fn from(error: ApiError) -> Self {
        Self {
            result: JobResult::Failed(error.clone()),
            bytes: 0,
            failure: Some(error),
            made_by: None,
        }
    }
}
