//! Accepts connections, and ends them in good order.

use std::{net::SocketAddr, path::PathBuf, pin::pin, sync::Arc, time::Duration};

use tempfile::TempDir;
use tokio::{
    net::TcpListener,
    sync::{Semaphore, watch},
};

use super::{
    access::Access,
    admission::{Admission, Peer},
    answers::Answers,
    connection,
    engines::Engines,
    jobs::keeping,
    limits::{self, Limits},
    metrics::Counters,
    registry::Registry,
    routes,
    state::Daemon,
    uploads::Uploads,
};
use crate::{
    app::Options,
    error::{Error, Result},
    library::Library,
};

pub(crate) struct Server {
    listener: TcpListener,
    daemon: Arc<Daemon>,
}

/// A library that is there and cannot be used is refused. Where none can be made, as for a service without a home,
/// the daemon still serves.
fn shelf(library: &Library) -> Result<(Library, Option<TempDir>)> {
    match library.check() {
        Ok(()) => Ok((library.clone(), None)),
        Err(error) if library.exists() => Err(error),
        Err(error) => {
            tracing::warn!("{error}. There can be no players, and no work will outlive the daemon");
            let directory = tempfile::tempdir().map_err(|_| error)?;
            Ok((
                Library::new(Some(&directory.path().join("library.sqlite"))),
                Some(directory),
            ))
        }
    }
}

impl Server {
    /// Listens, and starts the default engine, so that a wrong one is known at once.
    pub(crate) async fn bind(
        address: SocketAddr,
        options: Options,
        access: Access,
        limits: Limits,
        progress: Option<PathBuf>,
    ) -> Result<Self> {
        access.check_suits(address)?;
        let answers = Answers::new(!options.no_cache);
        let engines = Engines::new(options)?;
        let listener = TcpListener::bind(address)
            .await
            .map_err(|cause| Error::Io(format!("cannot listen on {address}: {cause}")))?;
        let default_engine = engines.workbench.engine(engines.workbench.options())?;
        default_engine.pool.introduction().await?;
        let (shelf, temporary) = shelf(&engines.workbench.library)?;
        let admission = Admission::new(limits.requests);
        Ok(Self {
            listener,
            daemon: Arc::new(Daemon {
                engines,
                access,
                limits,
                admission,
                answers,
                jobs: Registry::default(),
                uploads: Uploads::default(),
                drills: Registry::default(),
                progress,
                counters: Counters::default(),
                shelf,
                _temporary: temporary,
                installing: tokio::sync::Mutex::default(),
                restoring: tokio::sync::Mutex::default(),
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
        let Self { listener, daemon } = self;
        tokio::spawn(keeping::resume(Arc::clone(&daemon)));
        let router = routes::router(Arc::clone(&daemon));
        let draining = watch::Sender::new(false);
        let places = Arc::new(Semaphore::new(limits::CONNECTIONS));
        let accept = async {
            for number in 1.. {
                let Ok(place) = Arc::clone(&places).acquire_owned().await else {
                    break;
                };
                match listener.accept().await {
                    Ok((stream, address)) => {
                        let serving = connection::serve(
                            stream,
                            Peer {
                                address: address.ip(),
                                connection: number,
                            },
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
        daemon.running_jobs().for_each(|job| job.suspend());
        draining.send_replace(true);
        let _ = tokio::time::timeout(limits::DRAIN, draining.closed()).await;
        daemon.engines.workbench.shut_down().await;
    }
}
