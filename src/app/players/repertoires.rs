//! A player's repertoires: the library's copies of their files, with the edits that were made since.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use tracing::{instrument::WithSubscriber, subscriber::NoSubscriber};

use super::places;
use crate::{
    app::{
        edits, repertoire,
        sources::{Source, Sources},
        task::{Control, in_library},
        workbench::Workbench,
    },
    chess::{
        pgn::{Game, write_game},
        repertoire::Repertoire,
        side::Side,
    },
    error::{Error, Result, refuse},
    input::own_games,
    library::{Library, Member, PlayerId, StoredRepertoire, fingerprint},
    study::departures::Repertoires,
};

/// A path that leads to the file from any directory, and that the library can hold.
pub(super) fn lasting(path: &Path) -> Result<PathBuf> {
    let whole = std::path::absolute(path).map_err(|cause| Error::file("read", path, cause))?;
    match whole.to_str() {
        Some(_) => Ok(whole),
        None => Err(Error::file("keep the name of", path, "it is not UTF-8")),
    }
}

fn oriented(mut game: Game, side: Side) -> Game {
    game.tags
        .retain(|(name, _)| !name.eq_ignore_ascii_case("Orientation"));
    game.tags
        .push(("Orientation".to_owned(), side.name().to_lowercase()));
    game
}

/// One side's chapters of one file. A file that cannot be read whole is refused, since lines would be lost.
pub(super) async fn copy_of(
    sources: &Sources,
    side: Side,
    workbench: &Workbench,
    control: &Control,
) -> Result<StoredRepertoire> {
    let (file, stamp) = match &sources.list[..] {
        [Source::Account(_)] => refuse!("a repertoire is a file, not a site's user"),
        [Source::File(path)] => fingerprint(path)
            .map(|stamp| (lasting(path), stamp))
            .unzip(),
        _ => (None, None),
    };
    let faults = control.notes.faults();
    let read = repertoire::read(sources, Some(side), workbench, control).await?;
    if control.notes.faults() > faults {
        refuse!(
            "a part of {}'s repertoire cannot be read, so none of it is taken",
            side.name()
        );
    }
    let chapters = read.chapters().iter();
    Ok(StoredRepertoire {
        file: file.transpose()?,
        fingerprint: stamp.unwrap_or_default(),
        pgn: chapters
            .map(|one| write_game(&oriented(one.game.clone(), side)))
            .collect(),
        edits: Vec::new(),
    })
}

/// Says so if the file, by itself, would be taken for the other side's.
pub(super) async fn doubt_side(
    sources: &Sources,
    side: Side,
    workbench: &Workbench,
    control: &Control,
) {
    let unheard = Control::default();
    let by_itself = repertoire::read(sources, None, workbench, &unheard);
    let shown = by_itself
        .with_subscriber(NoSubscriber::new())
        .await
        .ok()
        .and_then(|read| read.side());
    if let Some(other) = shown.filter(|&shown| shown != side) {
        control.notes.warn(format!(
            "The repertoire that you gave for {} looks like one for {}.",
            side.name(),
            other.name()
        ));
    }
}

/// Reads the files again that have changed. Where one is gone or broken, the copy stands.
pub(crate) async fn refresh(
    player: &Member,
    workbench: &Workbench,
    control: &Control,
) -> Result<()> {
    let (library, id) = (&workbench.library, player.id);
    for side in Side::BOTH {
        let stored = in_library(library, move |library| library.repertoire(id, side)).await?;
        let Some(StoredRepertoire {
            file: Some(file),
            fingerprint: stamp,
            ..
        }) = stored
        else {
            continue;
        };
        if fingerprint(&file) == Some(stamp) {
            continue;
        }
        let sources = Sources {
            list: vec![Source::File(file)],
            assumptions: places::assumptions(&player.profile),
            ..Sources::default()
        };
        match copy_of(&sources, side, workbench, control).await {
            Ok(copy) => {
                in_library(library, move |library| {
                    library.read_repertoire_again(id, side, copy)
                })
                .await?
            }
            Err(Error::Stopped) => return Err(Error::Stopped),
            Err(error) => control.notes.warn(format!(
                "{error}. {}'s repertoire with {} stays as it was last read.",
                player.name,
                side.name()
            )),
        }
    }
    Ok(())
}

fn as_read(stored: &StoredRepertoire) -> Result<Vec<Game>> {
    Ok(own_games(&stored.pgn)?
        .into_iter()
        .map(|record| record.game)
        .collect())
}

/// Its chapters with the edits in them. `None` if the player has none for this side.
fn edited(library: &Library, player: PlayerId, side: Side) -> Result<Option<Vec<Game>>> {
    let Some(stored) = library.repertoire(player, side)? else {
        return Ok(None);
    };
    let mut games = as_read(&stored)?;
    edits::apply(&mut games, side, &stored.edits)?;
    Ok(Some(games))
}

/// The same as PGN.
#[cfg(feature = "server")]
pub(crate) fn written(library: &Library, player: PlayerId, side: Side) -> Result<Option<String>> {
    Ok(edited(library, player, side)?.map(|games| games.iter().map(write_game).collect()))
}

pub(super) fn both(library: &Library, player: PlayerId) -> Result<Repertoires> {
    let read = |side| -> Result<_> {
        let games = edited(library, player, side)?.unwrap_or_default();
        Ok(Arc::new(Repertoire::new(edits::chapters(games, side)?)))
    };
    Ok(Repertoires {
        white: read(Side::White)?,
        black: read(Side::Black)?,
    })
}

/// Both, as their files are now.
pub(in crate::app) async fn current(
    player: &Member,
    workbench: &Workbench,
    control: &Control,
) -> Result<Repertoires> {
    refresh(player, workbench, control).await?;
    let id = player.id;
    in_library(&workbench.library, move |library| both(library, id)).await
}

#[cfg(feature = "server")]
pub(crate) fn edit(library: &Library, player: PlayerId, wish: &edits::Wish) -> Result<()> {
    library.change_repertoire(player, wish.side, |stored| {
        wish.grant(as_read(stored)?, &mut stored.edits)
    })
}
