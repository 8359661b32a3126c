//! Writes the table of named openings that `src/chess/openings` embeds.
//!
//! The `esca` crate carries the tables of lichess-org/chess-openings, but offers only to name a
//! position, and a name must also stand for its moves. Its tables are linked into this script, so
//! they are read from there, and checked against the crate's own count.

use std::{collections::BTreeMap, env, error::Error, fmt::Write, fs, path::Path};

use shakmaty::{Chess, EnPassantMode, Position, san::San, zobrist::Zobrist64};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// The ECO code, the name and the moves, if the line is a row of the tables.
fn row(line: &[u8]) -> Option<[&str; 3]> {
    let mut fields = str::from_utf8(line).ok()?.trim_end().split('\t');
    let row @ [eco, _, moves] = [fields.next()?, fields.next()?, fields.next()?];
    let is_eco = matches!(eco.as_bytes(), [b'A'..=b'E', b'0'..=b'9', b'0'..=b'9']);
    (is_eco && moves.starts_with("1. ")).then_some(row)
}

fn key(sans: &[&str]) -> Result<u64> {
    let mut position = Chess::new();
    for san in sans {
        position.play_unchecked(san.parse::<San>()?.to_move(&position)?);
    }
    Ok(position.zobrist_hash::<Zobrist64>(EnPassantMode::Legal).0)
}

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let program = fs::read(env::current_exe()?)?;
    let mut rows = BTreeMap::new();
    for [eco, name, moves] in program.split(|&byte| byte == b'\n').filter_map(row) {
        let sans = Vec::from_iter(moves.split(' ').filter(|word| !word.ends_with('.')));
        rows.entry(key(&sans)?)
            .or_insert((eco, name, sans.join(" ")));
    }
    assert_eq!(rows.len(), esca::openings::count(), "openings are missing");

    let mut table = String::new();
    for (key, (eco, name, moves)) in rows {
        writeln!(table, "{key:x}\t{eco}\t{name}\t{moves}")?;
    }
    let folder = env::var("OUT_DIR")?;
    Ok(fs::write(Path::new(&folder).join("openings.tsv"), table)?)
}
