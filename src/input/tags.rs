//! What a record's tags or columns say about its game, which takes no reading of the moves.

use chrono::NaiveTime;

use super::{
    content::{Fields, field},
    day::{DateOrder, Day, WrittenDate},
};
use crate::chess::side::Side;

pub(crate) struct Tags(pub(super) Fields);

/// Where a game was played.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Venue {
    Lichess,
    Chesscom,
    /// At a board, as FIDE's ids or a broadcast show.
    Tournament,
    /// The `Site` is no address, and so most likely a town or a club.
    Place,
    Unknown,
}

const FIDE_ID_TAGS: [&str; 2] = ["WhiteFideId", "BlackFideId"];
/// Parts of the `Site` of games that were played online.
const SERVERS: [&str; 9] = [
    "://",
    "www.",
    ".com",
    ".org",
    "fics",
    "playchess",
    "internet",
    "online",
    "chess24",
];

pub(super) fn venue<'a>(fields: impl IntoIterator<Item = &'a (String, String)> + Clone) -> Venue {
    let lower = |name| {
        field(fields.clone(), name)
            .unwrap_or_default()
            .to_lowercase()
    };
    let site = lower("Site");
    let addresses = format!("{site} {} {}", lower("Link"), lower("GameURL"));
    let has = |part: &&str| addresses.contains(part);
    // The sites also relay and store games that were played at a board.
    let is_relayed = ["/broadcast", "/events"].iter().any(has);
    let has_fide_id = FIDE_ID_TAGS
        .iter()
        .any(|name| lower(name).contains(|c| ('1'..='9').contains(&c)));
    // Databases write an event on a site as "chess.com INT", and give it FIDE's ratings.
    if is_relayed || site.ends_with(" int") {
        Venue::Tournament
    } else if site.contains("lichess") && !site.contains("/study") {
        Venue::Lichess
    } else if has(&"chess.com") && !has(&"playchess.com") {
        Venue::Chesscom
    } else if has_fide_id {
        Venue::Tournament
    } else if site.is_empty() && has(&"lichess.org") && !has(&"/study") {
        Venue::Lichess
    } else if site.contains(char::is_alphabetic) && !SERVERS.iter().any(|part| site.contains(part))
    {
        Venue::Place
    } else {
        Venue::Unknown
    }
}

impl Venue {
    pub(super) fn is_at_a_board(self) -> bool {
        matches!(self, Self::Tournament | Self::Place)
    }
}

/// These say nothing of an event's speed.
const TOWNS: [&str; 3] = ["grand rapids", "cedar rapids", "rapid city"];

/// The usual clock of a game at a board, which seldom gives its own. Fast events say so in their name.
pub(super) fn customary_clock<'a>(
    fields: impl IntoIterator<Item = &'a (String, String)> + Clone,
) -> Option<[u32; 2]> {
    let words = ["Event", "EventType", "TimeControl"].map(|name| field(fields.clone(), name));
    let words = String::from_iter(words.into_iter().flatten()).to_lowercase();
    let says = |parts: &[&str]| parts.iter().any(|part| words.contains(part));
    venue(fields).is_at_a_board().then(|| {
        if says(&["blitz", "bullet", "titled tue"]) {
            [180, 2]
        } else if says(&["rapid", "rápid", "schnell"]) && !says(&TOWNS) {
            [900, 10]
        } else {
            [5400, 30]
        }
    })
}

impl Tags {
    pub(crate) fn get(&self, name: &str) -> Option<&str> {
        field(&self.0, name)
    }

    /// White's and Black's.
    pub(crate) fn names(&self) -> [Option<&str>; 2] {
        Side::BOTH.map(|side| self.get(side.name()))
    }

    pub(crate) fn fide_ids(&self) -> [Option<u64>; 2] {
        FIDE_ID_TAGS.map(|name| self.get(name)?.parse().ok().filter(|&id| id > 0))
    }

    pub(crate) fn date(&self) -> Option<WrittenDate> {
        WrittenDate::of(&self.0)
    }

    pub(crate) fn day(&self, order: DateOrder) -> Option<Day> {
        self.date()?.day(order)
    }

    /// When the game began, or else ended.
    pub(crate) fn time_of_day(&self) -> Option<NaiveTime> {
        let names = ["UTCTime", "Time", "StartTime", "EndTime"];
        names.iter().find_map(|name| self.time(name))
    }

    pub(super) fn time(&self, name: &str) -> Option<NaiveTime> {
        self.get(name)?.split(' ').next()?.parse().ok()
    }

    /// Where a browser shows the game. It is made from the game's id, whatever else the tag holds.
    pub(crate) fn link(&self) -> Option<String> {
        let game = self.game_on_site()?;
        let (site, id) = game.split_once('/')?;
        if !id.chars().all(|letter| letter.is_ascii_alphanumeric()) {
            return None;
        }
        let is_daily = self.get("Link").is_some_and(|link| link.contains("daily"));
        Some(match site {
            "chess.com" if is_daily => format!("https://www.chess.com/game/daily/{id}"),
            "chess.com" => format!("https://www.chess.com/game/live/{id}"),
            _ => format!("https://{game}"),
        })
    }

    /// Such as `lichess.org/a1b2c3d4`, from a link to the game itself.
    pub(super) fn game_on_site(&self) -> Option<String> {
        ["Site", "Link"].iter().find_map(|name| {
            let address = self.get(name)?.split(['?', '#']).next()?;
            if let Some((_, path)) = address.split_once("lichess.org/") {
                // A player's own link has four more letters.
                let id = path
                    .split('/')
                    .next()
                    .filter(|id| [8, 12].contains(&id.len()))?;
                return Some(format!("lichess.org/{}", id.get(..8)?));
            }
            let (_, path) = address.split_once("chess.com/")?;
            let id: u64 = path.rsplit('/').next()?.parse().ok()?;
            path.contains("game/").then(|| format!("chess.com/{id}"))
        })
    }
}
