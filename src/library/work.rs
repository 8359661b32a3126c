//! The daemon's jobs, drills and edits, so that they outlive it.

use rusqlite::{Row, params};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{
    database::{Library, Outcome, from_json, now, packed, rows, to_json, unpacked},
    reviews::MadeBy,
};
use crate::error::Result;

/// So many of the latest drills can be opened again. Their progress does not depend on that.
const MOST_DRILLS: u32 = 50;

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub(crate) enum WorkState {
    #[default]
    Running,
    Done,
    Failed,
    Cancelled,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Work {
    pub id: String,
    /// A job's task, "drill" or "edit".
    pub kind: String,
    pub name: String,
    pub changed: i64,
    pub state: WorkState,
    /// How often it has been saved.
    pub revision: u32,
    pub made_by: Option<MadeBy>,
    /// How far it has come, and what it has warned of.
    pub status: Value,
    /// What was asked for. A list of work leaves it out.
    pub request: Value,
}

fn work_in(row: &Row) -> Outcome<Work> {
    Ok(Work {
        id: row.get("id")?,
        kind: row.get("kind")?,
        name: row.get("name")?,
        changed: row.get("changed")?,
        state: from_json(row, "state")?,
        revision: row.get("revision")?,
        made_by: from_json(row, "made_by")?,
        status: from_json(row, "status")?,
        request: from_json(row, "request")?,
    })
}

impl Library {
    /// Any file whose id is a text in the request is kept with it.
    pub(crate) fn add_work(&self, work: &Work) -> Result<()> {
        self.write(|library| {
            let Work { id, kind, name, .. } = work;
            let (state, request) = (to_json(&work.state), to_json(&work.request));
            let insert = "INSERT OR IGNORE INTO work VALUES (?, ?, ?, 0, ?, ?, 1, 'null', ?, ?)";
            library.execute(insert, params![id, kind, name, now(), state, to_json(&work.status), request])?;
            let uses = "INSERT INTO uses (file, work) SELECT id, ? FROM files
                WHERE id IN (SELECT atom FROM json_tree(?) WHERE type = 'text')";
            library.execute(uses, params![id, request])?;
            let oldest = "DELETE FROM work WHERE rowid IN (SELECT rowid FROM work WHERE kind = 'drill' AND NOT is_renamed
                ORDER BY changed DESC, rowid DESC LIMIT -1 OFFSET ?)";
            library.execute(oldest, [MOST_DRILLS])?;
            Ok(())
        })
    }

    /// Saves all but the kind, and the results by their formats. A name that the user gave stays.
    /// Says false, and saves nothing, if it has been deleted or saved again since `work.revision`.
    pub(crate) fn save_work(&self, work: &Work, results: &[(&str, Vec<u8>)]) -> Result<bool> {
        let results = Vec::from_iter(results.iter().map(|(format, body)| (format, packed(body))));
        self.write(|library| {
            let update = "UPDATE work SET name = iif(is_renamed, name, ?), changed = ?, state = ?, made_by = ?,
                status = ?, request = ?, revision = revision + 1 WHERE id = ? AND revision = ?";
            let Work { id, name, state, revision, made_by, status, request, .. } = work;
            let values = params![name, now(), to_json(state), to_json(made_by), to_json(status), to_json(request), id, revision];
            if library.execute(update, values)? == 0 {
                return Ok(false);
            }
            for (format, body) in results {
                library.execute("REPLACE INTO results VALUES (?, ?, ?)", params![id, format, body?])?;
            }
            Ok(true)
        })
    }

    /// The latest first.
    pub(crate) fn all_work(&self) -> Result<Vec<Work>> {
        if !self.exists() {
            return Ok(Vec::new());
        }
        let query = "SELECT id, kind, name, changed, state, revision, made_by, 'null' AS status, 'null' AS request
            FROM work ORDER BY changed DESC, rowid DESC";
        self.read(|library| rows(library, query, [], work_in))
    }

    pub(crate) fn work(&self, id: &str) -> Result<Option<Work>> {
        if !self.exists() {
            return Ok(None);
        }
        let mut found: Vec<_> =
            self.read(|library| rows(library, "SELECT * FROM work WHERE id = ?", [id], work_in))?;
        Ok(found.pop())
    }

    pub(crate) fn result(&self, work: &str, format: &str) -> Result<Option<Vec<u8>>> {
        let query = "SELECT body FROM results WHERE work = ? AND format = ?";
        let mut found: Vec<_> =
            self.read(|library| rows(library, query, [work, format], |row| unpacked(row, "body")))?;
        Ok(found.pop())
    }

    pub(crate) fn rename_work(&self, id: &str, name: &str) -> Result<()> {
        self.write(|library| {
            library.execute(
                "UPDATE work SET name = ?, is_renamed = 1 WHERE id = ?",
                [name, id],
            )?;
            Ok(())
        })
    }

    pub(crate) fn delete_work(&self, id: &str) -> Result<()> {
        self.write(|library| {
            library.execute("DELETE FROM work WHERE id = ?", [id])?;
            Ok(())
        })
    }
}
