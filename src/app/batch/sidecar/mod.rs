//! The file beside a batch's output, from which a resumed run and `merge` write any format again.
//!
//! It is JSON lines: a header, then each record followed by the analysis of each of its positions,
//! then a line that says that it is complete. A change to what they hold takes a new
//! [`header::VERSION`], and a step in [`migration`].

mod analysis;
mod header;
mod lines;
mod migration;
mod reader;
mod restore;
mod writer;

pub(super) use self::{
    header::Header,
    lines::damaged,
    reader::{Next, SidecarReader, ends_complete},
    writer::SidecarWriter,
};
