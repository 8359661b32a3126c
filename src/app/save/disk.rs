//! What the file system has to be asked in order to replace a file safely.

use std::{
    fs::{self, File},
    io::{self, ErrorKind, Write},
    path::{Path, PathBuf},
};

/// Links that lead on further than this form a loop.
const MOST_LINKS: usize = 40;

/// Such as `/dev/stdout` or a pipe, which can be written to but not replaced.
pub(in crate::app) fn is_device(path: &Path) -> bool {
    let is_in_dev = path.starts_with("/dev") && !path.starts_with("/dev/shm");
    path.metadata()
        .is_ok_and(|metadata| is_in_dev || !metadata.is_file())
}

pub(in crate::app) fn with_ending(path: &Path, ending: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(ending);
    name.into()
}

/// The path without links or dots, whether or not the file is there yet.
pub(in crate::app) fn resolved(path: &Path) -> PathBuf {
    let mut path = Path::new(".").join(path);
    for _ in 0..MOST_LINKS {
        let Ok(target) = path.read_link() else { break };
        path.pop();
        path.push(target);
    }
    let in_folder = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    in_folder().unwrap_or(path)
}

/// Whether two names are, or will be, those of one ordinary file.
pub(in crate::app) fn is_same_file(one: &Path, other: &Path) -> bool {
    if one.exists() || other.exists() {
        // Opening a pipe to compare it would wait for its other end.
        return one.is_file() && other.is_file() && is_same_existing_file(one, other);
    }
    let [one, other] = [one, other].map(|path| resolved(path).into_os_string());
    let ignores_case = cfg!(any(windows, target_os = "macos"));
    one == other || (ignores_case && one.eq_ignore_ascii_case(other))
}

/// It opens neither, since closing a database's file would drop SQLite's locks on it.
#[cfg(unix)]
fn is_same_existing_file(one: &Path, other: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;

    let identity = |path: &Path| path.metadata().ok().map(|file| (file.dev(), file.ino()));
    identity(one) == identity(other)
}

#[cfg(not(unix))]
fn is_same_existing_file(one: &Path, other: &Path) -> bool {
    same_file::is_same_file(one, other).unwrap_or(false)
}

/// Replaces a file only by a whole new one. A link stays a link, and the permissions stay too.
pub(super) fn write_whole(path: &Path, text: &str) -> io::Result<()> {
    let path = &resolved(path);
    let mut draft = tempfile::Builder::new()
        .prefix(".line_sharpness")
        // Unlike a temporary file, it gets the permissions of any new one.
        .make_in(path.parent().unwrap_or(path), |path| File::create_new(path))?;
    if path.exists() {
        // A file that may not be written may not be replaced.
        let earlier = File::options().write(true).open(path)?;
        // Some file systems have no permissions.
        let _ = (draft.as_file()).set_permissions(earlier.metadata()?.permissions());
    }
    draft.as_file_mut().write_all(text.as_bytes())?;
    sync(draft.as_file())?;
    draft.persist(path)?;
    Ok(())
}

/// Copies a file to a name beside it that is not taken.
pub(super) fn back_up(path: &Path) -> io::Result<PathBuf> {
    let mut names = (1..).map(|number| with_ending(path, &format!(".old-{number}")));
    let copy = names.find(|name| !name.exists()).unwrap_or_default();
    fs::copy(path, &copy).map(|_| copy)
}

/// Waits until the file is on the disk, where that can be asked for. Network shares often say no.
pub(in crate::app) fn sync(file: &File) -> io::Result<()> {
    match file.sync_data() {
        Err(cause) if is_unsupported(&cause) => Ok(()),
        synced => synced,
    }
}

fn is_unsupported(cause: &io::Error) -> bool {
    #[cfg(unix)]
    let codes =
        [rustix::io::Errno::NOTSUP, rustix::io::Errno::NOTTY].map(|code| code.raw_os_error());
    // ERROR_INVALID_FUNCTION and ERROR_NOT_SUPPORTED.
    #[cfg(not(unix))]
    let codes = [1, 50];
    matches!(
        cause.kind(),
        ErrorKind::Unsupported | ErrorKind::InvalidInput
    ) || cause
        .raw_os_error()
        .is_some_and(|code| codes.contains(&code))
}

#[cfg(all(test, unix))]
mod tests {
    use rustix::io::Errno;

    use super::*;

    #[test]
    fn a_share_that_cannot_sync_is_no_failure_but_a_full_disk_is() {
        for (code, passes) in [
            (Errno::NOTSUP, true),
            (Errno::INVAL, true),
            (Errno::NOSPC, false),
            (Errno::IO, false),
        ] {
            assert_eq!(is_unsupported(&code.into()), passes, "{code}");
        }
    }

    #[test]
    fn names_of_a_file_that_is_not_there_yet_are_one_file() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name| folder.path().join(name);
        fs::create_dir(path("sub")).unwrap();
        std::os::unix::fs::symlink("../x.pgn", path("sub/link")).unwrap();
        for name in ["./x.pgn", "sub/../x.pgn", "sub/link"] {
            assert!(is_same_file(&path("x.pgn"), &path(name)), "{name}");
        }
        assert!(!is_same_file(&path("x.pgn"), &path("sub/x.pgn")));
    }
}
