//! Reads the file that a game starts from.

use std::{fs::File, io::Read, path::Path};

use crate::{
    chess::{diagram, pgn::Game, typed},
    error::{Error, Result, refuse},
    text,
};

const MOST_BYTES: u64 = 1 << 20;

/// A FEN, a PGN game, which is taken up after its last move, or a diagram.
pub(crate) fn read(path: &Path, chess960: bool) -> Result<Game> {
    let mut bytes = Vec::new();
    (File::open(path).and_then(|file| file.take(MOST_BYTES + 1).read_to_end(&mut bytes)))
        .map_err(|cause| Error::file("read", path, cause))?;
    parse(&bytes, chess960).map_err(|cause| Error::Input(format!("{}: {cause}", path.display())))
}

fn parse(bytes: &[u8], chess960: bool) -> Result<Game> {
    if bytes.len() as u64 > MOST_BYTES {
        refuse!("it is over the limit of 1 MB for one game");
    }
    let text = text::decode(bytes);
    if text.trim().is_empty() {
        refuse!("it is empty");
    }
    let game = typed::read_game(None, &text, chess960).or_else(|fault| {
        let diagram = diagram::read(&text, chess960);
        diagram
            .unwrap_or(Err(Error::Input(fault.cause)))
            .map(Game::at)
    })?;
    // No game goes on from a null move.
    typed::main_line(game.clone())?;
    Ok(game)
}
