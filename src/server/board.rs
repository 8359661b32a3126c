//! What a board asks while it is played on: the legal moves, a verdict in words, and a person's reply.

use std::sync::Arc;

use axum::{Extension, Json, extract::State};
use rand::{SeedableRng, rngs::StdRng};
use schemars::JsonSchema;
use serde::Deserialize;
use shakmaty::Move;

use super::{
    admission::Peer,
    body::Body,
    error::ApiError,
    query::{self, AnalysisQuery, LineQuery},
    state::Daemon,
};
use crate::{
    analysis::{Requester, settings},
    app::seed,
    chess::{notation, state::GameState},
    report::{
        choices::{Choice, Choices},
        verdict::VerdictReport,
    },
    study::{repertoire::Opponent, sparring::SparringPartner},
};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct MoveQuery {
    /// A move in the position after the line, as a person would type it.
    #[serde(rename = "move")]
    named: Option<String>,
    /// For a verdict: the other moves that a game plays there, which the same analysis judges.
    #[serde(default)]
    others: Vec<String>,
    /// It waits for requests that are not, as a job does.
    #[serde(default)]
    background: bool,
    #[serde(flatten)]
    line: LineQuery,
    #[serde(flatten)]
    analysis: AnalysisQuery,
}

impl MoveQuery {
    fn read(&self) -> Result<(GameState, Option<Move>), ApiError> {
        self.analysis.refuse_auto_rating()?;
        let state = self.line.read()?.end();
        let named = (self.named.as_deref())
            .map(|typed| notation::read_typed_move(state.position(), typed))
            .transpose()?;
        Ok((state, named))
    }
}

fn requester(peer: Peer, background: bool) -> Requester {
    Requester {
        client: peer.client(background),
        ..Requester::default()
    }
}

pub(super) async fn moves(Body(query): Body<MoveQuery>) -> Result<Json<Choices>, ApiError> {
    let (state, named) = query.read()?;
    Ok(Json(Choices::new(&state, named)))
}

pub(super) async fn verdict(
    State(daemon): State<Arc<Daemon>>,
    Extension(peer): Extension<Peer>,
    Body(query): Body<MoveQuery>,
) -> Result<Json<VerdictReport>, ApiError> {
    let (state, played) = query.read()?;
    let mut others = Vec::new();
    for typed in &query.others {
        let other = notation::read_typed_move(state.position(), typed)?;
        if played != Some(other) && !others.contains(&other) {
            others.push(other);
        }
    }
    let analyser = query::analyser(&daemon, &query.analysis.options(&daemon)?)?;
    let _ticket = daemon.admission.admit(peer.client(false))?;
    let analysis = analyser
        .analyse(
            &state,
            &[played.as_slice(), &others].concat(),
            &requester(peer, query.background),
            0,
        )
        .await?;
    daemon.counters.count_position(analysis.work);
    Ok(Json(VerdictReport::new(&analysis, played, &others)))
}

pub(super) async fn reply(
    State(daemon): State<Arc<Daemon>>,
    Extension(peer): Extension<Peer>,
    Body(query): Body<query::Query>,
) -> Result<Json<Choice>, ApiError> {
    let state = query.line()?.end();
    let options = query.analysis.options_with_any_rating(&daemon)?;
    let options = daemon.engines.workbench.with_defaults(&options)?;
    let rating = options.given_rating().unwrap_or_default();
    let opponent = Opponent::anyone(settings::player(rating, options.time_control)?);
    let partner = SparringPartner::new(&query::analyser(&daemon, &options)?, &opponent);
    let _ticket = daemon.admission.admit(peer.client(false))?;
    let mut random = StdRng::seed_from_u64(seed::or_random(None));
    let chosen = partner
        .choose(&state, &requester(peer, false), &mut random)
        .await?;
    Ok(Json(Choice::new(state.position(), chosen)))
}
