//! One file for each output format.

pub(crate) mod board;
pub(crate) mod json;
pub(crate) mod retro;
pub(crate) mod style;
pub(crate) mod text;
