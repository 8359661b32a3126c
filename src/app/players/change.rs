//! Adds a player, or changes what is known of one. Everything is checked before anything is kept.

use std::collections::BTreeSet;

use super::{
    places::{self, Identification, Place},
    repertoires,
};
use crate::{
    app::{
        sources::{Source, Sources, Whose},
        task::{Control, blocking, in_library},
        workbench::Workbench,
    },
    chess::{
        side::{BySide, Side},
        time_control::Speed,
    },
    error::{Error, Result, refuse},
    human::scale::Rating,
    input::{Assumptions, filters::Filters},
    library::{Library, Member, Profile, content_id, fingerprint},
    text::excerpt,
};

/// What is left empty stays as it is.
#[derive(Default)]
pub(crate) struct PlayerChange {
    /// If it is empty, it is the name in nearly every one of the games.
    pub name: String,
    pub new_name: Option<String>,
    pub games: Vec<Source>,
    /// The games are read beside the earlier sources, and not in their place.
    pub keeps_sources: bool,
    pub names: Vec<String>,
    pub rating: Option<Rating>,
    pub speeds: BTreeSet<Speed>,
    pub assumptions: Assumptions,
    pub repertoires: BySide<Option<Source>>,
    pub cleared: Vec<Detail>,
}

/// Something that was said of a player, and can be taken back.
#[derive(Clone, Copy, PartialEq, serde::Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub(crate) enum Detail {
    Games,
    As,
    Rating,
    Speed,
    White,
    Black,
}

impl PlayerChange {
    pub(crate) async fn apply(
        mut self,
        workbench: &Workbench,
        control: &Control,
    ) -> Result<Member> {
        let library = &workbench.library;
        if self.name.is_empty() && !self.games.is_empty() {
            let sources = Sources {
                list: self.games.clone(),
                assumptions: self.assumptions,
                ..Sources::default()
            };
            let names = sources
                .spellings_of(Whose::named(None, "as")?, workbench, control)
                .await?;
            self.name = names.into_iter().next().unwrap_or_default();
        }
        let all = in_library(library, Library::players).await?;
        let known = all.into_iter().find(|one| one.is_called(&self.name));
        if known.is_none() && self.new_name.is_some() {
            refuse!(
                "the library has no player called \"{}\"",
                excerpt(&self.name)
            );
        }
        let before = known
            .as_ref()
            .map(|one| one.profile.clone())
            .unwrap_or_default();
        let mut profile = self.details(before.clone())?;
        let mut given = Vec::new();
        for source in &self.games {
            given.push(place_of(source.clone(), library).await?);
        }
        if (!given.is_empty() && !self.keeps_sources) || self.cleared.contains(&Detail::Games) {
            (profile.accounts, profile.files, profile.uploads) = Default::default();
        }
        given
            .iter()
            .for_each(|place| add_place(&mut profile, place.clone()));

        let earlier = match known {
            Some(player) => {
                in_library(library, move |library| library.moves_of_games(player.id)).await?
            }
            None => Vec::new(),
        };
        let identification = Identification {
            name: &self.name,
            profile: &profile,
            earlier: earlier
                .into_iter()
                .filter_map(|game| game.facts.name)
                .collect(),
        };
        let is_there = |place: &Place| place.fingerprint().is_some();
        let checked = if self.names.is_empty() {
            given
        } else {
            Place::all(&profile)
        };
        for place in checked.into_iter().filter(is_there) {
            let sources = place.sources(&profile, Filters::default(), library).await?;
            identification
                .check(&sources, workbench, control)
                .await
                .map_err(|error| match (error, place) {
                    (Error::Input(cause), place @ Place::File(_)) => {
                        Error::Input(format!("{}: {cause}", place.key()))
                    }
                    (other, _) => other,
                })?;
        }
        let mut read = Vec::new();
        for side in Side::BOTH {
            if let Some(source) = self.repertoires.get(side).clone() {
                let sources = Sources {
                    list: vec![source],
                    assumptions: places::assumptions(&profile),
                    ..Sources::default()
                };
                repertoires::doubt_side(&sources, side, workbench, control).await;
                read.push((
                    side,
                    repertoires::copy_of(&sources, side, workbench, control).await?,
                ));
            }
        }
        let kept = Vec::from_iter(Place::all(&profile).iter().map(Place::key));
        for place in Place::all(&before)
            .iter()
            .filter(|place| !kept.contains(&place.key()))
        {
            control.notes.warn(format!(
                "{} is no longer read. The games that came from it stay.",
                place.key()
            ));
        }
        in_library(library, move |library| {
            let mut player = library.change_player(&self.name, |stored| *stored = profile)?;
            if let Some(name) = self.new_name {
                library.rename_player(player.id, &name)?;
                name.trim().clone_into(&mut player.name);
            }
            for (side, detail) in [(Side::White, Detail::White), (Side::Black, Detail::Black)] {
                if self.cleared.contains(&detail) {
                    library.remove_repertoire(player.id, side)?;
                }
            }
            for (side, copy) in read {
                library.read_repertoire_again(player.id, side, copy)?;
            }
            Ok(player)
        })
        .await
    }

    fn details(&self, mut profile: Profile) -> Result<Profile> {
        let names = self.names.iter().flat_map(|names| names.split(';'));
        let names = Vec::from_iter(names.map(|name| name.trim().to_owned()));
        if names
            .iter()
            .any(|name| !name.contains(char::is_alphanumeric))
        {
            refuse!("a name in the games cannot be empty");
        }
        if !names.is_empty() || self.cleared.contains(&Detail::As) {
            profile.names = names;
        }
        if self.rating.is_some() || self.cleared.contains(&Detail::Rating) {
            profile.rating = self.rating;
        }
        if !self.speeds.is_empty() || self.cleared.contains(&Detail::Speed) {
            profile.speeds.clone_from(&self.speeds);
        }
        let Assumptions {
            language,
            clock_unit,
            rating_scale,
            encoding,
        } = self.assumptions;
        Ok(Profile {
            notation: language.or(profile.notation),
            clock_unit: clock_unit.or(profile.clock_unit),
            rating_scale: rating_scale.or(profile.rating_scale),
            encoding: encoding
                .map(|one| one.name().to_owned())
                .or(profile.encoding),
            ..profile
        })
    }
}

fn add_place(profile: &mut Profile, place: Place) {
    if !Place::all(profile)
        .iter()
        .any(|known| known.key() == place.key())
    {
        match place {
            Place::Account(name) => profile.accounts.push(name),
            Place::File(path) => profile.files.push(path),
            Place::Upload(id) => profile.uploads.push(id),
        }
    }
}

/// What was sent, and has no place of its own, is kept in the library.
async fn place_of(source: Source, library: &Library) -> Result<Place> {
    let keep = |bytes: Vec<u8>| {
        in_library(library, move |library| {
            let id = content_id(&bytes);
            library.add_file(&id, &bytes).map(|()| id)
        })
    };
    Ok(match source {
        Source::Account(account) => Place::Account(account.to_string()),
        Source::File(path) if fingerprint(&path).is_some() => {
            Place::File(repertoires::lasting(&path)?)
        }
        Source::File(path) => {
            let cause = path.metadata().map_or_else(
                |cause| cause.to_string(),
                |_| "it is no ordinary file".to_owned(),
            );
            return Err(Error::file("read", &path, cause));
        }
        Source::Stdin => refuse!("a player's games are read again at each update, so name a file"),
        Source::Text { text, .. } => Place::Upload(keep(text.as_bytes().to_vec()).await?),
        Source::Upload { file, .. } => {
            let read = move || {
                std::fs::read(file.path()).map_err(|cause| Error::file("read", file.path(), cause))
            };
            Place::Upload(keep(blocking(read).await?).await?)
        }
    })
}
