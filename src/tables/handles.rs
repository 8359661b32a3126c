//! Reads tables through a few open files. A full set has more files than a process may keep open.

use std::{
    collections::VecDeque,
    io,
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
};

use shakmaty_syzygy::filesystem::{Filesystem, OsFilesystem, RandomAccessFile, ReadHint};

const MOST_OPEN: usize = 8;

type Handle = Arc<dyn RandomAccessFile>;

/// The files that are open, the latest first.
#[derive(Clone, Default)]
pub(super) struct Handles(Arc<Mutex<VecDeque<(PathBuf, Handle)>>>);

/// A table, whose file is opened again if it has been closed to make room.
struct Table {
    path: PathBuf,
    handles: Handles,
}

impl Handles {
    fn get(&self, path: &Path) -> io::Result<Handle> {
        let mut open = self.0.lock().expect("no panic holds this lock");
        if let Some((_, handle)) = open.iter().find(|(known, _)| known == path) {
            return Ok(Arc::clone(handle));
        }
        open.truncate(MOST_OPEN - 1);
        let handle = Handle::from(OsFilesystem::new().open(path)?);
        open.push_front((path.to_owned(), Arc::clone(&handle)));
        Ok(handle)
    }
}

impl Filesystem for Handles {
    fn regular_file_size(&self, path: &Path) -> io::Result<u64> {
        OsFilesystem::new().regular_file_size(path)
    }

    fn read_dir(&self, path: &Path) -> io::Result<Vec<PathBuf>> {
        OsFilesystem::new().read_dir(path)
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn RandomAccessFile>> {
        Ok(Box::new(Table {
            path: path.to_owned(),
            handles: self.clone(),
        }))
    }
}

impl RandomAccessFile for Table {
    fn read_at(&self, buffer: &mut [u8], offset: u64, hint: ReadHint) -> io::Result<usize> {
        self.handles.get(&self.path)?.read_at(buffer, offset, hint)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn many_tables_are_read_through_a_few_files() {
        let directory = tempfile::tempdir().unwrap();
        let handles = Handles::default();
        let tables = Vec::from_iter((0..100).map(|number: u8| {
            let path = directory.path().join(number.to_string());
            std::fs::write(&path, [0, number]).unwrap();
            (number, handles.open(&path).unwrap())
        }));
        for (number, table) in tables.iter().chain(&tables) {
            assert_eq!(table.read_u8_at(1, ReadHint::Data).unwrap(), *number);
            assert!(handles.0.lock().unwrap().len() <= MOST_OPEN);
        }
    }
}
