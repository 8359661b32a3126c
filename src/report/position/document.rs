//! The document of one position: its figures, its traps and its moves.

use super::words::{self, Ply};
use crate::{
    analysis::{Analysis, Metrics, Risk, Verdict},
    chess::{fen, line::Line, notation, pgn::Game, score::Eval},
    metric::classify::Class,
    report::{
        document::{Block, Cell, Column, Link, Section, Table, Text, Viewer},
        lines::with_its_line,
        mistake::loss_in_short,
        phrases::percent,
        playthrough::Playthrough,
    },
};

/// For sorting: a win by tables is above any eval, and a mate above that.
const TABLE_PAWNS: f64 = 500.0;
const MATE_PAWNS: f64 = 1000.0;

const COLUMNS: &[Column] = &[
    Column::numbers("Eval"),
    Column::words("SAN"),
    Column::words("UCI"),
    Column::numbers("Loss"),
    Column::words("Class"),
    Column::numbers("Depth"),
    Column::numbers("Chance"),
];

type Fields = Vec<(&'static str, Text)>;

/// The position at the end of a line.
pub(crate) fn section(line: &Line, analysis: &Analysis, all_moves: bool) -> Section {
    let mut blocks = vec![
        Block::Diagram(fen::write(analysis.position())),
        Block::Fields(fields(analysis)),
    ];
    if !analysis.is_over() {
        let all = move_table("All moves", analysis, analysis.moves.iter());
        if all_moves {
            blocks.push(Block::Table(all));
        } else {
            let good = move_table("Good moves", analysis, analysis.moves_of(Class::Ok));
            blocks.extend([Block::Table(good), all.folded()]);
        }
    }
    let mut game = Playthrough::new(&Game::of(line));
    let link = show_choices(&mut game, line.moves().len(), Ply::new(analysis, None));
    Section {
        viewer: Some(Viewer {
            opens_at: Some(link),
            ..Viewer::new(vec![game])
        }),
        blocks,
        ..Section::default()
    }
}

/// Adds the best move's line and the traps to a game, for a position that is shown on its own.
pub(crate) fn show_choices(game: &mut Playthrough, step: usize, ply: Ply) -> Link {
    let analysis = ply.analysis;
    game.marks(step).eval = analysis.eval().map(|eval| eval.to_string());
    if let Some(best) = analysis.best() {
        game.add_engine_line(step, &with_its_line(best), Class::Ok);
    }
    for trap in words::traps(analysis).filter(|trap| ply.played != Some(Some(trap.legal))) {
        let marks = game.add_engine_line(step, &with_its_line(trap), trap.class);
        marks.remark = words::trap(analysis, trap).to_string();
    }
    Link::to(0, game, step, &ply.arrows())
}

fn fields(analysis: &Analysis) -> Fields {
    let ply = Ply::new(analysis, None);
    let mut fields = vec![
        ("FEN", words::fen_of(analysis)),
        ("Engine", analysis.engine.as_str().into()),
    ];
    fields.splice(
        1..1,
        analysis
            .state
            .opening()
            .map(|opening| ("Opening", opening.to_string().into())),
    );
    let Some(eval) = analysis.eval() else {
        let status = format!("{}. A finished game has no sharpness.", ply.status());
        fields.push(("Status", status.into()));
        return fields;
    };
    let (limit, turn) = (words::limit(analysis), analysis.turn().name());
    fields.push((
        "Eval",
        Text::strong(eval) + format!(" at {limit}, {turn} to move"),
    ));
    if let Some(said) = words::table_verdict(analysis) {
        fields.push((
            "Result",
            format!("{said}, under the fifty-move rule").into(),
        ));
    }
    fields.extend(counts(analysis));
    fields.extend(sharpness(analysis).map(|sharpness| ("Sharpness", sharpness)));
    fields.extend(analysis.risk.iter().flat_map(|one| risk(analysis, one)));
    fields.extend(analysis.metrics.into_iter().flat_map(metrics));
    fields.extend(
        ply.flags()
            .map(|flag| ("Note", words::explain(flag).into())),
    );
    fields
}

fn counts(analysis: &Analysis) -> Fields {
    let counts = analysis.counts();
    let mut fields = vec![("Legal moves", format!("{:>3}", counts.legal).into())];
    if let Some(unscored) = analysis.unscored() {
        let (scored, rest) = (analysis.moves.len(), percent(unscored));
        let scored = format!("{scored:>3}  the likely ones; the rest have {rest} of the chance");
        fields.push(("Scored", scored.into()));
    }
    let mut add = |name, class, count: usize, meaning: &str| {
        fields.push((
            name,
            Text::of_class(class, format!("{count:>3}")) + "  " + meaning,
        ));
    };
    if analysis.best().is_some_and(|best| best.table.is_some()) {
        add("Ok", Class::Ok, counts.ok, "keep the result");
        add("Bad", Class::Bad, counts.bad, "make it worse");
    } else {
        let thresholds = analysis.settings.thresholds;
        let (ok, bad, unit) = (thresholds.ok, thresholds.bad, thresholds.scale.unit());
        let between = format!("lose from {ok} to under {bad}");
        add(
            "Ok",
            Class::Ok,
            counts.ok,
            &format!("lose less than {ok} {unit}"),
        );
        add("Inaccurate", Class::Inaccurate, counts.inaccurate, &between);
        add(
            "Bad",
            Class::Bad,
            counts.bad,
            &format!("lose {bad} or more"),
        );
    }
    fields
}

fn sharpness(analysis: &Analysis) -> Option<Text> {
    let sharpness = analysis.sharpness()?;
    let range = (analysis.sharpness_range)
        .filter(|[low, high]| high - low >= 0.005)
        .map(|[low, high]| format!(", probably {low:.2} to {high:.2} in a deeper search"));
    let figure = Text::strong(format!("{sharpness:.2}")) + " " + Text::bar(sharpness);
    Some(figure + "  bad / (ok + bad)" + range)
}

fn risk(analysis: &Analysis, risk: &Risk) -> Fields {
    let (player, clock) = (risk.player, risk.player.time_control());
    let rating = match player.own_rating().conversion(clock) {
        Some(conversion) => conversion + ",",
        None => player.describe_rating(),
    };
    let chance = Text::strong(percent(risk.blunder))
        + format!(" chance of a bad move at {rating} and {clock}")
        + words::expected_loss(analysis).map(|loss| format!("; expected loss {loss:.2}"));
    let mut fields = vec![("Risk", chance)];
    let others = risk.by_rating.iter().step_by(2);
    let others = Vec::from_iter(others.map(|one| {
        let rating = one.given.map_or(one.rating, |given| given.rating);
        format!("{} at {rating}", percent(one.blunder))
    }));
    if !others.is_empty() {
        let scale = player.given.map(|given| format!(" ({})", given.scale));
        fields.push(("By rating", Text::from(others.join(", ")) + scale));
    }
    for (index, trap) in words::traps(analysis).enumerate() {
        let name = if index == 0 { "Traps" } else { "" };
        fields.push((name, words::trap(analysis, trap)));
    }
    fields
}

fn metrics(metrics: Metrics) -> [(&'static str, Text); 3] {
    let wdl = match metrics.wdl_sharpness {
        Some(sharpness) => format!("{sharpness:.2}"),
        None => "not reported by this engine".to_owned(),
    };
    let complexity = format!("{:.2} (Guid and Bratko)", metrics.complexity);
    let fragility = format!("{:.3} (Barthelemy)", metrics.fragility);
    [
        ("Complexity", complexity.into()),
        ("WDL sharp.", wdl.into()),
        ("Fragility", fragility.into()),
    ]
}

pub(crate) fn move_table<'a>(
    title: &str,
    analysis: &Analysis,
    moves: impl Iterator<Item = &'a Verdict>,
) -> Table {
    let position = analysis.position();
    let row = |verdict: &Verdict| {
        let chance = analysis.chance_of(verdict.legal);
        vec![
            eval_cell(analysis.for_white(verdict.score)),
            Cell::new(notation::san(position, verdict.legal)),
            Cell::new(notation::uci(position, verdict.legal)),
            loss_cell(verdict),
            class_cell(verdict),
            Cell::count(verdict.depth.into()),
            Cell::new(chance.map(percent)).sorted_by(chance),
        ]
    };
    Table::new(title, COLUMNS, moves.map(row).collect())
}

pub(crate) fn eval_cell(eval: Eval) -> Cell {
    Cell::new(eval.to_string()).sorted_by(match eval {
        Eval::Mate(moves) => Some(MATE_PAWNS.copysign(moves.into()) - f64::from(moves)),
        Eval::Cp(centipawns) if eval.is_from_tables() => {
            Some(TABLE_PAWNS.copysign(centipawns.into()))
        }
        Eval::Cp(_) => None,
    })
}

pub(crate) fn loss_cell(verdict: &Verdict) -> Cell {
    let text = loss_in_short(verdict);
    let is_number = text.parse::<f64>().is_ok();
    Cell::new(text).sorted_by((!is_number).then_some(verdict.loss))
}

pub(crate) fn class_cell(verdict: &Verdict) -> Cell {
    let class = verdict.class;
    Cell::new(Text::of_class(class, class.name())).sorted_by(Some((class as u8).into()))
}
