//! Lichess and chess.com on a loopback port, answering as their published docs describe.

use std::{
    collections::{HashMap, VecDeque},
    io::{BufRead, BufReader, Write},
    net::{TcpListener, TcpStream},
    sync::{Arc, Mutex, MutexGuard},
};

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

/// 2024-01-01, in seconds.
const NEW_YEAR: u64 = 1_704_067_200;
const DAY: u64 = 86_400;

/// `ann` has these games on both sites, `idle` has none, and `gone` has closed the account.
#[derive(Default)]
pub struct State {
    pub games: Vec<Game>,
    /// What happens to the next requests.
    pub troubles: VecDeque<Trouble>,
    /// Each request's head.
    pub requests: Vec<String>,
    pub games_sent: usize,
    /// Lichess's streams end without a sign after so many games.
    pub longest_stream: Option<u64>,
    /// Clients whose user agent names no contact are turned away.
    pub wants_contact: bool,
    /// Every game's, as PGN, in place of 1. e4 c5.
    pub moves: Option<&'static str>,
}

pub struct Game {
    /// Of 2024, from 0, and at most 90. It names the game too.
    pub day: u64,
    pub speed: &'static str,
    pub variant: &'static str,
    pub is_over: bool,
    pub is_against_bot: bool,
}

pub enum Trouble {
    None,
    /// A status, with the headers after it.
    Status(&'static str),
    /// The connection ends after this share of the body.
    Cut(f64),
    Hangup,
}

pub struct Mock {
    pub address: String,
    state: Arc<Mutex<State>>,
}

impl Game {
    pub fn blitz(day: u64) -> Self {
        Self {
            day,
            speed: "blitz",
            variant: "standard",
            is_over: true,
            is_against_bot: false,
        }
    }

    fn seconds(&self) -> u64 {
        NEW_YEAR + self.day * DAY + 3600
    }

    fn month(&self) -> &'static str {
        match self.day {
            0..31 => "2024/01",
            31..60 => "2024/02",
            _ => "2024/03",
        }
    }

    fn on_lichess(&self, moves: Option<&str>) -> Value {
        let words = moves
            .unwrap_or("e4 c5")
            .split(' ')
            .filter(|word| word.starts_with(char::is_alphabetic));
        let player = |name: &str| json!({"user": {"name": name, "id": name}, "rating": 1700});
        let mut opponent = player(&self.day.to_string());
        if self.is_against_bot {
            opponent["user"]["title"] = "BOT".into();
        }
        json!({
            "id": format!("game{:04}", self.day), "rated": true, "variant": self.variant,
            "speed": self.speed, "perf": self.speed, "createdAt": self.seconds() * 1000,
            "status": if self.is_over { "draw" } else { "started" },
            "players": {"white": player("ann"), "black": opponent},
            "moves": Vec::from_iter(words).join(" "), "clock": {"initial": 300, "increment": 3, "totalTime": 420},
        })
    }

    fn on_chesscom(&self, moves: Option<&str>) -> Value {
        let time = chrono::DateTime::from_timestamp(self.seconds() as i64, 0).unwrap();
        let date = format!("[Date \"{}\"]\n", time.date_naive()).replace('-', ".");
        json!({
            "url": format!("https://example.org/game/live/{}", self.day),
            "pgn": format!("{date}[White \"ann\"]\n[Black \"{}\"]\n\n{}\n", self.day, moves.unwrap_or("1. e4 c5 1-0")),
            "end_time": self.seconds(), "time_class": self.speed, "time_control": "300",
            "rules": if self.variant == "standard" { "chess" } else { self.variant },
            "white": {"username": "ann"}, "black": {"username": self.day.to_string()},
        })
    }
}

impl Mock {
    /// Also writes the sandbox's config, so that neither site's real address is used.
    pub fn start(sandbox: &Sandbox, games: impl IntoIterator<Item = Game>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = format!("http://{}", listener.local_addr().unwrap());
        sandbox.write(
            "line_sharpness/engines.toml",
            format!("[sites]\nlichess = '{address}'\nchesscom = '{address}/'\n"),
        );
        let state = Arc::new(Mutex::new(State {
            games: games.into_iter().collect(),
            ..State::default()
        }));
        let shared = Arc::clone(&state);
        let own_address = address.clone();
        std::thread::spawn(move || {
            for stream in listener.incoming() {
                shared.lock().unwrap().serve(stream.unwrap(), &own_address);
            }
        });
        Self { address, state }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    /// How many games were sent since this was last asked.
    pub fn games_sent(&self) -> usize {
        std::mem::take(&mut self.state().games_sent)
    }
}

impl State {
    fn serve(&mut self, mut stream: TcpStream, address: &str) {
        let lines = BufReader::new(&stream).lines().map_while(Result::ok);
        let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
        let head = head.join("\n");
        let trouble = self.troubles.pop_front().unwrap_or(Trouble::None);
        let (status, body) = match trouble {
            Trouble::Hangup => return,
            Trouble::Status(status) => (status.to_owned(), String::new()),
            _ => self.answer(&head, address),
        };
        self.requests.push(head);
        let sent = match trouble {
            Trouble::Cut(share) => (body.len() as f64 * share) as usize,
            _ => body.len(),
        };
        let length = body.len();
        let _ = write!(
            stream,
            "HTTP/1.1 {status}\r\nConnection: close\r\nContent-Length: {length}\r\n\r\n{}",
            &body[..sent]
        );
    }

    fn answer(&mut self, head: &str, address: &str) -> (String, String) {
        let target = head.split(' ').nth(1).unwrap();
        let (path, query) = target.split_once('?').unwrap_or((target, ""));
        if self.wants_contact && !head.contains("contact: ") {
            if path.starts_with("/api/games/") {
                return ("404 Not Found".to_owned(), "<html>".to_owned());
            } else if path.starts_with("/pub/") {
                return ("403 Forbidden".to_owned(), String::new());
            }
        }
        let body = match path.split('/').collect::<Vec<_>>()[1..] {
            ["api", "games", "user", "ann"] if head.contains("application/x-ndjson") => {
                self.stream(query)
            }
            ["api", "games", "user", "idle" | "gone"] => String::new(),
            ["api", "user", name @ ("ann" | "idle")] => json!({"id": name}).to_string(),
            ["api", "user", "gone"] => json!({"id": "gone", "disabled": true}).to_string(),
            ["pub", "player", "ann", "games", "archives"] => {
                let month =
                    |game: &Game| format!("{address}/pub/player/ann/games/{}", game.month());
                let mut months: Vec<String> = self.games.iter().map(month).collect();
                months.sort();
                months.dedup();
                json!({"archives": months}).to_string()
            }
            ["pub", "player", "ann", "games", year, month] => {
                return self.page(&format!("{year}/{month}"), head);
            }
            ["pub", "player", "idle" | "gone", "games", "archives"] => {
                json!({"archives": []}).to_string()
            }
            ["pub", "player", "gone"] => json!({"status": "closed"}).to_string(),
            _ => return ("404 Not Found".to_owned(), String::new()),
        };
        ("200 OK".to_owned(), body)
    }

    fn stream(&mut self, query: &str) -> String {
        let query: HashMap<&str, &str> = query
            .split('&')
            .filter_map(|pair| pair.split_once('='))
            .collect();
        let number = |name, usual| query.get(name).map_or(usual, |text| text.parse().unwrap());
        let times = number("since", 0)..number("until", u64::MAX);
        self.games.sort_by_key(|game| std::cmp::Reverse(game.day));
        let lines: Vec<String> = self
            .games
            .iter()
            .filter(|game| times.contains(&(game.seconds() * 1000)))
            .filter(|game| game.is_over || query.get("ongoing") == Some(&"true"))
            .filter(|game| {
                query
                    .get("perfType")
                    .is_none_or(|types| types.split(',').any(|one| one == game.speed))
            })
            // A request with `perfType` goes to a search index, which lacks the latest game.
            .skip(usize::from(query.contains_key("perfType")))
            .take(number("max", u64::MAX).min(self.longest_stream.unwrap_or(u64::MAX)) as usize)
            .map(|game| format!("{}\n", game.on_lichess(self.moves)))
            .collect();
        self.games_sent += lines.len();
        lines.concat()
    }

    fn page(&mut self, month: &str, head: &str) -> (String, String) {
        self.games.sort_by_key(|game| game.day);
        let in_month = self
            .games
            .iter()
            .filter(|game| game.month() == month && game.is_over);
        let games: Vec<Value> = in_month.map(|game| game.on_chesscom(self.moves)).collect();
        let etag = format!("\"{}\"", games.len());
        if head
            .to_lowercase()
            .contains(&format!("if-none-match: {etag}"))
        {
            return ("304 Not Modified".to_owned(), String::new());
        }
        self.games_sent += games.len();
        (
            format!("200 OK\r\nETag: {etag}"),
            json!({"games": games}).to_string(),
        )
    }
}
