//! `POST /v1/parse`: a line's positions and their legal moves, without an engine. The page has no
//! rules of chess, and no reader of moves, of its own.

use axum::Json;
use serde_json::{Value, json};
use shakmaty::{Chess, Move, Position};

use super::{error::ApiError, query::Query};
use crate::{
    analysis::reports::SCHEMA,
    chess::{fen, notation},
};

pub(super) async fn parse(query: Query) -> Result<Json<Value>, ApiError> {
    let line = query.line()?;
    let steps = line.steps();
    let positions = steps.iter().map(|(state, played)| {
        let position = state.position();
        json!({
            "fen": fen::write(position),
            "status": state.status(),
            "check": position.is_check(),
            "played": played.map(|played| describe(position, played)),
            "legal": position.legal_moves().into_iter().map(|legal| describe(position, legal)).collect::<Value>(),
        })
    });
    Ok(Json(
        json!({"schema": SCHEMA, "chess960": line.start().castles().mode().is_chess960(), "positions": positions.collect::<Value>()}),
    ))
}

fn describe(position: &Chess, legal: Move) -> Value {
    json!({"san": notation::san(position, legal), "uci": notation::uci(position, legal)})
}
