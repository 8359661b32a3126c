//! Lines side by side: how sound each is, and how sharp.

use shakmaty::Move;

use super::{explorer::Explorer, forecast::Forecast};
use crate::{
    analysis::{Analysis, Effort, News},
    chess::{line::Line, openings::Opening},
    engine::evaluator::Work,
    error::Result,
    human::Player,
    metric::classify::Class,
};

/// Each takes some seconds, and a longer table helps nobody to choose.
const MOST_CHOICES: usize = 8;
/// A move that so many play is compared even if it is not sound.
const POPULAR: f64 = 0.1;

#[derive(Default)]
pub(crate) struct Comparison {
    /// In the order in which they were given.
    pub lines: Vec<ComparedLine>,
    /// The moves after which the lines are the choices, if they were not given.
    pub after: Option<Line>,
    /// So many more lines were wanted when it was stopped.
    pub unfinished: usize,
    pub work: Work,
}

pub(crate) struct ComparedLine {
    pub line: Line,
    /// Of its end, for the eval.
    pub end: Analysis,
    pub forecast: Option<Forecast>,
}

/// What to compare.
pub(crate) enum Lines {
    Given(Vec<Line>),
    /// The sound or popular moves at its end.
    MovesAfter(Box<Line>),
    VariationsOf(&'static Opening),
}

impl Comparison {
    /// Adds one line after another, so it may be dropped at any moment. `on_line` is told how many
    /// are done, of how many.
    pub(crate) async fn run(
        &mut self,
        explorer: &Explorer<'_>,
        lines: Lines,
        player: Player,
        plies: usize,
        on_line: impl Fn(usize, usize),
    ) -> Result<()> {
        self.unfinished = 1;
        let lines = match lines {
            Lines::Given(lines) => lines,
            Lines::VariationsOf(opening) => {
                let variations = opening.variations().into_iter();
                variations.take(MOST_CHOICES).map(Line::of).collect()
            }
            Lines::MovesAfter(line) => choices(explorer, self.after.insert(*line), player).await?,
        };
        self.unfinished = lines.len();
        for line in lines {
            on_line(self.lines.len(), self.lines.len() + self.unfinished);
            let mut end = explorer
                .analyse(explorer.analyser, &line.end(), &[])
                .await?;
            let forecast = Forecast::make(explorer, &line, &mut end, player, plies).await?;
            if let Some(forecast) = &forecast {
                (explorer.requester).tell(|| News::Index(Box::new(line.clone()), forecast.index()));
            }
            self.lines.push(ComparedLine {
                line,
                end,
                forecast,
            });
            self.unfinished -= 1;
            self.work = explorer.work();
        }
        Ok(())
    }
}

/// The best move, the popular ones, and the likeliest of the other sound ones.
async fn choices(explorer: &Explorer<'_>, line: &Line, player: Player) -> Result<Vec<Line>> {
    let analyser = explorer.analyser.for_player(Some(player));
    let every_move = Effort {
        finds_traps: false,
        ..Effort::EVERY_MOVE
    };
    let analysis = explorer
        .analyse(&analyser.with_effort(every_move), &line.end(), &[])
        .await?;
    let chance = |legal: Move| analysis.chance_of(legal).unwrap_or(0.0);
    let mut moves = Vec::from_iter(&analysis.moves);
    moves.retain(|one| one.class == Class::Ok || chance(one.legal) >= POPULAR);
    moves.sort_by(|a, b| chance(b.legal).total_cmp(&chance(a.legal)));
    if let Some(best) = moves.iter().position(|one| one.better.is_none()) {
        moves.swap(best, best.min(MOST_CHOICES - 1));
    }
    let longer = moves.into_iter().take(MOST_CHOICES).map(|one| {
        let mut longer = line.clone();
        longer.push(one.legal).map(|()| longer)
    });
    longer.collect()
}
