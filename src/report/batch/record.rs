//! A record's section: each side's mistakes and hardest positions, gathered as they pass.

use crate::{
    chess::{
        openings::Opening,
        side::{BySide, Side},
    },
    report::{
        batch::writer::ReadRecord,
        document::{Block, Entry, Link, List, Section, Text},
        game::{self, JudgedGame},
        phrases::count,
        position::{
            self,
            words::{self, Ply},
        },
        summary::{Top, Totals},
    },
    study::batch::PlannedPosition,
};

const HARDEST_FOR_EACH_SIDE: usize = 3;
const INACCURACIES_FOR_EACH_SIDE: usize = 3;
const BOARDS_FOR_EACH_SIDE: usize = 3;

pub(super) struct RecordSection {
    pub totals: Totals,
    /// Only a page has the board, which for a large repertoire takes much memory.
    game: Option<JudgedGame>,
    method: Option<String>,
    /// That of the main line.
    opening: Option<&'static Opening>,
    sides: BySide<Notable>,
    /// A record of one position says all that it has here.
    single: Option<Single>,
}

struct Notable {
    mistakes: Vec<ListedMistake>,
    /// Of the positions in which no mistake was made.
    hardest: Top<Entry>,
}

struct ListedMistake {
    win_loss: f64,
    is_error: bool,
    entry: Entry,
}

struct Single {
    entries: Vec<Entry>,
    on_the_page: Vec<Block>,
    link: Option<Link>,
}

impl RecordSection {
    pub(super) fn new(record: ReadRecord, is_for_a_page: bool) -> Self {
        Self {
            totals: Totals::default(),
            game: is_for_a_page.then(|| JudgedGame::new(&record.record.game)),
            method: None,
            opening: record.record.game.line().end().opening(),
            sides: BySide::new(|_| Notable {
                mistakes: Vec::new(),
                hardest: Top::new(HARDEST_FOR_EACH_SIDE),
            }),
            single: None,
        }
    }

    /// `is_repeated` says that the position was just added, with another move.
    pub(super) fn add(
        &mut self,
        record: ReadRecord,
        planned: &PlannedPosition,
        ply: Ply,
        is_repeated: bool,
    ) {
        let analysis = ply.analysis;
        let variation = record.variation(planned);
        let variation = variation.as_deref();
        let step = (self.game.as_ref())
            .and_then(|game| game.playthrough.step_at(&planned.path, planned.ply));
        let link = self.game.as_mut().zip(step).map(|(game, step)| {
            game.add(ply, step, variation);
            game.link(ply, step)
        });
        if !is_repeated {
            self.method.get_or_insert_with(|| words::method(analysis));
            self.totals.add(ply, variation.is_none());
            if record.plan.positions.len() == 1 {
                self.single = Some(Single::new(ply, variation, self.game.as_mut().zip(step)));
            }
        }

        let side = self.sides.get_mut(analysis.turn());
        let mistake = game::mistake_entry(ply, variation).zip(ply.verdict());
        match (mistake, &mut self.single) {
            (Some((entry, _)), Some(single)) => single.entries.push(entry.linked(link)),
            (Some((mut entry, played)), None) => {
                if link.is_none() {
                    // Only a board has a caption, and a large repertoire has many mistakes.
                    entry.caption = Vec::new();
                }
                side.mistakes.push(ListedMistake {
                    win_loss: played.win_loss(),
                    is_error: played.is_error(),
                    entry: entry.linked(link),
                });
            }
            (None, None) if !is_repeated && analysis.difficulty() > 0.0 => {
                let entry = || game::position_entry(ply, variation).linked(link);
                side.hardest.offer(analysis.difficulty(), entry);
            }
            (None, _) => {}
        }
    }

    /// Without its id and its heading.
    pub(super) fn finish(&mut self) -> Section {
        let sides = Side::BOTH.into_iter();
        let sides = Vec::from_iter(sides.filter(|&side| self.totals.has_positions_of(side)));
        let (mut viewer, table) = self.game.take().map(JudgedGame::finish).unzip();
        if let Some(viewer) = viewer.as_mut().filter(|_| sides == [Side::Black]) {
            viewer.games[0].see_from(Side::Black);
        }
        let mut blocks = Vec::from_iter(
            self.opening
                .map(|opening| Block::Paragraph(Text::faint(opening))),
        );
        if let Some(single) = self.single.take() {
            blocks.push(Block::List(List::new(single.entries).with_boards(0)));
            blocks.push(Block::PageOnly(single.on_the_page));
            if let Some(viewer) = &mut viewer {
                viewer.opens_at = single.link;
            }
        } else if !sides.is_empty() {
            for side in sides {
                let list = self.sides.get_mut(side).list();
                blocks.push(Block::List(list.titled(self.totals.in_words(side, false))));
            }
            blocks.extend(table.map(|table| table.folded()));
        }
        let method = self.method.take().map(Block::paragraph);
        blocks.extend(method.map(|method| Block::PageOnly(vec![method])));
        Section {
            viewer,
            blocks,
            ..Section::default()
        }
    }
}

impl Notable {
    /// Every bad move and the gravest inaccuracies, then the hardest of the other positions.
    fn list(&mut self) -> List {
        let mut entries = Vec::new();
        let mut inaccuracies = 0;
        self.mistakes
            .sort_by(|a, b| b.win_loss.total_cmp(&a.win_loss));
        for ListedMistake {
            is_error, entry, ..
        } in self.mistakes.drain(..)
        {
            inaccuracies += usize::from(!is_error);
            if is_error || inaccuracies <= INACCURACIES_FOR_EACH_SIDE {
                entries.push(entry);
            }
        }
        if let Some(more @ 1..) = inaccuracies.checked_sub(INACCURACIES_FOR_EACH_SIDE) {
            entries.push(Entry::new(format!(
                "and {}",
                count(more as u64, "more inaccurate move")
            )));
        }
        entries.extend(self.hardest.take());
        List::new(entries).with_boards(BOARDS_FOR_EACH_SIDE)
    }
}

impl Single {
    fn new(ply: Ply, variation: Option<&str>, board: Option<(&mut JudgedGame, usize)>) -> Self {
        let analysis = ply.analysis;
        let mut entry = game::position_entry(ply, variation);
        let mut on_the_page = Vec::from_iter(entry.caption.drain(..).map(Block::Paragraph));
        if analysis.is_over() {
            entry = Entry::new(ply.status());
        } else {
            let moves = position::move_table("Every move", analysis, analysis.moves.iter());
            on_the_page.push(moves.folded());
            let says_more = ply.mistake().is_some() || words::table_result(analysis).is_some();
            if !analysis.poses_a_problem() && !says_more {
                entry.facts += format!(" ({})", ply.status());
            }
        }
        Self {
            entries: vec![entry],
            on_the_page,
            link: board
                .map(|(game, step)| position::show_choices(&mut game.playthrough, step, ply)),
        }
    }
}
