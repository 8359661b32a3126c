//! One HTTP connection, which a slow or silent client cannot hold for long.

use std::pin::pin;

use axum::{Router, http::Request};
use hyper::{server::conn::http1, service::Service};
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use tokio::{
    io::{AsyncWriteExt, copy, sink},
    net::TcpStream,
    sync::watch,
    time::timeout,
};
use tokio_io_timeout::TimeoutWriter;

use super::{
    admission::Peer,
    limits::{LINGER, SLOW_CLIENT},
};

const MAX_HEAD_BYTES: usize = 64 * 1024;

pub(super) async fn serve(
    mut stream: TcpStream,
    peer: Peer,
    router: Router,
    draining: watch::Receiver<bool>,
) {
    let _ = stream.set_nodelay(true);
    answer_requests(&mut stream, peer, router, draining).await;
    // A refusal is sent without reading the body. Closing on unread bytes would reset the
    // connection, and the client could lose that answer.
    let _ = stream.shutdown().await;
    let _ = timeout(LINGER, copy(&mut stream, &mut sink())).await;
}

/// When the client goes away, hyper drops the handler, and that cancels its searches.
async fn answer_requests(
    stream: &mut TcpStream,
    peer: Peer,
    router: Router,
    mut draining: watch::Receiver<bool>,
) {
    let routes = TowerToHyperService::new(router);
    let service = hyper::service::service_fn(move |mut request: Request<hyper::body::Incoming>| {
        request.extensions_mut().insert(peer);
        routes.call(request)
    });
    let mut builder = http1::Builder::new();
    builder
        .timer(TokioTimer::new())
        .header_read_timeout(SLOW_CLIENT)
        .max_buf_size(MAX_HEAD_BYTES);
    let mut stream = TimeoutWriter::new(stream);
    stream.set_timeout(Some(SLOW_CLIENT));
    let mut connection = pin!(builder.serve_connection(TokioIo::new(Box::pin(stream)), service));
    tokio::select! {
        _ = &mut connection => return,
        _ = draining.wait_for(|&draining| draining) => connection.as_mut().graceful_shutdown(),
    }
    let _ = connection.await;
}
