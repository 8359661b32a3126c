//! The records of the files in a ZIP archive.

use std::{
    fs::File,
    io::{self, Read},
    path::Path,
    sync::mpsc,
};

use zip::ZipArchive;

use super::{
    bytes::{self, Stream},
    content::Content,
    file,
};
use crate::{
    error::{Error, Result, refuse},
    note::Notes,
    text::{LegacyEncoding, excerpt},
};

/// An archive's index is at its end, so it is copied to a temporary file first.
const MAX_ARCHIVE_BYTES: u64 = 4 << 30;
const ENDINGS: [&str; 8] = ["pgn", "epd", "fen", "csv", "tsv", "json", "ndjson", "jsonl"];
const COMPRESSED_ENDINGS: [&str; 3] = [".gz", ".zst", ".bz2"];
/// Every Office and OpenDocument file is an archive with one of these.
const DOCUMENT_MARKS: [&str; 2] = ["[Content_Types].xml", "mimetype"];

/// Each record with the name of its file and its line there.
pub(super) fn records(
    source: Stream<'_>,
    name: &str,
    encoding: Option<LegacyEncoding>,
    notes: &Notes,
) -> Result<impl Iterator<Item = (String, u64, Content)> + Send + use<>> {
    let mut archive = open(source)
        .map_err(|cause| Error::Input(format!("cannot open the ZIP archive {name}: {cause}")))?;
    let members = members(&archive, name)?;
    // A member borrows its archive, so the two live on a thread's stack.
    let (sender, records) = mpsc::sync_channel(1);
    let name = name.to_owned();
    let notes = notes.clone();
    let log = tracing::dispatcher::get_default(Clone::clone);
    std::thread::spawn(move || {
        let _log = tracing::dispatcher::set_default(&log);
        for (index, member) in members {
            let send = |(line, content)| sender.send((member.clone(), line, content)).is_ok();
            let is_wanted = match member_records(
                &mut archive,
                index,
                &format!("{member} in {name}"),
                encoding,
                &notes,
            ) {
                Ok(mut records) => records.all(send),
                Err(error) => send((1, Content::Unreadable(error.to_string()))),
            };
            if !is_wanted {
                return;
            }
        }
    });
    Ok(records.into_iter())
}

fn open(source: Stream<'_>) -> io::Result<ZipArchive<File>> {
    let mut copy = tempfile::tempfile()?;
    if io::copy(&mut source.take(MAX_ARCHIVE_BYTES + 1), &mut copy)? > MAX_ARCHIVE_BYTES {
        let limit = MAX_ARCHIVE_BYTES >> 30;
        return Err(io::Error::other(format!(
            "it is larger than the limit of {limit} GB"
        )));
    }
    ZipArchive::new(copy)
        .map_err(|cause| io::Error::other(format!("it is cut short or damaged ({cause})")))
}

fn member_records<'a>(
    archive: &'a mut ZipArchive<File>,
    index: usize,
    name: &str,
    encoding: Option<LegacyEncoding>,
    notes: &Notes,
) -> Result<file::Found<'a>> {
    let opened = archive
        .by_index(index)
        .map_err(io::Error::from)
        .and_then(|member| bytes::open(Box::new(member)));
    let (kind, stream) = opened.map_err(|cause| Error::file("read", name.as_ref(), cause))?;
    file::records(kind, stream, name, encoding, notes)
}

/// The files to read. Plain text counts only where nothing is named as games: it may be a README.
fn members(archive: &ZipArchive<File>, name: &str) -> Result<Vec<(usize, String)>> {
    let mut files: Vec<(usize, String)> = archive
        .file_names_raw()
        .map(crate::text::decode)
        .enumerate()
        .collect();
    if files
        .iter()
        .any(|(_, member)| DOCUMENT_MARKS.contains(&member.as_str()))
    {
        refuse!("{name} is a spreadsheet or a document: save it as CSV or as plain text");
    }
    // Folders, and what macOS adds for each file.
    files.retain(|(_, member)| {
        !member.ends_with('/')
            && !member
                .rsplit('/')
                .next()
                .is_some_and(|last| last.starts_with('.'))
    });
    for endings in [&ENDINGS[..], &["txt", ""]] {
        let chosen: Vec<_> = files
            .iter()
            .filter(|(_, member)| endings.contains(&ending(member).as_str()))
            .map(|(index, member)| (*index, excerpt(member)))
            .collect();
        if !chosen.is_empty() {
            return Ok(chosen);
        }
    }
    refuse!("{name} holds no PGN, EPD, FEN, CSV, TSV, JSON or text file")
}

fn ending(member: &str) -> String {
    let member = member.to_lowercase();
    let plain = COMPRESSED_ENDINGS
        .iter()
        .find_map(|ending| member.strip_suffix(ending))
        .unwrap_or(&member);
    let ending = Path::new(plain).extension().unwrap_or_default();
    ending.to_string_lossy().into_owned()
}
