//! What to do when the program is started with no arguments, by a double click or by a GUI.

use std::{
    ffi::OsString,
    io::{Read, Write},
    net::{TcpListener, TcpStream},
    path::Path,
    time::Duration,
};

pub(super) const USUAL_ADDRESS: &str = "127.0.0.1:8765";

/// The command that the program's own file name stands for, as in `line_sharpness-human.exe`.
/// Only flags may follow it, since the program starts itself as its built-in engine too.
pub(super) fn command_in_name(words: &[OsString]) -> &'static [&'static str] {
    let is_flag =
        |word: &OsString| word.as_encoded_bytes().starts_with(b"-") && word != "--version";
    let program = match words {
        [program] => Path::new(program),
        [program, first, ..] if is_flag(first) => Path::new(program),
        _ => return &[],
    };
    let name = program
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    match name
        .trim_end_matches(".exe")
        .rsplit(['-', '_', ' ', '.'])
        .next()
    {
        Some("uci") => &["uci"],
        Some("analyse" | "analyze") => &["uci", "--analyse"],
        Some("human") => &["uci", "--human"],
        _ => &[],
    }
}

/// Windows gives a program that is started from the desktop a console of its own. One that a shell
/// starts shares the shell's, and one that a GUI starts reads from a pipe.
#[cfg(windows)]
pub(super) fn was_double_clicked() -> bool {
    use std::io::IsTerminal;

    #[allow(unsafe_code)]
    // SAFETY: the call writes at most as many numbers as the slice holds.
    let sharing = unsafe { windows::Win32::System::Console::GetConsoleProcessList(&mut [0; 2]) };
    sharing == 1 && std::io::stdin().is_terminal()
}

#[cfg(not(windows))]
pub(super) fn was_double_clicked() -> bool {
    false
}

/// The command that opens the page, or `None` if an earlier double click is serving it already.
pub(super) fn command_for_page() -> Option<Vec<OsString>> {
    let address = match TcpListener::bind(USUAL_ADDRESS) {
        Ok(_) => USUAL_ADDRESS,
        Err(_) if is_serving().unwrap_or(false) => return None,
        Err(_) => "127.0.0.1:0",
    };
    Some(
        ["serve", "--open", "--listen", address]
            .map(OsString::from)
            .into(),
    )
}

fn is_serving() -> std::io::Result<bool> {
    let mut stream = TcpStream::connect(USUAL_ADDRESS)?;
    stream.set_read_timeout(Some(Duration::from_secs(2)))?;
    write!(stream, "GET / HTTP/1.0\r\nHost: {USUAL_ADDRESS}\r\n\r\n")?;
    let mut start = Vec::new();
    stream.take(4096).read_to_end(&mut start)?;
    Ok(String::from_utf8_lossy(&start).contains("<title>line_sharpness"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_last_word_of_the_name_chooses_a_mode() {
        let command = |name: &str| command_in_name(&[name.into()]).join(" ");
        assert_eq!(command("engines/Line_Sharpness-Human.EXE"), "uci --human");
        assert_eq!(command("line_sharpness-0.2 analyse"), "uci --analyse");
        assert_eq!(command("human/line_sharpness.exe"), "");
        let with = |word: &str| command_in_name(&["a-human".into(), word.into()]).len();
        assert_eq!([with("--rating"), with("uci")], [2, 0]);
    }
}
