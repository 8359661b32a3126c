//! A command's sources, with which of their games it wants and how they are to be read.

use std::num::NonZeroU32;

use super::{
    opened::{Found, Input, InputLimit, Opened},
    source::Source,
};
use crate::{
    app::{
        task::{Control, Progress},
        workbench::Workbench,
    },
    error::{Error, Result},
    input::{
        Assumptions,
        filters::Filters,
        sites::{Account, Download, Sites},
    },
};

#[derive(Clone, Default)]
pub(crate) struct Sources {
    pub list: Vec<Source>,
    pub filters: Filters,
    pub assumptions: Assumptions,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    Reading,
    /// Each source is hashed, so that a later run can tell whether it has changed.
    Checkpoint,
    /// The same, and nothing is downloaded, so that the run sees the games that it began with.
    Resuming,
}

impl Sources {
    /// Adds every record, whoever played it, to `sum`, on a thread of its own. Faults and doubts become notes.
    /// A stop gives [`Error::Stopped`], so that a part is never taken for the whole.
    #[cfg(any(test, feature = "lab"))]
    pub(crate) async fn fold<Sum: Send + 'static>(
        &self,
        workbench: &Workbench,
        control: &Control,
        sum: Sum,
        mut add: impl FnMut(&mut Sum, Found) + Send + 'static,
    ) -> Result<Sum> {
        let add_all = move |sum: &mut Sum, found| {
            add(sum, found);
            true
        };
        self.fold_while(None, workbench, control, sum, add_all)
            .await
    }

    /// The same, but `add` says whether it wants more, and input beyond a limit is refused.
    pub(crate) async fn fold_while<Sum: Send + 'static>(
        &self,
        limit: Option<InputLimit>,
        workbench: &Workbench,
        control: &Control,
        mut sum: Sum,
        mut add: impl FnMut(&mut Sum, Found) -> bool + Send + 'static,
    ) -> Result<Sum> {
        let opening = self.open_inputs(Purpose::Reading, false, workbench, control);
        let opened = Opened {
            limit,
            ..opening.await?
        };
        let watcher = control.clone();
        on_a_thread(control, move || {
            opened.each_game(&watcher, |_, _, found| add(&mut sum, found))?;
            Ok(sum)
        })
        .await
    }

    /// Checks that each source is there, and downloads what is new.
    pub(super) async fn open_inputs(
        &self,
        purpose: Purpose,
        is_reread: bool,
        workbench: &Workbench,
        control: &Control,
    ) -> Result<Opened> {
        let mut inputs = Vec::new();
        for source in self.list.iter().cloned() {
            let input = match source {
                Source::Stdin => Input::stdin(),
                Source::File(path) => Input::file(path)?,
                Source::Text { name, text } => Input::text(name, text),
                Source::Upload { name, file } => Input::uploaded(name, file),
                Source::Account(account) => {
                    let last = self.filters.last;
                    inputs.push(
                        self.download(account, last, purpose, workbench, control)
                            .await?,
                    );
                    continue;
                }
            };
            let check = move || {
                let input = if is_reread {
                    input.rereadable()?
                } else {
                    input
                };
                input.checked(purpose != Purpose::Reading)
            };
            inputs.push(on_a_thread(control, check).await?);
        }
        Ok(Opened {
            inputs,
            filters: self.filters.clone(),
            assumptions: self.assumptions,
            notes: control.notes.clone(),
            limit: None,
        })
    }

    /// The account's latest games, of the wanted days and speeds.
    pub(super) async fn download(
        &self,
        account: Account,
        last: Option<NonZeroU32>,
        purpose: Purpose,
        workbench: &Workbench,
        control: &Control,
    ) -> Result<Input> {
        let sites = Sites::new(workbench.config()?.sites.clone());
        let filters = Filters {
            last,
            ..self.filters.clone()
        };
        let watcher = control.clone();
        on_a_thread(control, move || {
            let download = download(&sites, &account, &filters, purpose, &watcher)?;
            if let Some(gap) = &download.gap {
                watcher.notes.gap(gap);
            }
            Input::downloaded(&account, download, &filters).checked(purpose != Purpose::Reading)
        })
        .await
    }
}

fn download(
    sites: &Sites,
    account: &Account,
    filters: &Filters,
    purpose: Purpose,
    control: &Control,
) -> Result<Download> {
    if purpose == Purpose::Resuming
        && let Some(kept) = sites.kept_games(account, filters)?
    {
        return Ok(kept);
    }
    let watcher = |games| {
        control.report(Progress::Downloading(Some(games)));
        !control.is_stopped()
    };
    let games = sites.games(account, filters, &watcher);
    control.report(Progress::Downloading(None));
    games
}

/// A stop does not wait for the thread, which may be waiting for a pipe.
pub(super) async fn on_a_thread<T: Send + 'static>(
    control: &Control,
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    let working = tokio::task::spawn_blocking(work);
    match control.unless_stopped(working).await {
        Some(ended) if !control.is_stopped() => {
            ended.unwrap_or_else(|cause| Err(Error::Io(cause.to_string())))
        }
        _ => Err(Error::Stopped),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::Options;

    #[tokio::test]
    async fn folding_gives_each_wanted_game_and_counts_the_faults() {
        let games = [
            ("2023", "e4"),
            ("2024", "d4 Kd5"),
            ("2024", "oops"),
            ("2024", "Sf3"),
        ];
        let text = games.map(|(year, moves)| format!("[Date \"{year}\"] {moves} *\n"));
        let sources = Sources {
            list: vec![Source::sent("games", text.concat()).unwrap()],
            filters: Filters {
                since: "2024".parse().ok(),
                ..Filters::default()
            },
            ..Sources::default()
        };
        let workbench = Workbench::new(Options::default());
        let control = Control::default();
        let folding = sources.fold(&workbench, &control, Vec::new(), |seen, found| {
            let plies = found.record.game.main_line.nodes.len();
            seen.push(format!("{} {}: {plies}", found.source, found.number));
        });
        assert_eq!(folding.await.unwrap(), ["games 2: 1", "games 4: 1"]);
        assert_eq!(control.notes.faults(), 2);

        let stopper = control.clone();
        let folding = sources.fold(&workbench, &control, (), move |(), _| stopper.stop());
        assert_eq!(folding.await, Err(Error::Stopped));
    }
}
