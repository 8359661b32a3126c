//! The network's inputs. Each cell of each table is one fact, and has one row of weights.
//!
//! A change here needs new weights: run `scripts/train-risk`.

#[derive(Clone, Copy)]
pub(super) struct Table<const AXES: usize> {
    start: usize,
    shape: [usize; AXES],
}

impl<const AXES: usize> Table<AXES> {
    const fn end(self) -> usize {
        let (mut cells, mut axis) = (1, 0);
        while axis < AXES {
            cells *= self.shape[axis];
            axis += 1;
        }
        self.start + cells
    }

    /// The row of a cell. The last cell on an axis also stands for everything beyond it.
    pub(super) fn row(self, cell: [usize; AXES]) -> u16 {
        let mut index = 0;
        for (size, place) in self.shape.into_iter().zip(cell) {
            index = index * size + place.min(size - 1);
        }
        (self.start + index) as u16
    }
}

/// Lays tables end to end, and names the number of their cells.
macro_rules! tables {
    ($cells:ident, $start:expr;) => { pub(crate) const $cells: usize = $start; };
    ($cells:ident, $start:expr; $name:ident $shape:tt $($rest:tt)*) => {
        pub(super) const $name: Table<{ $shape.len() }> = Table { start: $start, shape: $shape };
        tables!($cells, $name.end(); $($rest)*);
    };
}

const ROLE: usize = 6;
const ROLE_OR_NONE: usize = 7;
const PIECE: usize = 12;
const SQUARE: usize = 64;
const FLAG: usize = 2;
/// Nothing, a pawn, two, a minor piece, a rook, a queen.
const AMOUNT: usize = 6;
/// An amount won or lost, or mate either way.
const BALANCE: usize = 13;
/// Not attacked, attacked but held, attacked and lost.
const DANGER: usize = 3;

tables! { POSITION_FACTS, 0;
    PLACEMENT [PIECE, SQUARE]
    ATTACKED_ON [FLAG, SQUARE]
    ATTACKED [PIECE, DANGER, FLAG]
    MATERIAL [BALANCE]
    PHASE [16]
    COLOUR_AND_CHECK [FLAG, FLAG]
    CASTLING [4, 4]
    STAKES [AMOUNT, AMOUNT]
    BEST_OUTCOME [BALANCE, FLAG]
    LAST_ARRIVAL [ROLE, SQUARE]
    LAST_CAPTURE [ROLE_OR_NONE, AMOUNT]
    LAST_DEPARTURE [SQUARE]
    OUR_NEW_STAKES [AMOUNT, AMOUNT]

    // The moves before the last.
    KNOWN_PLIES [7]
    EARLIER_ARRIVAL [2, ROLE, SQUARE]
    EARLIER_KIND [5, ROLE, FLAG]
    PASSED_UP [FLAG, AMOUNT, AMOUNT]
    NEGLECTED [AMOUNT, AMOUNT]
}

tables! { MOVE_FACTS, 0;
    // The piece that moves.
    ORIGIN [ROLE, SQUARE]
    ORIGIN_CONTEST [ROLE, ROLE_OR_NONE, FLAG, FLAG]
    ORIGIN_FREEDOM [ROLE, 9]
    ORIGIN_NEIGHBOUR [ROLE, 9, PIECE]
    ORIGIN_CONTACT [ROLE, PIECE, DANGER]
    ORIGIN_FILE [ROLE, FLAG, FLAG, FLAG]
    ORIGIN_WATCHER [ROLE, PIECE]
    ORIGIN_GUARDS [ROLE, ROLE, 3]
    ORIGIN_SCREENS [ROLE, ROLE]
    ORIGIN_NEAR_LAST [ROLE, 5, DANGER]
    ORIGIN_NEW_DANGER [ROLE, DANGER, DANGER]

    // Where it goes.
    TARGET [ROLE, SQUARE]
    STEP [ROLE, 8, 15]
    SPECIAL [8]
    TARGET_NEIGHBOUR [ROLE, 25, PIECE]
    TO_THEIR_KING [ROLE, 6, 11]
    TO_OUR_KING [ROLE, 5, 7]
    TARGET_FILE [ROLE, FLAG, FLAG, FLAG]
    OUTPOST [ROLE, 5, FLAG]
    PASSER [8, FLAG, FLAG]
    TO_PASSER [ROLE, FLAG, 4, FLAG]
    KING_TO_PAWNS [FLAG, 5, 3]

    // What it does there.
    CAPTURE [ROLE, ROLE_OR_NONE, AMOUNT]
    TRADE [ROLE, 5, FLAG]
    VICTIM [ROLE, 8, 3]
    TARGET_CHEAPEST [ROLE, ROLE_OR_NONE, ROLE_OR_NONE]
    TARGET_WATCHER [ROLE, PIECE, FLAG]
    HUNTER_RANGE [ROLE, 5, 3]
    TARGET_CROWD [ROLE, 4, 4]
    TARGET_FREEDOM [ROLE, 9, FLAG]
    CHECK [ROLE, 3, FLAG]
    ESCAPES [6, FLAG]
    CONTACT [ROLE, PIECE, DANGER, FLAG]
    CORNERS [ROLE, 3, FLAG]
    SUPPORT [ROLE, ROLE, FLAG]
    X_RAY [3, PIECE, ROLE]
    INROADS [ROLE, 7]
    KING_PRESSURE [ROLE, 4, 3]
    NEXT_TARGET [ROLE, ROLE]

    // What it changes elsewhere.
    DANGER_CHANGE [PIECE, DANGER, DANGER, FLAG]
    OUR_WORST [AMOUNT, AMOUNT]
    THEIR_WORST [AMOUNT, AMOUNT, FLAG]
    DOUBLE_THREAT [AMOUNT, FLAG]
    MOBILITY [FLAG, 9]
    KING_DANGER [FLAG, 5, 5]
    PAWN_FLAWS [FLAG, 3, 3]
    FORKS [FLAG, 3, 3]
    OUTCOME [BALANCE, AMOUNT]
    OUTCOME_WITH_CHECKS [BALANCE, FLAG]
    REGRET [7, 4]
    FOLLOW_UP [7, FLAG]

    // How it answers the last move.
    RECAPTURE [ROLE, FLAG, FLAG]
    TARGET_NEAR_LAST [6, 4]
    HITS_LAST [ROLE, ROLE, FLAG]
    LAST_THREAT [AMOUNT, AMOUNT]
    NEW_CHANCE [ROLE, FLAG, FLAG, 3]
    NEW_PREY [AMOUNT, AMOUNT]

    // The moves before the last: for the piece, and for the move.
    ORIGIN_MOVED [ROLE, 3, FLAG]
    ORIGIN_AFTER_OURS [ROLE, ROLE, 4]
    ORIGIN_OLD_DANGER [ROLE, DANGER, DANGER]
    RETURNS [ROLE, 3, FLAG]
    TARGET_NEAR_OURS [ROLE, 5, FLAG]
    PREPARED [ROLE, 3, 3, 3]
    OLD_PREY [AMOUNT, AMOUNT]
    TAKES_EARLIER [ROLE, 2, FLAG]
    SAME_AIM [ROLE, ROLE, FLAG]

    // It ends the game.
    MATES [ROLE]
}
