//! A project's latest release on GitHub, and its files.

use std::{
    fs::File,
    io::{Read, Seek, Write},
};

use serde::Deserialize;
use sha2::{Digest, Sha256};

use super::{account::Addresses, transport::Transport};
use crate::{
    error::{Error, Result},
    text::{excerpt, printable},
};

const LARGEST_DESCRIPTION: u64 = 10_000_000;
const LARGEST_ASSET: u64 = 1_000_000_000;

pub(crate) struct GitHub {
    base: String,
    transport: Transport,
}

#[derive(Deserialize)]
pub(crate) struct Release {
    #[serde(rename = "tag_name")]
    pub tag: String,
    pub assets: Vec<Asset>,
}

#[derive(Deserialize)]
pub(crate) struct Asset {
    pub name: String,
    pub size: u64,
    /// Such as `sha256:…`. Files from before June 2025 have none.
    digest: Option<String>,
    browser_download_url: String,
}

fn failure(what: &str, cause: impl std::fmt::Display) -> Error {
    Error::Io(printable(&format!(
        "cannot download {}: {cause}",
        excerpt(what)
    )))
}

impl GitHub {
    pub(crate) fn new(addresses: &Addresses) -> Result<Self> {
        Ok(Self {
            base: addresses.of_github().to_owned(),
            transport: Transport::new(&addresses.user_agent()).map_err(Error::Input)?,
        })
    }

    fn get(&self, what: &str, address: &str, accept: &str) -> Result<Box<dyn Read>> {
        tracing::debug!("GET {}", printable(address));
        let response = (self.transport.get(address, &[("Accept", accept)]))
            .map_err(|cause| failure(what, cause))?;
        match response.status {
            200 => Ok(response.body),
            403 | 429 => Err(failure(
                what,
                "GitHub has had too many requests from this address; try again in an hour",
            )),
            status => Err(failure(
                what,
                format!("GitHub answers with HTTP status {status}"),
            )),
        }
    }

    /// `project` is `OWNER/NAME`. Drafts and pre-releases are passed over.
    pub(crate) fn latest_release(&self, project: &str) -> Result<Release> {
        let what = "the list of releases";
        let address = format!("{}/repos/{project}/releases/latest", self.base);
        let body = self.get(what, &address, "application/vnd.github+json")?;
        serde_json::from_reader(std::io::BufReader::new(body.take(LARGEST_DESCRIPTION))).map_err(
            |cause| {
                failure(
                    what,
                    format!("the answer is not the JSON of a release ({cause})"),
                )
            },
        )
    }

    /// Gives a file that has no name, and so vanishes however the program ends. `go_on` is told how
    /// many bytes have come.
    pub(crate) fn download(&self, asset: &Asset, go_on: impl Fn(u64) -> bool) -> Result<File> {
        let fail = |cause: &dyn std::fmt::Display| failure(&asset.name, cause);
        let Some(expected) =
            (asset.digest.as_deref()).and_then(|digest| digest.strip_prefix("sha256:"))
        else {
            return Err(fail(&"GitHub gives no SHA-256 digest to check it by"));
        };
        if asset.size > LARGEST_ASSET {
            return Err(fail(&"it is larger than the limit of 1 GB"));
        }
        let body = self.get(
            &asset.name,
            &asset.browser_download_url,
            "application/octet-stream",
        )?;
        let mut body = body.take(asset.size + 1);
        let mut file = tempfile::tempfile().map_err(|cause| fail(&cause))?;
        let (mut digest, mut received, mut buffer) = (Sha256::new(), 0, vec![0; 1 << 16]);
        while let count @ 1.. = body.read(&mut buffer).map_err(|cause| fail(&cause))? {
            digest.update(&buffer[..count]);
            (file.write_all(&buffer[..count])).map_err(|cause| fail(&cause))?;
            received += count as u64;
            if !go_on(received) {
                return Err(Error::Stopped);
            }
        }
        let found = String::from_iter(digest.finalize().iter().map(|byte| format!("{byte:02x}")));
        if !found.eq_ignore_ascii_case(expected) {
            return Err(fail(
                &"what arrived does not have the digest that GitHub gives, so it was thrown away",
            ));
        }
        file.rewind().map_err(|cause| fail(&cause))?;
        Ok(file)
    }
}
