//! The daemon: thin handlers over the analysis that the command line uses.

mod admission;
mod analysis;
mod answers;
mod connection;
mod engines;
mod error;
mod guard;
mod jobs;
mod limits;
mod metrics;
mod page;
mod parse;
mod query;
mod routes;

use std::{net::SocketAddr, pin::pin, sync::Arc, time::Duration};

use tokio::{
    net::TcpListener,
    sync::{Semaphore, watch},
};

use self::{
    admission::Admission, answers::Answers, engines::Engines, jobs::Jobs, metrics::Metrics,
};
pub(crate) use self::{guard::Access, limits::Limits};
use crate::{
    analysis::Options,
    error::{Error, Result},
};

/// What every handler shares.
struct App {
    engines: Engines,
    access: Access,
    limits: Limits,
    admission: Admission,
    answers: Answers,
    jobs: Jobs,
    metrics: Metrics,
}

pub(crate) struct Server {
    listener: TcpListener,
    app: Arc<App>,
}

impl Server {
    /// Listens, and starts the default engine, so that a wrong one is known at once.
    pub(crate) async fn bind(
        address: SocketAddr,
        options: Options,
        access: Access,
        limits: Limits,
    ) -> Result<Self> {
        access.check_suits(address)?;
        let (answers, engines) = (Answers::new(!options.no_cache), Engines::new(options)?);
        let listener = TcpListener::bind(address)
            .await
            .map_err(|cause| Error::Io(format!("cannot listen on {address}: {cause}")))?;
        engines.get(None)?.1.warm_up().await?;
        let admission = Admission::new(limits.requests);
        Ok(Self {
            listener,
            app: Arc::new(App {
                engines,
                access,
                limits,
                admission,
                answers,
                jobs: Jobs::default(),
                metrics: Metrics::default(),
            }),
        })
    }

    pub(crate) fn address(&self) -> Result<SocketAddr> {
        self.listener
            .local_addr()
            .map_err(|cause| Error::Io(format!("cannot tell where the daemon listens: {cause}")))
    }

    /// Serves until `stop` resolves, then lets the requests in hand finish.
    pub(crate) async fn run(self, stop: impl Future<Output = ()>) {
        let Self { listener, app } = self;
        let (router, draining) = (routes::router(Arc::clone(&app)), watch::Sender::new(false));
        let places = Arc::new(Semaphore::new(limits::CONNECTIONS));
        let accept = async {
            for number in 1.. {
                let Ok(place) = Arc::clone(&places).acquire_owned().await else { break };
                match listener.accept().await {
                    Ok((stream, address)) => {
                        let serving = connection::serve(
                            stream,
                            admission::Peer { address: address.ip(), connection: number },
                            router.clone(),
                            draining.subscribe(),
                        );
                        tokio::spawn(async move {
                            serving.await;
                            drop(place);
                        });
                    }
                    // Out of file descriptors, most likely, which passes as connections end.
                    Err(_) => tokio::time::sleep(Duration::from_millis(100)).await,
                }
            }
        };
        futures_util::future::select(pin!(stop), pin!(accept)).await;
        drop(listener);
        app.jobs.cancel_all();
        draining.send_replace(true);
        let _ = tokio::time::timeout(limits::DRAIN, draining.closed()).await;
        app.engines.shut_down().await;
    }
}
