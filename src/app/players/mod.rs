//! The library's players: who they are, and what each command takes from one.

mod change;
mod games;
mod overview;
mod places;
pub(crate) mod repertoires;
pub(super) mod reviews;
pub(crate) mod update;

use std::path::Path;

pub(crate) use self::{
    change::{Detail, PlayerChange},
    overview::overview,
};
pub(super) use self::{games::all_games, overview::Practice};
use super::{options::Options, save, task::in_library};
use crate::{
    error::{Error, Result, refuse},
    library::{Library, Member},
    note::Notes,
    text::excerpt,
};

/// The player of this name. Where there is only one, no name is needed.
pub(crate) async fn find(library: &Library, name: Option<&str>) -> Result<Member> {
    let all = in_library(library, Library::players).await?;
    let names = || excerpt(&Vec::from_iter(all.iter().map(|one| &*one.name)).join("; "));
    match (name, &all[..]) {
        (_, []) => refuse!("the library has no player yet: add one with `players add`"),
        (None, [only]) => Ok(only.clone()),
        (None, _) => refuse!("the library has several players, so name one: {}", names()),
        (Some(name), _) => all
            .iter()
            .find(|one| one.is_called(name))
            .cloned()
            .ok_or_else(|| {
                Error::Input(format!(
                    "the library has no player called \"{}\". There are: {}",
                    excerpt(name),
                    names()
                ))
            }),
    }
}

/// For a command that was given no files. `missing` says what it lacks, if the library cannot help.
pub(super) async fn in_place_of(
    missing: &str,
    library: &Library,
    name: Option<&str>,
) -> Result<Member> {
    find(library, name).await.map_err(|error| match error {
        Error::Input(cause) => Error::Input(format!("{missing}, and {cause}")),
        other => other,
    })
}

/// The player whose repertoire a plan keeps: the named one, or else the only one who is not the opponent.
pub(super) async fn against(
    opponent: Option<&str>,
    library: &Library,
    name: Option<&str>,
    notes: &Notes,
) -> Result<Option<Member>> {
    if name.is_some() {
        return find(library, name).await.map(Some);
    }
    let all = in_library(library, Library::players).await;
    let mut all = all
        .inspect_err(|error| notes.warn(error.to_string()))
        .unwrap_or_default();
    all.retain(|one| !opponent.is_some_and(|name| one.is_called(name)));
    if all.len() > 1 {
        notes.warn(format!(
            "The plan keeps nobody's repertoire. To keep that of one of the library's players, give {}.",
            crate::note::setting("player")
        ));
    }
    Ok(all.pop().filter(|_| all.is_empty()))
}

/// The player's rating stands in for one in the options.
pub(super) fn with_rating_of(player: &Member, options: &Options) -> Options {
    options
        .clone()
        .with_rating(options.given_rating().or(player.profile.rating))
}

/// Writes the player's portable file. Unless it is forced, it replaces only an earlier export of theirs.
pub(crate) fn export(library: &Library, player: &Member, path: &Path, force: bool) -> Result<()> {
    let place = save::resolved(path);
    if library
        .path()
        .is_some_and(|own| save::is_same_file(own, path))
    {
        return Err(Error::file("write", path, "it is the library itself"));
    } else if path.exists() && !path.is_file() {
        return Err(Error::file(
            "write",
            path,
            "an export needs an ordinary file",
        ));
    }
    let is_filled = path.metadata().is_ok_and(|file| file.len() > 0);
    if is_filled && !force && !library.holds_all_of(path, player) {
        refuse!(
            "{} is there already, and has something that this export would not, so it is left as it is. Name another file, or give {} to replace it",
            path.display(),
            crate::note::setting("force")
        );
    }
    let draft = library.export(player, place.parent().unwrap_or(&place))?;
    draft
        .persist(&place)
        .map(drop)
        .map_err(|cause| Error::file("write", path, cause.error))
}
