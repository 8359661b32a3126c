//! The report on a line's end, or on every position of it.

use serde::Serialize;

use super::{
    document::{Block, Document, List, Section, Text},
    forecast::{self, ForecastReport},
    format::Report,
    game::{self, JudgedGame},
    json,
    position::{
        self, OpeningReport, PositionReport, SCHEMA,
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
    study::forecast::Forecast,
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
    /// The last named position that the line has passed.
    pub(crate) opening: Option<OpeningReport>,
    /// One more than the line has moves.
    pub positions: Vec<PositionReport>,
    pub(crate) summary: BySide<SideSummary>,
    /// From the line's end.
    pub(crate) forecast: Option<ForecastReport>,
    /// What this report cost.
    pub work: Work,
}

/// A position's JSON, with the forecast from there if one was asked for.
#[derive(Serialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
pub(crate) struct PositionAndForecast {
    #[serde(flatten)]
    position: PositionReport,
    #[serde(skip_serializing_if = "Option::is_none")]
    forecast: Option<ForecastReport>,
}

impl LineReport {
    /// `analyses` are those of the line's positions.
    pub(crate) fn new(line: &Line, analyses: &[Analysis], forecast: Option<&Forecast>) -> Self {
        let plies = game::plies(analyses, line.moves());
        let totals = totals(&plies);
        let report = |ply: &Ply| PositionReport::new(ply.analysis, ply.played.flatten());
        Self {
            schema: SCHEMA,
            opening: OpeningReport::at(&line.end()),
            positions: plies.iter().map(report).collect(),
            summary: BySide::new(|side| totals.summary(side)),
            forecast: forecast.map(|forecast| ForecastReport::new(line, forecast)),
            work: analyses.iter().map(|analysis| analysis.work).sum(),
        }
    }
}

pub(crate) struct AnalysedLine<'a> {
    pub line: &'a Line,
    /// Of its end alone, or of every position.
    pub analyses: &'a [Analysis],
    pub is_whole_line: bool,
    pub forecast: Option<&'a Forecast>,
    /// Each position's own report lists every move.
    pub all_moves: bool,
}

impl Report for AnalysedLine<'_> {
    fn document(&self) -> Document {
        let mut document = Document::default();
        let mut main = match self.analyses {
            [end] => position::section(self.line, end, self.all_moves),
            _ => {
                document
                    .lead
                    .extend(self.analyses.first().map(words::method));
                document
                    .lead
                    .push(format!("From {}", fen::write(self.line.start())));
                self.overview()
            }
        };
        if let Some((forecast, viewer)) = self.forecast.zip(main.viewer.as_mut()) {
            (main.blocks).extend(forecast::blocks(self.line, forecast, viewer));
        }
        document.sections.push(main);
        if self.all_moves && self.analyses.len() > 1 {
            document
                .sections
                .extend(self.analyses.iter().map(|analysis| {
                    position::section(&Line::new(analysis.position().clone()), analysis, true)
                }));
        }
        document
    }

    fn json(&self, notes: &[String]) -> String {
        if self.is_whole_line {
            let report = LineReport::new(self.line, self.analyses, self.forecast);
            return json::line_with_notes(&report, notes);
        }
        let report = PositionAndForecast {
            position: PositionReport::new(&self.analyses[0], None),
            forecast: (self.forecast).map(|forecast| ForecastReport::new(self.line, forecast)),
        };
        json::line_with_notes(&report, notes)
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
        blocks.extend(
            Side::BOTH.map(|side| Block::Paragraph(totals.in_words(side, self.forecast.is_none()))),
        );
        blocks.extend(likeliest_trap(self.analyses).map(Block::Paragraph));
        let opening = self
            .line
            .end()
            .opening()
            .filter(|_| self.forecast.is_none());
        blocks.extend(opening.map(|opening| Block::Paragraph(forecast::opening_in_words(opening))));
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
