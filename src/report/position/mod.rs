//! One analysed position: what is said of it, its document, and its JSON.

mod document;
mod json;
pub(super) mod words;

pub use self::json::{MoveReport, PositionReport, Risk};
pub(crate) use self::{document::AnalysedPosition, json::SCHEMA};
pub(super) use self::{
    document::{class_cell, eval_cell, loss_cell, move_table, section, show_choices},
    json::{MistakeReport, Played, Trap, time_control},
};
