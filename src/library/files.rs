//! Files that were sent to the daemon. One is kept for as long as a piece of work or a player uses it.

use rusqlite::params;
use sha2::{Digest, Sha256};

use super::database::{Library, now, packed, rows, unpacked};
use crate::error::Result;

/// A file that nothing uses is kept for so long, and only the latest so many bytes of them.
const UNUSED_SECONDS: i64 = 7 * 86_400;
const UNUSED_BYTES: i64 = 128 << 20;

/// The id of a file with these bytes, so that each is kept once.
pub(crate) fn content_id(bytes: &[u8]) -> String {
    Sha256::digest(bytes)[..16]
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}

impl Library {
    pub(crate) fn add_file(&self, id: &str, bytes: &[u8]) -> Result<()> {
        // Packing a large file must not keep others waiting for the library.
        let body = packed(bytes);
        self.write(|library| {
            let stale = "DELETE FROM files WHERE id IN (SELECT id FROM (
                SELECT id, time, sum(length(body)) OVER (ORDER BY rowid DESC) AS bytes
                FROM files WHERE id NOT IN (SELECT file FROM uses)) WHERE time < ? OR bytes > ?)";
            library.execute(stale, [now() - UNUSED_SECONDS, UNUSED_BYTES])?;
            library.execute(
                "INSERT INTO files VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET time = ?2",
                params![id, now(), body?],
            )?;
            Ok(())
        })
    }

    pub(crate) fn file(&self, id: &str) -> Result<Option<Vec<u8>>> {
        if !self.exists() {
            return Ok(None);
        }
        let query = "SELECT body FROM files WHERE id = ?";
        let mut found: Vec<_> =
            self.read(|library| rows(library, query, [id], |row| unpacked(row, "body")))?;
        Ok(found.pop())
    }
}
