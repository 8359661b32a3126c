//! The lines that `find` found.

use serde::Serialize;

use super::{
    annotation,
    document::{Block, Document, Entry, Link, List, Section},
    format::Report,
    game::{self, JudgedGame},
    json,
    lines::{numbered, with_its_line},
    mistake::Mistake,
    mistake_pgn::MistakeAnnotation,
    phrases::percent,
    position::{
        PositionReport, SCHEMA, Trap,
        words::{self, Ply},
    },
};
use crate::{
    analysis::Verdict,
    chess::{
        continuation, fen, notation,
        pgn::{Game, Node, Variation},
        score::Eval,
        side::Side,
        state::Status,
    },
    engine::evaluator::Work,
    metric::{classify::Class, rounded},
    study::find::{Burden, Findings, FoundLine, Problem},
};

impl Report for Findings {
    fn document(&self) -> Document {
        // A note says why.
        if why_empty(self).is_some() {
            return Document::default();
        }
        let (side, max_loss) = (self.goal.side.name(), self.goal.max_loss);
        let mut title = format!("Lines for {side} that give up at most {max_loss} pawns");
        if !self.given.moves().is_empty() {
            title += &format!(", after {}", self.given.numbered_moves());
        }
        let stopped = "These are the best so far: the search was stopped.";
        let sections = (1..).zip(&self.lines);
        Document {
            title,
            lead: Vec::from_iter((!self.complete).then(|| stopped.to_owned())),
            sections: (sections.filter_map(|(rank, line)| section(self, rank, line))).collect(),
            ..Document::default()
        }
    }

    fn json(&self, notes: &[String]) -> String {
        json::line(&FindReport {
            schema: SCHEMA,
            side: self.goal.side,
            max_loss: self.goal.max_loss,
            status: self.given.end().status(),
            complete: self.complete,
            lines: self.lines.iter().map(FoundLineReport::new).collect(),
            notes: notes.to_vec(),
            work: self.work,
        })
    }

    /// One game for each line, from the start of the given moves, which a study takes as chapters.
    fn pgn(&self, _: &[String]) -> Vec<Game> {
        let side = self.goal.side.name();
        let chapter = |(rank, line): (usize, &FoundLine)| {
            let mut game = Game::of(&self.given);
            let event = format!("Line {rank} for {side}: {}", moves(line));
            game.tags = vec![
                ("Event".to_owned(), event),
                ("Orientation".to_owned(), side.to_lowercase()),
            ];
            game.main_line.introduction.push(summary(line));
            game.main_line.nodes.extend(nodes(line));
            game
        };
        (1..).zip(&self.lines).map(chapter).collect()
    }
}

/// Why there is no line, if there is none.
pub(crate) fn why_empty(findings: &Findings) -> Option<String> {
    let why = match findings.given.end().status() {
        Status::Playing if findings.complete => format!(
            "No line stays within a loss of {} pawns without repeating a position.",
            findings.goal.max_loss
        ),
        Status::Playing => "The search was stopped before it had a line.".to_owned(),
        _ => "The game is over, so there is no line to find.".to_owned(),
    };
    findings.lines.is_empty().then_some(why)
}

fn plies(line: &FoundLine) -> Vec<Ply<'_>> {
    game::plies(
        line.positions.iter().map(|analysis| &**analysis),
        &line.moves,
    )
}

fn moves(line: &FoundLine) -> String {
    numbered(line.positions[0].position(), &line.moves)
}

/// At the line's end, or where that ends the game, that of its last move.
fn eval(line: &FoundLine) -> Option<Eval> {
    plies(line).into_iter().rev().find_map(|ply| {
        let played = ply.verdict().map(|one| ply.analysis.for_white(one.score));
        played.or(ply.analysis.eval())
    })
}

fn burden_of(line: &FoundLine, problem: &Problem) -> f64 {
    rounded(line.positions[problem.ply].difficulty(), 3)
}

/// Of equals, the earlier comes first.
fn hardest_first(line: &FoundLine) -> Vec<&Problem> {
    let mut problems = Vec::from_iter(&line.problems);
    problems.sort_by(|a, b| burden_of(line, b).total_cmp(&burden_of(line, a)));
    problems
}

fn summary(line: &FoundLine) -> String {
    let Burden { ours, theirs } = line.burden;
    let burden = match &line.positions[0].risk {
        Some(risk) => format!(
            "At {}, they go wrong {} of the time, we {}; {} follow it to its end",
            words::rating_of(risk),
            percent(theirs),
            percent(ours),
            percent(line.reach.unwrap_or(1.0))
        ),
        None => format!("Their burden {theirs:.2}, ours {ours:.2}"),
    };
    let eval = eval(line).map_or(String::new(), |eval| format!("Eval {eval}. "));
    format!("{eval}{burden}. We give up {:.2} pawns.", line.loss)
}

fn section(findings: &Findings, rank: usize, found: &FoundLine) -> Option<Section> {
    let mut line = findings.given.clone();
    for &played in &found.moves {
        line.push(played).ok()?;
    }
    let plies = plies(found);
    let mut game = JudgedGame::of_line(&line, &plies);
    game.playthrough.see_from(findings.goal.side);
    let entry = |(index, problem): (usize, &Problem)| {
        let step = findings.given.moves().len() + problem.ply;
        let place = if index == 0 { "Critical at" } else { "Also at" };
        let trap = problem.tempting_mistake.as_ref();
        problem_entry(place, plies[problem.ply], trap, &mut game, step)
    };
    let problems = hardest_first(found).into_iter().enumerate().map(entry);
    let problems = List::new(problems.collect());
    let (viewer, table) = game.finish();
    let method = Block::paragraph(words::method(plies[0].analysis));
    Some(Section {
        is_detail: false,
        id: format!("record-{rank}"),
        heading: format!("{rank}) {}", moves(found)),
        viewer: Some(viewer),
        blocks: vec![
            Block::paragraph(summary(found)),
            Block::List(problems.cut_in_text_at(1).with_boards(usize::MAX)),
            Block::PageOnly(vec![method, Block::Table(table)]),
        ],
    })
}

/// A position in which the opponent has something to find. The game gains its trap.
fn problem_entry(
    place: &str,
    ply: Ply,
    trap: Option<&Verdict>,
    game: &mut JudgedGame,
    step: usize,
) -> Entry {
    let analysis = ply.analysis;
    let number = notation::move_number(analysis.position());
    let mut entry = Entry::new(format!(
        "{place} {number} good: {}",
        words::good_moves(analysis)
    ));
    let mut arrows = ply.arrows();
    if let Some(trap) = trap {
        let marks = (game.playthrough).add_engine_line(step, &with_its_line(trap), trap.class);
        marks.remark = words::trap(analysis, trap).to_string();
        entry = entry.detail(words::tempting(analysis, trap));
        arrows.retain(|&(_, class)| class == Class::Ok);
        arrows.insert(0, (trap.legal, trap.class));
    }
    let link = Link::to(0, &game.playthrough, step, &arrows);
    entry.detail(words::fen_of(analysis)).linked(link)
}

fn nodes(line: &FoundLine) -> Vec<Node> {
    let mut nodes = Node::all(&line.moves);
    for (ply, (node, &played)) in nodes.iter_mut().zip(&line.moves).enumerate() {
        let glyph = annotation::add_glyph(node, annotation::glyph(&line.positions[ply], played));
        let commands = annotation::commands(&line.positions[ply + 1]);
        node.comments
            .extend(annotation::comment(commands.as_deref(), glyph));
        node.alternatives.extend(trap_at(line, ply));
    }
    // A variation needs a move to stand beside, so a trap at the end brings the best reply with it.
    let last = line.moves.len();
    if let Some((trap, best)) = trap_at(line, last).zip(line.positions[last].best()) {
        nodes.push(Node {
            played: Some(best.legal),
            alternatives: vec![trap],
            ..Node::default()
        });
    }
    nodes
}

fn trap_at(line: &FoundLine, ply: usize) -> Option<Variation> {
    let problem = line.problems.iter().find(|problem| problem.ply == ply)?;
    let trap = problem.tempting_mistake.as_ref()?;
    let mut nodes = Node::all(&with_its_line(trap));
    nodes[0].comments.push("Tempting.".to_owned());
    let mistake = Mistake::new(line.positions[ply].position(), trap);
    MistakeAnnotation::without_lines(mistake, false).add_to(&mut nodes);
    Some(Variation {
        introduction: Vec::new(),
        nodes,
    })
}

#[derive(Serialize)]
#[cfg_attr(
    feature = "server",
    derive(schemars::JsonSchema),
    schemars(rename = "Find")
)]
pub(crate) struct FindReport {
    schema: u32,
    side: Side,
    max_loss: f64,
    /// Of the position after the given moves.
    status: Status,
    complete: bool,
    lines: Vec<FoundLineReport>,
    notes: Vec<String>,
    work: Work,
}

#[derive(Serialize)]
#[cfg_attr(
    feature = "server",
    derive(schemars::JsonSchema),
    schemars(rename = "FoundLine")
)]
struct FoundLineReport {
    san: Vec<String>,
    uci: Vec<String>,
    /// At its end.
    eval: Option<Eval>,
    /// What our moves give up together, in pawns.
    loss: f64,
    burden: Burden,
    /// With a rating: the chance that the opponent follows it to its end.
    #[serde(skip_serializing_if = "Option::is_none")]
    reach: Option<f64>,
    /// With a rating: the chance that they leave it with a bad move, which is their burden.
    #[serde(skip_serializing_if = "Option::is_none")]
    mistake_chance: Option<f64>,
    /// The hardest of `traps`.
    critical: Option<ProblemReport>,
    traps: Vec<ProblemReport>,
    positions: Vec<PositionReport>,
}

/// A position in which the opponent has something to find.
#[derive(Serialize)]
#[cfg_attr(
    feature = "server",
    derive(schemars::JsonSchema),
    schemars(rename = "Problem")
)]
struct ProblemReport {
    /// An index into `positions`.
    ply: usize,
    fen: String,
    burden: f64,
    mistake: Option<Trap>,
}

impl FoundLineReport {
    fn new(line: &FoundLine) -> Self {
        let problem = |problem: &Problem| {
            let analysis = &line.positions[problem.ply];
            let trap = problem.tempting_mistake.as_ref();
            ProblemReport {
                ply: problem.ply,
                fen: fen::write(analysis.position()),
                burden: burden_of(line, problem),
                mistake: trap.map(|verdict| Trap::new(analysis, verdict)),
            }
        };
        let played = line.positions.iter().zip(&line.moves);
        let report = |ply: Ply| PositionReport::new(ply.analysis, ply.played.flatten());
        Self {
            san: continuation::sans(line.positions[0].position(), line.moves.iter().copied()),
            uci: (played.map(|(before, &legal)| notation::uci(before.position(), legal))).collect(),
            eval: eval(line),
            loss: line.loss,
            burden: line.burden,
            reach: line.reach.map(|reach| rounded(reach, 6)),
            mistake_chance: line.reach.map(|_| line.burden.theirs),
            critical: hardest_first(line).into_iter().next().map(problem),
            traps: line.problems.iter().map(problem).collect(),
            positions: plies(line).into_iter().map(report).collect(),
        }
    }
}
