//! `POST /v1/parse`: a line's positions and their legal moves, without an engine. The page has no
//! rules of chess, and no reader of moves, of its own.

use axum::Json;
use schemars::JsonSchema;
use serde::Serialize;
use shakmaty::{Move, Position};

use super::{body::Body, error::ApiError, query::Query};
use crate::{
    chess::{
        fen, notation,
        state::{GameState, Status},
    },
    note::Notes,
    report::position::SCHEMA,
};

#[derive(Serialize, JsonSchema)]
pub(super) struct Parsed {
    schema: u32,
    chess960: bool,
    positions: Vec<ParsedPosition>,
}

#[derive(Serialize, JsonSchema)]
struct ParsedPosition {
    fen: String,
    status: Status,
    check: bool,
    played: Option<NamedMove>,
    legal: Vec<NamedMove>,
}

#[derive(Serialize, JsonSchema)]
struct NamedMove {
    san: String,
    uci: String,
}

pub(super) async fn parse(Body(query): Body<Query>) -> Result<Json<Parsed>, ApiError> {
    let line = query.line(&Notes::default())?;
    Ok(Json(Parsed {
        schema: SCHEMA,
        chess960: line.start().castles().mode().is_chess960(),
        positions: line.steps().into_iter().map(describe).collect(),
    }))
}

fn describe((state, played): (GameState, Option<Move>)) -> ParsedPosition {
    let position = state.position();
    let name = |legal| NamedMove {
        san: notation::san(position, legal),
        uci: notation::uci(position, legal),
    };
    ParsedPosition {
        fen: fen::write(position),
        status: state.status(),
        check: position.is_check(),
        played: played.map(name),
        legal: position.legal_moves().into_iter().map(name).collect(),
    }
}
