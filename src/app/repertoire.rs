//! The one step from files to a repertoire or a set of puzzles.

use std::sync::Arc;

use super::{
    sources::{InputLimit, Sources},
    task::{Control, blocking},
    workbench::Workbench,
};
use crate::{
    chess::{
        line::Line,
        repertoire::{Chapter, Files, Repertoire, SetUps, SideProblem, Sorted},
        side::Side,
    },
    error::{Error, Result, refuse},
    note::setting_to,
    text::excerpt,
};

/// `Files` bounds the games that are kept, and this the time spent on any others.
const LIMIT: InputLimit = InputLimit {
    records: 20_000,
    bytes: 32 << 20,
};

/// The files' games. Reading ends as soon as they are too many or too large.
pub(crate) async fn files(
    sources: &Sources,
    workbench: &Workbench,
    control: &Control,
) -> Result<Files> {
    let empty: Result<Files> = Ok(Files::default());
    let mut last_number = 0;
    let reading = sources.fold_while(Some(LIMIT), workbench, control, empty, move |sum, found| {
        let starts_a_file = found.number <= std::mem::replace(&mut last_number, found.number);
        let mut game = found.record.game;
        // The columns of a table say what tags would.
        if game.tags.is_empty() {
            game.tags = found.record.fields;
        }
        if let Ok(files) = sum
            && let Err(refusal) = files.add(game, starts_a_file)
        {
            *sum = Err(refusal);
        }
        sum.is_ok()
    });
    reading.await?
}

/// The chapters of one side, or without a side, of both. Notes say what was left out or guessed.
pub(super) async fn chapters(
    sources: &Sources,
    side: Option<Side>,
    set_ups: SetUps,
    workbench: &Workbench,
    control: &Control,
) -> Result<Vec<Chapter>> {
    let files = files(sources, workbench, control).await?;
    let sorting = move || files.sort(side, set_ups).map_err(ask_for_the_side);
    let sorted = blocking(sorting).await?;
    control.notes.warn_of(about_sides(&sorted));
    Ok(sorted.chapters)
}

fn ask_for_the_side(problem: SideProblem) -> Error {
    Error::Input(match problem {
        SideProblem::Unknown { title } => {
            let such_as = title.map(|title| format!(", such as \"{}\",", excerpt(&title)));
            format!(
                "it cannot be told whether these lines{} are White's or Black's: give {} or {}, or give each chapter an Orientation tag",
                such_as.unwrap_or_default(),
                side_setting(Side::White),
                side_setting(Side::Black)
            )
        }
        SideProblem::NoneFor(side) => format!(
            "there is no move for {}: by their Orientation tags or their solutions, all chapters are {}'s",
            side.name(),
            side.other().name()
        ),
    })
}

fn side_setting(side: Side) -> String {
    setting_to("side", &side.name().to_lowercase())
}

fn about_sides(sorted: &Sorted) -> Option<String> {
    if let Some(side) = sorted.guessed {
        return Some(format!(
            "The moves suggest that these lines are {}'s. If not, give {}.",
            side.name(),
            side_setting(side.other())
        ));
    }
    let first = sorted.left_out.first()?;
    let title = first
        .title()
        .map(|title| format!(", such as \"{}\"", excerpt(title)));
    Some(format!(
        "Chapters that are {}'s, and are left out: {}{}.",
        first.side.name(),
        sorted.left_out.len(),
        title.unwrap_or_default()
    ))
}

/// One side's repertoire. Without a side, the files must be all of one. No files give an empty one.
pub(super) async fn read(
    sources: &Sources,
    side: Option<Side>,
    workbench: &Workbench,
    control: &Control,
) -> Result<Arc<Repertoire>> {
    if sources.list.is_empty() {
        return Ok(Arc::default());
    }
    let chapters = chapters(sources, side, SetUps::Lines, workbench, control).await?;
    let Some(first) = chapters.first() else {
        refuse!("the repertoire has no moves");
    };
    if chapters.iter().any(|chapter| chapter.side != first.side) {
        let [white, black] = Side::BOTH.map(side_setting);
        refuse!("the repertoire has chapters for both colours: give {white} or {black}");
    }
    let notes = control.notes.clone();
    blocking(move || {
        let repertoire = Repertoire::new(chapters);
        notes.warn_of(about_dead_ends(&repertoire.dead_ends()?));
        notes.warn_of(about_disputes(&repertoire.disputes()?));
        Ok(Arc::new(repertoire))
    })
    .await
}

fn about_disputes(lines: &[Line]) -> Option<String> {
    let first = lines.first()?.numbered_moves();
    Some(format!(
        "Moves that one chapter plays and another marks as mistakes, and that are left out with what follows them: {}, as at the end of {first}.",
        lines.len()
    ))
}

fn about_dead_ends(lines: &[Line]) -> Option<String> {
    let first = lines.first()?.numbered_moves();
    Some(format!(
        "Your moves that are marked as mistakes are taken for warnings, and what follows them is left out. \
         Positions that this leaves without a move: {}, as at the end of {first}.",
        lines.len()
    ))
}
