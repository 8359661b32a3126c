//! A command's sources, with which of their games it wants and how they are to be read.

use std::sync::Arc;

use super::{
    opened::{Input, Opened},
    remarks::{self, Warnings},
    source::Source,
};
use crate::{
    app::{
        task::{Control, Progress},
        workbench::Workbench,
    },
    error::{Error, Result},
    input::{
        Assumptions, Record,
        filters::Filters,
        sites::{Account, Sites},
    },
};

#[derive(Clone, Default)]
pub(crate) struct Sources {
    pub list: Vec<Source>,
    pub filters: Filters,
    pub assumptions: Assumptions,
}

#[derive(Clone, Copy, PartialEq)]
pub(in crate::app) enum Purpose {
    Reading,
    /// Each source is hashed, so that a later run can tell whether it has changed.
    Checkpoint,
    /// The same, and nothing is downloaded, so that the run sees the games that it began with.
    Resuming,
}

/// A record that was read, and where it is from.
pub(crate) struct Found {
    pub source: Arc<str>,
    /// In its source, from 1.
    pub number: u64,
    pub record: Record,
}

impl Sources {
    /// The name of the site's user, if all the games are one's.
    pub(crate) fn only_account(&self) -> Option<&str> {
        match &self.list[..] {
            [Source::Account(account)] => Some(account.name()),
            _ => None,
        }
    }

    /// Adds every wanted game to `sum`, on a thread of its own. Faults and doubts become notes.
    /// A stop gives [`Error::Stopped`], so that a part is never taken for the whole.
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
        self.fold_while(workbench, control, sum, add_all).await
    }

    /// The same, but `add` says whether it wants more.
    pub(crate) async fn fold_while<Sum: Send + 'static>(
        &self,
        workbench: &Workbench,
        control: &Control,
        mut sum: Sum,
        mut add: impl FnMut(&mut Sum, Found) -> bool + Send + 'static,
    ) -> Result<Sum> {
        let opened = self.open(workbench, control).await?;
        let reader = control.clone();
        on_a_thread(control, move || {
            let notes = &reader.notes;
            let mut warnings = Warnings::default();
            opened.each_record(|_, source, raw| {
                let read = raw.read(false);
                let fault = read.as_ref().map_or_else(Some, |read| read.fault.as_ref());
                if let Some(fault) = fault {
                    notes.fault(remarks::fault(source, &raw, fault, read.is_ok()));
                }
                let mut wants_more = true;
                if let Ok(record) = read {
                    notes.warn_of(warnings.about(source, &raw, &record, true));
                    let found = Found {
                        source: Arc::clone(source),
                        number: raw.number,
                        record,
                    };
                    wants_more = add(&mut sum, found);
                }
                wants_more && !reader.is_stopped()
            })?;
            notes.warn_of(warnings.untold());
            Ok(sum)
        })
        .await
    }

    /// Checks that each source is there, and downloads what is new, before any work starts.
    pub(crate) async fn open(&self, workbench: &Workbench, control: &Control) -> Result<Opened> {
        self.open_for(Purpose::Reading, workbench, control).await
    }

    pub(in crate::app) async fn open_for(
        &self,
        purpose: Purpose,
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
                    let sites = Sites::new(workbench.config()?.sites.clone());
                    let filters = self.filters.clone();
                    let watcher = control.clone();
                    let work = move || download(&sites, &account, &filters, purpose, &watcher);
                    on_a_thread(control, work).await?
                }
            };
            let check = move || input.checked(purpose != Purpose::Reading);
            inputs.push(on_a_thread(control, check).await?);
        }
        let (filters, notes) = (self.filters.clone(), control.notes.clone());
        Ok(Opened::new(inputs, filters, self.assumptions, notes))
    }
}

fn download(
    sites: &Sites,
    account: &Account,
    filters: &Filters,
    purpose: Purpose,
    control: &Control,
) -> Result<Input> {
    if purpose == Purpose::Resuming
        && let Some(kept) = sites.kept_games(account, filters)?
    {
        return Ok(Input::downloaded(account, kept));
    }
    let watcher = |games| {
        control.report(Progress::Downloading(Some(games)));
        !control.is_stopped()
    };
    let games = sites.games(account, filters, &watcher);
    control.report(Progress::Downloading(None));
    Ok(Input::downloaded(account, games?))
}

/// A stop does not wait for the thread, which may be waiting for a pipe.
async fn on_a_thread<T: Send + 'static>(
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
