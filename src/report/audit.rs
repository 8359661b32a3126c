//! What `audit` found in a repertoire.

use serde::Serialize;
use shakmaty::{Chess, Move};

use super::{
    annotation,
    document::{Addition, Document, Entry, List, Section, Viewer},
    format::Report,
    json,
    lines::{beginning, numbered},
    phrases::{count, percent},
    playthrough::Playthrough,
    repertoire::{self, Additions, Paths, RepertoireMistake, RepertoireReport, TreeReport, chance},
};
use crate::{
    chess::{continuation, fen, pgn::Game},
    engine::evaluator::Work,
    metric::classify::Class,
    study::audit::{Audit, AuditPart, Conflict, Gap, OnlyMove},
};

const MOST_IN_TEXT: usize = 12;

impl Report for Audit {
    fn document(&self) -> Document {
        let playthrough = |(part, additions): (&AuditPart, Additions)| {
            let title = part.title.as_deref().unwrap_or("Your repertoire");
            Playthrough::titled(&additions.game(&part.tree), title, part.tree.side)
        };
        let games = self.parts.iter().zip(additions(self)).map(playthrough);
        let mut entries = Entries {
            parts: &self.parts,
            viewer: Viewer::new(games.collect()),
        };
        let whose_risk = format!(
            "No other likely move holds. The risk is that of a player rated {}.",
            self.me.own_rating()
        );
        let (gaps, outside) =
            (self.gaps).split_at(self.gaps.partition_point(|gap| !gap.is_outside_scope));
        let unsound = entries.unsound(self);
        let only_moves = List::first_of(self.only_moves.iter().map(|one| entries.only_move(one)));
        let gaps = List::first_of(gaps.iter().map(|one| entries.gap(one)));
        let conflicts = List::first_of(self.conflicts.iter().map(|one| entries.conflict(one)));
        let section =
            |heading, explanation, list| section(heading, explanation, list, self.complete);
        let mut sections = vec![
            section("Unsound moves", "", unsound),
            section("Only moves to remember", &whose_risk, only_moves),
            section("Likely replies without an answer", "", gaps),
            section("Move orders that contradict each other", "", conflicts),
        ];
        if !outside.is_empty() {
            let outside = List::first_of(outside.iter().map(|one| entries.gap(one)));
            sections.push(section("First moves outside its scope", "", outside).into_detail());
        }
        let coverage = (self.parts.len() == 1).then(|| repertoire::coverage(&self.parts[0].tree));
        Document {
            title: title(&self.parts[0]),
            lead: lead(self).into_iter().chain(coverage.flatten()).collect(),
            viewer: Some(entries.viewer),
            rating: Some(self.opponent.player.rating),
            side: Some(self.parts[0].tree.side),
            sections,
            ..Document::default()
        }
    }

    fn json(&self, notes: &[String]) -> String {
        json::line(&AuditReport::new(self, notes))
    }

    fn pgn(&self, notes: &[String]) -> Vec<Game> {
        let mut introduction = [&lead(self)[..], notes].concat();
        let chapter = |(part, additions): (&AuditPart, Additions)| {
            additions.chapter(&part.tree, title(part), std::mem::take(&mut introduction))
        };
        let ours = Vec::from_iter(self.parts.iter().zip(additions(self)).map(chapter));
        self.repertoire.annotated(&ours, repertoire::forget)
    }
}

fn section(heading: &str, explanation: &str, list: List, complete: bool) -> Section {
    let explanation = match (list.total, complete) {
        (0, true) => "None.",
        (0, false) => "None was found before the audit was stopped.",
        _ => explanation,
    };
    Section::of_list(heading, explanation, list.cut_in_text_at(MOST_IN_TEXT))
}

fn title(part: &AuditPart) -> String {
    let tree = &part.tree;
    let mut title = format!("Audit of a repertoire for {}", tree.side.name());
    if !tree.given.moves().is_empty() {
        title += &format!(", after {}", tree.given.numbered_moves());
    }
    title
}

fn lead(audit: &Audit) -> Vec<String> {
    let first = &audit.parts[0];
    let mut lead = vec![repertoire::basis(&audit.opponent, first.tree.side)];
    if !audit.complete {
        let judged = audit.nodes().filter(|node| node.best.is_some()).count();
        lead.push(format!(
            "The audit was stopped, with the likeliest {judged} positions judged."
        ));
    }
    let ours = audit.nodes().filter(|node| node.is_ours);
    let moves: usize = ours.map(|node| node.choices.len()).sum();
    lead.push(format!(
        "It has {} of yours, and {} of {} follow one of its lines to the end.",
        count(moves as u64, "move"),
        percent(first.covered()),
        games_of(first)
    ));
    if audit.parts.len() > 1 {
        let starts = audit.parts.len();
        lead.push(format!(
            "Its chapters start from {starts} positions, and each is audited from its own."
        ));
    }
    lead
}

/// The games that a part's shares are of.
fn games_of(part: &AuditPart) -> String {
    let start = part.tree.given.start();
    match &part.title {
        _ if *start == Chess::new() => "games".to_owned(),
        Some(title) => format!("games from the start of \"{title}\""),
        None => format!("games from {}", fen::write(start)),
    }
}

/// Such as " Try 2. Nf3 Nc6.", once an answer has been searched for.
fn suggestion(gap: &Gap) -> String {
    match beginning(&gap.answer) {
        [] => String::new(),
        answer => format!(" Try {}.", numbered(gap.state.position(), answer)),
    }
}

/// Words the findings, and links them to the viewer, which has a game for each part.
struct Entries<'a> {
    parts: &'a [AuditPart],
    viewer: Viewer,
}

impl<'a> Entries<'a> {
    fn paths(&self, part: usize) -> Paths<'a> {
        Paths::of(&self.parts[part].tree)
    }

    fn how_often(&self, part: usize, reach: f64) -> String {
        format!("In {} of {}.", percent(reach), games_of(&self.parts[part]))
    }

    fn unsound(&mut self, audit: &Audit) -> List {
        let unsound = audit.unsound().into_iter();
        let judged =
            unsound.filter_map(|(part, one)| Some((part, one, one.choice.verdict.as_ref()?)));
        List::first_of(
            Vec::from_iter(judged)
                .into_iter()
                .map(|(part, one, verdict)| {
                    let (paths, how_often) = (self.paths(part), self.how_often(part, one.reach()));
                    let better = Addition::new(
                        paths.side,
                        &paths.before_last(&one.path()),
                        &[verdict.best().legal],
                    );
                    let entry = paths.mistake_on_board(
                        (&mut self.viewer, part),
                        &one.path(),
                        verdict,
                        &how_often,
                    );
                    Entry {
                        addition: Some(better),
                        ..entry
                    }
                }),
        )
    }

    fn only_move(&mut self, only: &OnlyMove) -> Entry {
        let (before, last) = only.path.split_at(only.path.len() - 1);
        let (how_often, risk) = (self.how_often(only.part, only.reach), percent(only.risk));
        Entry::new(self.paths(only.part).numbered(&only.path) + "!")
            .detail(format!(
                "{how_often} Without knowing it, {risk} play a bad move."
            ))
            .linked(self.viewer.link(only.part, before, &arrows(last), &[]))
    }

    fn gap(&mut self, gap: &Gap) -> Entry {
        let paths = self.paths(gap.part);
        let answer = gap.answer.first();
        let addition = gap.path.last().zip(answer).map(|(&reply, &answer)| {
            Addition::new(
                self.parts[gap.part].tree.side,
                &paths.before_last(&gap.path),
                &[reply, answer],
            )
        });
        let link = (self.viewer).link(gap.part, &gap.path, &arrows(answer), beginning(&gap.answer));
        let entry = Entry::new(paths.named(&gap.path))
            .detail(self.how_often(gap.part, gap.reach) + &suggestion(gap))
            .linked(link);
        Entry { addition, ..entry }
    }

    fn conflict(&mut self, conflict: &Conflict) -> Entry {
        let played = conflict.paths.iter().filter_map(|path| path.last());
        let how_often = self.how_often(conflict.part, conflict.reach);
        Entry::new(self.paths(conflict.part).contrasted(&conflict.paths))
            .detail(how_often + " The last moves are played in the same position.")
            .linked(
                self.viewer
                    .link(conflict.part, &conflict.path, &arrows(played), &[]),
            )
    }
}

fn arrows<'a>(moves: impl IntoIterator<Item = &'a Move>) -> Vec<(Move, Class)> {
    moves.into_iter().map(|&one| (one, Class::Ok)).collect()
}

/// For each part.
fn additions(audit: &Audit) -> Vec<Additions> {
    let mut all = Vec::from_iter(audit.parts.iter().map(|_| Additions::default()));
    for only in &audit.only_moves {
        let risk = percent(only.risk);
        let remark = format!("Remember it: without knowing it, {risk} play a bad move.");
        all[only.part].remark(&only.path, remark);
        (all[only.part].glyphs).insert(only.path.clone(), annotation::ONLY_MOVE);
    }
    for gap in audit.gaps.iter().filter(|gap| !gap.is_outside_scope) {
        let remark = format!("No answer, in {} of games.", percent(gap.reach));
        all[gap.part].remark(&gap.path, remark + &suggestion(gap));
        all[gap.part].loose_ends.insert(gap.path.clone());
    }
    for conflict in &audit.conflicts {
        let orders = Paths::of(&audit.parts[conflict.part].tree).contrasted(&conflict.paths);
        let remark = format!("The move orders disagree here: {orders}.");
        all[conflict.part].remark(&conflict.path, remark);
    }
    all
}

#[derive(Serialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
pub(crate) struct AuditReport {
    #[serde(flatten)]
    repertoire: RepertoireReport,
    my_rating: u16,
    /// The chance that a game follows some line to its end.
    covered: f64,
    /// The chapters that the first start does not lead to. The lists have their findings too.
    other_starts: Vec<OtherStart>,
    unsound: Vec<UnsoundEntry>,
    only_moves: Vec<OnlyMoveEntry>,
    gaps: Vec<GapEntry>,
    conflicts: Vec<ConflictEntry>,
    work: Work,
}

#[derive(Serialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
struct OtherStart {
    start: String,
    title: Option<String>,
    covered: f64,
    #[serde(flatten)]
    tree: TreeReport,
}

#[derive(Serialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
struct UnsoundEntry {
    /// The FEN that its path starts from, as in the other lists.
    start: String,
    #[serde(flatten)]
    mistake: RepertoireMistake,
}

#[derive(Serialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
struct OnlyMoveEntry {
    start: String,
    path: Vec<String>,
    reach: f64,
    risk: f64,
}

#[derive(Serialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
struct GapEntry {
    start: String,
    path: Vec<String>,
    reach: f64,
    /// It is another first move than the one that the whole repertoire is about.
    outside_scope: bool,
    answer: Option<String>,
    /// After the answer.
    line: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
struct ConflictEntry {
    start: String,
    path: Vec<String>,
    fen: String,
    reach: f64,
    paths: Vec<Vec<String>>,
}

impl AuditReport {
    fn new(audit: &Audit, notes: &[String]) -> Self {
        let tree = |part: usize| &audit.parts[part].tree;
        let sans = |part, path: &[Move]| Paths::of(tree(part)).sans(path);
        let start = |part| fen::write(tree(part).given.start());
        let others = audit.parts.iter().enumerate().skip(1);
        let other_starts = others.map(|(index, part)| OtherStart {
            start: start(index),
            title: part.title.clone(),
            covered: chance(part.covered()),
            tree: TreeReport::new(&part.tree),
        });
        let unsound = audit.unsound().into_iter().filter_map(|(part, one)| {
            Some(UnsoundEntry {
                start: start(part),
                mistake: RepertoireMistake::all(tree(part), vec![one]).pop()?,
            })
        });
        let only_moves = audit.only_moves.iter().map(|only| OnlyMoveEntry {
            start: start(only.part),
            path: sans(only.part, &only.path),
            reach: chance(only.reach),
            risk: only.risk,
        });
        let gaps = audit.gaps.iter().map(|gap| {
            let answer = continuation::sans(gap.state.position(), gap.answer.iter().copied());
            let mut line = answer.into_iter();
            GapEntry {
                start: start(gap.part),
                path: sans(gap.part, &gap.path),
                reach: chance(gap.reach),
                outside_scope: gap.is_outside_scope,
                answer: line.next(),
                line: line.collect(),
            }
        });
        let conflicts = audit.conflicts.iter().map(|conflict| ConflictEntry {
            start: start(conflict.part),
            path: sans(conflict.part, &conflict.path),
            fen: fen::write(&Paths::of(tree(conflict.part)).end(&conflict.path)),
            reach: chance(conflict.reach),
            paths: Vec::from_iter(conflict.paths.iter().map(|path| sans(conflict.part, path))),
        });
        Self {
            repertoire: RepertoireReport::new(tree(0), &audit.opponent, audit.complete, notes),
            my_rating: audit.me.rating,
            covered: chance(audit.parts[0].covered()),
            other_starts: other_starts.collect(),
            unsound: unsound.collect(),
            only_moves: only_moves.collect(),
            gaps: gaps.collect(),
            conflicts: conflicts.collect(),
            work: audit.work,
        }
    }
}
