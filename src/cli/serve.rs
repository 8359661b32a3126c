//! `serve`: the daemon and its board.

use std::{
    io::Read,
    net::{Ipv4Addr, SocketAddr, ToSocketAddrs},
    path::{Path, PathBuf},
};

use clap::{Args, value_parser};

use super::{
    arguments::{AnalysisFlags, nodes},
    exit::{self, Outcome, Stop},
    launch::USUAL_ADDRESS,
    terminal,
};
use crate::{
    app::Workbench,
    error::{Error, Result, refuse},
    server::{Access, Limits, Server},
    text,
};

const MAX_TOKEN_BYTES: u64 = 4096;

#[derive(Args)]
pub(super) struct Arguments {
    /// Where to listen; port 0 takes a free one
    #[arg(long, value_name = "ADDRESS", default_value = USUAL_ADDRESS, value_parser = address)]
    listen: SocketAddr,
    /// Open the page in your browser
    #[arg(long)]
    open: bool,
    /// Keep the progress of files' drills in this file [default: in the library]
    #[arg(long, value_name = "FILE")]
    progress: Option<PathBuf>,
    /// Require the bearer token in this file; needed beyond loopback
    #[arg(long, value_name = "FILE")]
    token_file: Option<PathBuf>,
    /// Let pages of this origin, such as https://example.org, call the daemon; may be repeated
    #[arg(long, value_name = "ORIGIN", value_parser = origin)]
    allow_origin: Vec<String>,
    /// Answer under this host name too; may be repeated
    #[arg(long, value_name = "NAME")]
    allow_host: Vec<String>,
    /// The greatest depth that a request may ask for
    #[arg(long, value_name = "N", default_value_t = 30, value_parser = value_parser!(u8).range(1..=99))]
    max_depth: u8,
    /// The most nodes that a request may ask for
    #[arg(long, value_name = "N", default_value_t = 10_000_000, value_parser = nodes)]
    max_nodes: u64,
    /// Analysis requests in hand at once; more get status 429
    #[arg(long, value_name = "N", default_value_t = 128, value_parser = value_parser!(u16).range(1..=512))]
    max_requests: u16,
    #[command(flatten)]
    analysis: AnalysisFlags,
}

fn address(text: &str) -> Result<SocketAddr, &'static str> {
    text.to_socket_addrs()
        .ok()
        .and_then(|mut found| found.next())
        .ok_or("write an address and a port, such as 127.0.0.1:8765")
}

fn origin(text: &str) -> Result<String, &'static str> {
    let origin = text.trim_end_matches('/');
    let is_origin = origin
        .split_once("://")
        .is_some_and(|(_, host)| !host.is_empty() && !host.contains(['/', '*']));
    is_origin
        .then(|| origin.to_owned())
        .ok_or("write one scheme and host, such as https://example.org")
}

fn read_token(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    let read = std::fs::File::open(path)
        .and_then(|file| file.take(MAX_TOKEN_BYTES + 1).read_to_end(&mut bytes));
    read.map_err(|cause| Error::file("read the token file", path, cause))?;
    let token = text::decode(&bytes).trim().to_owned();
    if token.is_empty()
        || bytes.len() as u64 > MAX_TOKEN_BYTES
        || !token.bytes().all(|byte| byte.is_ascii_graphic())
    {
        refuse!(
            "the token file {} must hold one word of printable ASCII, of at most {MAX_TOKEN_BYTES} bytes",
            path.display()
        );
    }
    Ok(token)
}

fn open_page(mut address: SocketAddr) {
    if address.ip().is_unspecified() {
        address.set_ip(Ipv4Addr::LOCALHOST.into());
    }
    if let Err(cause) = open::that_detached(format!("http://{address}/")) {
        tracing::warn!("cannot open a browser: {cause}");
    }
}

pub(super) async fn run(arguments: Arguments) -> Outcome {
    let mut first_signal = Box::pin(exit::interruption());
    let token = arguments
        .token_file
        .as_deref()
        .map(read_token)
        .transpose()?;
    let access = Access {
        token,
        origins: arguments.allow_origin,
        hosts: arguments.allow_host,
    };
    let limits = Limits {
        depth: arguments.max_depth,
        nodes: arguments.max_nodes,
        requests: arguments.max_requests.into(),
    };
    let options = arguments.analysis.options()?;
    arguments
        .analysis
        .check_rating(&Workbench::new(options.clone()))?;
    let server = tokio::select! {
        server = Server::bind(arguments.listen, options, access, limits, arguments.progress) => server?,
        () = &mut first_signal => return Err(Stop::Interrupted),
    };
    // A daemon goes on even if nobody reads its output.
    let _ = terminal::print(&format!("Listening on http://{}\n", server.address()?));
    if arguments.open {
        open_page(server.address()?);
    }

    let (stop, stopping) = tokio::sync::oneshot::channel();
    let signals = async {
        first_signal.await;
        let second_signal = exit::interruption();
        tracing::info!("finishing the requests in hand; a second signal ends them now");
        let _ = stop.send(());
        second_signal.await;
    };
    tokio::select! {
        () = server.run(async { drop(stopping.await) }) => Ok(()),
        () = signals => Err(Stop::Interrupted),
    }
}
