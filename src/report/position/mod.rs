//! One analysed position: what is said of it, its document, and its JSON.

mod document;
mod json;
pub(super) mod words;

pub(crate) use self::json::SCHEMA;
pub use self::json::{MoveReport, PositionReport, Risk};
pub(super) use self::{
    document::{class_cell, eval_cell, loss_cell, move_table, section, show_choices},
    json::{MistakeReport, OpeningReport, Played, Trap, time_control},
};
