//! A run of words with their emphasis, which a terminal shows as colours and a page as classes.

use std::{
    fmt::{self, Display},
    ops::{Add, AddAssign},
};

use serde::Serialize;

use crate::{metric::classify::Class, text::printable};

#[derive(Debug, Clone, Default, Serialize)]
pub(crate) struct Text(pub(super) Vec<Span>);

#[derive(Debug, Clone, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(super) enum Span {
    Words {
        text: String,
        tone: Tone,
    },
    /// A share from 0 to 1.
    Bar {
        share: f64,
    },
    /// A ratio inside its interval, which only a page draws.
    Ratio {
        low: f64,
        ratio: f64,
        high: f64,
        tone: Tone,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Tone {
    Plain,
    Strong,
    Faint,
    /// A page selects it whole with one click.
    Fen,
    /// An address that the program has put together, never one from the input. A page links to it.
    Address,
    #[serde(untagged)]
    Class(Class),
}

impl Text {
    /// Control characters become spaces, so that a user's text cannot drive a terminal.
    pub(crate) fn new(tone: Tone, words: impl Display) -> Self {
        match printable(&words.to_string()) {
            text if text.is_empty() => Self::default(),
            text => Self(vec![Span::Words { text, tone }]),
        }
    }

    pub(crate) fn strong(words: impl Display) -> Self {
        Self::new(Tone::Strong, words)
    }

    pub(crate) fn faint(words: impl Display) -> Self {
        Self::new(Tone::Faint, words)
    }

    pub(crate) fn of_class(class: Class, words: impl Display) -> Self {
        Self::new(Tone::Class(class), words)
    }

    pub(crate) fn bar(share: f64) -> Self {
        Self(vec![Span::Bar { share }])
    }

    pub(crate) fn ratio(ratio: f64, [low, high]: [f64; 2], tone: Tone) -> Self {
        Self(vec![Span::Ratio {
            low,
            ratio,
            high,
            tone,
        }])
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// The words alone.
impl Display for Text {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|span| match span {
            Span::Words { text, .. } => formatter.write_str(text),
            Span::Bar { .. } | Span::Ratio { .. } => Ok(()),
        })
    }
}

impl From<&str> for Text {
    fn from(words: &str) -> Self {
        Self::new(Tone::Plain, words)
    }
}

impl From<String> for Text {
    fn from(words: String) -> Self {
        Self::new(Tone::Plain, words)
    }
}

/// `None` says nothing.
impl<Words: Into<Self>> From<Option<Words>> for Text {
    fn from(words: Option<Words>) -> Self {
        words.map(Into::into).unwrap_or_default()
    }
}

impl<More: Into<Self>> AddAssign<More> for Text {
    fn add_assign(&mut self, more: More) {
        self.0.append(&mut more.into().0);
    }
}

impl<More: Into<Self>> Add<More> for Text {
    type Output = Self;

    fn add(mut self, more: More) -> Self {
        self += more;
        self
    }
}
