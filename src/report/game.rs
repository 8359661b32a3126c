//! The parts of a document that a line, a batch's record and a found line share: the game on its
//! board with the verdicts marked, a row for each position, and entries for the notable ones.

use shakmaty::Move;

use super::{
    document::{Cell, Column, Entry, Link, Table, Text, Viewer},
    lines::with_its_line,
    phrases::{out_of_100, percent},
    playthrough::Playthrough,
    position::{
        class_cell, eval_cell, loss_cell,
        words::{self, Ply},
    },
};
use crate::{
    analysis::Analysis,
    chess::{line::Line, pgn::Game},
    metric::classify::Class,
};

const COLUMNS: &[Column] = &[
    Column::words("Played"),
    Column::words("Class"),
    Column::numbers("Loss"),
    Column::numbers("Eval"),
    Column::numbers("Eval after").page_only(),
    Column::numbers("Ok"),
    Column::numbers("Inacc."),
    Column::numbers("Bad"),
    Column::numbers("Sharpness"),
    Column::numbers("Risk"),
    Column::numbers("Complexity"),
    Column::numbers("WDL"),
    Column::numbers("Fragility"),
    Column::words("Flags"),
    Column::words("Why").page_only(),
];

/// A game that is marked with its verdicts as its positions pass.
pub(super) struct JudgedGame {
    pub playthrough: Playthrough,
    rows: Vec<Vec<Cell>>,
    /// The step of the first position, and what the chart's bars measure.
    first: Option<(usize, &'static str)>,
}

/// Each analysis with the move that the line plays there.
pub(super) fn plies<'a>(
    analyses: impl IntoIterator<Item = &'a Analysis>,
    moves: &[Move],
) -> Vec<Ply<'a>> {
    let ply = |(index, analysis)| Ply::new(analysis, moves.get(index).copied());
    analyses.into_iter().enumerate().map(ply).collect()
}

impl JudgedGame {
    pub(super) fn new(game: &Game) -> Self {
        Self {
            playthrough: Playthrough::new(game),
            rows: Vec::new(),
            first: None,
        }
    }

    /// The plies are the line's last ones. A position's step is its index in the line.
    pub(super) fn of_line(line: &Line, plies: &[Ply]) -> Self {
        let mut game = Self::new(&Game::of(line));
        let first = line.moves().len() + 1 - plies.len();
        for (step, &ply) in (first..).zip(plies) {
            game.add(ply, step, None);
        }
        game
    }

    /// `step` is the position's in the playthrough. Off the main line, `variation` has the moves
    /// that lead to it.
    pub(super) fn add(&mut self, ply: Ply, step: usize, variation: Option<&str>) {
        let analysis = ply.analysis;
        let gauge = analysis.unscored().map_or("sharpness", |_| "risk");
        self.first.get_or_insert((step, gauge));
        let marks = self.playthrough.marks(step);
        marks.eval = analysis.eval().map(|eval| eval.to_string());
        marks.lead = Some(words::lead(analysis));
        marks.gauge =
            (words::gauge(analysis).map(out_of_100)).filter(|_| analysis.poses_a_problem());

        let after = (ply.verdict()).and_then(|played| self.playthrough.child(step, played.legal));
        if let Some(after) = after {
            self.mark_played(ply, step, after);
        }
        let link = Link::to(0, &self.playthrough, after.unwrap_or(step), &[]);
        self.rows.push(row(ply, variation, link));
    }

    fn mark_played(&mut self, ply: Ply, step: usize, after: usize) {
        let mistake = ply.mistake().map(|mistake| mistake.verdict);
        let marks = self.playthrough.marks(after);
        // This also clears the game's own mark, which must not pass for ours.
        marks.class = mistake.map(|verdict| verdict.class);
        marks.remark = ply.remark().unwrap_or_default();
        let Some(verdict) = mistake else { return };
        let mut better = with_its_line(verdict.best());
        if verdict.is_error() {
            self.playthrough.follow(step, &with_its_line(verdict), true);
        } else {
            better.truncate(1);
        }
        self.playthrough.add_engine_line(step, &better, Class::Ok);
    }

    pub(super) fn link(&self, ply: Ply, step: usize) -> Link {
        Link::to(0, &self.playthrough, step, &ply.arrows())
    }

    /// The board, and the table of every position.
    pub(super) fn finish(self) -> (Viewer, Table) {
        let (step, gauge) = self.first.unwrap_or((0, "sharpness"));
        let viewer = Viewer {
            opens_at: Some(Link::to(0, &self.playthrough, step, &[])),
            games: vec![self.playthrough],
            gauge,
        };
        (viewer, Table::new("Every position", COLUMNS, self.rows))
    }
}

fn row(ply: Ply, variation: Option<&str>, link: Link) -> Vec<Cell> {
    let analysis = ply.analysis;
    let played = ply.verdict();
    let name = Text::from(ply.name()) + variation.map(|moves| format!(" (in {moves})"));
    let counts = analysis.counts();
    let count = |count: usize| Cell::new((!analysis.is_over()).then(|| count.to_string()));
    let risk = analysis.risk.as_ref().map(|risk| risk.blunder);
    let metrics = analysis.metrics;
    let eval_after = played.map(|played| analysis.for_white(played.score));
    vec![
        Cell::new(name).linked(Some(link)),
        played.map(class_cell).unwrap_or_default(),
        played.map(loss_cell).unwrap_or_default(),
        analysis.eval().map(eval_cell).unwrap_or_default(),
        eval_after.map(eval_cell).unwrap_or_default(),
        count(counts.ok),
        count(counts.inaccurate),
        count(counts.bad),
        Cell::new(analysis.sharpness().map(|_| words::sharpness_bar(analysis))),
        Cell::new(risk.map(|risk| risk_in_a_row(analysis, risk))).sorted_by(risk),
        Cell::number(metrics.map(|metrics| metrics.complexity)),
        Cell::number(metrics.and_then(|metrics| metrics.wdl_sharpness)),
        Cell::new(metrics.map(|metrics| format!("{:.3}", metrics.fragility))),
        Cell::new(ply.status()),
        Cell::new(ply.mistake().map(|mistake| mistake.comment(true))),
    ]
}

/// Without a sharpness, the risk gets the bar.
fn risk_in_a_row(analysis: &Analysis, risk: f64) -> Text {
    let bar = analysis
        .unscored()
        .map(|_| Text::from(" ") + Text::bar(risk));
    Text::from(percent(risk)) + bar
}

fn in_variation(variation: Option<&str>) -> Option<String> {
    variation.map(|moves| format!("; in the line {moves}"))
}

/// The entry on the move that was played, if it is a mistake.
pub(super) fn mistake_entry(ply: Ply, variation: Option<&str>) -> Option<Entry> {
    let mistake = ply.mistake()?;
    let entry = Entry::new(ply.headline(mistake) + in_variation(variation));
    Some(Entry {
        caption: ply.caption(),
        ..entry.detail(mistake.details())
    })
}

/// How hard a position is, how it was played, and which moves are good.
pub(super) fn position_entry(ply: Ply, variation: Option<&str>) -> Entry {
    let analysis = ply.analysis;
    let risk = analysis.risk.as_ref();
    let played = ply.verdict().map(|played| {
        Text::from("played ") + Text::of_class(played.class, played.class.name()) + "; "
    });
    let facts = words::sharpness_bar(analysis)
        + risk.map(|risk| format!("  risk {:>3}", percent(risk.blunder)))
        + "  "
        + played
        + format!("good: {}", words::good_moves(analysis))
        + words::table_verdict(analysis).map(|said| format!("; {said}"))
        + in_variation(variation);
    Entry {
        facts,
        caption: ply.caption(),
        ..Entry::new(ply.name())
    }
}
