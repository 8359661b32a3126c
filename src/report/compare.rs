//! What `compare` found: one table of the lines, a plot, and each line's critical positions.

use serde::Serialize;
use shakmaty::{Chess, Position};

use super::{
    document::{
        Block, Cell, Column, Document, Link, Plot, PlotPoint, Section, Table, Text, Viewer,
    },
    forecast::{self, ForecastReport},
    format::Report,
    json,
    lines::{numbered, with_its_line},
    mistake::Mistake,
    mistake_pgn::MistakeAnnotation,
    phrases::{count, percent},
    playthrough::Playthrough,
    position::{OpeningReport, SCHEMA, eval_cell, words},
    spreadsheet,
};
use crate::{
    chess::{
        continuation, fen, notation,
        openings::Opening,
        pgn::{Game, Node, Variation},
        score::Eval,
    },
    engine::evaluator::Work,
    metric::rounded,
    study::{
        compare::{ComparedLine, Comparison},
        forecast::{Critical, Forecast},
    },
};

const COLUMNS: &[Column] = &[
    Column::words("Line"),
    Column::numbers("Eval"),
    Column::numbers("Index"),
    Column::numbers("White"),
    Column::numbers("Black"),
    Column::numbers("Chance"),
    Column::words("Critical moment"),
];
const CSV_COLUMNS: [&str; 18] = [
    "line",
    "eco",
    "opening",
    "moves",
    "fen",
    "eval",
    "mate",
    "rating",
    "plies",
    "index",
    "index_error",
    "white_mistakes",
    "black_mistakes",
    "chance_now",
    "chance_then",
    "critical_path",
    "critical_trap",
    "critical_best",
];
/// A line is called by so many of its last moves at most.
const PLIES_IN_A_LABEL: usize = 6;

#[derive(Serialize)]
#[cfg_attr(
    feature = "server",
    derive(schemars::JsonSchema),
    schemars(rename = "Compare")
)]
pub(crate) struct CompareReport {
    schema: u32,
    complete: bool,
    lines: Vec<ComparedLineReport>,
    notes: Vec<String>,
    work: Work,
}

#[derive(Serialize)]
#[cfg_attr(
    feature = "server",
    derive(schemars::JsonSchema),
    schemars(rename = "ComparedLine")
)]
struct ComparedLineReport {
    san: Vec<String>,
    /// At its end.
    fen: String,
    eval: Option<Eval>,
    opening: Option<OpeningReport>,
    forecast: Option<ForecastReport>,
}

impl Report for Comparison {
    fn document(&self) -> Document {
        let title = match &self.after {
            Some(line) if line.moves().is_empty() => "The moves compared".to_owned(),
            Some(line) => format!("The moves after {}", line.numbered_moves()),
            None => String::new(),
        };
        let mut lead = Vec::from_iter(self.lines.first().map(method));
        if self.unfinished > 0 {
            let left = count(self.unfinished as u64, "line");
            lead.push(format!(
                "The comparison was stopped, with {left} still to do."
            ));
        }
        let mut sections = Vec::from_iter((!self.lines.is_empty()).then(|| self.overview()));
        sections.extend(
            (1..)
                .zip(&self.lines)
                .map(|(number, one)| self.section(number, one)),
        );
        Document {
            title,
            lead,
            sections,
            ..Document::default()
        }
    }

    #[cfg(feature = "server")]
    fn name(&self) -> String {
        let labels = Vec::from_iter(self.lines.iter().map(|one| self.label(one)));
        self.after.as_ref().map_or_else(
            || crate::text::excerpt(&labels.join("; ")),
            |_| self.document().title,
        )
    }

    fn json(&self, notes: &[String]) -> String {
        let line = |one: &ComparedLine| ComparedLineReport {
            san: continuation::sans(one.line.start(), one.line.moves().iter().copied()),
            fen: fen::write(one.line.end_position()),
            eval: one.end.eval(),
            opening: OpeningReport::at(&one.end.state),
            forecast: (one.forecast.as_ref()).map(|found| ForecastReport::new(&one.line, found)),
        };
        json::line(&CompareReport {
            schema: SCHEMA,
            complete: self.unfinished == 0,
            lines: self.lines.iter().map(line).collect(),
            notes: notes.to_vec(),
            work: self.work,
        })
    }

    /// A chapter for each line, which goes on to its critical positions.
    fn pgn(&self, _: &[String]) -> Vec<Game> {
        let chapter = |one: &ComparedLine| {
            let mut game = Game::of(&one.line);
            game.tags = vec![("Event".to_owned(), self.label(one))];
            game.name_opening();
            if let Some(found) = &one.forecast {
                game.main_line.introduction.push(summary(found));
                for critical in &found.critical {
                    add_critical(&mut game.main_line.nodes, critical);
                }
            }
            game
        };
        self.lines.iter().map(chapter).collect()
    }

    fn csv(&self) -> Option<String> {
        let mut text = Vec::new();
        spreadsheet::write_row(CSV_COLUMNS.into_iter(), &mut text).ok()?;
        for one in &self.lines {
            let cells = self.csv_row(one);
            spreadsheet::write_row(cells.iter().map(String::as_str), &mut text).ok()?;
        }
        String::from_utf8(text).ok()
    }
}

impl Comparison {
    /// A line's name, with the moves that go on from it. Among the moves of one position, the move comes first.
    fn label(&self, one: &ComparedLine) -> String {
        let (start, moves) = (one.line.start(), one.line.moves());
        let from = |ply: usize| numbered(&continuation::after(start, &moves[..ply]), &moves[ply..]);
        if let Some(after) = &self.after {
            let name =
                Opening::at(one.line.end_position()).map(|opening| format!(" {}", opening.name));
            return from(after.moves().len()) + &name.unwrap_or_default();
        }
        let named = (0..=moves.len()).rev().find_map(|ply| {
            Some((
                ply,
                Opening::at(&continuation::after(start, &moves[..ply]))?,
            ))
        });
        let first_shown = moves.len().saturating_sub(PLIES_IN_A_LABEL);
        match named {
            Some((ply, opening)) if ply == moves.len() => opening.name.to_owned(),
            Some((ply, opening)) if ply >= first_shown => {
                format!("{}, {}", opening.name, from(ply))
            }
            Some((_, opening)) => format!("{}, up to {}", opening.name, from(moves.len() - 1)),
            None if !moves.is_empty() => from(first_shown),
            None if *start == Chess::new() => "The starting position".to_owned(),
            None => fen::write(start),
        }
    }

    fn overview(&self) -> Section {
        let rows = (1..)
            .zip(&self.lines)
            .map(|(number, one)| self.row(number, one));
        let mut blocks = vec![Block::Table(Table::new("Lines", COLUMNS, rows.collect()))];
        blocks.extend(self.ranking().into_iter().map(Block::paragraph));
        if let Some(found) = self.lines.iter().find_map(|one| one.forecast.as_ref()) {
            let points = (1..)
                .zip(&self.lines)
                .filter_map(|(number, one)| self.point(number, one));
            blocks.push(Block::Plot(Plot::new(points.collect())));
            blocks.extend(
                [
                    format!("White, Black: each side's mistakes in {}.", forecast::scope(found)),
                    "Index: their sum over that of a usual game. Chance: White's, by the engine and in practice.".to_owned(),
                ]
                .map(|words| Block::Paragraph(Text::faint(words))),
            );
        }
        Section {
            blocks,
            ..Section::default()
        }
    }

    fn row(&self, number: usize, one: &ComparedLine) -> Vec<Cell> {
        let found = one.forecast.as_ref();
        let index = found.map(|found| {
            Text::strong(format!("{:.2}", found.index())) + format!(" ± {:.2}", found.index_error())
        });
        let chance = found.map(|found| {
            format!(
                "{} to {}",
                percent(found.chance_now),
                percent(found.chance_then)
            )
        });
        let critical = found.and_then(|found| found.critical.first());
        vec![
            Cell::new(format!("{number}) {}", self.label(one)))
                .sorted_by(Some(number as f64))
                .linked(Some(Link::Section(format!("line-{number}")))),
            one.end.eval().map_or_else(|| Cell::new("over"), eval_cell),
            Cell::new(index).sorted_by(found.map(Forecast::index)),
            Cell::number(found.map(|found| found.mistakes.white)),
            Cell::number(found.map(|found| found.mistakes.black)),
            Cell::new(chance).sorted_by(found.map(|found| found.chance_then)),
            Cell::new(critical.map(|critical| {
                forecast::trap_name(critical) + format!(" {}", forecast::place(&one.line, critical))
            })),
        ]
    }

    fn point(&self, number: usize, one: &ComparedLine) -> Option<PlotPoint> {
        let found = one.forecast.as_ref()?;
        Some(PlotPoint {
            number,
            label: self.label(one),
            pawns: f64::from(one.end.eval()?.clamped_centipawns()) / 100.0,
            index: found.index(),
            error: found.index_error(),
        })
    }

    /// From the sharpest on, in groups whose lines do not differ by more than the error.
    fn ranking(&self) -> Vec<String> {
        let numbered = (1..).zip(&self.lines);
        let mut ranked = Vec::from_iter(
            numbered.filter_map(|(number, one)| Some((number, one, one.forecast.as_ref()?))),
        );
        ranked.retain(|(_, one, _)| one.end.eval().is_some());
        ranked.sort_by(|a, b| b.2.index().total_cmp(&a.2.index()));
        let [(_, sharpest, highest), (_, _, second), ..] = ranked[..] else {
            return Vec::new();
        };
        let mut sentences = Vec::new();
        if highest.differs_from(second) {
            sentences.push(format!("The sharpest is {}.", self.label(sharpest)));
        }
        let mut told = 0;
        for (first, (_, _, top)) in ranked.iter().enumerate() {
            let alike = ranked[first..]
                .iter()
                .take_while(|other| !top.differs_from(other.2));
            let mut numbers = Vec::from_iter(alike.map(|other| other.0));
            let end = first + numbers.len();
            numbers.sort_unstable();
            if let [others @ .., last] = &numbers[..]
                && !others.is_empty()
                && end > told
            {
                let others = Vec::from_iter(others.iter().map(usize::to_string)).join(", ");
                sentences.push(format!(
                    "Lines {others} and {last} do not differ in sharpness by more than the error."
                ));
                told = end;
            }
        }
        sentences
    }

    fn section(&self, number: usize, one: &ComparedLine) -> Section {
        let line = &one.line;
        let mut viewer = Viewer::new(vec![Playthrough::new(&Game::of(line))]);
        viewer.opens_at = Some(viewer.link(0, line.moves(), &[], &[]));
        let mut blocks = vec![Block::Paragraph(match line.moves() {
            [] => words::fen_of(&one.end),
            _ => Text::faint(line.numbered_moves()),
        })];
        if let Some(found) = &one.forecast {
            let positions = forecast::critical_positions(line, found, &mut viewer);
            blocks.push(Block::List(positions.cut_in_text_at(1)));
        }
        Section {
            is_detail: false,
            id: format!("line-{number}"),
            heading: format!("{number}) {}", self.label(one)),
            viewer: Some(viewer),
            blocks,
        }
    }

    fn csv_row(&self, one: &ComparedLine) -> [String; CSV_COLUMNS.len()] {
        let (opening, found) = (one.end.state.opening(), one.forecast.as_ref());
        let figure =
            |of: fn(&Forecast) -> f64| spreadsheet::cell(found.map(|found| rounded(of(found), 3)));
        let critical = found.and_then(|found| found.critical.first());
        let san = |of: fn(&Critical) -> shakmaty::Move| {
            spreadsheet::cell(critical.map(|one| notation::san(one.state.position(), of(one))))
        };
        let [pawns, mate] = spreadsheet::eval_cells(one.end.eval());
        [
            self.label(one),
            spreadsheet::cell(opening.map(|opening| opening.eco)),
            spreadsheet::cell(opening.map(|opening| opening.name)),
            one.line.numbered_moves(),
            fen::write(one.line.end_position()),
            pawns,
            mate,
            figure(|found| found.player.rating.into()),
            figure(|found| found.plies as f64),
            figure(Forecast::index),
            figure(Forecast::index_error),
            figure(|found| found.mistakes.white),
            figure(|found| found.mistakes.black),
            figure(|found| found.chance_now),
            figure(|found| found.chance_then),
            spreadsheet::cell(critical.map(|critical| numbered(one.line.start(), &critical.path))),
            san(|critical| critical.trap.legal),
            san(|critical| critical.trap.best().legal),
        ]
    }
}

fn method(one: &ComparedLine) -> String {
    format!("{} at {}.", one.end.engine, words::limit(&one.end))
}

fn summary(found: &Forecast) -> String {
    format!(
        "Index {:.2}: in {}, White makes {:.2} mistakes and Black {:.2}.",
        found.index(),
        forecast::scope(found),
        found.mistakes.white,
        found.mistakes.black
    )
}

/// Adds the way to the position, the right move, and the tempting one as a variation beside it.
fn add_critical(nodes: &mut Vec<Node>, critical: &Critical) {
    let (position, trap) = (critical.state.position(), &critical.trap);
    let (nodes, index) = follow(
        nodes,
        0,
        &[&critical.path[..], &[trap.best().legal]].concat(),
    );
    let side = position.turn().fold_wb("White", "Black");
    (nodes[index].comments).push(format!(
        "{side} goes wrong here {} of the time.",
        percent(critical.risk)
    ));
    let mut tempting = Node::all(&with_its_line(trap));
    MistakeAnnotation::without_lines(Mistake::new(position, trap), false).add_to(&mut tempting);
    nodes[index].alternatives.push(Variation {
        introduction: Vec::new(),
        nodes: tempting,
    });
}

/// Goes along the moves from a node on, adds those that are new, and gives the line and the index of the last.
fn follow<'a>(
    nodes: &'a mut Vec<Node>,
    index: usize,
    moves: &[shakmaty::Move],
) -> (&'a mut Vec<Node>, usize) {
    let played = Some(moves[0]);
    if index == nodes.len() {
        nodes.extend(Node::all(&moves[..1]));
    }
    if nodes[index].played != played {
        let alternatives = &mut nodes[index].alternatives;
        let known = alternatives
            .iter()
            .position(|line| line.nodes[0].played == played);
        let place = known.unwrap_or_else(|| {
            alternatives.push(Variation::default());
            alternatives.len() - 1
        });
        return follow(&mut alternatives[place].nodes, 0, moves);
    }
    match &moves[1..] {
        [] => (nodes, index),
        rest => follow(nodes, index + 1, rest),
    }
}
