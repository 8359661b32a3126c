//! A review's formats, and its games with the player's mistakes and finds marked in them.

use super::{document, homework, json::ReviewReport, wording};
use crate::{
    chess::{
        pgn::Game,
        score::{Mover, Score},
    },
    input::left_out::LeftOut,
    metric::stakes,
    report::{
        annotation,
        document::{Document, Viewer},
        format::Report,
        json,
        mistake_pgn::MistakeAnnotation,
        phrases::out_of_100,
        playthrough::Playthrough,
    },
    study::{
        departures::Departures,
        review::{Review, ReviewedGame},
    },
};

pub(crate) struct Reviewed {
    pub review: Review,
    pub left_out: LeftOut,
    /// Only with a repertoire.
    pub departures: Option<Departures>,
}

impl Report for Reviewed {
    fn document(&self) -> Document {
        let games = self.review.games.iter().map(playthrough);
        document::whole(
            &self.review,
            self.departures.as_ref(),
            Viewer::new(games.collect()),
        )
    }

    fn json(&self, notes: &[String]) -> String {
        json::line(&ReviewReport::new(
            &self.review,
            &self.left_out,
            self.departures.as_ref(),
            notes,
        ))
    }

    fn pgn(&self, _: &[String]) -> Vec<Game> {
        self.review.games.iter().map(annotated).collect()
    }
}

impl Reviewed {
    /// PGN, with a chapter for each puzzle.
    pub(crate) fn homework(&self) -> String {
        homework::write(&self.review, self.departures.as_ref())
    }
}

fn annotated(reviewed: &ReviewedGame) -> Game {
    let mut game = reviewed.played.game.clone();
    for one in &reviewed.moves {
        let nodes = &mut game.main_line.nodes[one.ply..];
        match &one.moment {
            Some(moment) if moment.verdict.is_mistake() => {
                MistakeAnnotation::new(wording::mistake(moment)).add_to(nodes);
            }
            Some(moment) => {
                nodes[0].comments.push(wording::find(moment));
                annotation::add_glyph(&mut nodes[0], Some(annotation::GOOD_MOVE));
            }
            None => {}
        }
    }
    game
}

pub(in crate::report) fn playthrough(game: &ReviewedGame) -> Playthrough {
    let played = &game.played;
    let mut playthrough =
        Playthrough::titled(&annotated(game), &wording::game(played), played.side);
    for one in &game.moves {
        if let Some(step) = playthrough.step_at("", one.ply + 1) {
            let eval = Score::<Mover>::new(one.eval).for_white(played.side.colour());
            let marks = playthrough.marks(step);
            marks.eval = Some(eval.to_string());
            marks.lead = Some(stakes::winning_chance(eval).round() as u8);
            marks.gauge = Some(out_of_100(one.expected.iter().sum()));
        }
    }
    playthrough
}
