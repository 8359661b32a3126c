//! What is wrong with a repertoire.

mod auditor;
mod findings;
mod parameters;
#[cfg(test)]
mod tests;

pub(crate) use self::{
    auditor::{AuditGoal, AuditStart, Auditor},
    findings::{Audit, AuditPart, Conflict, Gap, OnlyMove},
};
