//! The file itself. What is kept in it is tested through the commands.

use std::fs;

use super::*;

fn with_a_player() -> (tempfile::TempDir, std::path::PathBuf) {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("library.sqlite");
    Library::new(Some(&path))
        .change_player("Ann", |_| {})
        .unwrap();
    (directory, path)
}

#[test]
fn a_file_that_is_damaged_anywhere_in_its_structure_or_too_new_is_refused_and_left_as_it_is() {
    let (_directory, path) = with_a_player();
    let whole = fs::read(&path).unwrap();
    let mut later = whole.clone();
    later[63] = 99;
    let with_a_bad_page = |page: usize| {
        let mut bytes = whole.clone();
        bytes[page * 4096..][..64].fill(0xEE);
        (bytes, "damaged")
    };
    let cut = (whole[..whole.len() / 2].to_vec(), "damaged");
    let others = [(later, "later release"), cut, (b"1".to_vec(), "no library")];
    for (bytes, cause) in (0..whole.len() / 4096).map(with_a_bad_page).chain(others) {
        fs::write(&path, &bytes).unwrap();
        let refusal = Library::new(Some(&path))
            .change_player("Bob", |_| {})
            .unwrap_err();
        assert!(refusal.to_string().contains(cause), "{refusal}");
        assert!(fs::read(&path).unwrap() == bytes);
    }
}

#[test]
fn work_is_saved_only_over_the_revision_that_was_read_and_keeps_its_files() {
    let (_directory, path) = with_a_player();
    let library = Library::new(Some(&path));
    library.add_file("used", b"1. e4 *").unwrap();
    let request = serde_json::json!({"input": ["used"]});
    library
        .add_work(&Work {
            id: "a".into(),
            request,
            ..Work::default()
        })
        .unwrap();
    let read = library.work("a").unwrap().unwrap();
    assert!(
        library
            .save_work(&read, &[("pgn", b"first".to_vec())])
            .unwrap()
    );
    assert!(
        !library
            .save_work(&read, &[("pgn", b"second".to_vec())])
            .unwrap()
    );
    assert_eq!(library.result("a", "pgn").unwrap().unwrap(), b"first");

    library.add_file("unused", b"1. d4 *").unwrap();
    library
        .write(|library| Ok(library.execute("UPDATE files SET time = 0", [])?))
        .unwrap();
    library.add_file("new", b"1. c4 *").unwrap();
    assert_eq!(
        ["used", "unused"].map(|id| library.file(id).unwrap().is_some()),
        [true, false]
    );
}
