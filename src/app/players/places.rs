//! Where a player's games come from, and which name in each place is theirs.

use std::{collections::BTreeSet, path::PathBuf};

use crate::{
    app::{
        sources::{Source, Sources, Whose},
        task::{Control, in_library},
        workbench::Workbench,
    },
    error::{Error, Result, refuse},
    input::{Assumptions, filters::Filters, sites::Account},
    library::{Library, Profile, fingerprint},
    note::setting,
    text::{excerpt, printable},
};

/// The setting that gives a player's names.
const AS: &str = "as";

#[derive(Clone)]
pub(super) enum Place {
    Account(String),
    File(PathBuf),
    /// The id of a file in the library.
    Upload(String),
}

/// All that tells a player from the others in a file.
pub(super) struct Identification<'a> {
    pub name: &'a str,
    pub profile: &'a Profile,
    /// The names that they have in the games that are kept.
    pub earlier: BTreeSet<String>,
}

impl Place {
    pub(super) fn all(profile: &Profile) -> Vec<Self> {
        let accounts = profile.accounts.iter().cloned().map(Self::Account);
        let files = profile.files.iter().cloned().map(Self::File);
        let uploads = profile.uploads.iter().cloned().map(Self::Upload);
        accounts.chain(files).chain(uploads).collect()
    }

    /// What the library calls it.
    pub(super) fn key(&self) -> String {
        match self {
            Self::Account(key) | Self::Upload(key) => key.clone(),
            Self::File(path) => printable(&path.to_string_lossy()),
        }
    }

    /// It changes whenever the games do. A site has none.
    pub(super) fn fingerprint(&self) -> Option<String> {
        match self {
            Self::Account(_) => None,
            Self::File(path) => fingerprint(path),
            Self::Upload(id) => Some(id.clone()),
        }
    }

    /// The player's speeds count unless the filters have their own.
    pub(super) async fn sources(
        &self,
        profile: &Profile,
        mut filters: Filters,
        library: &Library,
    ) -> Result<Sources> {
        let source = match self.clone() {
            Self::Account(name) => Account::named(&name).transpose()?.map(Source::Account),
            Self::File(path) => Some(Source::File(path)),
            Self::Upload(id) => {
                in_library(library, move |library| Source::kept("games", library, &id)).await?
            }
        };
        if filters.speeds.is_empty() {
            filters.speeds.extend(&profile.speeds);
        }
        Ok(Sources {
            list: vec![
                source.ok_or_else(|| Error::Io(format!("the library has lost {}", self.key())))?,
            ],
            filters,
            assumptions: assumptions(profile),
        })
    }
}

pub(super) fn assumptions(profile: &Profile) -> Assumptions {
    Assumptions {
        language: profile.notation,
        clock_unit: profile.clock_unit,
        rating_scale: profile.rating_scale,
        encoding: profile.encoding.as_ref().and_then(|name| name.parse().ok()),
    }
}

impl Identification<'_> {
    /// For a new source. One that has only a stranger's games is refused, since it may be another player's file.
    pub(super) async fn check(
        &self,
        sources: &Sources,
        workbench: &Workbench,
        control: &Control,
    ) -> Result<()> {
        let whose = self.in_sources(sources, workbench, control).await?;
        let Some(earlier) = self.earlier.first().filter(|_| whose.names.is_empty()) else {
            return Ok(());
        };
        if let Some(stranger) = sources
            .spellings_of(whose, workbench, control)
            .await?
            .first()
        {
            let [stranger, earlier] = [stranger, earlier].map(|name| excerpt(name));
            refuse!(
                "these are the games of \"{stranger}\", and {} has so far been \"{earlier}\". If they are one person, say so with {}: {earlier}; {stranger}",
                self.name,
                setting(AS)
            );
        }
        Ok(())
    }

    /// A name that they are known by decides. Failing that, their name in the library and the name in
    /// nearly every game are both clues, and must not point to different people.
    pub(super) async fn in_sources(
        &self,
        sources: &Sources,
        workbench: &Workbench,
        control: &Control,
    ) -> Result<Whose> {
        let whose = |names: Vec<String>| Whose { names, setting: AS };
        if matches!(sources.list[..], [Source::Account(_)]) {
            return Ok(whose(Vec::new()));
        }
        let look_for = async |names: &[String]| {
            sources
                .spellings_of(whose(names.to_vec()), workbench, control)
                .await
        };
        let is_told = !self.profile.names.is_empty();
        let certain = if is_told {
            self.profile.names.clone()
        } else {
            Vec::from_iter(self.earlier.clone())
        };
        let mut failure = None;
        if !certain.is_empty() {
            match look_for(&certain).await {
                Ok(_) => return Ok(whose(certain)),
                Err(error) => failure = Some(error).filter(|_| is_told),
            }
        }
        let accounts = self
            .profile
            .accounts
            .iter()
            .filter_map(|one| Account::named(one)?.ok());
        let mut clues = Vec::from_iter(accounts.map(|account| account.name().to_owned()));
        clues.extend((!is_told).then(|| self.name.to_owned()));
        match (look_for(&clues).await, look_for(&[]).await, failure) {
            (Ok(named), Ok(usual), None) if !named.is_empty() && named.is_disjoint(&usual) => {
                let [named, usual] =
                    [named, usual].map(|names| excerpt(names.first().map_or("", String::as_str)));
                refuse!(
                    "the games have a \"{named}\", but nearly all are those of \"{usual}\": say which is meant with {}",
                    setting(AS)
                )
            }
            (Ok(_), ..) if !clues.is_empty() => Ok(whose(clues)),
            (.., Some(failure)) => Err(failure),
            (_, usual, None) => usual.map(|_| whose(Vec::new())),
        }
    }
}
