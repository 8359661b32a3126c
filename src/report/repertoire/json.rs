//! What `prepare` and `audit` report. Serialised, it is the documented JSON.

use serde::Serialize;
use shakmaty::{Move, Position};

use super::moves::Paths;
use crate::{
    analysis::Verdict,
    chess::{continuation, fen, notation, score::Eval, side::Side, tree::tally::Tally},
    engine::evaluator::Work,
    metric::{classify::Class, rounded},
    motif::Reason,
    report::position::SCHEMA,
    study::{
        audit::Audit,
        prepare::{Habits, Prepared},
        repertoire::{MoveInTree, Opponent, RepertoireTree, TreeMove, TreeNode},
    },
};

#[derive(Serialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
pub(crate) struct PrepareReport {
    #[serde(flatten)]
    repertoire: RepertoireReport,
    max_loss: f64,
    /// How many of our moves are new.
    size: usize,
    scouting: Option<Scouting>,
    work: Work,
}

#[derive(Serialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
pub(crate) struct AuditReport {
    #[serde(flatten)]
    repertoire: RepertoireReport,
    my_rating: u16,
    /// The chance that a game follows some line to its end.
    covered: f64,
    unsound: Vec<MistakeEntry>,
    only_moves: Vec<OnlyMoveEntry>,
    gaps: Vec<GapEntry>,
    conflicts: Vec<ConflictEntry>,
    work: Work,
}

#[derive(Serialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
struct RepertoireReport {
    schema: u32,
    side: Side,
    opponent: OpponentEntry,
    complete: bool,
    notes: Vec<String>,
    mistake_chance: f64,
    coverage: Vec<f64>,
    tree: Vec<TreePosition>,
    traps: Vec<MistakeEntry>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
struct OpponentEntry {
    name: Option<String>,
    rating: u16,
    time_control: String,
    games: u32,
}

#[derive(Serialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
struct TreePosition {
    path: Vec<String>,
    fen: String,
    turn: Side,
    reach: f64,
    moves: Vec<TreeMoveEntry>,
}

/// A move that no engine has seen has null for its eval, loss and class.
#[derive(Serialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
struct TreeMoveEntry {
    san: String,
    uci: String,
    eval: Option<Eval>,
    loss: Option<f64>,
    class: Option<Class>,
    probability: f64,
    games: u32,
    /// The opponent's.
    score: Option<f64>,
    line: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
struct MistakeEntry {
    path: Vec<String>,
    /// A repeated mistake may lie outside the tree, and has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    reach: Option<f64>,
    loss: f64,
    class: Class,
    games: u32,
    last_played: Option<String>,
    line: Vec<String>,
    why: Option<Reason>,
    better: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
struct OnlyMoveEntry {
    path: Vec<String>,
    reach: f64,
    risk: f64,
}

#[derive(Serialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
struct GapEntry {
    path: Vec<String>,
    reach: f64,
    answer: Option<String>,
    /// After the answer.
    line: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
struct ConflictEntry {
    path: Vec<String>,
    fen: String,
    reach: f64,
    paths: Vec<Vec<String>>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
struct Scouting {
    #[serde(flatten)]
    games: GamesEntry,
    plays: Vec<HabitEntry>,
    weak_spots: Vec<WeakSpotEntry>,
    mistakes: Vec<RepeatedMistakeEntry>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
struct GamesEntry {
    games: u32,
    score: Option<f64>,
    last_played: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
struct HabitEntry {
    path: Vec<String>,
    #[serde(flatten)]
    games: GamesEntry,
    out_of: u32,
}

#[derive(Serialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
struct WeakSpotEntry {
    path: Vec<String>,
    games: u32,
    score: f64,
    interval: [f64; 2],
    beyond_chance: bool,
}

#[derive(Serialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
struct RepeatedMistakeEntry {
    #[serde(flatten)]
    mistake: MistakeEntry,
    out_of: u32,
    score: Option<f64>,
}

fn chance(chance: f64) -> f64 {
    rounded(chance, 6)
}

fn their_score(games: Tally, ours: Side) -> Option<f64> {
    games
        .score(ours.other().colour())
        .map(|score| rounded(score, 3))
}

impl PrepareReport {
    pub(super) fn new(prepared: &Prepared, notes: &[String]) -> Self {
        let Prepared { tree, opponent, .. } = prepared;
        Self {
            repertoire: RepertoireReport::new(tree, opponent, prepared.complete, notes),
            max_loss: prepared.max_loss,
            size: prepared.learned,
            scouting: (prepared.habits.as_ref()).map(|habits| Scouting::new(prepared, habits)),
            work: prepared.work,
        }
    }
}

impl AuditReport {
    pub(super) fn new(audit: &Audit, notes: &[String]) -> Self {
        let tree = &audit.tree;
        let paths = Paths::of(tree);
        let unsound = tree.unsound().into_iter();
        let only_moves = audit.only_moves.iter().map(|only| OnlyMoveEntry {
            path: paths.sans(&only.path),
            reach: chance(only.reach),
            risk: only.risk,
        });
        let gaps = audit.gaps.iter().map(|gap| {
            let answer = continuation::sans(gap.state.position(), gap.answer.iter().copied());
            let mut line = answer.into_iter();
            GapEntry {
                path: paths.sans(&gap.path),
                reach: chance(gap.reach),
                answer: line.next(),
                line: line.collect(),
            }
        });
        let conflicts = audit.conflicts.iter().map(|conflict| ConflictEntry {
            path: paths.sans(&conflict.path),
            fen: fen::write(&paths.end(&conflict.path)),
            reach: chance(conflict.reach),
            paths: conflict.paths.iter().map(|path| paths.sans(path)).collect(),
        });
        Self {
            repertoire: RepertoireReport::new(tree, &audit.opponent, audit.complete, notes),
            my_rating: audit.my_rating,
            covered: chance(audit.covered()),
            unsound: unsound
                .filter_map(|turn| MistakeEntry::in_tree(tree, turn))
                .collect(),
            only_moves: only_moves.collect(),
            gaps: gaps.collect(),
            conflicts: conflicts.collect(),
            work: audit.work,
        }
    }
}

impl RepertoireReport {
    fn new(tree: &RepertoireTree, opponent: &Opponent, complete: bool, notes: &[String]) -> Self {
        let paths = Paths::of(tree);
        let player = opponent.player;
        let traps = tree.traps().into_iter();
        Self {
            schema: SCHEMA,
            side: tree.side,
            opponent: OpponentEntry {
                name: opponent.name.clone(),
                rating: player.rating,
                time_control: format!("{}+{}", player.base_seconds, player.increment_seconds),
                games: opponent.games.games(),
            },
            complete,
            notes: notes.to_vec(),
            mistake_chance: chance(tree.mistake_chance()),
            coverage: tree.coverage().into_iter().map(chance).collect(),
            tree: (tree.nodes.iter())
                .map(|node| TreePosition::new(node, paths))
                .collect(),
            traps: traps
                .filter_map(|trap| MistakeEntry::in_tree(tree, trap))
                .collect(),
        }
    }
}

impl TreePosition {
    fn new(node: &TreeNode, paths: Paths) -> Self {
        let position = node.state.position();
        let entry = |choice: &TreeMove| {
            let verdict = choice.verdict.as_ref();
            let line = verdict
                .into_iter()
                .flat_map(|verdict| verdict.line.iter().copied());
            TreeMoveEntry {
                san: notation::san(position, choice.legal),
                uci: notation::uci(position, choice.legal),
                eval: verdict.map(|verdict| verdict.score.for_white(position.turn())),
                loss: verdict.map(|verdict| verdict.loss),
                class: choice.class(),
                probability: chance(choice.chance),
                games: choice.games.games,
                score: their_score(choice.games, paths.side),
                line: continuation::sans(node.state.after(choice.legal).position(), line),
            }
        };
        Self {
            path: paths.sans(&node.path),
            fen: fen::write(position),
            turn: position.turn().into(),
            reach: chance(node.reach),
            moves: node.choices.iter().map(entry).collect(),
        }
    }
}

impl MistakeEntry {
    fn new(
        paths: Paths,
        path: &[Move],
        verdict: &Verdict,
        games: Tally,
        better: Option<Move>,
    ) -> Self {
        Self {
            path: paths.sans(path),
            reach: None,
            loss: verdict.loss,
            class: verdict.class,
            games: games.games,
            last_played: games.last_played.map(|day| day.to_string()),
            line: continuation::sans(&paths.end(path), verdict.line.iter().copied()),
            why: verdict.why.clone(),
            better: better.map(|better| notation::san(&paths.before_last(path), better)),
        }
    }

    fn in_tree(tree: &RepertoireTree, turn: MoveInTree) -> Option<Self> {
        let mut verdict = turn.choice.verdict.clone()?;
        if !turn.node.is_ours {
            verdict.line = tree.punishment(turn);
        }
        let better = turn.node.best.as_ref().map(|best| best.legal);
        Some(Self {
            reach: Some(chance(turn.reach())),
            ..Self::new(
                Paths::of(tree),
                &turn.path(),
                &verdict,
                turn.choice.games,
                better,
            )
        })
    }
}

impl Scouting {
    fn new(prepared: &Prepared, habits: &Habits) -> Self {
        let paths = Paths::of(&prepared.tree);
        let games = |games: Tally| GamesEntry {
            games: games.games,
            score: their_score(games, paths.side),
            last_played: games.last_played.map(|day| day.to_string()),
        };
        let plays = habits.moves.iter().map(|habit| HabitEntry {
            path: paths.sans(&habit.path),
            games: games(habit.games),
            out_of: habit.out_of,
        });
        let weak_spots = habits.weak_spots.iter().map(|spot| WeakSpotEntry {
            path: paths.sans(&spot.path),
            games: spot.games,
            score: rounded(spot.score, 3),
            interval: spot.interval.map(|end| rounded(end, 3)),
            beyond_chance: spot.is_beyond_chance,
        });
        let mistakes = prepared
            .repeated_mistakes
            .iter()
            .map(|one| RepeatedMistakeEntry {
                mistake: MistakeEntry::new(
                    paths,
                    &one.path,
                    &one.verdict,
                    one.games,
                    Some(one.better),
                ),
                out_of: one.out_of,
                score: their_score(one.games, paths.side),
            });
        Self {
            games: games(habits.games),
            plays: plays.collect(),
            weak_spots: weak_spots.collect(),
            mistakes: mistakes.collect(),
        }
    }
}
