//! `moves`.

use clap::Args;
use serde::Serialize;
use serde_json::json;
use shakmaty::{Chess, Move, Position, Role};

use super::{arguments::PositionFlags, exit::Outcome, terminal};
use crate::{
    chess::{fen, notation, score::Eval},
    note::Notes,
    report::position::SCHEMA,
    report::{
        json,
        style::{FAINT, paint},
    },
    search::quick,
};

/// In JSON a mate scores this, less its moves, so that scores sort as plain numbers.
const MATE_SCORE: i32 = 100_000;

#[derive(Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    position: PositionFlags,
    /// Write JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct ListedMove {
    san: String,
    uci: String,
    from: String,
    to: String,
    captured: Option<&'static str>,
    promotion: Option<&'static str>,
    castle: Option<&'static str>,
    en_passant: bool,
    check: bool,
    score: i32,
    #[serde(skip)]
    eval: Eval,
}

pub(super) fn run(arguments: Arguments) -> Outcome {
    let state = arguments.position.line(&Notes::default())?.end();
    let position = state.position();
    let ranked = quick::ranked_moves(&state).into_iter();
    let moves: Vec<ListedMove> = ranked
        .map(|(legal, eval)| ListedMove::new(position, legal, eval))
        .collect();
    terminal::print(
        &match (arguments.json, moves.is_empty(), position.is_check()) {
            (true, ..) => {
                json::line(&json!({"schema": SCHEMA, "fen": fen::write(position), "moves": moves}))
            }
            (_, true, true) => "No legal moves: checkmate.\n".to_owned(),
            (_, true, false) => "No legal moves: stalemate.\n".to_owned(),
            _ => {
                let rows: String = moves.iter().map(ListedMove::row).collect();
                format!("{}\n{rows}", paint(FAINT, "Move     From  To   Score"))
            }
        },
    )
}

impl ListedMove {
    fn new(position: &Chess, legal: Move, eval: Eval) -> Self {
        let san = notation::san(position, legal);
        let side = legal.castling_side();
        Self {
            uci: notation::uci(position, legal),
            from: legal
                .from()
                .map(|square| square.to_string())
                .unwrap_or_default(),
            to: side
                .map_or(legal.to(), |side| side.king_to(position.turn()))
                .to_string(),
            captured: legal.capture().map(name),
            promotion: legal.promotion().map(name),
            castle: side.map(|side| {
                if side.is_king_side() {
                    "kingside"
                } else {
                    "queenside"
                }
            }),
            en_passant: legal.is_en_passant(),
            check: san.ends_with(['+', '#']),
            score: match eval {
                Eval::Cp(centipawns) => centipawns,
                Eval::Mate(moves) => moves.signum() * MATE_SCORE - moves,
            },
            san,
            eval,
        }
    }

    fn row(&self) -> String {
        let Self {
            san,
            from,
            to,
            eval,
            ..
        } = self;
        let manner = if self.en_passant { " en passant" } else { "" };
        let notes = [
            self.captured
                .map(|piece| format!("takes a {piece}{manner}")),
            self.promotion.map(|piece| format!("promotes to a {piece}")),
            self.castle.map(|side| format!("castles {side}")),
            self.check.then(|| {
                if san.ends_with('#') {
                    "checkmate"
                } else {
                    "check"
                }
                .to_owned()
            }),
        ];
        let notes = notes.into_iter().flatten().collect::<Vec<_>>().join(", ");
        format!("{san:<8} {from}    {to} {eval:>7}  {notes}")
            .trim_end()
            .to_owned()
            + "\n"
    }
}

fn name(role: Role) -> &'static str {
    ["pawn", "knight", "bishop", "rook", "queen", "king"][role as usize - 1]
}
