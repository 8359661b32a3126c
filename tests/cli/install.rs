//! `engines install`, against a GitHub on a loopback port that answers as its docs describe.

use std::{
    io::{BufRead, BufReader, Write},
    net::TcpListener,
    process::Command,
    sync::{Arc, Mutex},
};

use flate2::{Compression, write::GzEncoder};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::{
    daemon::Daemon,
    sandbox::{Sandbox, official_platform, screen, stockfish},
};

/// Has the sandbox's config name it. It gives the paths that it is asked for.
fn github(
    sandbox: &Sandbox,
    archive: Vec<u8>,
    change: impl FnOnce(&mut Value),
) -> Arc<Mutex<Vec<String>>> {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let base = format!("http://{}", listener.local_addr().unwrap());
    sandbox.write(
        "line_sharpness/engines.toml",
        format!("sites.github = '{base}'"),
    );
    let digest = String::from_iter(
        Sha256::digest(&archive)
            .iter()
            .map(|byte| format!("{byte:02x}")),
    );
    let mut asset = json!({
        "name": format!("{}.tar.gz", build()), "size": archive.len(), "digest": format!("sha256:{digest}"),
        "browser_download_url": format!("{base}/download"),
    });
    change(&mut asset);
    let foreign =
        json!({"name": "stockfish-android-armv8.tar.gz", "size": 1, "browser_download_url": base});
    let release = json!({"tag_name": "sf_19", "assets": [foreign, asset]}).to_string();
    let asked = Arc::<Mutex<Vec<String>>>::default();
    let log = Arc::clone(&asked);
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let head = BufReader::new(&stream).lines().map_while(Result::ok);
            let head = Vec::from_iter(head.take_while(|line| !line.is_empty()));
            let path = head[0].split(' ').nth(1).unwrap();
            log.lock().unwrap().push(path.to_owned());
            let (status, body) = match path {
                "/repos/official-stockfish/Stockfish/releases/latest" => {
                    ("200 OK", release.as_bytes())
                }
                "/download" => ("302 Found\r\nLocation: /storage", &[][..]),
                "/storage" => ("200 OK", &archive[..]),
                _ => ("404 Not Found", &[][..]),
            };
            let head = format!(
                "HTTP/1.1 {status}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n",
                body.len()
            );
            let _ = stream.write_all(&[head.as_bytes(), body].concat());
        }
    });
    asked
}

fn build() -> String {
    format!("stockfish-{}-universal", official_platform())
}

/// Beside the program it has a file whose path leads out of wherever it is unpacked.
fn archive(commands: &str) -> Vec<u8> {
    let mut tar = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::fast()));
    let program = format!("#!/bin/sh\n{commands}\n");
    for path in [
        "../../../escaped".to_owned(),
        format!("stockfish/{}", build()),
    ] {
        let mut header = tar::Header::new_old();
        header.as_old_mut().name[..path.len()].copy_from_slice(path.as_bytes());
        header.set_size(program.len() as u64);
        header.set_cksum();
        tar.append(&header, program.as_bytes()).unwrap();
    }
    tar.into_inner().unwrap().finish().unwrap()
}

fn working() -> Vec<u8> {
    archive(&format!("exec {:?}", stockfish()))
}

fn without_stockfish(sandbox: &Sandbox, arguments: &str) -> Command {
    let mut command = sandbox.command(arguments);
    command
        .env("PATH", "")
        .env("LINE_SHARPNESS_ENGINE_PATH", "");
    command
}

fn files(sandbox: &Sandbox) -> String {
    screen(Command::new("find").arg(".").current_dir(sandbox.path("")))
}

#[test]
fn it_downloads_only_when_asked_and_then_is_the_default() {
    let sandbox = Sandbox::new();
    let asked = github(&sandbox, working(), |_| {});
    let first = without_stockfish(&sandbox, "-d 1").output().unwrap();
    assert!(String::from_utf8_lossy(&first.stderr).contains("run: line_sharpness engines install"));
    assert!(asked.lock().unwrap().is_empty());
    for _ in 0..2 {
        let said = screen(&mut without_stockfish(&sandbox, "engines install"));
        assert!(
            said.contains("Installed Stockfish") && said.contains("now the default"),
            "{said}"
        );
    }
    assert!(screen(&mut without_stockfish(&sandbox, "-d 1")).contains("Stockfish"));
    assert!(
        sandbox
            .text("engines")
            .contains("line_sharpness/engines/stockfish  (default)")
    );
    assert_eq!(
        sandbox
            .path("line_sharpness/engines")
            .read_dir()
            .unwrap()
            .count(),
        1
    );
    assert!(!files(&sandbox).contains("escaped"));
}

#[test]
fn a_failed_or_tampered_download_leaves_nothing_behind() {
    let other_digest = json!(format!("sha256:{}", "0".repeat(64)));
    for (archive, key, value, cause) in [
        (
            working(),
            "digest",
            other_digest,
            "does not have the digest",
        ),
        (working(), "digest", Value::Null, "no SHA-256 digest"),
        (working(), "size", json!(10), "does not have the digest"),
        (working(), "size", json!(2e9 as u64), "limit of 1 GB"),
        (
            working(),
            "name",
            json!("stockfish-wasm.zip"),
            "has no build for",
        ),
        (b"<html>".to_vec(), "id", json!(1), "cannot unpack"),
        (archive("exit 3"), "id", json!(1), "does not run here"),
    ] {
        let sandbox = Sandbox::new();
        github(&sandbox, archive, |asset| asset[key] = value);
        let before = files(&sandbox);
        sandbox.refuses(1, "engines install", &[cause]);
        assert_eq!(files(&sandbox), before, "{cause}");
    }
}

#[test]
fn the_daemon_installs_it_for_a_user_on_the_same_machine_and_changes_engines() {
    let sandbox = Sandbox::new();
    let asked = github(&sandbox, working(), |_| {});
    let flags = "serve --listen 127.0.0.1:0 --allow-host chess.example --allow-origin https://chess.example";
    let daemon = Daemon::run(without_stockfish(&sandbox, flags));
    let engine = || daemon.ask("POST /v1/position", r#"{"depth": 2}"#).json()["engine"].to_string();
    assert!(engine().contains("line_sharpness"));
    for stranger in [
        "Host: chess.example",
        "X-Forwarded-For: 192.0.2.1",
        "Origin: https://chess.example",
    ] {
        assert_eq!(
            daemon.ask_with("GET /v1/engines", stranger).json()["can_install"],
            false
        );
        assert_eq!(
            daemon.ask_with("POST /v1/engines/install", stranger).status,
            403
        );
    }
    assert!(asked.lock().unwrap().is_empty());
    assert_eq!(
        daemon.ask("GET /v1/engines", "").json()["can_install"],
        true
    );
    assert_eq!(
        daemon.ask("POST /v1/engines/install", "").json()["can_install"],
        false
    );
    assert!(engine().contains("Stockfish"));
}
