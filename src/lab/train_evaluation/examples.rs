//! Positions with the teacher's scores, and their file.
//!
//! They come in families: a position without a score, and then some that lie a few moves from it.
//! So training sums the men once for them all, as the engine does.

use std::io::{self, BufReader, Read, Write};

use shakmaty::{Chess, Color, Position};

use crate::search::evaluation::men::Men;

const UNSCORED: i16 = i16::MIN;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Example {
    pub men: Men,
    pub turn: Color,
    /// For the side to move, and `None` for the head of a family.
    pub centipawns: Option<i16>,
}

impl Example {
    pub(super) fn new(position: &Chess, centipawns: Option<i16>) -> Self {
        Self {
            men: Men::of(position.board()),
            turn: position.turn(),
            centipawns,
        }
    }

    pub(super) fn write(&self, file: &mut impl Write) -> io::Result<()> {
        file.write_all(self.men.0.map(u64::to_le_bytes).as_flattened())?;
        file.write_all(&self.centipawns.unwrap_or(UNSCORED).to_le_bytes())?;
        file.write_all(&[self.turn.is_white().into()])
    }
}

pub(super) fn read(file: impl Read, examples: &mut Vec<Example>) -> io::Result<()> {
    let mut file = BufReader::with_capacity(1 << 20, file);
    let mut bytes = [0; 35];
    loop {
        match file.read_exact(&mut bytes) {
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => return Ok(()),
            read => read?,
        }
        let [planes @ .., low, high, is_white] = bytes;
        let (planes, _) = planes.as_chunks();
        examples.push(Example {
            men: Men(std::array::from_fn(|at| u64::from_le_bytes(planes[at]))),
            turn: Color::from_white(is_white != 0),
            centipawns: Some(i16::from_le_bytes([low, high])).filter(|&score| score != UNSCORED),
        });
    }
}

pub(super) fn families(examples: &[Example]) -> Vec<&[Example]> {
    Vec::from_iter(examples.chunk_by(|_, next| next.centipawns.is_some()))
}
