//! The part of the documented JSON that `prepare` and `audit` share.

use serde::Serialize;
use shakmaty::{Move, Position};

use super::paths::Paths;
use crate::{
    analysis::Verdict,
    chess::{fen, notation, score::Eval, side::Side, tree::tally::Tally},
    human::scale::Rating,
    metric::{classify::Class, rounded},
    motif::Reason,
    report::position::{MistakeReport, MoveReport, OpeningReport, SCHEMA, time_control},
    study::repertoire::{MoveInTree, Opponent, RepertoireTree, TreeMove, TreeNode},
};

#[derive(Serialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
pub(crate) struct RepertoireReport {
    schema: u32,
    side: Side,
    opponent: OpponentEntry,
    complete: bool,
    notes: Vec<String>,
    #[serde(flatten)]
    tree: TreeReport,
}

#[derive(Serialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
pub(crate) struct TreeReport {
    mistake_chance: f64,
    coverage: Vec<f64>,
    tree: Vec<TreePosition>,
    traps: Vec<RepertoireMistake>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
struct OpponentEntry {
    name: Option<String>,
    rating: u16,
    /// The rating before it was converted to Lichess's scale.
    #[serde(skip_serializing_if = "Option::is_none")]
    given: Option<Rating>,
    /// In seconds.
    time_control: String,
    games: u32,
}

#[derive(Serialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
struct TreePosition {
    path: Vec<String>,
    fen: String,
    opening: Option<OpeningReport>,
    turn: Side,
    reach: f64,
    moves: Vec<TreeMoveEntry>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
struct TreeMoveEntry {
    #[serde(flatten)]
    played: MaybeScored,
    games: u32,
    /// The opponent's.
    score: Option<f64>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
#[serde(untagged)]
enum MaybeScored {
    Scored(MoveReport),
    /// No engine has seen it, so its eval, loss and class are null and its line is empty.
    Unscored {
        san: String,
        uci: String,
        eval: Option<Eval>,
        loss: Option<f64>,
        class: Option<Class>,
        probability: f64,
        line: Vec<String>,
    },
}

/// A mistake, with the way to it and the opponent's games that have it.
#[derive(Serialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
pub(crate) struct RepertoireMistake {
    path: Vec<String>,
    /// A repeated mistake may lie outside the tree, and has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    reach: Option<f64>,
    games: u32,
    last_played: Option<String>,
    /// These four are `played`'s, and `better` is the SAN of `best`.
    loss: f64,
    class: Class,
    line: Vec<String>,
    why: Option<Reason>,
    better: String,
    #[serde(flatten)]
    mistake: MistakeReport,
}

pub(crate) fn chance(chance: f64) -> f64 {
    rounded(chance, 6)
}

pub(crate) fn their_score(games: Tally, ours: Side) -> Option<f64> {
    let score = games.score(ours.other().colour());
    score.map(|score| rounded(score, 3))
}

impl RepertoireReport {
    pub(crate) fn new(
        tree: &RepertoireTree,
        opponent: &Opponent,
        complete: bool,
        notes: &[String],
    ) -> Self {
        Self {
            schema: SCHEMA,
            side: tree.side,
            opponent: OpponentEntry {
                name: opponent.name.clone(),
                rating: opponent.player.rating,
                given: opponent.player.given,
                time_control: time_control(opponent.player),
                games: opponent.games.games(),
            },
            complete,
            notes: notes.to_vec(),
            tree: TreeReport::new(tree),
        }
    }
}

impl TreeReport {
    pub(crate) fn new(tree: &RepertoireTree) -> Self {
        let paths = Paths::of(tree);
        Self {
            mistake_chance: chance(tree.mistake_chance()),
            coverage: tree.coverage().into_iter().map(chance).collect(),
            tree: (tree.nodes.iter().map(|node| TreePosition::new(node, paths))).collect(),
            traps: RepertoireMistake::all(tree, tree.traps()),
        }
    }
}

impl TreePosition {
    fn new(node: &TreeNode, paths: Paths) -> Self {
        let position = node.state.position();
        let entry = |choice: &TreeMove| {
            let probability = chance(choice.chance);
            let played = match &choice.verdict {
                Some(verdict) => {
                    MaybeScored::Scored(MoveReport::new(position, verdict, Some(probability)))
                }
                None => MaybeScored::Unscored {
                    san: notation::san(position, choice.legal),
                    uci: notation::uci(position, choice.legal),
                    eval: None,
                    loss: None,
                    class: None,
                    probability,
                    line: Vec::new(),
                },
            };
            TreeMoveEntry {
                played,
                games: choice.games.games,
                score: their_score(choice.games, paths.side),
            }
        };
        Self {
            path: paths.sans(&node.path),
            fen: fen::write(position),
            opening: OpeningReport::at(&node.state),
            turn: position.turn().into(),
            reach: chance(node.reach),
            moves: node.choices.iter().map(entry).collect(),
        }
    }
}

impl RepertoireMistake {
    /// The path ends with the mistake.
    pub(crate) fn new(paths: Paths, path: &[Move], verdict: &Verdict, games: Tally) -> Self {
        let mistake = MistakeReport::new(&paths.before_last(path), verdict, [None, None]);
        Self {
            path: paths.sans(path),
            reach: None,
            games: games.games,
            last_played: games.last_played.map(|day| day.to_string()),
            loss: verdict.loss,
            class: verdict.class,
            line: mistake.played.line.clone(),
            why: verdict.why.clone(),
            better: mistake.best.san.clone(),
            mistake,
        }
    }

    /// A mistake of theirs has our answer for its line.
    pub(crate) fn all(tree: &RepertoireTree, mistakes: Vec<MoveInTree>) -> Vec<Self> {
        let entry = |one: MoveInTree| {
            let mut verdict = one.choice.verdict.clone()?;
            if !one.node.is_ours {
                verdict.line = tree.punishment(one);
            }
            Some(Self {
                reach: Some(chance(one.reach())),
                ..Self::new(Paths::of(tree), &one.path(), &verdict, one.choice.games)
            })
        };
        mistakes.into_iter().filter_map(entry).collect()
    }
}
