//! What makes two records one game, however each was exported or annotated.

use chrono::{Datelike, NaiveTime};
use sha2::{Digest, Sha256};
use shakmaty::CastlingMode;

use super::{day::Day, names::Name, record::Record, records::own_games, tags::Tags};
use crate::chess::{fen, side::Side};

/// So many plies are not played twice by chance.
pub(crate) const UNREPEATED_PLIES: usize = 40;
/// Nor are so many, by the same two players.
const UNREPEATED_PLIES_OF_A_PAIR: usize = 10;

#[derive(Debug, Clone)]
pub(crate) struct Identity {
    /// A digest of the start and the main line. Only records that share it can be one game.
    pub moves: u128,
    plies: usize,
    /// The game's id on its site.
    link: Option<String>,
    year: Option<i32>,
    day: Option<Day>,
    time: Option<NaiveTime>,
    /// With the board, as in 3.12.
    round: Vec<u32>,
    result: Option<&'static str>,
    names: [Option<String>; 2],
}

impl Identity {
    pub(crate) fn of(record: &Record, tags: &Tags, day: Option<Day>) -> Self {
        let game = &record.game;
        let mut moves = fen::write(&game.start);
        for played in game.main_line.nodes.iter().map_while(|node| node.played) {
            moves += &format!(" {}", played.to_uci(CastlingMode::Chess960));
        }
        let round = tags.get("Round").unwrap_or_default().split('.').take(2);
        Self {
            moves: digest(&moves),
            plies: game.main_line.nodes.len(),
            link: tags.game_on_site(),
            year: day.map(|day| day.0.year()),
            day: day.filter(|_| tags.date().is_some_and(|date| date.is_whole())),
            time: tags.time("UTCTime"),
            round: Vec::from_iter(round.map_while(|part| part.trim().parse().ok())),
            result: record.result(),
            names: tags.names().map(|name| name.map(super::roster::spelling)),
        }
    }

    /// Of a game that this program wrote.
    pub(crate) fn of_pgn(pgn: &str, day: Option<Day>) -> Option<Self> {
        let record = own_games(pgn).ok()?.pop()?;
        Some(Self::of(&record, &Tags(record.game.tags.clone()), day))
    }

    /// It stays the same from one run to the next, and from one export of the game to another. A short
    /// game may be played twice in a day, so its id has all that could tell the two apart.
    pub(crate) fn id(&self) -> String {
        let initials = (self.names.iter().flatten()).map(|name| Name::new(name).initials());
        let occasion = self.link.clone().unwrap_or_else(|| {
            let day = self.day.map(|day| day.to_string()).unwrap_or_default();
            if self.plies < UNREPEATED_PLIES {
                let names = self.names.clone().map(Option::unwrap_or_default).join(";");
                let time = self.time.map(|time| time.to_string()).unwrap_or_default();
                let round = Vec::from_iter(self.round.iter().map(u32::to_string)).join(".");
                return format!("{day} {names} {time} {round}");
            }
            format!("{day} {}", Vec::from_iter(initials).join(" "))
        });
        format!("{:032x}", digest(&format!("{:x} {occasion}", self.moves)))
    }

    /// People do repeat a short game, so the moves alone do not show a copy. Nothing that both
    /// records say may differ, but for the name of `known`, who is known to be the same person.
    pub(crate) fn is_copy_of(&self, other: &Self, known: Option<Side>) -> bool {
        if self.moves != other.moves {
            return false;
        }
        if let (Some(own), Some(other)) = (&self.link, &other.link) {
            return own == other;
        }
        let same_players = Side::BOTH.map(|side| {
            let index = usize::from(side == Side::Black);
            let (own, other) = self.names[index]
                .as_ref()
                .zip(other.names[index].as_ref())?;
            let (own, other) = (Name::new(own), Name::new(other));
            Some(known == Some(side) || own.abbreviates(&other) || other.abbreviates(&own))
        });
        let agree = fits(self.year, other.year)
            && fits(self.day, other.day)
            && fits(self.time, other.time)
            && fits(self.result, other.result)
            && (self.round.iter().zip(&other.round)).all(|(own, other)| own == other)
            && !same_players.contains(&Some(false));
        let is_one_occasion = self.day.and(other.day).is_some();
        let is_no_chance = if same_players == [Some(true); 2] {
            is_one_occasion || self.plies >= UNREPEATED_PLIES_OF_A_PAIR
        } else {
            self.plies >= UNREPEATED_PLIES
        };
        agree && is_no_chance
    }
}

fn fits<T: PartialEq>(one: Option<T>, other: Option<T>) -> bool {
    one.zip(other).is_none_or(|(one, other)| one == other)
}

fn digest(text: &str) -> u128 {
    let hash = Sha256::digest(text);
    u128::from_be_bytes(std::array::from_fn(|index| hash[index]))
}
