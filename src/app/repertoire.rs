//! The one step from files to a repertoire or a set of puzzles.

use super::{
    sources::Sources,
    task::{Control, blocking},
    workbench::Workbench,
};
use crate::{
    chess::{
        repertoire::{Chapter, Files, SetUps, SideProblem, Sorted},
        side::Side,
        tree::Tree,
    },
    error::{Error, Result, refuse},
    note::setting_to,
    text::excerpt,
};

/// The files' games. Reading ends as soon as they are too many or too large.
pub(crate) async fn files(
    sources: &Sources,
    workbench: &Workbench,
    control: &Control,
) -> Result<Files> {
    let empty: Result<Files> = Ok(Files::default());
    let mut last_number = 0;
    let reading = sources.fold_while(workbench, control, empty, move |sum, found| {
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
            "By their moves, these lines are {}'s. If not, give {}.",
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

pub(super) async fn read(
    sources: &Sources,
    workbench: &Workbench,
    control: &Control,
) -> Result<Tree> {
    let reading = sources.fold(workbench, control, Tree::default(), |tree, found| {
        tree.add_repertoire(&found.record.game);
    });
    let tree = reading.await?;
    if !sources.list.is_empty() && tree.all_branches().next().is_none() {
        refuse!("the repertoire has no moves");
    }
    Ok(tree)
}
