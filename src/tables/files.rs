//! The table files in some directories, checked before any engine is told of them.

use std::{
    collections::BTreeMap,
    fs::File,
    io::Read,
    path::{Path, PathBuf},
    sync::Arc,
};

use sha2::{Digest, Sha256};
use shakmaty::Chess;
use shakmaty_syzygy::{Syzygy, Tablebase};

use super::handles::Handles;
use crate::error::{Error, Result};

pub(super) struct Files {
    pub tablebase: Tablebase<Chess>,
    /// By file name. Of two with one name, the first that was added counts.
    paths: BTreeMap<String, PathBuf>,
}

pub(super) fn damaged(path: &Path, sign: &str) -> Error {
    let path = path.display();
    Error::Io(format!(
        "the endgame table {path} is damaged: {sign}. Download it again, or remove it"
    ))
}

impl Default for Files {
    fn default() -> Self {
        Self {
            tablebase: Tablebase::with_filesystem(Arc::new(Handles::default())),
            paths: BTreeMap::new(),
        }
    }
}

impl Files {
    /// Adds a directory's tables, and says whether it has any.
    pub(super) fn add_directory(&mut self, directory: &Path) -> Result<bool> {
        let unreadable = |cause| Error::file("read the endgame tables in", directory, cause);
        let mut has_tables = false;
        for entry in directory.read_dir().map_err(unreadable)? {
            has_tables |= self.add(entry.map_err(unreadable)?.path())?;
        }
        Ok(has_tables)
    }

    /// Stockfish ends at a damaged table without a word, so what is cheap to check is checked here.
    fn add(&mut self, path: PathBuf) -> Result<bool> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let name = name.into_owned();
        let kinds = [Chess::TBW, Chess::TBZ];
        let Some(kind) = kinds.iter().find(|kind| name.ends_with(kind.ext)) else {
            return Ok(false);
        };
        if self.paths.contains_key(&name) {
            return Ok(true);
        }
        let unreadable = |cause| Error::file("read the endgame table", &path, cause);
        if let Err(cause) = self.tablebase.add_file(&path) {
            return match cause.kind() {
                std::io::ErrorKind::InvalidInput => Ok(false),
                std::io::ErrorKind::InvalidData => Err(damaged(&path, "its size is wrong")),
                _ => Err(unreadable(cause)),
            };
        }
        let mut magic = [0; 4];
        File::open(&path)
            .and_then(|mut file| file.read_exact(&mut magic))
            .map_err(unreadable)?;
        if magic != kind.magic {
            return Err(damaged(&path, "it does not start as a table does"));
        }
        self.paths.insert(name, path);
        Ok(true)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.paths.is_empty()
    }

    /// The file for material such as `KQvKR`, whichever side is named first.
    pub(super) fn path_of(&self, material: &str, extension: &str) -> Option<&Path> {
        let (one, other) = material.split_once('v')?;
        let names = [(one, other), (other, one)];
        let found = names
            .iter()
            .find_map(|(first, second)| self.paths.get(&format!("{first}v{second}.{extension}")));
        found.map(PathBuf::as_path)
    }

    /// A table of results that lacks its table of distances, or the reverse.
    pub(super) fn missing_partner(&self) -> Option<String> {
        let partners = self.paths.keys().filter_map(|name| {
            let (material, extension) = name.rsplit_once('.')?;
            let is_wdl = extension == Chess::TBW.ext;
            let other = if is_wdl { Chess::TBZ } else { Chess::TBW };
            Some(format!("{material}.{}", other.ext))
        });
        partners
            .into_iter()
            .find(|name| !self.paths.contains_key(name))
    }

    /// Says which tables these are, wherever they are kept.
    pub(super) fn signature(&self) -> String {
        let names: Vec<&str> = self.paths.keys().map(String::as_str).collect();
        let hash = Sha256::digest(names.join(" "));
        let short = u32::from_be_bytes([hash[0], hash[1], hash[2], hash[3]]);
        format!("{} files ({short:08x})", names.len())
    }
}
