//! Brings an account's kept games up to date, and says plainly what went wrong.

use std::{
    fs::{self, File, TryLockError},
    io::BufWriter,
    path::{Path, PathBuf},
};

use etcetera::BaseStrategy;
use tempfile::NamedTempFile;

use super::{
    account::{Account, Addresses, Site},
    chesscom,
    client::{Client, Failure, POLL, Watcher},
    lichess::{self, Lichess},
    store::Store,
};
use crate::{
    error::{Error, Result},
    input::filters::Filters,
    text::excerpt,
};

const TOKEN_VARIABLE: &str = "LICHESS_TOKEN";

/// The wanted games of one account.
pub(crate) struct Download {
    /// The latest comes first.
    pub file: NamedTempFile,
    pub games: u64,
    /// Why some may be missing.
    pub gap: Option<String>,
}

#[derive(Clone)]
pub(crate) struct Sites {
    addresses: Addresses,
    /// `None` where the user has no home.
    directory: Option<PathBuf>,
    lichess_token: Option<String>,
}

impl Sites {
    /// With the user's cache directory, and the token in the environment.
    pub(crate) fn new(addresses: Addresses) -> Self {
        let directories = etcetera::choose_base_strategy().ok();
        let token = std::env::var(TOKEN_VARIABLE).unwrap_or_default();
        Self {
            addresses,
            directory: directories
                .map(|directories| directories.cache_dir().join("line_sharpness")),
            lichess_token: Some(token.trim().to_owned()).filter(|token| !token.is_empty()),
        }
    }

    /// The wanted games, after any new ones have been downloaded.
    /// It blocks for as long as that takes.
    pub(crate) fn games(
        &self,
        account: &Account,
        filters: &Filters,
        watcher: Watcher,
    ) -> Result<Download> {
        let store = self.store(account, filters)?;
        let _turn = self.turn(account.site, watcher)?;
        let user_agent = self.addresses.user_agent();
        let mut client = Client::new(self.addresses.of(account.site), &user_agent, watcher)?;
        let updated = match account.site {
            Site::Lichess => Lichess {
                client: &mut client,
                store: &store,
                name: account.name(),
                speeds: &filters.speeds,
                token: self.lichess_token.as_deref(),
            }
            .update()
            .map(|()| Vec::new()),
            Site::Chesscom => chesscom::update(&mut client, &store, account.name()),
        };
        tracing::info!("{account}: games downloaded: {}", client.games_received);
        let kept = export(&store)?;
        let error = match updated {
            Ok(missing) if !missing.is_empty() => Error::Io(format!(
                "{} does not give the games of {account} from {}",
                account.site,
                excerpt(&missing.join(", "))
            )),
            Ok(_) if kept.games == 0 => return Err(no_games(account, filters, &client)),
            Ok(_) => return Ok(kept),
            Err(
                failure @ (Failure::Unreachable(_)
                | Failure::NotFound
                | Failure::Forbidden
                | Failure::Gone),
            ) => explain(failure, account, &client),
            Err(failure) => return Err(explain(failure, account, &client)),
        };
        if kept.games == 0 {
            return Err(error);
        }
        let games = kept.games;
        Ok(Download {
            gap: Some(format!(
                "{error}; going on with the games that were kept: {games}"
            )),
            ..kept
        })
    }

    /// The same without the network, so that a run that is resumed sees the games that it began with.
    pub(crate) fn kept_games(
        &self,
        account: &Account,
        filters: &Filters,
    ) -> Result<Option<Download>> {
        let kept = export(&self.store(account, filters)?)?;
        Ok(Some(kept).filter(|kept| kept.games > 0))
    }

    fn directory(&self) -> Result<&Path> {
        let directory = self.directory.as_deref().ok_or_else(|| {
            Error::Io("there is no home directory to keep downloaded games in".to_owned())
        })?;
        fs::create_dir_all(directory).map_err(|cause| Error::file("create", directory, cause))?;
        Ok(directory)
    }

    fn store(&self, account: &Account, filters: &Filters) -> Result<Store> {
        Store::open(&self.directory()?.join("games.sqlite"), account, filters)
    }

    /// Both sites ask for one request at a time, whichever of the user's runs it comes from.
    fn turn(&self, site: Site, watcher: Watcher) -> Result<File> {
        let path = self
            .directory()?
            .join(format!("{site}.lock").to_lowercase());
        let lock = File::create(&path).map_err(|cause| Error::file("create", &path, cause))?;
        // Some network file systems have no locks, and then nothing is waited for.
        while matches!(lock.try_lock(), Err(TryLockError::WouldBlock)) {
            if !watcher(0) {
                return Err(cancelled());
            }
            std::thread::sleep(POLL);
        }
        Ok(lock)
    }
}

fn export(store: &Store) -> Result<Download> {
    let file = NamedTempFile::new()
        .map_err(|cause| Error::file("write to", &std::env::temp_dir(), cause))?;
    let games = store.export(&mut BufWriter::new(file.as_file()))?;
    Ok(Download {
        file,
        games,
        gap: None,
    })
}

fn explain(failure: Failure, account: &Account, client: &Client) -> Error {
    let site = account.site;
    match failure {
        Failure::Unreachable(cause) => Error::Io(format!(
            "cannot reach {site} for {account}: {}",
            excerpt(&cause)
        )),
        Failure::Cut(cause) => Error::Io(format!(
            "the connection to {site} was cut while downloading {account} ({}). The games so far are kept: run it again to go on",
            excerpt(&cause)
        )),
        // Lichess answers so too when it takes us for a crawler.
        Failure::NotFound => match is_closed(account, client) {
            Ok(true) => closed(account),
            Ok(false) => explain(Failure::Forbidden, account, client),
            Err(Failure::NotFound) => {
                Error::Input(format!("{site} has no user called {}", account.name()))
            }
            Err(failure) => explain(failure, account, client),
        },
        Failure::Forbidden => Error::Io(format!(
            "{site} refuses to send the games of {}. It may take this program for a crawler: put your e-mail address into the config, as `contact` under [sites]",
            account.name()
        )),
        Failure::Gone => closed(account),
        Failure::BadToken => Error::Input(format!(
            "{site} refuses the token in {TOKEN_VARIABLE}: renew it, or unset it, since none is needed"
        )),
        Failure::Cancelled => cancelled(),
        Failure::Store(error) => error,
    }
}

fn no_games(account: &Account, filters: &Filters, client: &Client) -> Error {
    if matches!(is_closed(account, client), Ok(true)) {
        return closed(account);
    }
    let which = match (filters.speeds.is_empty(), filters.since.is_none()) {
        (true, true) => "",
        (true, false) => " since that day",
        (false, true) => " at that speed",
        (false, false) => " at that speed since that day",
    };
    Error::Input(format!(
        "{} has no games on {}{which}",
        account.name(),
        account.site
    ))
}

fn is_closed(account: &Account, client: &Client) -> Result<bool, Failure> {
    match account.site {
        Site::Lichess => lichess::is_closed(client, account.name()),
        Site::Chesscom => chesscom::is_closed(client, account.name()),
    }
}

fn closed(account: &Account) -> Error {
    Error::Input(format!(
        "the account {} on {} is closed",
        account.name(),
        account.site
    ))
}

fn cancelled() -> Error {
    Error::Io("the download was cancelled".to_owned())
}
