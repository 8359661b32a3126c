//! A running daemon on a free loopback port, and a bare HTTP client for it.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    process::{Child, Command, Stdio},
};

use serde_json::Value;

use crate::sandbox::Sandbox;

pub struct Daemon {
    pub process: Child,
    pub address: String,
}

pub struct Answer {
    pub status: u16,
    /// In lower case.
    pub head: String,
    pub body: String,
}

impl Daemon {
    pub fn start(sandbox: &Sandbox, flags: &str) -> Self {
        Self::run(sandbox.command(&format!("serve --listen 127.0.0.1:0 {flags}")))
    }

    pub fn run(mut command: Command) -> Self {
        let mut process = command.stdout(Stdio::piped()).spawn().unwrap();
        let greeting = BufReader::new(process.stdout.take().unwrap())
            .lines()
            .next()
            .unwrap()
            .unwrap();
        Self {
            process,
            address: greeting.split_once("http://").unwrap().1.to_owned(),
        }
    }

    /// Sends a request such as `GET /`. HTTP/1.0 keeps the answer free of chunks.
    pub fn send(&self, request: &str, headers: &str, body: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        let host = if headers.contains("Host:") {
            String::new()
        } else {
            format!("Host: {}\r\n", self.address)
        };
        let length = if headers.contains("Content-Length:") {
            String::new()
        } else {
            format!("Content-Length: {}\r\n", body.len())
        };
        write!(
            stream,
            "{request} HTTP/1.0\r\n{host}{headers}{length}\r\n{body}"
        )
        .unwrap();
        stream
    }

    pub fn ask(&self, request: &str, body: &str) -> Answer {
        Answer::read(self.send(request, "", body))
    }

    pub fn ask_with(&self, request: &str, header: &str) -> Answer {
        Answer::read(self.send(request, &format!("{header}\r\n"), ""))
    }

    pub fn gauge(&self, name: &str) -> u64 {
        let metrics = self.ask("GET /metrics", "").body;
        metrics
            .lines()
            .find_map(|line| line.strip_prefix(&format!("line_sharpness_{name} ")))
            .unwrap()
            .parse()
            .unwrap()
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

impl Answer {
    pub fn read(mut stream: TcpStream) -> Self {
        let mut text = String::new();
        stream.read_to_string(&mut text).unwrap();
        let (head, body) = text.split_once("\r\n\r\n").unwrap();
        Self {
            status: head[9..12].parse().unwrap(),
            head: head.to_lowercase(),
            body: body.to_owned(),
        }
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap()
    }
}
