//! Tells a PGN that this program wrote from one that holds somebody's work.
//!
//! The hash of each one that is written is kept in the user's data directory, under the hash of its
//! path. So the PGN itself carries no mark, and any edit shows.

use std::{
    fs::{self, File},
    io::{self, BufRead, BufReader, Read},
    path::{Path, PathBuf},
};

use etcetera::BaseStrategy;
use sha2::{Digest, Sha256};

use super::disk;
use crate::{chess::fen, text};

/// Each game that this program writes has one of these, unless it found nothing to say.
const MARKS: [&str; 6] = [
    "[%sharp",
    "[Event \"White against ",
    "[Event \"Black against ",
    "[Event \"Audit of a repertoire ",
    "[Event \"Casual game\"]\n[Site \"?\"]\n",
    "You went wrong here",
];
/// Its moves and comments are wrapped to this width.
const LONGEST_LINE: usize = 80;
const MOST_DECODED_BYTES: u64 = 16 << 20;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Authorship {
    /// It is not there, or is a report, or is a PGN exactly as this program left it.
    Replaceable,
    /// This program wrote it, and it has changed since.
    Edited,
    /// It reads like ours, but is not on record: an earlier release or another machine wrote it.
    LooksOurs,
    Foreign,
}

/// `has_sidecar` says that a batch once wrote to this path.
pub(super) fn of(path: &Path, has_sidecar: bool) -> Authorship {
    if !needs_care(path) {
        return Authorship::Replaceable;
    }
    let recorded = record_of(path).and_then(|record| fs::read(record).ok());
    match recorded {
        Some(hash) if is_unchanged(path, &hash).unwrap_or(false) => Authorship::Replaceable,
        Some(_) => Authorship::Edited,
        None if looks_ours(path, has_sidecar).unwrap_or(false) => Authorship::LooksOurs,
        None => Authorship::Foreign,
    }
}

/// Remembers the file as it is now. If that fails, it only costs a question later.
pub(super) fn remember(path: &Path) {
    if needs_care(path)
        && let (Some(record), Ok(hash)) = (record_of(path), hash_of(path))
    {
        let _ = (record.parent().map_or(Ok(()), fs::create_dir_all))
            .and_then(|()| fs::write(&record, hash));
    }
}

pub(super) fn forget(path: &Path) {
    let _ = record_of(path).map(fs::remove_file);
}

/// Games or positions, by the file's name or its start, or a file that is no text, such as an archive.
fn needs_care(path: &Path) -> bool {
    if !path.metadata().is_ok_and(|file| file.len() > 0) {
        return false;
    }
    let mut start = Vec::new();
    let _ = File::open(path).and_then(|file| file.take(1024).read_to_end(&mut start));
    let text = String::from_utf8_lossy(&start);
    let is_tag = |line: &str| {
        let tag = line.trim_start_matches('\u{FEFF}').strip_prefix('[');
        let name = tag.and_then(|tag| tag.split_once(" \""));
        name.is_some_and(|(name, _)| name.chars().all(char::is_alphanumeric))
    };
    let is_named_pgn = (path.extension()).is_some_and(|ending| ending.eq_ignore_ascii_case("pgn"));
    is_named_pgn || start.contains(&0) || text.lines().any(is_tag) || starts_as_an_input(&text)
}

/// Bare moves, positions, or a site's export. Our own JSON names its schema.
fn starts_as_an_input(text: &str) -> bool {
    let text = text.trim_start_matches('\u{FEFF}').trim_start();
    let has_key = |key: &str| text.contains(&format!("\"{key}\""));
    if text.starts_with(['{', '[']) {
        return !has_key("schema") && ["pgn", "players", "games"].into_iter().any(has_key);
    }
    let first_word = text.split_whitespace().next().unwrap_or_default();
    text.starts_with("1.") || text.starts_with("PuzzleId") || fen::looks_like_placement(first_word)
}

/// Another encoding or other line ends are no edit.
fn is_unchanged(path: &Path, hash: &[u8]) -> io::Result<bool> {
    if hash_of(path)? == hash {
        return Ok(true);
    }
    let is_small = path.metadata()?.len() <= MOST_DECODED_BYTES;
    Ok(is_small && Sha256::digest(text::decode(&fs::read(path)?))[..] == *hash)
}

/// Every game has a mark of ours, and no other program has saved it in a layout of its own.
fn looks_ours(path: &Path, has_sidecar: bool) -> io::Result<bool> {
    let is_marked = |game: &str| has_sidecar || MARKS.iter().any(|mark| game.contains(mark));
    let mut reader = BufReader::new(File::open(path)?);
    let (mut game, mut line) = (String::new(), String::new());
    while reader.read_line(&mut line)? > 0 {
        if line.starts_with("[Event ") && !game.is_empty() {
            if !is_marked(&game) {
                return Ok(false);
            }
            game.clear();
        }
        let is_too_long = !line.starts_with('[') && line.trim_end().chars().count() > LONGEST_LINE;
        if is_too_long || line.contains('\r') {
            return Ok(false);
        }
        game.extend(line.drain(..));
    }
    Ok(game.starts_with("[Event ") && is_marked(&game))
}

fn record_of(path: &Path) -> Option<PathBuf> {
    let hash = Sha256::digest(disk::resolved(path).as_os_str().as_encoded_bytes());
    let name = String::from_iter(hash[..16].iter().map(|byte| format!("{byte:02x}")));
    let data = etcetera::choose_base_strategy().ok()?.data_dir();
    Some(data.join("line_sharpness").join("written").join(name))
}

fn hash_of(path: &Path) -> io::Result<Vec<u8>> {
    let mut reader = BufReader::new(File::open(path)?);
    let mut hash = Sha256::new();
    while let bytes @ [_, ..] = reader.fill_buf()? {
        hash.update(bytes);
        let length = bytes.len();
        reader.consume(length);
    }
    Ok(hash.finalize().to_vec())
}
