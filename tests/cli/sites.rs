//! Games from Lichess and chess.com. Every test's config sends both to its own mock.

use std::{
    io::{self, Read, Write},
    net::{TcpListener, TcpStream},
    time::{Duration, Instant},
};

use serde_json::{Value, json};

use crate::{
    daemon::Daemon,
    sandbox::{Sandbox, items, json_lines},
    site_mock::{Game, Mock, Trouble},
};

const SOURCES: [&str; 2] = ["lichess:Ann", "chesscom:Ann"];
const LIST: &str = "batch --dry-run --final --format jsonl";

fn with_blitz_on(days: impl IntoIterator<Item = u64>) -> (Sandbox, Mock) {
    let sandbox = Sandbox::new();
    let mock = Mock::start(&sandbox, days.into_iter().map(Game::blitz));
    (sandbox, mock)
}

fn days_in(listing: &str) -> Vec<u64> {
    let day = |row: &Value| row["source"]["fields"]["Black"].as_str()?.parse().ok();
    json_lines(listing)
        .iter()
        .map(|row| day(row).unwrap())
        .collect()
}

fn days(sandbox: &Sandbox, arguments: &str) -> Vec<u64> {
    days_in(&sandbox.text(&format!("{LIST} {arguments}")))
}

#[test]
fn only_new_games_are_fetched_and_the_kept_ones_serve_offline() {
    for source in SOURCES {
        let (sandbox, mock) = with_blitz_on([1, 2, 35]);
        assert_eq!(days(&sandbox, source), [35, 2, 1]);
        assert_eq!(mock.games_sent(), 3);
        assert_eq!(days(&sandbox, source), [35, 2, 1]);
        assert_eq!(mock.games_sent(), 0);

        mock.state().games.push(Game::blitz(70));
        assert_eq!(days(&sandbox, source), [70, 35, 2, 1]);
        assert_eq!(mock.games_sent(), 1);
        let names_us = |head: &String| head.to_lowercase().contains("user-agent: line_sharpness/");
        assert!(mock.state().requests.iter().all(names_us));

        for trouble in [Trouble::Hangup, Trouble::Status("503 Unavailable")] {
            mock.state().troubles.push_back(trouble);
            let (listing, notes) = sandbox.ends_with(0, &format!("{LIST} {source} --last 3"));
            assert_eq!(days_in(&listing), [70, 35, 2]);
            assert!(
                notes.contains("cannot reach") && notes.contains("kept: 3"),
                "{notes}"
            );
        }
    }
}

#[test]
fn filters_fetch_no_more_than_they_need_and_a_wider_one_fills_in_the_rest() {
    for (source, sent) in SOURCES.into_iter().zip([1, 2]) {
        let (sandbox, mock) = with_blitz_on([1, 35, 36, 70, 71]);
        let others = [
            (2, "rapid", "standard"),
            (37, "bullet", "standard"),
            (3, "blitz", "crazyhouse"),
        ];
        mock.state()
            .games
            .extend(others.map(|(day, speed, variant)| Game {
                speed,
                variant,
                ..Game::blitz(day)
            }));
        assert_eq!(days(&sandbox, &format!("{source} --last 1")), [71]);
        assert_eq!(mock.games_sent(), sent);
        for (filters, expected) in [
            ("--speed rapid --last 5", &[2][..]),
            ("--last 3", &[71, 70, 37]),
            ("--since 2024-02-06 --speed blitz", &[71, 70, 36]),
            ("--speed bullet,rapid", &[37, 2]),
            ("", &[71, 70, 37, 36, 35, 2, 1]),
        ] {
            assert_eq!(
                days(&sandbox, &format!("{source} {filters}")),
                expected,
                "{filters}"
            );
        }
        mock.games_sent();
        assert_eq!(days(&sandbox, &format!("{source} --speed blitz")).len(), 5);
        assert_eq!(mock.games_sent(), 0);
    }
}

#[test]
fn a_game_that_ends_after_later_ones_is_not_missed() {
    let (sandbox, mock) = with_blitz_on([9, 5, 1]);
    mock.state().games[1].is_over = false;
    assert_eq!(days(&sandbox, "lichess:ann"), [9, 1]);
    mock.state().games[1].is_over = true;
    mock.games_sent();
    assert_eq!(days(&sandbox, "lichess:ann"), [9, 5, 1]);
    assert_eq!(mock.games_sent(), 1);
}

#[test]
fn a_cut_connection_is_named_and_loses_nothing() {
    let cuts = [
        vec![Trouble::Cut(0.75)],
        vec![
            Trouble::None,
            Trouble::None,
            Trouble::None,
            Trouble::Cut(0.5),
        ],
    ];
    for ((source, troubles), rest) in SOURCES.into_iter().zip(cuts).zip([23, 31]) {
        let (sandbox, mock) = with_blitz_on(0..90);
        mock.state().troubles.extend(troubles);
        sandbox.write("out.jsonl", "earlier");
        sandbox.refuses(
            1,
            &format!("{LIST} {source} -o out.jsonl"),
            &["was cut", "kept"],
        );
        assert_eq!(sandbox.read("out.jsonl"), "earlier");
        mock.games_sent();
        assert_eq!(days(&sandbox, source), (0..90).rev().collect::<Vec<_>>());
        assert_eq!(mock.games_sent(), rest, "{source}");
    }
}

#[test]
fn each_kind_of_failure_has_its_message() {
    let (sandbox, mock) = with_blitz_on([1]);
    for site in ["lichess", "chesscom"] {
        mock.state().troubles.push_back(Trouble::Hangup);
        sandbox.refuses(1, &format!("{LIST} {site}:ann"), &["cannot reach"]);
        for (rest, message) in [
            ("nobody", "has no user called nobody"),
            ("gone", "is closed"),
            ("idle", "idle has no games"),
            ("ann --speed rapid", "at that speed"),
        ] {
            sandbox.refuses(2, &format!("{LIST} {site}:{rest}"), &[message]);
        }
        mock.state().requests.clear();
        for name in ["", "ann/../bob", "ann?max=1", "ann#", "a%20b", "änn"] {
            sandbox.refuses(2, &format!("{LIST} '{site}:{name}'"), &["names no user"]);
        }
        assert_eq!(mock.state().requests, [""; 0]);
    }
}

#[test]
fn the_users_of_both_sites_are_one_person_whose_latest_real_games_count() {
    let (sandbox, mock) = with_blitz_on(1..=8);
    for game in &mut mock.state().games[5..] {
        game.is_against_bot = true;
    }
    let prepare = "prepare --side black --size 1 -d 1 --games lichess:ann";
    let report = sandbox.json(&format!("{prepare} --last 4"));
    assert_eq!(report["opponent"]["games"], 4);
    assert!(report["notes"].to_string().contains("coach left out: 3"));

    let report = sandbox.json(&format!("{prepare} --games chesscom:ann"));
    let opponent = &report["opponent"];
    assert_eq!(
        [&opponent["name"], &opponent["rating"]],
        [&json!("ann"), &json!(1700)]
    );
    assert_eq!(opponent["games"], 5 + 8);
}

#[test]
fn a_stream_that_ends_early_leaves_no_gap() {
    let (sandbox, mock) = with_blitz_on(1..=7);
    mock.state().longest_stream = Some(3);
    let all = [7, 6, 5, 4, 3, 2, 1];
    assert_eq!(days(&sandbox, "lichess:ann --speed blitz"), all);
    mock.games_sent();
    assert_eq!(days(&sandbox, "lichess:ann"), all);
    assert_eq!(mock.games_sent(), 0);
}

#[test]
fn what_was_wrongly_stored_as_covered_is_fetched_again() {
    let (sandbox, _mock) = with_blitz_on([1, 35, 70]);
    for source in SOURCES {
        days(&sandbox, source);
    }
    let store = rusqlite::Connection::open(sandbox.path("line_sharpness/games.sqlite")).unwrap();
    let gaps = "UPDATE spans SET speeds = 'blitz'; UPDATE months SET etag = NULL;
        DELETE FROM games WHERE id IN ('game0035', '2024/02/000000')";
    store.execute_batch(gaps).unwrap();
    for source in SOURCES {
        assert_eq!(
            days(&sandbox, &format!("{source} --speed blitz")),
            [70, 35, 1]
        );
    }
}

#[test]
fn a_month_that_is_not_given_is_named_and_asked_for_again() {
    for status in ["404 Not Found", "410 Gone"] {
        let (sandbox, mock) = with_blitz_on([1, 35, 70]);
        let troubles = [Trouble::None, Trouble::None, Trouble::Status(status)];
        mock.state().troubles.extend(troubles);
        let (listing, notes) = sandbox.ends_with(0, &format!("{LIST} chesscom:ann"));
        assert_eq!(days_in(&listing), [70, 1]);
        assert!(notes.contains("from 2024/02"), "{notes}");
        assert_eq!(days(&sandbox, "chesscom:ann"), [70, 35, 1]);
    }
}

#[test]
fn a_result_from_the_kept_games_or_from_a_cut_file_says_that_it_is_incomplete() {
    let (sandbox, mock) = with_blitz_on([1]);
    let prepare = "prepare --side black --size 1 -d 1 --games";
    assert_eq!(
        sandbox.json(&format!("{prepare} lichess:ann"))["complete"],
        true
    );
    sandbox.write("cut.pgn", "[Result \"1-0\"]\n\n1. e4 e5 2. Nf3");
    mock.state().troubles.push_back(Trouble::Hangup);
    for (source, said) in [("lichess:ann", "cannot reach"), ("cut.pgn", "cut short")] {
        let report = sandbox.json(&format!("{prepare} {source}"));
        assert_eq!(report["complete"], false, "{source}");
        assert!(report["notes"].to_string().contains(said), "{source}");
    }

    let daemon = Daemon::start(&sandbox, "");
    mock.state().troubles.push_back(Trouble::Hangup);
    let (ended, _) = job(&daemon, json!({"input": "lichess:ann"}));
    assert!(
        ended["warnings"].to_string().contains("cannot reach"),
        "{ended}"
    );
}

#[test]
fn a_site_that_wants_a_contact_is_not_said_to_lack_the_user() {
    let (sandbox, mock) = with_blitz_on([1]);
    mock.state().wants_contact = true;
    for source in SOURCES {
        sandbox.refuses(1, &format!("{LIST} {source}"), &["refuses", "`contact`"]);
    }
    let config = "line_sharpness/engines.toml";
    sandbox.write(config, sandbox.read(config) + "contact = 'ann@example.org'");
    for source in SOURCES {
        assert_eq!(days(&sandbox, source), [1]);
    }
}

/// A SOCKS 5 proxy on loopback, which joins every client to this address.
fn socks_proxy_to(address: &str) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let proxy = format!("socks5://{}", listener.local_addr().unwrap());
    let target = address.trim_start_matches("http://").to_owned();
    std::thread::spawn(move || {
        for mut client in listener.incoming().map(Result::unwrap) {
            let mut greeting = [0; 2];
            client.read_exact(&mut greeting).unwrap();
            client.read_exact(&mut vec![0; greeting[1].into()]).unwrap();
            client.write_all(&[5, 0]).unwrap();
            client.read_exact(&mut [0; 10]).unwrap();
            client.write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0]).unwrap();
            let mut site = TcpStream::connect(&target).unwrap();
            let mut ends = (client.try_clone().unwrap(), site.try_clone().unwrap());
            std::thread::spawn(move || io::copy(&mut ends.0, &mut ends.1));
            let _ = io::copy(&mut site, &mut client);
        }
    });
    proxy
}

#[test]
fn a_proxy_is_used_or_refused_and_never_bypassed() {
    let (_, behind_proxy) = with_blitz_on([2]);
    let (sandbox, direct) = with_blitz_on([1]);
    let through = |proxy: &str| {
        let mut command = sandbox.command(&format!("{LIST} lichess:ann"));
        command.env_remove("NO_PROXY").env_remove("no_proxy");
        command.env("ALL_PROXY", proxy).output().unwrap()
    };
    let refused = through("socks6://ann:secret@127.0.0.1:1");
    let message = String::from_utf8(refused.stderr).unwrap();
    assert!(
        message.contains("ALL_PROXY") && !message.contains("secret"),
        "{message}"
    );
    let listing = through(&socks_proxy_to(&behind_proxy.address)).stdout;
    assert_eq!(days_in(&String::from_utf8(listing).unwrap()), [2]);
    assert_eq!(direct.state().requests, [""; 0]);
}

#[test]
fn too_many_requests_are_waited_out() {
    let (sandbox, mock) = with_blitz_on([1]);
    mock.state()
        .troubles
        .push_back(Trouble::Status("429 Too Many\r\nRetry-After: 1"));
    let started = Instant::now();
    assert_eq!(days(&sandbox, "lichess:ann"), [1]);
    assert!(started.elapsed() >= Duration::from_secs(1));

    let refusals = [0; 4].map(|_| Trouble::Status("429 Too Many\r\nRetry-After: 0"));
    mock.state().troubles.extend(refusals);
    sandbox.refuses(1, &format!("{LIST} chesscom:ann"), &["too many requests"]);
}

#[test]
fn the_token_goes_to_lichess_alone_and_is_never_shown() {
    let (sandbox, mock) = with_blitz_on([1]);
    let run = |source: &str| {
        let mut command = sandbox.command(&format!("{LIST} {source} -vv"));
        let output = command.env("LICHESS_TOKEN", "made_up").output().unwrap();
        let notes = String::from_utf8(output.stderr).unwrap();
        assert!(!notes.contains("made_up"));
        let heads = std::mem::take(&mut mock.state().requests).concat();
        (
            output.status.code(),
            heads.contains("Bearer made_up"),
            notes.contains("refuses the token"),
        )
    };
    assert_eq!(run("lichess:ann"), (Some(0), true, false));
    assert_eq!(run("chesscom:ann"), (Some(0), false, false));
    mock.state()
        .troubles
        .push_back(Trouble::Status("401 Unauthorized"));
    assert_eq!(run("lichess:ann"), (Some(2), true, true));
}

#[test]
fn a_resumed_run_sees_the_games_that_it_began_with() {
    let (sandbox, mock) = with_blitz_on([1]);
    let run = format!("{LIST} lichess:ann -o out.jsonl");
    sandbox.text(&format!("{run} --resume"));
    mock.state().games.push(Game::blitz(2));
    sandbox.text(&format!("{run} --resume"));
    assert_eq!(days_in(&sandbox.read("out.jsonl")), [1]);
    sandbox.text(&run);
    assert_eq!(days_in(&sandbox.read("out.jsonl")), [2, 1]);
}

/// The job's description and its result, once it has ended.
fn job(daemon: &Daemon, mut body: Value) -> (Value, String) {
    body["dry_run"] = true.into();
    body["final"] = true.into();
    let accepted = daemon.ask("POST /v1/jobs", &body.to_string());
    assert_eq!(accepted.status, 202, "{}", accepted.body);
    let get = format!("GET /v1/jobs/{}", accepted.json()["id"].as_str().unwrap());
    daemon.ask(&format!("{get}/events"), "");
    let result = daemon.ask(&format!("{get}/result"), "");
    (daemon.ask(&get, "").json(), result.body)
}

#[test]
fn a_request_can_name_a_user_and_never_a_path_or_an_address() {
    let (sandbox, mock) = with_blitz_on([1, 35, 70]);
    let daemon = Daemon::start(&sandbox, "");
    for source in SOURCES {
        let body = json!({"input": source, "last": 5, "since": "2024-02", "speed": "blitz,rapid"});
        let (ended, result) = job(&daemon, body);
        assert_eq!(
            [&ended["state"], &ended["total"]],
            [&json!("done"), &json!(2)]
        );
        assert_eq!(days_in(&result), [70, 35]);
    }
    let (ended, result) = job(&daemon, json!({"input": "lichess:nobody"}));
    assert!(
        ended["state"] == "failed" && result.contains("no user called"),
        "{result}"
    );

    mock.state().requests.clear();
    sandbox.write("games.pgn", "e4");
    let address = format!("{}/api/games/user/ann", mock.address);
    for input in ["games.pgn", "-", &address] {
        let (ended, result) = job(&daemon, json!({"input": input}));
        assert_eq!((items(&ended["errors"]).len(), result.as_str()), (1, ""));
    }
    for body in [
        json!({"input": "lichess:../ann"}),
        json!({"input": "lichess:ann", "speed": "fast"}),
        json!({"input": "lichess:ann", "sites": {"lichess": address}}),
    ] {
        assert_eq!(daemon.ask("POST /v1/jobs", &body.to_string()).status, 400);
    }
    assert_eq!(mock.state().requests, [""; 0]);

    let (ended, _) = job(&daemon, json!({"input": "1. Pf3"}));
    assert!(ended["warnings"][0].as_str().unwrap().contains("Dutch"));
    let (ended, _) = job(&daemon, json!({"input": "1. Pf3", "notation": "nl"}));
    assert_eq!(ended["warnings"], json!([]));
}
