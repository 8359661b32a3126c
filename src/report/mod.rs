//! One file for each output format.

mod annotation;
pub(crate) mod batch;
pub(crate) mod board;
pub(crate) mod find;
pub(crate) mod html;
pub(crate) mod json;
mod phrases;
pub(crate) mod retro;
pub(crate) mod style;
mod svg;
pub(crate) mod text;
