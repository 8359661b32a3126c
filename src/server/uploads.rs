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
use crate::{
    app::{sources::Source, task::in_library},
    error::Error,
    library::{Library, content_id},
};

/// The library has each, and the latest are also at hand as files.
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
    const GONE: &str = "the upload is gone, as nothing used it for a while: send the file again";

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

fn unwritable(cause: std::io::Error) -> Error {
    Error::Io(format!("cannot keep the upload: {}", cause.kind()))
}

impl Uploads {
    pub(super) async fn receive(&self, body: Body, library: &Library) -> Result<Upload, ApiError> {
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
        let (path, file) = (file.path().to_owned(), Arc::new(file));
        let keep = move |library: &Library| {
            // One at a time, since each is in memory whole.
            static KEEPING: std::sync::Mutex<()> = std::sync::Mutex::new(());
            let _turn = KEEPING.lock();
            let content = std::fs::read(path).map_err(unwritable)?;
            let id = content_id(&content);
            library.add_file(&id, &content).map(|()| id)
        };
        let id = in_library(library, keep).await?;
        self.0.add(&id, File { file, bytes });
        Ok(Upload { id, bytes })
    }

    /// Has the file of this id at hand, if the library has it. Says whether it is there.
    pub(super) async fn recall(&self, id: &str, library: &Library) -> Result<bool, ApiError> {
        let wanted = id.to_owned();
        if self.0.get(id).is_err()
            && let Some(bytes) = in_library(library, move |library| library.file(&wanted)).await?
        {
            self.put(id, &bytes)?;
        }
        Ok(self.0.get(id).is_ok())
    }

    pub(super) fn put(&self, id: &str, content: &[u8]) -> Result<(), ApiError> {
        let mut file = NamedTempFile::new().map_err(unwritable)?;
        file.write_all(content).map_err(unwritable)?;
        self.0.add(
            id,
            File {
                file: file.into(),
                bytes: content.len(),
            },
        );
        Ok(())
    }

    pub(super) fn forget(&self, id: &str) {
        self.0.remove(id);
    }

    pub(super) fn file(&self, id: &str) -> Result<Arc<NamedTempFile>, ApiError> {
        Ok(Arc::clone(&self.0.get(id)?.file))
    }

    /// What a request carries under the key `name`: an upload's id, a site's user, or a file's text.
    pub(super) fn source(&self, name: &'static str, text: String) -> Result<Source, ApiError> {
        if !registry::is_id(&text) {
            return Ok(Source::sent(name, text)?);
        }
        Ok(Source::Upload {
            name,
            file: self.file(&text)?,
        })
    }
}
