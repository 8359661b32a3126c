//! Files too large for a request, or compressed, which are kept for other routes to name.

use std::{io::Write, sync::Arc};

use axum::body::Body;
use futures_util::StreamExt;
use schemars::JsonSchema;
use serde::Serialize;
use tempfile::NamedTempFile;

use super::{
    body,
    error::ApiError,
    limits,
    registry::{self, Kept, Registry},
};
use crate::app::sources::Source;

#[derive(Default)]
pub(super) struct Uploads(Registry<File>);

/// A task that reads it keeps it until it has done so.
struct File {
    file: Arc<NamedTempFile>,
    bytes: usize,
}

impl Kept for File {
    const MOST: usize = limits::KEPT_UPLOADS;
    const MOST_BYTES: usize = limits::KEPT_UPLOAD_BYTES;
    const GONE: &str = "the upload is gone, with a restart or to make room: send the file again";

    fn bytes(&self) -> Option<usize> {
        Some(self.bytes)
    }
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Upload {
    /// It stands for the file's text in any request.
    id: String,
    bytes: usize,
}

fn unwritable(cause: std::io::Error) -> ApiError {
    ApiError::Engine(format!("cannot keep the upload: {}", cause.kind()))
}

impl Uploads {
    pub(super) async fn receive(&self, body: Body) -> Result<Upload, ApiError> {
        let mut file = NamedTempFile::new().map_err(unwritable)?;
        let mut bytes = 0;
        let mut chunks = body.into_data_stream();
        while let Some(chunk) = (tokio::time::timeout(limits::SLOW_CLIENT, chunks.next()).await)
            .map_err(|_| ApiError::Timeout)?
        {
            let chunk = chunk.map_err(|cause| body::unreadable(&cause, limits::UPLOAD_BYTES))?;
            bytes += chunk.len();
            file.write_all(&chunk).map_err(unwritable)?;
        }
        if bytes == 0 {
            return Err(ApiError::BadRequest("the file is empty".to_owned()));
        }
        let (id, file) = (registry::new_id()?, Arc::new(file));
        self.0.add(&id, File { file, bytes });
        Ok(Upload { id, bytes })
    }

    /// What a request carries under the key `name`: an upload's id, a site's user, or a file's text.
    pub(super) fn source(&self, name: &'static str, text: String) -> Result<Source, ApiError> {
        if !registry::is_id(&text) {
            return Ok(Source::sent(name, text)?);
        }
        let file = Arc::clone(&self.0.get(&text)?.file);
        Ok(Source::Upload { name, file })
    }
}
