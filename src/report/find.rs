//! The lines that `find` found, as text, PGN and HTML.

use shakmaty::{Chess, Position};

use super::{
    annotation, html,
    phrases::{describe_trap, good_moves, numbered, percent},
    style::{STRONG, paint},
};
use crate::{
    analysis::{
        find::reports::{FindReport, FoundLine},
        reports::Trap,
    },
    chess::{
        line::Line,
        notation,
        pgn::{self, Game, Node, Variation},
        state::Status,
    },
};

/// Why there is no line, if there is none.
pub(crate) fn why_empty(report: &FindReport) -> Option<String> {
    report.lines.is_empty().then(|| match report.status {
        Status::Playing if report.complete => format!(
            "No line stays within a loss of {} pawns without repeating a position.",
            report.max_loss
        ),
        Status::Playing => "The search was stopped before it had a line.".to_owned(),
        _ => "The game is over, so there is no line to find.".to_owned(),
    })
}

fn moves(line: &FoundLine) -> String {
    numbered(&line.positions[0], 0, &line.san)
}

fn verdict(line: &FoundLine) -> String {
    let (ours, theirs) = (line.burden.ours, line.burden.theirs);
    let burden = match &line.positions[0].risk {
        Some(risk) => format!(
            "At {}, they go wrong {} of the time, we {}",
            risk.rating,
            percent(theirs),
            percent(ours)
        ),
        None => format!("Their burden {theirs:.2}, ours {ours:.2}"),
    };
    let eval = line.eval.map_or(String::new(), |eval| format!("Eval {eval}. "));
    format!("{eval}{burden}. We give up {:.2}.", line.loss)
}

pub(crate) fn text(report: &FindReport) -> String {
    if let Some(why) = why_empty(report) {
        return why + "\n";
    }
    let mut text =
        format!("Lines for {} that give up at most {} pawns", report.side.name(), report.max_loss);
    text += if report.complete { "\n" } else { " (the best so far: the search was stopped)\n" };
    for (rank, line) in (1..).zip(&report.lines) {
        text += &format!("\n{rank:>2})  {}\n     {}\n", paint(STRONG, moves(line)), verdict(line));
        let Some(critical) = &line.critical else { continue };
        let position = &line.positions[critical.ply];
        text += &format!(
            "     Critical at {} good: {}\n       {}\n",
            position.move_number(),
            good_moves(position),
            position.fen
        );
        text.extend(
            critical
                .mistake
                .iter()
                .map(|mistake| format!("     Tempting: {}\n", describe_trap(position, mistake))),
        );
    }
    text
}

pub(crate) fn html(report: &FindReport) -> String {
    let sections = (1..).zip(&report.lines).map(|(rank, line)| {
        let mut section =
            html::Section::of_line(rank, format!("{rank}) {}", moves(line)), &line.positions);
        section.notes = vec![verdict(line)];
        section.moments = line
            .traps
            .iter()
            .map(|moment| {
                html::Moment::new(&line.positions[moment.ply], "", moment.mistake.as_slice())
            })
            .collect();
        section
    });
    html::page(&format!("Lines for {}", report.side.name()), why_empty(report), sections)
}

/// One game for each line, from the start of the given moves, which a study takes as chapters.
pub(crate) fn pgn(report: &FindReport, given: &Line) -> String {
    let game = |(rank, line): (usize, &FoundLine)| {
        let mut game = Game::of(given);
        let event = format!("Line {rank} for {}: {}", report.side.name(), moves(line));
        let tags = [
            ("Event", event.as_str()),
            ("Site", "?"),
            ("Date", "????.??.??"),
            ("Round", "?"),
            ("White", "?"),
            ("Black", "?"),
            ("Result", "*"),
            ("Orientation", &report.side.name().to_lowercase()),
        ];
        game.tags = tags.map(|(name, value)| (name.to_owned(), value.to_owned())).into();
        game.main_line.introduction.push(verdict(line));
        let mut position = given.end_position().clone();
        for (ply, mut node) in nodes(&position, &line.san).into_iter().enumerate() {
            let glyph = annotation::glyph(&line.positions[ply], &line.uci[ply]);
            node.glyphs.extend(glyph);
            node.comments.extend(annotation::comment(line.positions.get(ply + 1), glyph));
            node.alternatives.extend(trap_at(line, ply, &position));
            position = pgn::after(&position, node.played).unwrap_or(position);
            game.main_line.nodes.push(node);
        }
        // A variation needs a move to stand beside, so a trap at the end brings the best reply with it.
        let last = line.san.len();
        if let (Some(trap), Some(best)) =
            (trap_at(line, last, &position), line.positions[last].moves.first())
        {
            game.main_line.nodes.extend(
                nodes(&position, [&best.san])
                    .pop()
                    .map(|node| Node { alternatives: vec![trap], ..node }),
            );
        }
        pgn::write_game(&game)
    };
    (1..).zip(&report.lines).map(game).collect()
}

fn trap_at(line: &FoundLine, ply: usize, position: &Chess) -> Option<Variation> {
    let Trap { san, uci, loss, refutation, .. } =
        line.traps.iter().find(|moment| moment.ply == ply)?.mistake.as_ref()?;
    let mut nodes = nodes(position, [san].into_iter().chain(refutation));
    let first = nodes.first_mut()?;
    first.glyphs.extend(annotation::glyph(&line.positions[ply], uci));
    first.comments.push(format!("Tempting, but it loses {loss:.2}."));
    Some(Variation { introduction: Vec::new(), nodes })
}

fn nodes<'a>(start: &Chess, sans: impl IntoIterator<Item = &'a String>) -> Vec<Node> {
    let mut position = start.clone();
    let play = |san: &String| {
        let played = notation::read_move(&position, san).ok()?;
        position.play_unchecked(played);
        Some(Node { played: Some(played), ..Node::default() })
    };
    sans.into_iter().map_while(play).collect()
}
