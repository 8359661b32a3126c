//! Which site, where it is, and whose games.

use std::fmt;

use serde::Deserialize;

use crate::{
    error::{Error, Result},
    text::excerpt,
};

/// Lichess allows 30 characters, and chess.com 25.
const LONGEST_NAME: usize = 50;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Site {
    Lichess,
    Chesscom,
}

/// A user of a site. The name holds nothing that means something in an address or a path.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Account {
    pub site: Site,
    /// In small letters, as both sites identify users.
    name: String,
}

/// The config's `[sites]` table: each site's base address, and how the sites can reach the user.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Addresses {
    lichess: Option<Address>,
    chesscom: Option<Address>,
    github: Option<Address>,
    contact: Option<Contact>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "String")]
struct Contact(String);

#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "String")]
struct Address(String);

impl Account {
    /// `None` if the text is not of the form `lichess:NAME` or `chesscom:NAME`.
    pub(crate) fn named(text: &str) -> Option<Result<Self>> {
        let (site, name) = text.split_once(':')?;
        let site = match site.to_lowercase().as_str() {
            "lichess" | "lichess.org" => Site::Lichess,
            "chesscom" | "chess.com" => Site::Chesscom,
            _ => return None,
        };
        let name = name.trim().trim_start_matches('@').to_ascii_lowercase();
        let is_allowed = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
        Some(
            if (1..=LONGEST_NAME).contains(&name.len()) && name.chars().all(is_allowed) {
                Ok(Self { site, name })
            } else {
                Err(Error::Input(format!(
                    "\"{}\" names no user: a name on {site} has only letters, digits, _ and -, and at most {LONGEST_NAME}",
                    excerpt(text)
                )))
            },
        )
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }
}

impl Addresses {
    pub(super) fn user_agent(&self) -> String {
        let contact = self.contact.as_ref();
        let contact = contact.map(|Contact(contact)| format!("; contact: {contact}"));
        format!(
            "line_sharpness/{} (chess analysis{})",
            env!("CARGO_PKG_VERSION"),
            contact.unwrap_or_default()
        )
    }

    pub(super) fn of_github(&self) -> &str {
        (self.github.as_ref()).map_or("https://api.github.com", |address| &address.0)
    }

    pub(super) fn of(&self, site: Site) -> &str {
        let (given, usual) = match site {
            Site::Lichess => (&self.lichess, "https://lichess.org"),
            Site::Chesscom => (&self.chesscom, "https://api.chess.com"),
        };
        // chess.com's docs give the base with the first part of each path.
        given
            .as_ref()
            .map_or(usual, |address| address.0.trim_end_matches("/pub"))
    }
}

impl TryFrom<String> for Address {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let has_scheme = text.starts_with("https://") || text.starts_with("http://");
        if !has_scheme || text.contains(['?', '#', ' ']) {
            return Err("a site's address starts with https:// or http://, and has no query");
        }
        Ok(Self(text.trim_end_matches('/').to_owned()))
    }
}

impl TryFrom<String> for Contact {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let fits_header = text.chars().all(|c| c == ' ' || c.is_ascii_graphic());
        if text.trim().is_empty() || !fits_header {
            return Err("a contact is an e-mail address or a user's name, in plain ASCII");
        }
        Ok(Self(text))
    }
}

impl fmt::Display for Site {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Lichess => "Lichess",
            Self::Chesscom => "chess.com",
        })
    }
}

impl fmt::Display for Account {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let site = match self.site {
            Site::Lichess => "lichess",
            Site::Chesscom => "chesscom",
        };
        write!(formatter, "{site}:{}", self.name)
    }
}
