//! A request's JSON body, and the line and settings that it asks for.

use axum::{
    extract::{FromRequest, Request},
    http::header,
};
use futures_util::StreamExt;
use serde::Deserialize;

use super::{App, error::ApiError, limits};
use crate::{
    analysis::{Analyser, settings},
    chess::{line::Line, typed},
    engine::{config::checked_depth, evaluator::Limit},
    metric::classify::{Scale, Thresholds},
    text::excerpt,
};

/// A key that is not known is refused, so that a misspelt one is not ignored.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Query {
    fen: Option<String>,
    moves: Option<Moves>,
    /// A job's text.
    pub input: Option<String>,
    #[serde(default)]
    pub chess960: bool,
    engine: Option<String>,
    depth: Option<i64>,
    exhaustive: Option<bool>,
    ok: Option<f64>,
    bad: Option<f64>,
    scale: Option<Scale>,
    metrics: Option<bool>,
    rating: Option<Rating>,
    time_control: Option<String>,
}

#[derive(Debug, Deserialize)]
#[serde(untagged, expecting = "moves must be a list of strings, or one string")]
enum Moves {
    List(Vec<String>),
    Text(String),
}

#[derive(Debug, Deserialize)]
#[serde(
    untagged,
    expecting = "rating must be a whole number from 100 to 4000, or \"auto\" in a job"
)]
enum Rating {
    Fixed(u16),
    Word(Auto),
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Auto {
    Auto,
}

impl<State: Sync> FromRequest<State> for Query {
    type Rejection = ApiError;

    async fn from_request(request: Request, _: &State) -> Result<Self, ApiError> {
        let announced = request
            .headers()
            .get(header::CONTENT_LENGTH)
            .and_then(|length| length.to_str().ok()?.parse::<usize>().ok());
        let (mut chunks, mut body, mut length) =
            (request.into_body().into_data_stream(), Vec::new(), 0);
        // Many clients read no answer until they have sent all, so a body somewhat too large is read and dropped.
        let hopeless = 16 * limits::BODY_BYTES;
        let read = async {
            while length.max(announced.unwrap_or(0)) <= hopeless
                && let Some(chunk) = chunks.next().await
            {
                let chunk = chunk.map_err(|cause| {
                    ApiError::BadRequest(format!("cannot read the body: {cause}"))
                })?;
                length += chunk.len();
                if length <= limits::BODY_BYTES {
                    body.extend_from_slice(&chunk);
                }
            }
            Ok::<_, ApiError>(())
        };
        let finished = tokio::time::timeout(limits::SLOW_CLIENT, read).await;
        if length.max(announced.unwrap_or(0)) > limits::BODY_BYTES {
            return Err(ApiError::TooLarge);
        }
        finished.map_err(|_| ApiError::Timeout)??;
        match body.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&body).trim_ascii() {
            [] => Ok(Self::default()),
            json @ [b'{', ..] => serde_json::from_slice(json).map_err(|cause| {
                ApiError::BadRequest(format!("bad JSON body: {}", excerpt(&cause.to_string())))
            }),
            _ => Err(ApiError::BadRequest("the body must be a JSON object".to_owned())),
        }
    }
}

impl Query {
    pub(super) fn line(&self) -> Result<Line, ApiError> {
        if self.input.is_some() || matches!(self.rating, Some(Rating::Word(_))) {
            return Err(ApiError::BadRequest(
                "input and the rating \"auto\" are for /v1/jobs".to_owned(),
            ));
        }
        let moves = match &self.moves {
            Some(Moves::List(moves)) => moves.join(" "),
            Some(Moves::Text(text)) => text.clone(),
            None => String::new(),
        };
        let line = typed::read(self.fen.as_deref(), &moves, self.chess960)?;
        if line.moves().len() > limits::LINE_PLIES {
            return Err(ApiError::OverLimit(format!(
                "the line is longer than the limit of {} plies",
                limits::LINE_PLIES
            )));
        }
        Ok(line)
    }

    pub(super) fn has_line(&self) -> bool {
        self.fen.is_some() || self.moves.is_some()
    }

    fn time_control(&self, app: &App) -> Result<Option<[u32; 2]>, ApiError> {
        let read = |text| {
            settings::time_control(text).ok_or_else(|| {
                ApiError::BadRequest("time_control is in seconds, such as \"600+0\"".to_owned())
            })
        };
        Ok(self.time_control.as_deref().map(read).transpose()?.or(app.engines.time_control()))
    }

    /// With the rating "auto", the time control for records that name none.
    pub(super) fn auto_rating(&self, app: &App) -> Result<Option<[u32; 2]>, ApiError> {
        let usual = self.time_control(app)?.unwrap_or(settings::DEFAULT_TIME_CONTROL);
        Ok(matches!(self.rating, Some(Rating::Word(Auto::Auto))).then_some(usual))
    }

    /// The engine's name, and an analyser with the daemon's settings except where the request has its own.
    pub(super) fn analyser<'a>(&self, app: &'a App) -> Result<(&'a str, Analyser), ApiError> {
        let (name, mut analyser) = app.engines.get(self.engine.as_deref())?;
        let settings = &mut analyser.settings;
        if let Some(depth) = self.depth {
            if depth > app.limits.depth.into() {
                return Err(ApiError::OverLimit(format!(
                    "the depth is beyond this daemon's limit of {}",
                    app.limits.depth
                )));
            }
            settings.limit = Limit::Depth(checked_depth(depth)?);
        }
        let usual = Some(settings.thresholds)
            .filter(|usual| self.scale.is_none_or(|scale| scale == usual.scale));
        let scale = self.scale.unwrap_or(settings.thresholds.scale);
        settings.thresholds = Thresholds::new(
            scale,
            self.ok.or(usual.map(|usual| usual.ok)),
            self.bad.or(usual.map(|usual| usual.bad)),
        )?;
        settings.exhaustive = self.exhaustive.unwrap_or(settings.exhaustive);
        settings.metrics = self.metrics.unwrap_or(settings.metrics);
        let rating = match self.rating {
            Some(Rating::Fixed(rating)) => Some(rating),
            _ => settings.player.map(|player| player.rating),
        };
        let time_control = self.time_control(app)?;
        settings.player =
            rating.map(|rating| settings::player(rating, time_control)).transpose()?;
        Ok((name, analyser))
    }
}
