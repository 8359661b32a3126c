//! The jobs that run, and the latest that have ended.

use std::sync::{Arc, Mutex, MutexGuard};

use super::job::{Job, State};
use crate::server::{error::ApiError, limits};

const ID_BYTES: usize = 16;

/// Oldest first.
#[derive(Default)]
pub(in crate::server) struct Jobs(Mutex<Vec<Arc<Job>>>);

impl Jobs {
    fn all(&self) -> MutexGuard<'_, Vec<Arc<Job>>> {
        self.0.lock().expect("no panic holds this lock")
    }

    pub(in crate::server) fn running(&self) -> usize {
        self.all().iter().filter(|job| job.is_running()).count()
    }

    pub(in crate::server) fn cancel_all(&self) {
        self.all().iter().for_each(|job| job.end(State::Cancelled));
    }

    pub(super) fn add(&self, total: usize) -> Result<Arc<Job>, ApiError> {
        if self.running() >= limits::RUNNING_JOBS {
            return Err(ApiError::Busy("too many jobs are running"));
        }
        // An id is all that it takes to read or cancel a job, so it cannot be guessed.
        let mut id = [0; ID_BYTES];
        getrandom::fill(&mut id).map_err(|_| ApiError::Busy("no id could be drawn"))?;
        let job = Arc::new(Job::new(format!("{:032x}", u128::from_be_bytes(id)), total));
        self.all().push(Arc::clone(&job));
        Ok(job)
    }

    /// An id of our form that is not known was a job's once, perhaps before a restart.
    pub(super) fn get(&self, id: &str) -> Result<Arc<Job>, ApiError> {
        let is_ours = id.len() == 2 * ID_BYTES && id.bytes().all(|digit| digit.is_ascii_hexdigit());
        self.all().iter().find(|job| job.id == id).cloned().ok_or(if is_ours {
            ApiError::Gone
        } else {
            ApiError::NotFound
        })
    }

    /// Forgets the oldest of the jobs that have ended, down to the limits.
    pub(super) fn trim(&self) {
        let mut all = self.all();
        let ended = || all.iter().filter(|job| !job.is_running());
        let (mut count, mut bytes) =
            (ended().count(), ended().map(|job| job.bytes()).sum::<usize>());
        all.retain(|job| {
            let stays =
                job.is_running() || (count <= limits::KEPT_JOBS && bytes <= limits::KEPT_JOB_BYTES);
            if !stays {
                (count, bytes) = (count - 1, bytes - job.bytes());
            }
            stays
        });
    }
}
