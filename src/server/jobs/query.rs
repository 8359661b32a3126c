//! What `POST /v1/jobs` asks for: a task, with its command's options under the flags' names.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, de::Error};
use serde_json::Value;

use crate::{
    chess::{language::Language, side::Side},
    human::scale::TypedRating,
    server::{
        query::{AnalysisQuery, LineQuery},
        sources::{OpponentQuery, SourceQuery, Texts},
    },
    study::find::Goal,
};

#[derive(JsonSchema)]
#[schemars(untagged)]
pub(in crate::server) enum JobQuery {
    Batch(BatchQuery),
    Compare(CompareQuery),
    Find(FindQuery),
    Prepare(PrepareQuery),
    Audit(AuditQuery),
    Review(ReviewQuery),
    Update(UpdateQuery),
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(in crate::server) struct BatchQuery {
    #[serde(default, rename = "task")]
    #[schemars(extend("enum" = ["batch", null]))]
    _task: Option<String>,
    /// Any text that batch reads, an upload's id, or lichess:NAME or chesscom:NAME.
    pub input: String,
    #[serde(default, rename = "final")]
    pub only_final: bool,
    #[serde(default)]
    pub mainline: bool,
    pub side: Option<Side>,
    pub player: Option<String>,
    pub from_ply: Option<usize>,
    pub to_ply: Option<usize>,
    #[serde(default)]
    pub chess960: bool,
    #[serde(default)]
    pub dry_run: bool,
    /// Such as 1/4.
    pub shard: Option<String>,
    /// The piece letters' language, which is otherwise told from the moves.
    pub notation: Option<Language>,
    #[serde(flatten)]
    pub games: SourceQuery,
    #[serde(flatten)]
    pub analysis: AnalysisQuery,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(in crate::server) struct FindQuery {
    #[serde(rename = "task")]
    #[schemars(extend("enum" = ["find"]))]
    _task: String,
    pub side: Side,
    pub plies: Option<usize>,
    pub max_loss: Option<f64>,
    pub top: Option<usize>,
    #[serde(default)]
    pub one_sided: bool,
    /// Seconds after which it ends with the best so far.
    pub time: Option<f64>,
    #[serde(flatten)]
    pub line: LineQuery,
    #[serde(flatten)]
    pub analysis: AnalysisQuery,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(in crate::server) struct PrepareQuery {
    #[serde(rename = "task")]
    #[schemars(extend("enum" = ["prepare"]))]
    _task: String,
    pub side: Side,
    pub size: Option<usize>,
    pub max_loss: Option<f64>,
    /// A repertoire to keep.
    pub repertoire: Option<Texts>,
    /// Or that of this player of the library, or of its only one.
    pub player: Option<String>,
    #[serde(default)]
    pub no_repertoire: bool,
    #[serde(flatten)]
    pub opponent: OpponentQuery,
    #[serde(flatten)]
    pub filters: SourceQuery,
    #[serde(flatten)]
    pub line: LineQuery,
    #[serde(flatten)]
    pub analysis: AnalysisQuery,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(in crate::server) struct AuditQuery {
    #[serde(rename = "task")]
    #[schemars(extend("enum" = ["audit"]))]
    _task: String,
    /// The repertoire. Without it, that of a player of the library.
    pub input: Option<Texts>,
    pub player: Option<String>,
    /// By default, the one that the chapters show.
    pub side: Option<Side>,
    pub my_rating: Option<TypedRating>,
    #[serde(default)]
    pub after: String,
    /// The piece letters' language, which is otherwise told from the moves.
    pub notation: Option<Language>,
    #[serde(flatten)]
    pub opponent: OpponentQuery,
    #[serde(flatten)]
    pub filters: SourceQuery,
    #[serde(flatten)]
    pub analysis: AnalysisQuery,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(in crate::server) struct ReviewQuery {
    #[serde(rename = "task")]
    #[schemars(extend("enum" = ["review"]))]
    _task: String,
    /// The games. Without them, those of a player of the library.
    pub input: Option<Texts>,
    /// The repertoires to compare them with.
    pub white: Option<Texts>,
    pub black: Option<Texts>,
    pub player: Option<String>,
    /// The piece letters' language, which is otherwise told from the moves.
    pub notation: Option<Language>,
    #[serde(flatten)]
    pub games: SourceQuery,
    #[serde(flatten)]
    pub analysis: AnalysisQuery,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(in crate::server) struct CompareQuery {
    #[serde(rename = "task")]
    #[schemars(extend("enum" = ["compare"]))]
    _task: String,
    /// Each is moves, a FEN, an opening's name, or PGN with a line for each game.
    #[serde(default)]
    pub lines: Vec<String>,
    /// In place of `lines`: the choices after this one.
    pub after: Option<String>,
    pub ahead: Option<usize>,
    /// The piece letters' language, which is otherwise told from the moves.
    pub notation: Option<Language>,
    #[serde(flatten)]
    pub analysis: AnalysisQuery,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(in crate::server) struct UpdateQuery {
    #[serde(rename = "task")]
    #[schemars(extend("enum" = ["update"]))]
    _task: String,
    /// Without it, every player.
    pub player: Option<String>,
    pub last: Option<std::num::NonZeroU32>,
    /// Such as 2024-03-09.
    pub since: Option<String>,
    #[serde(flatten)]
    pub analysis: AnalysisQuery,
}

impl FindQuery {
    pub(super) fn plies(&self) -> usize {
        self.plies.unwrap_or(Goal::USUAL_PLIES)
    }
}

/// Serde's own tags cannot have a default.
impl<'de> Deserialize<'de> for JobQuery {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let body = Value::deserialize(deserializer)?;
        let task = &body["task"];
        let query = if task == "compare" {
            serde_json::from_value(body).map(Self::Compare)
        } else if task == "find" {
            serde_json::from_value(body).map(Self::Find)
        } else if task == "prepare" {
            serde_json::from_value(body).map(Self::Prepare)
        } else if task == "audit" {
            serde_json::from_value(body).map(Self::Audit)
        } else if task == "review" {
            serde_json::from_value(body).map(Self::Review)
        } else if task == "update" {
            serde_json::from_value(body).map(Self::Update)
        } else if !(task.is_null() || task == "batch") {
            return Err(Error::custom(format!(
                "the task must be \"batch\", \"compare\", \"find\", \"prepare\", \"audit\", \"review\" or \"update\", not {task}"
            )));
        } else if body["input"].is_null() {
            return Err(Error::custom(
                "a batch takes input, any text that batch reads, in place of fen and moves",
            ));
        } else {
            serde_json::from_value(body).map(Self::Batch)
        };
        query.map_err(Error::custom)
    }
}
