//! The task of comparing lines.

use super::{
    analyse::checked_plies,
    options::Options,
    sources::{Source, Sources, remarks},
    study::{Found, POSITION_BYTES, Study, StudyRequest},
    task::{Control, Progress},
    workbench::Workbench,
};
use crate::{
    analysis::{Analyser, Effort},
    chess::{dialect::Dialect, language::Language, line::Line, openings, typed},
    engine::evaluator::Work,
    error::{Error, Result, refuse},
    human::Player,
    input::Assumptions,
    note::setting,
    study::{
        compare::{Comparison, Lines},
        explorer::Explorer,
        forecast::FORECAST,
    },
    text::excerpt,
};

/// A Lichess study holds no more, and each takes some seconds.
const MOST_LINES: usize = 64;

/// One line as it was typed, or a file with a line for each game.
pub(crate) enum LineSource {
    Typed(String),
    File(Source),
}

pub(crate) struct CompareRequest {
    pub lines: Vec<LineSource>,
    /// The choices after this line are compared instead.
    pub after: Option<LineSource>,
    pub ahead: Option<usize>,
    pub language: Option<Language>,
}

pub(crate) struct Compare {
    analyser: Analyser,
    lines: Lines,
    player: Player,
    plies: usize,
}

impl StudyRequest for CompareRequest {
    type Study = Compare;

    fn check(&self) -> Result<()> {
        if self.lines.is_empty() == self.after.is_none() {
            refuse!(
                "give either the lines to compare, or one line with {}",
                setting("after")
            );
        }
        checked_plies(self.ahead, FORECAST.usual_plies).map(drop)
    }

    async fn read(
        self,
        analyser: Analyser,
        _: &Options,
        workbench: &Workbench,
        control: &Control,
    ) -> Result<Compare> {
        let mut given = Vec::new();
        for source in self.lines.iter().chain(&self.after) {
            given.extend(self.lines_of(source, workbench, control).await?);
            if given.len() > MOST_LINES {
                refuse!("at most {MOST_LINES} lines can be compared at once");
            }
        }
        let lines = match (&self.after, &given[..]) {
            (_, []) => refuse!("there is no line to compare"),
            (None, _) => Lines::Given(given),
            (Some(source), [line]) => choices_after(source, line)?,
            (Some(_), _) => refuse!("{} takes one line, not {}", setting("after"), given.len()),
        };

        Ok(Compare {
            player: analyser.player_or_anyone(),
            plies: checked_plies(self.ahead, FORECAST.usual_plies)?,
            analyser,
            lines,
        })
    }
}

impl CompareRequest {
    async fn lines_of(
        &self,
        source: &LineSource,
        workbench: &Workbench,
        control: &Control,
    ) -> Result<Vec<Line>> {
        let file = match source {
            LineSource::File(file) => file.clone(),
            LineSource::Typed(text) => {
                let may_be_split = self.lines.len() > 1 && !text.contains(' ');
                let hint = if may_be_split {
                    " (a line of several words needs quotes)"
                } else {
                    ""
                };
                let reading = typed::read_in(None, text, false, Dialect::typed(self.language))
                    .map_err(|fault| {
                        Error::Input(format!(
                            "in \"{}\"{hint}: {}",
                            excerpt(text),
                            remarks::cause(&fault)
                        ))
                    })?;
                (control.notes).warn_of(reading.doubts.into_iter().map(remarks::doubt));
                return Ok(vec![typed::main_line(reading.game)?]);
            }
        };
        let sources = Sources {
            list: vec![file],
            assumptions: Assumptions {
                language: self.language,
                ..Assumptions::default()
            },
            ..Sources::default()
        };
        let notes = control.notes.clone();
        let reading =
            sources.fold_while(None, workbench, control, Vec::new(), move |lines, found| {
                let nodes = &found.record.game.main_line.nodes;
                if nodes.iter().any(|node| !node.alternatives.is_empty()) {
                    notes.warn("Only each game's main line is compared, and not its variations.");
                }
                lines.push(found.record.game.line());
                lines.len() <= MOST_LINES
            });
        reading.await
    }
}

/// After a family's name, its main variations. After any other line, the moves at its end.
fn choices_after(source: &LineSource, line: &Line) -> Result<Lines> {
    if let LineSource::Typed(text) = source
        && let Ok(Some(opening)) = openings::named(text)
        && Line::of(opening).moves() == line.moves()
        && opening.family() == opening.name
        && opening.variations().len() > 1
    {
        return Ok(Lines::VariationsOf(opening));
    }
    if line.end().choices() == 0 {
        refuse!("the game is over after these moves, so there is no move to compare");
    }
    Ok(Lines::MovesAfter(Box::new(line.clone())))
}

impl Study for Compare {
    type Found = Comparison;

    async fn run(self, control: &Control) -> Result<Comparison> {
        // Only each line's eval is shown, and not its moves.
        let analyser = self.analyser.with_effort(Effort::PLAYED_MOVES);
        let explorer = Explorer::new(&analyser, control.requester(), &|_, _| {});
        let on_line = |done: usize, of: usize| {
            control.report(Progress::Reached {
                done: done as u64,
                of: of as u64,
            })
        };
        let mut comparison = Comparison::default();
        let comparing = comparison.run(&explorer, self.lines, self.player, self.plies, on_line);
        control.unless_stopped(comparing).await.transpose()?;
        Ok(comparison)
    }
}

impl Found for Comparison {
    fn work(&self) -> Work {
        self.work
    }

    fn bytes(&self) -> usize {
        self.lines.len() * (1 + FORECAST.critical_positions) * POSITION_BYTES
    }
}
