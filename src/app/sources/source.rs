//! One place to read games from.

use std::{
    io::Write,
    path::{Path, PathBuf},
    sync::Arc,
};

use tempfile::NamedTempFile;

use crate::{
    error::{Error, Result},
    input::sites::Account,
    library::Library,
};

#[derive(Clone)]
pub(crate) enum Source {
    Stdin,
    File(PathBuf),
    Account(Account),
    Text {
        name: &'static str,
        text: Arc<str>,
    },
    Upload {
        name: &'static str,
        file: Arc<NamedTempFile>,
    },
}

impl Source {
    /// What an argument names. A file that is called `lichess:NAME` comes before that user.
    pub(crate) fn named(argument: &Path) -> Result<Self> {
        if argument == Path::new("-") {
            return Ok(Self::Stdin);
        }
        match argument.to_str().and_then(Account::named) {
            Some(account) if !argument.exists() => account.map(Self::Account),
            _ => Ok(Self::File(argument.to_owned())),
        }
    }

    /// A file that the library has kept under this id, if it has.
    pub(crate) fn kept(name: &'static str, library: &Library, id: &str) -> Result<Option<Self>> {
        let unpacked = |bytes: Vec<u8>| {
            let file =
                NamedTempFile::new().and_then(|mut file| file.write_all(&bytes).map(|()| file));
            let file =
                file.map_err(|cause| Error::file("write to", &std::env::temp_dir(), cause))?;
            Ok(Self::Upload {
                name,
                file: file.into(),
            })
        };
        library.file(id)?.map(unpacked).transpose()
    }

    /// What a request carries: a file's text, or a site's user. It is never a path.
    pub(crate) fn sent(name: &'static str, text: String) -> Result<Self> {
        let word = Some(text.trim()).filter(|word| !word.contains('\n'));
        match word.and_then(Account::named) {
            Some(account) => account.map(Self::Account),
            None => Ok(Self::Text {
                name,
                text: text.into(),
            }),
        }
    }
}
