//! The report on every position of a line.

use serde::Serialize;

use super::{
    document::{Block, Document, List, Section, Text},
    format::Report,
    game::{self, JudgedGame},
    json,
    position::{
        self, PositionReport, SCHEMA,
        words::{self, Ply},
    },
    summary::{SideSummary, Top, Totals},
};
use crate::{
    analysis::Analysis,
    chess::{
        fen,
        line::Line,
        side::{BySide, Side},
    },
    engine::evaluator::Work,
};

const HARDEST_POSITIONS: usize = 3;

/// How sharp each position of a line is.
///
/// ```
/// fn first_sharp_ply(report: &line_sharpness::LineReport) -> Option<usize> {
///     let mut positions = report.positions.iter();
///     positions.position(|position| position.sharpness > Some(0.8))
/// }
/// ```
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(
    feature = "server",
    derive(schemars::JsonSchema),
    schemars(rename = "Line")
)]
#[non_exhaustive]
pub struct LineReport {
    pub(crate) schema: u32,
    /// One more than the line has moves.
    pub positions: Vec<PositionReport>,
    pub(crate) summary: BySide<SideSummary>,
    /// What this report cost.
    pub work: Work,
}

impl LineReport {
    /// `analyses` are those of the line's positions.
    pub(crate) fn new(line: &Line, analyses: &[Analysis]) -> Self {
        let plies = game::plies(analyses, line.moves());
        let totals = totals(&plies);
        let report = |ply: &Ply| PositionReport::new(ply.analysis, ply.played.flatten());
        Self {
            schema: SCHEMA,
            positions: plies.iter().map(report).collect(),
            summary: BySide::new(|side| totals.summary(side)),
            work: analyses.iter().map(|analysis| analysis.work).sum(),
        }
    }
}

pub(crate) struct AnalysedLine<'a> {
    pub line: &'a Line,
    /// One more than the line has moves.
    pub analyses: &'a [Analysis],
    /// Each position's own report follows, with every move.
    pub all_moves: bool,
}

impl Report for AnalysedLine<'_> {
    fn document(&self) -> Document {
        let mut lead = Vec::from_iter(self.analyses.first().map(words::method));
        lead.push(format!("From {}", fen::write(self.line.start())));
        let mut sections = vec![self.overview()];
        if self.all_moves {
            sections.extend(self.analyses.iter().map(|analysis| {
                position::section(&Line::new(analysis.position().clone()), analysis, true)
            }));
        }
        Document {
            lead,
            sections,
            ..Document::default()
        }
    }

    fn json(&self, notes: &[String]) -> String {
        json::line_with_notes(&LineReport::new(self.line, self.analyses), notes)
    }
}

impl AnalysedLine<'_> {
    fn overview(&self) -> Section {
        let plies = game::plies(self.analyses, self.line.moves());
        let game = JudgedGame::of_line(self.line, &plies);
        let mut mistakes = Top::new(plies.len());
        let mut hardest = Top::new(HARDEST_POSITIONS);
        for (step, &ply) in plies.iter().enumerate() {
            let link = game.link(ply, step);
            if let Some((entry, played)) = game::mistake_entry(ply, None).zip(ply.verdict()) {
                mistakes.offer(played.win_loss(), || entry.linked(link));
            } else if ply.analysis.difficulty() > 0.0 {
                let entry = || game::position_entry(ply, None).linked(link);
                hardest.offer(ply.analysis.difficulty(), entry);
            }
        }
        let list = |title: &str, entries: Vec<_>| {
            (!entries.is_empty())
                .then(|| Block::List(List::new(entries).titled(Text::strong(title))))
        };
        let totals = totals(&plies);
        let (viewer, table) = game.finish();

        let mut blocks = vec![Block::Table(table)];
        blocks.extend(list("Mistakes, the gravest first", mistakes.take()));
        blocks.extend(Side::BOTH.map(|side| Block::Paragraph(totals.in_words(side, true))));
        blocks.extend(likeliest_trap(self.analyses).map(Block::Paragraph));
        let hardest = list("The hardest other positions", hardest.take());
        blocks.push(Block::PageOnly(Vec::from_iter(hardest)));
        Section {
            viewer: Some(viewer),
            blocks,
            ..Section::default()
        }
    }
}

fn totals(plies: &[Ply]) -> Totals {
    let mut totals = Totals::default();
    plies.iter().for_each(|&ply| totals.add(ply, true));
    totals
}

/// In the hardest position.
fn likeliest_trap(analyses: &[Analysis]) -> Option<Text> {
    let hard = analyses.iter().filter(|one| one.difficulty() > 0.0);
    let hardest = hard.min_by(|a, b| b.difficulty().total_cmp(&a.difficulty()))?;
    let trap = words::trap(hardest, words::traps(hardest).next()?);
    Some(Text::from("The likeliest trap: ") + trap)
}
