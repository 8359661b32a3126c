//! The static evaluation: terms with a middlegame and an endgame value, blended by the material left.
//! `scripts/fit-evaluation` writes the weights.

mod layout;
mod terms;

use shakmaty::{Board, Chess, Color, Position, Square};

use self::{
    layout::{FULL_PHASE, HALF, LANES, PARTS_OF_CENTIPAWN, SATURATED, phase},
    terms::{TERM_COUNT, Terms},
};

/// No static score is larger, so that none is taken for a mate.
const LARGEST: i32 = 10_000;
const ROW_COUNT: usize = TERM_COUNT + 2;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Row([i16; LANES]);

static ROWS: [Row; ROW_COUNT] = unpack(include_bytes!("weights.bin"));

/// A file of the wrong size fails a test and not the build, which the fitting program needs.
const fn unpack(bytes: &[u8]) -> [Row; ROW_COUNT] {
    let mut rows = [Row([0; LANES]); ROW_COUNT];
    let mut at = 0;
    while at < ROW_COUNT * LANES && at < bytes.len() / 2 {
        rows[at / LANES].0[at % LANES] = i16::from_le_bytes([bytes[2 * at], bytes[2 * at + 1]]);
        at += 1;
    }
    rows
}

/// Centipawns on Stockfish's scale, for the side to move.
pub(super) fn evaluate(position: &Chess) -> i32 {
    let [movers, waiters] = &terms::of(position);
    let (mover, waiter) = (sum(movers), sum(waiters));
    let mut strengths = [0; LANES];
    for (lane, strength) in strengths.iter_mut().enumerate() {
        let level = mover[lane].saturating_add(waiter[lane ^ HALF]).clamp(0, SATURATED as i16);
        *strength = (i32::from(level) * i32::from(level) / SATURATED) as i16;
    }
    let [middlegame, endgame] = [0, 1].map(|stage| {
        let weighed = strengths.iter().zip(&ROWS[TERM_COUNT + stage].0);
        let together: i32 = weighed.map(|(&one, &by)| i32::from(one) * i32::from(by)).sum();
        i32::from(mover[stage]) - i32::from(waiter[stage])
            + i32::from(mover[HALF + stage])
            + together / SATURATED
    });
    let phase = phase(position.board());
    let blend = middlegame * phase + endgame * (FULL_PHASE - phase);
    let score = blend / (FULL_PHASE * PARTS_OF_CENTIPAWN);
    let leader = if score >= 0 { position.turn() } else { !position.turn() };
    (score.signum() * with_known_endings(position.board(), leader, score.abs()))
        .clamp(-LARGEST, LARGEST)
}

fn sum(terms: &Terms) -> [i16; LANES] {
    let mut total = [0_i16; LANES];
    for &term in terms.as_slice() {
        for (lane, weight) in total.iter_mut().zip(&ROWS[usize::from(term)].0) {
            *lane = lane.saturating_add(*weight);
        }
    }
    total
}

/// Corrects a lead in the pawnless endings, of which games hold too few to learn from.
fn with_known_endings(board: &Board, leader: Color, lead: i32) -> i32 {
    if (board.pawns() & board.by_color(leader)).any() {
        return lead;
    }
    let [ours, theirs] = [leader, !leader].map(|side| board.material_side(side));
    let [force, defence] = [ours, theirs].map(|men| {
        3 * i32::from(men.knight + men.bishop) + 5 * i32::from(men.rook) + 9 * i32::from(men.queen)
    });
    let only_two_knights = force == 6 && ours.knight == 2;
    if force - defence < 4 || only_two_knights {
        return lead / if force <= 6 { 16 } else { 2 };
    }
    match (board.king_of(leader), board.king_of(!leader)) {
        (Some(hunter), Some(hunted)) if defence == 0 && theirs.pawn == 0 => {
            lead.max(500) / 4 + 600 + 60 * force + cornering(board, hunter, hunted)
        }
        _ => lead,
    }
}

/// Rewards driving a bare king to the edge, and with bishop and knight to the bishop's corner.
fn cornering(board: &Board, hunter: Square, hunted: Square) -> i32 {
    let (file, rank) = (i32::from(hunted.file()), i32::from(hunted.rank()));
    let outwards = match board.bishops().single_square() {
        Some(bishop) if board.rooks_and_queens().is_empty() => {
            3 * if bishop.is_light() { file - rank } else { file + rank - 7 }.abs()
        }
        _ => (2 * file - 7).abs() + (2 * rank - 7).abs(),
    };
    15 * outwards - 30 * hunter.distance(hunted) as i32
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use shakmaty::{EnPassantMode, FromSetup};

    use super::*;
    use crate::chess::{fen, random_games};

    proptest! {
        #![proptest_config(random_games::seeded(200))]

        #[test]
        fn neither_colour_is_favoured(line in random_games::lines(200)) {
            let position = line.end_position();
            let mirrored = position.to_setup(EnPassantMode::Legal).into_mirrored();
            let mirrored = Chess::from_setup(mirrored, position.castles().mode()).unwrap();
            prop_assert_eq!(evaluate(position), evaluate(&mirrored));
        }
    }

    #[test]
    fn the_weights_were_fitted_to_these_terms() {
        assert_eq!(include_bytes!("weights.bin").len(), ROW_COUNT * LANES * 2);
    }

    #[test]
    fn material_counts_unless_it_cannot_win() {
        for (position, range) in [
            ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -", -20..80),
            ("rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -", 500..1500),
            ("7k/6pp/8/8/8/Q7/QQQQQ1QQ/RNBQKBNR w - -", 2000..LARGEST + 1),
            ("8/8/3k4/8/8/8/8/1N2K1N1 w - -", -60..60),
            ("8/8/3k4/8/8/8/8/R3K3 b - -", -2000..-500),
        ] {
            let score = evaluate(&fen::read(position, false).unwrap());
            assert!(range.contains(&score), "{position}: {score}");
        }
    }
}
