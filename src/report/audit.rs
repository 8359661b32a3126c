//! What `audit` found in a repertoire.

use serde::Serialize;

use super::{
    annotation,
    document::{Document, Entry, List, Section, Viewer},
    format::Report,
    json,
    lines::{beginning, numbered},
    phrases::{count, percent},
    repertoire::{self, Additions, Paths, REPERTOIRE, RepertoireMistake, RepertoireReport, chance},
};
use crate::{
    chess::{continuation, fen, pgn::Game},
    engine::evaluator::Work,
    metric::classify::Class,
    study::audit::{Audit, Conflict, Gap, OnlyMove},
};

const MOST_IN_TEXT: usize = 12;

impl Report for Audit {
    fn document(&self) -> Document {
        let paths = Paths::of(&self.tree);
        let mut viewer = repertoire::viewer(&additions(self).game(&self.tree), self.tree.side);
        let board = &mut viewer;
        let section = |heading: &str, explanation: &str, list: List| {
            let explanation = if list.total == 0 {
                "None."
            } else {
                explanation
            };
            Section::of_list(heading, explanation, list.cut_in_text_at(MOST_IN_TEXT))
        };
        let whose_risk = format!(
            "No other likely move holds. The risk is that of a player rated {}.",
            self.my_rating
        );
        let unsound = repertoire::unsound(&self.tree, board);
        let only_moves = List::first_of(
            self.only_moves
                .iter()
                .map(|one| only_move(one, paths, board)),
        );
        let gaps = List::first_of(self.gaps.iter().map(|one| gap(one, paths, board)));
        let conflicts =
            List::first_of(self.conflicts.iter().map(|one| conflict(one, paths, board)));
        Document {
            title: title(self),
            lead: lead(self),
            viewer: Some(viewer),
            sections: vec![
                section("Unsound moves", "", unsound),
                section("Only moves to remember", &whose_risk, only_moves),
                section("Likely replies without an answer", "", gaps),
                section("Move orders that contradict each other", "", conflicts),
            ],
            ..Document::default()
        }
    }

    fn json(&self, notes: &[String]) -> String {
        json::line(&AuditReport::new(self, notes))
    }

    fn pgn(&self, notes: &[String]) -> Vec<Game> {
        let introduction = [&lead(self)[..], notes].concat();
        vec![additions(self).chapter(&self.tree, title(self), introduction)]
    }
}

fn title(audit: &Audit) -> String {
    let tree = &audit.tree;
    let mut title = format!("Audit of a repertoire for {}", tree.side.name());
    if !tree.given.moves().is_empty() {
        title += &format!(", after {}", tree.given.numbered_moves());
    }
    title
}

fn lead(audit: &Audit) -> Vec<String> {
    let tree = &audit.tree;
    let mut lead = vec![repertoire::basis(&audit.opponent, tree.side)];
    if !audit.complete {
        let judged = tree.nodes.iter().filter(|node| node.best.is_some()).count();
        lead.push(format!(
            "The audit was stopped, with the likeliest {judged} positions judged."
        ));
    }
    lead.push(format!(
        "It has {} of yours, and {} of games follow one of its lines to the end.",
        count(tree.our_moves().count() as u64, "move"),
        percent(audit.covered())
    ));
    lead.extend(repertoire::coverage(tree));
    lead
}

fn how_often(reach: f64) -> String {
    format!("In {} of games.", percent(reach))
}

fn only_move(only: &OnlyMove, paths: Paths, viewer: &mut Viewer) -> Entry {
    let (before, last) = only.path.split_at(only.path.len() - 1);
    let (how_often, risk) = (how_often(only.reach), percent(only.risk));
    Entry::new(paths.numbered(&only.path) + "!")
        .detail(format!(
            "{how_often} Without knowing it, {risk} play a bad move."
        ))
        .linked(viewer.link(REPERTOIRE, before, &[(last[0], Class::Ok)], &[]))
}

/// Such as " Try 2. Nf3 Nc6.", once an answer has been searched for.
fn suggestion(gap: &Gap) -> String {
    match beginning(&gap.answer) {
        [] => String::new(),
        answer => format!(" Try {}.", numbered(gap.state.position(), answer)),
    }
}

fn gap(gap: &Gap, paths: Paths, viewer: &mut Viewer) -> Entry {
    let answer = gap.answer.first().copied();
    let arrows = Vec::from_iter(answer.map(|answer| (answer, Class::Ok)));
    let addition = gap.path.last().zip(answer).map(|(&reply, answer)| {
        let before = paths.before_last(&gap.path);
        let moves = continuation::sans(&before, [reply, answer]);
        format!("{} {}", fen::write(&before), moves.join(" "))
    });
    let entry = Entry::new(paths.numbered(&gap.path))
        .detail(how_often(gap.reach) + &suggestion(gap))
        .linked(viewer.link(REPERTOIRE, &gap.path, &arrows, beginning(&gap.answer)));
    Entry { addition, ..entry }
}

fn conflict(conflict: &Conflict, paths: Paths, viewer: &mut Viewer) -> Entry {
    let played = conflict.paths.iter().filter_map(|path| path.last());
    let arrows: Vec<_> = played.map(|&played| (played, Class::Ok)).collect();
    Entry::new(paths.contrasted(&conflict.paths))
        .detail(how_often(conflict.reach) + " The last moves are played in the same position.")
        .linked(viewer.link(REPERTOIRE, &conflict.path, &arrows, &[]))
}

fn additions(audit: &Audit) -> Additions {
    let mut additions = Additions::default();
    for only in &audit.only_moves {
        let risk = percent(only.risk);
        let remark = format!("Remember it: without knowing it, {risk} play a bad move.");
        additions.remark(&only.path, remark);
        (additions.glyphs).insert(only.path.clone(), annotation::ONLY_MOVE);
    }
    for gap in &audit.gaps {
        let remark = format!("No answer, in {} of games.", percent(gap.reach));
        additions.remark(&gap.path, remark + &suggestion(gap));
        additions.loose_ends.insert(gap.path.clone());
    }
    for conflict in &audit.conflicts {
        let orders = Paths::of(&audit.tree).contrasted(&conflict.paths);
        let remark = format!("The move orders disagree here: {orders}.");
        additions.remark(&conflict.path, remark);
    }
    additions
}

#[derive(Serialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
pub(crate) struct AuditReport {
    #[serde(flatten)]
    repertoire: RepertoireReport,
    my_rating: u16,
    /// The chance that a game follows some line to its end.
    covered: f64,
    unsound: Vec<RepertoireMistake>,
    only_moves: Vec<OnlyMoveEntry>,
    gaps: Vec<GapEntry>,
    conflicts: Vec<ConflictEntry>,
    work: Work,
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

impl AuditReport {
    fn new(audit: &Audit, notes: &[String]) -> Self {
        let tree = &audit.tree;
        let paths = Paths::of(tree);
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
            unsound: RepertoireMistake::all(tree, tree.unsound()),
            only_moves: only_moves.collect(),
            gaps: gaps.collect(),
            conflicts: conflicts.collect(),
            work: audit.work,
        }
    }
}
