//! The task of installing Stockfish's latest official release.

use std::{
    fs::{self, File},
    io::{self, Read},
    path::{Path, PathBuf},
};

use flate2::read::GzDecoder;

use super::task::{Control, Progress, Task, blocking};
use crate::{
    engine::{
        config::Config,
        cores::Cores,
        discover,
        evaluator::{Evaluator, Priority, Request},
        pool::Pool,
        stockfish::{self, Machine},
    },
    error::{Error, Result},
    input::sites::GitHub,
    text::{excerpt, printable},
};

const PROJECT: &str = "official-stockfish/Stockfish";
const MEGABYTE: u64 = 1_000_000;
const LARGEST_PROGRAM: u64 = 1000 * MEGABYTE;

/// Its progress counts megabytes. If it fails or is dropped, all is as it was before.
pub(crate) struct Install<'a>(pub &'a Config);

pub(crate) struct Installed {
    /// As the engine says it.
    pub name: String,
    pub path: PathBuf,
}

/// Directories that were made for the engine, innermost first. They go again if they stay empty.
struct NewDirectories(Vec<PathBuf>);

impl NewDirectories {
    fn up_to(innermost: &Path) -> io::Result<Self> {
        let missing = innermost.ancestors().take_while(|one| !one.exists());
        let made = Self(missing.map(Path::to_owned).collect());
        fs::create_dir_all(innermost).map(|()| made)
    }
}

impl Drop for NewDirectories {
    fn drop(&mut self) {
        let _ = self.0.iter().try_for_each(fs::remove_dir);
    }
}

impl Task for Install<'_> {
    type Output = Result<Installed>;

    async fn run(self, control: &Control) -> Self::Output {
        let no_home = || Error::Io("there is no home directory to install Stockfish in".to_owned());
        let path = stockfish::own_copy().ok_or_else(no_home)?;
        let (directory, file_name) = path.parent().zip(path.file_name()).ok_or_else(no_home)?;
        let (addresses, watching) = (self.0.sites.clone(), control.clone());
        let program = blocking(move || fetch(&GitHub::new(&addresses)?, &watching)).await?;

        let cannot_write = |cause| Error::file("write", &path, cause);
        let _made = NewDirectories::up_to(directory).map_err(cannot_write)?;
        let staging = tempfile::tempdir_in(directory).map_err(cannot_write)?;
        let candidate = staging.path().join(file_name);
        write_program(&candidate, &program).map_err(cannot_write)?;
        let name = try_out(&candidate).await?;
        fs::rename(&candidate, &path).map_err(cannot_write)?;
        Ok(Installed { name, path })
    }
}

fn fetch(github: &GitHub, control: &Control) -> Result<Vec<u8>> {
    let machine = Machine::this();
    let release = github.latest_release(PROJECT)?;
    let archives = release.assets.iter().filter(|asset| {
        [".zip", ".tar", ".tar.gz"]
            .iter()
            .any(|ending| asset.name.ends_with(ending))
    });
    let ranked = archives.filter_map(|asset| Some((machine.rank(&asset.name)?, asset)));
    let Some((_, asset)) = ranked.max_by_key(|(rank, _)| *rank) else {
        return Err(Error::Engine(format!(
            "Stockfish's release {} has no build for {} on {}. Install it with your package manager",
            excerpt(&printable(&release.tag)),
            machine.system,
            machine.processor
        )));
    };
    let archive = github.download(asset, |bytes| {
        let [done, of] = [bytes, asset.size].map(|bytes| bytes.div_ceil(MEGABYTE).max(1));
        control.report(Progress::Reached { done, of });
        !control.is_stopped()
    })?;
    unpack(archive, &asset.name).map_err(|cause| Error::file("unpack", asset.name.as_ref(), cause))
}

/// The one ordinary file that is named as the archive is. Nothing else in it is read, and none of
/// its paths is written to.
fn unpack(archive: File, name: &str) -> io::Result<Vec<u8>> {
    let stem = name
        .trim_end_matches(".gz")
        .trim_end_matches(".tar")
        .trim_end_matches(".zip");
    let is_program = |path: &str| {
        path.rsplit(['/', '\\'])
            .next()
            .is_some_and(|last| last.trim_end_matches(".exe") == stem)
    };
    let missing = || io::Error::other(format!("it holds no program called {}", printable(stem)));
    if name.ends_with(".zip") {
        let mut zip = zip::ZipArchive::new(archive)?;
        for index in 0..zip.len() {
            let entry = zip.by_index(index)?;
            if entry.is_file() && is_program(&entry.name()?) {
                return whole(entry);
            }
        }
        return Err(missing());
    }
    let plain: Box<dyn Read> = match name.ends_with(".gz") {
        true => Box::new(GzDecoder::new(archive)),
        false => Box::new(archive),
    };
    for entry in tar::Archive::new(plain.take(2 * LARGEST_PROGRAM)).entries()? {
        let entry = entry?;
        if entry.header().entry_type().is_file() && is_program(&entry.path()?.to_string_lossy()) {
            return whole(entry);
        }
    }
    Err(missing())
}

fn whole(program: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if program.take(LARGEST_PROGRAM + 1).read_to_end(&mut bytes)? as u64 > LARGEST_PROGRAM {
        return Err(io::Error::other(
            "its program is larger than the limit of 1 GB",
        ));
    }
    Ok(bytes)
}

fn write_program(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o755);
    let mut file = options.write(true).create_new(true).open(path)?;
    io::Write::write_all(&mut file, bytes)?;
    file.sync_all()
}

/// Has it make a search, and gives its name.
async fn try_out(program: &Path) -> Result<String> {
    let pool = Pool::new(discover::spec_of_program(program), &Cores::new(Some(1))?);
    let searched = pool.evaluate(Request::probe(), Priority::default()).await;
    let name = match searched {
        Ok(_) => pool.name().await,
        Err(error) => Err(error),
    };
    pool.shut_down().await;
    name.map(|(name, _)| name).map_err(|error| {
        // Its advice would be to run this very command.
        let cause = error.to_string().replace(discover::HOW_TO_INSTALL, "");
        Error::Engine(format!(
            "the Stockfish that was downloaded does not run here, so it was not installed: {}",
            cause.trim_end()
        ))
    })
}
