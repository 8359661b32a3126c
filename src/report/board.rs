//! The board as text.

use anstyle::{Ansi256Color, Style};
use shakmaty::{Board, File, Rank, Square};

use super::style::paint;

/// What the terminal can show.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Look {
    pub colour: bool,
    pub unicode: bool,
}

/// Ten or fewer lines of equal width, White at the bottom unless `flipped`.
#[derive(Debug, Clone, Default)]
pub(crate) struct Diagram {
    pub look: Look,
    pub flipped: bool,
    pub last_move: Vec<Square>,
    pub check: Option<Square>,
}

impl Diagram {
    pub(crate) fn draw(&self, board: &Board) -> String {
        let (mut files, mut ranks) = (File::ALL, Rank::ALL);
        if self.flipped {
            files.reverse()
        } else {
            ranks.reverse()
        }
        let mut text = String::new();
        for rank in ranks {
            let squares = files.map(|file| self.square(board, Square::from_coords(file, rank)));
            text += format!("{rank} {}", squares.concat()).trim_end();
            text += "\n";
        }
        text + format!("  {}", files.map(|file| format!(" {file} ")).concat()).trim_end() + "\n"
    }

    fn square(&self, board: &Board, square: Square) -> String {
        let piece = board.piece_at(square);
        if !(self.look.colour && self.look.unicode) {
            let letter = piece.map_or('.', |piece| piece.char());
            return match square {
                _ if self.check == Some(square) => format!("!{letter}!"),
                _ if self.last_move.contains(&square) => format!("[{letter}]"),
                _ => format!(" {letter} "),
            };
        }
        let background = match (square.is_light(), self.last_move.contains(&square)) {
            _ if self.check == Some(square) => 167,
            (true, true) => 143,
            (false, true) => 100,
            (true, false) => 180,
            (false, false) => 137,
        };
        let ink = if piece.is_some_and(|piece| piece.color.is_white()) { 231 } else { 16 };
        // The solid shapes, told apart by colour, are easier to read than the outlines.
        let shape =
            piece.map_or(' ', |piece| ['♟', '♞', '♝', '♜', '♛', '♚'][piece.role as usize - 1]);
        let style = Style::new()
            .fg_color(Some(Ansi256Color(ink).into()))
            .bg_color(Some(Ansi256Color(background).into()));
        paint(style, format!(" {shape} "))
    }
}
