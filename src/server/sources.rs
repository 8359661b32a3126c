//! Which games of its input a request wants, and how they are written.

use std::{fmt::Display, num::NonZeroU32, str::FromStr};

use schemars::JsonSchema;
use serde::Deserialize;

use super::{error::ApiError, limits, uploads::Uploads};
use crate::{
    app::{
        opponent::OpponentRequest,
        sources::{Source, Sources},
    },
    chess::language::Language,
    human::scale::RatingScale,
    input::{Assumptions, Day, clock::ClockUnit, filters::Filters},
    text::excerpt,
};

#[derive(Deserialize, JsonSchema)]
pub(super) struct SourceQuery {
    last: Option<NonZeroU32>,
    /// Such as 2024-03-09.
    since: Option<String>,
    /// Any of bullet, blitz, rapid and classical, with commas between.
    speed: Option<String>,
    clock_unit: Option<ClockUnit>,
    /// Of the ratings in games that do not show it.
    rating_scale: Option<RatingScale>,
    /// Of an upload that is not UTF-8, such as windows-1251.
    encoding: Option<String>,
}

/// Its filters stand beside it, since serde cannot refuse unknown keys through two flattenings.
#[derive(Deserialize, JsonSchema)]
pub(super) struct OpponentQuery {
    games: Option<Texts>,
    opponent: Option<String>,
}

/// Each is a file's text, an upload's id, or lichess:NAME or chesscom:NAME.
#[derive(Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "a source must be a string, or a list of strings"
)]
pub(super) enum Texts {
    One(String),
    Several(Vec<String>),
}

impl OpponentQuery {
    pub(super) fn request(
        self,
        filters: &SourceQuery,
        uploads: &Uploads,
        language: Option<Language>,
    ) -> Result<OpponentRequest, ApiError> {
        let list = self.games.map(|games| games.sources("games", uploads));
        let mut games = filters.sources(list.transpose()?.unwrap_or_default(), language)?;
        let last = games.filters.last.get_or_insert(limits::SOURCE_GAMES);
        *last = limits::SOURCE_GAMES.min(*last);
        Ok(OpponentRequest {
            games,
            name: self.opponent,
        })
    }
}

impl Texts {
    pub(super) fn sources(
        self,
        name: &'static str,
        uploads: &Uploads,
    ) -> Result<Vec<Source>, ApiError> {
        let texts = match self {
            Self::One(text) => vec![text],
            Self::Several(texts) => texts,
        };
        if texts.len() > limits::SOURCES {
            let most = limits::SOURCES;
            return Err(ApiError::OverLimit(format!(
                "there are more than the limit of {most} sources"
            )));
        }
        texts
            .into_iter()
            .map(|text| uploads.source(name, text))
            .collect()
    }
}

/// Files such as a repertoire's, which are never a site's user.
pub(super) fn files(
    name: &'static str,
    texts: Option<Texts>,
    uploads: &Uploads,
    language: Option<Language>,
) -> Result<Sources, ApiError> {
    let list = texts.map(|texts| texts.sources(name, uploads));
    let mut sources = Sources {
        list: list.transpose()?.unwrap_or_default(),
        ..Sources::default()
    };
    if (sources.list.iter()).any(|source| matches!(source, Source::Account(_))) {
        return Err(ApiError::BadRequest(format!(
            "{name} takes a file, not a site's user"
        )));
    }
    sources.assumptions.language = language;
    Ok(sources)
}

impl SourceQuery {
    pub(super) fn sources(
        &self,
        list: Vec<Source>,
        language: Option<Language>,
    ) -> Result<Sources, ApiError> {
        let since = self.since.as_deref().map(|day| parse::<Day>("since", day));
        let speeds = self.speed.iter().flat_map(|speeds| speeds.split(','));
        Ok(Sources {
            list,
            filters: Filters {
                last: self.last,
                since: since.transpose()?,
                speeds: speeds
                    .map(|speed| parse("speed", speed))
                    .collect::<Result<_, _>>()?,
            },
            assumptions: Assumptions {
                language,
                clock_unit: self.clock_unit,
                rating_scale: self.rating_scale,
                encoding: (self.encoding.as_deref())
                    .map(|name| parse("encoding", name))
                    .transpose()?,
            },
        })
    }
}

pub(super) fn parse<T: FromStr<Err: Display>>(key: &str, text: &str) -> Result<T, ApiError> {
    text.trim().parse().map_err(|advice| {
        ApiError::BadRequest(format!("for {key}, {advice}, not \"{}\"", excerpt(text)))
    })
}
