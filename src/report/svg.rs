//! The board as SVG. Its pieces and colours come from the page, which includes `assets/`.

use std::fmt::Write;

use shakmaty::{Board, File, Rank, Square, uci::UciMove};

use crate::metric::classify::Class;

/// A square is 100 units wide.
pub(super) fn board(board: &Board, flipped: bool, arrows: &[(UciMove, Class)]) -> String {
    let corner = |square: Square| {
        let seen = if flipped { square.rotate_180() } else { square };
        (i32::from(seen.file()) * 100, (7 - i32::from(seen.rank())) * 100)
    };
    let mut svg = format!(
        r#"<svg class="board" viewBox="0 0 800 800" role="img" aria-label="{board}"><rect width="800" height="800" fill="url(#squares)"/>"#
    );
    for (file, rank) in File::ALL.into_iter().zip(Rank::ALL) {
        let (x, y) = corner(Square::from_coords(file, rank));
        let _ = write!(
            svg,
            r#"<text class="coordinate" x="{}" y="794">{file}</text><text class="coordinate" x="3" y="{}">{rank}</text>"#,
            x + 85,
            y + 19
        );
    }
    for (square, piece) in board {
        let (x, y) = corner(square);
        let _ = write!(
            svg,
            r##"<use href="#piece-{}" class="{}" x="{x}" y="{y}"/>"##,
            piece.role.char(),
            piece.color
        );
    }
    for (from, to, class) in arrows.iter().filter_map(|(arrow, class)| {
        Some((corner(arrow.from()?), corner(arrow.to()?), class.name()))
    }) {
        let (across, down) = (f64::from(to.0 - from.0), f64::from(to.1 - from.1));
        let (angle, neck) = (down.atan2(across).to_degrees(), across.hypot(down) - 42.0);
        let _ = write!(
            svg,
            r#"<g class="arrow {class}" transform="translate({} {}) rotate({angle:.1})"><line x1="22" x2="{neck:.0}"/><path d="M{neck:.0} -22l36 22-36 22z"/></g>"#,
            from.0 + 50,
            from.1 + 50
        );
    }
    svg + "</svg>"
}
