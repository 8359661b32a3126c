//! Writes results to files without losing what is there.

mod authorship;
mod disk;
mod guard;

pub(crate) use self::guard::{Guard, Target};
pub(super) use self::{
    disk::{is_device, is_same_file, resolved, sync, with_ending},
    guard::Traces,
};
