//! What a report says to a person, apart from how it is drawn, and the two ways to draw it.

pub(crate) mod html;
mod model;
mod plot;
pub(crate) mod terminal;
mod text;

pub(crate) use self::{
    model::{Addition, Block, Cell, Column, Document, Entry, Link, List, Section, Table, Viewer},
    plot::{Plot, PlotPoint},
    text::{Text, Tone},
};
