//! The board as text.

use anstyle::{Ansi256Color, Style};
use shakmaty::{Board, File, Move, Position, Rank, Square};

use super::style::paint;
use crate::chess::state::GameState;

/// Of the 256 colours, which unlike the first 16 are the same in every theme.
const BLACK_INK: u8 = 16;
/// It alone of the pieces is also an emoji, so a selector asks for the text style.
const BLACK_PAWN: &str = "♟\u{FE0E}";

/// What the terminal can show.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Look {
    pub colour: bool,
    pub unicode: bool,
    /// It draws the black pawn as a wide purple emoji whatever it is asked, as Windows Terminal does.
    pub ignores_text_style: bool,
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
    /// With the last move and any check marked.
    pub(crate) fn of(state: &GameState, look: Look, flipped: bool) -> Self {
        let position = state.position();
        let turn = position.turn();
        let squares = |last: Move| {
            let to = (last.castling_side()).map_or(last.to(), |side| side.king_to(!turn));
            last.from().into_iter().chain([to]).collect()
        };
        Self {
            look,
            flipped,
            last_move: state.last_move().map(squares).unwrap_or_default(),
            check: (position.board().king_of(turn)).filter(|_| position.is_check()),
        }
    }

    pub(crate) fn draw(&self, board: &Board) -> String {
        let mut files = File::ALL;
        let mut ranks = Rank::ALL;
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
            _ if self.check == Some(square) => 210,
            (true, true) => 193,
            (false, true) => 149,
            (true, false) => 230,
            (false, false) => 180,
        };
        // As in print, White has outlines and Black solid shapes, so shape alone tells them apart.
        let pawn = if self.look.ignores_text_style {
            "▲"
        } else {
            BLACK_PAWN
        };
        let shape = piece.map_or(" ", |piece| {
            let shapes = (piece.color).fold_wb(
                ["♙", "♘", "♗", "♖", "♕", "♔"],
                [pawn, "♞", "♝", "♜", "♛", "♚"],
            );
            shapes[piece.role as usize - 1]
        });
        let style = Style::new()
            .fg_color(Some(Ansi256Color(BLACK_INK).into()))
            .bg_color(Some(Ansi256Color(background).into()));
        paint(style, format!(" {shape} "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_black_pawn_is_never_left_to_be_an_emoji() {
        for (ignores_text_style, pawns) in [(false, 8), (true, 0)] {
            let look = Look {
                colour: true,
                unicode: true,
                ignores_text_style,
            };
            let board = Diagram {
                look,
                ..Diagram::default()
            }
            .draw(&Board::new());
            assert_eq!(board.matches('♟').count(), pawns);
            assert_eq!(board.matches(BLACK_PAWN).count(), pawns);
        }
    }
}
