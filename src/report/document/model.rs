//! The parts of a document.

use serde::Serialize;
use shakmaty::{Chess, Move};

use super::{plot::Plot, text::Text};
use crate::{
    chess::{continuation, fen, notation, side::Side},
    metric::classify::Class,
    report::playthrough::{Playthrough, START},
};

/// A page draws only the first few positions of a list.
const BOARDS_IN_A_LIST: usize = 6;
/// A large repertoire has thousands of rare gaps, which would only make its page slow.
const MOST_ENTRIES: usize = 500;

#[derive(Default, Serialize)]
pub(crate) struct Document {
    pub title: String,
    /// The paragraphs before the first section.
    pub lead: Vec<String>,
    /// What the reader should know about the inputs. They follow the lead.
    pub notes: Vec<String>,
    /// One board beside all the sections, unless each has its own.
    pub viewer: Option<Viewer>,
    pub sections: Vec<Section>,
    /// The Lichess rating of the people that it speaks of, and the reader's side, for a page that goes on from it.
    pub rating: Option<u16>,
    pub side: Option<Side>,
}

#[derive(Default, Serialize)]
pub(crate) struct Section {
    /// What links call it, if any lead here.
    pub id: String,
    pub heading: String,
    pub viewer: Option<Viewer>,
    pub blocks: Vec<Block>,
    /// A page has it after the answer, and shows only its heading until that is pressed.
    pub is_detail: bool,
}

/// The board on which a page plays games through.
#[derive(Serialize)]
pub(crate) struct Viewer {
    pub games: Vec<Playthrough>,
    /// What the bars of its chart measure.
    pub gauge: &'static str,
    pub opens_at: Option<Link>,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Block {
    Paragraph(Text),
    /// A FEN, which a terminal draws. A page has its viewer instead.
    Diagram(String),
    /// Names and their values. A value without a name goes on from the one above.
    Fields(Vec<(&'static str, Text)>),
    Table(Table),
    List(List),
    /// Only a page draws it.
    Plot(Plot),
    /// What a terminal has no room for.
    PageOnly(Vec<Block>),
}

#[derive(Serialize)]
pub(crate) struct Table {
    pub title: String,
    /// A page shows only the title, until that is pressed.
    pub is_folded: bool,
    pub columns: Vec<Column>,
    pub rows: Vec<Vec<Cell>>,
}

#[derive(Clone, Copy, Serialize)]
pub(crate) struct Column {
    pub name: &'static str,
    /// It is aligned right.
    pub is_numeric: bool,
    pub is_page_only: bool,
}

#[derive(Default, Serialize)]
pub(crate) struct Cell {
    pub text: Text,
    /// What it sorts by, if not by its text.
    pub value: Option<f64>,
    pub link: Option<Link>,
}

#[derive(Serialize)]
pub(crate) struct List {
    pub title: Text,
    pub entries: Vec<Entry>,
    /// How many there are, with those that are left out.
    pub total: usize,
    pub most_in_text: usize,
    /// A page draws the positions of so many of the first entries.
    pub boards: usize,
}

#[derive(Default, Serialize)]
pub(crate) struct Entry {
    /// How far it is indented.
    pub level: usize,
    pub text: Text,
    /// It follows the text, in a column of its own.
    pub facts: Text,
    /// Each has a line below the text.
    pub details: Vec<Text>,
    /// What else is said where its position is drawn.
    pub caption: Vec<Text>,
    pub link: Option<Link>,
    pub addition: Option<Addition>,
}

/// Moves that the daemon's page offers to add to a repertoire. The last is a suggestion for the player,
/// and alone it takes the place of their own.
#[derive(Serialize)]
pub(crate) struct Addition {
    side: Side,
    fen: String,
    moves: Vec<String>,
}

impl Addition {
    pub(crate) fn new(side: Side, position: &Chess, moves: &[Move]) -> Self {
        Self {
            side,
            fen: fen::write(position),
            moves: continuation::sans(position, moves.iter().copied()),
        }
    }
}

#[derive(Clone, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Link {
    /// A section's id.
    Section(String),
    /// A step of one of the viewer's games, with arrows in UCI.
    Position {
        game: usize,
        step: usize,
        arrows: Vec<(String, Class)>,
    },
}

impl Document {
    /// The answer first.
    pub(crate) fn for_a_page(mut self) -> Self {
        self.sections.sort_by_key(|section| section.is_detail);
        self
    }
}

impl Section {
    pub(crate) fn into_detail(self) -> Self {
        Self {
            is_detail: true,
            ..self
        }
    }

    /// A heading, a faint word on what the entries mean or why there are none, and the entries.
    pub(crate) fn of_list(heading: impl Into<String>, explanation: &str, list: List) -> Self {
        let mut blocks = Vec::new();
        if !explanation.is_empty() {
            blocks.push(Block::Paragraph(Text::faint(explanation)));
        }
        blocks.push(Block::List(list));
        Self {
            heading: heading.into(),
            blocks,
            ..Self::default()
        }
    }
}

impl Viewer {
    pub(crate) fn new(games: Vec<Playthrough>) -> Self {
        Self {
            games,
            gauge: "risk",
            opens_at: None,
        }
    }

    /// A link to the position after `path` in one of the games, which gains the path if it lacks
    /// it, and the engine's `line` from there.
    pub(crate) fn link(
        &mut self,
        game: usize,
        path: &[Move],
        arrows: &[(Move, Class)],
        line: &[Move],
    ) -> Link {
        let playthrough = &mut self.games[game];
        let step = playthrough.follow(START, path, false);
        playthrough.follow(step, line, true);
        Link::to(game, playthrough, step, arrows)
    }
}

impl Link {
    /// To a step of the viewer's game with this index.
    pub(crate) fn to(
        index: usize,
        game: &Playthrough,
        step: usize,
        arrows: &[(Move, Class)],
    ) -> Self {
        let arrow = |&(legal, class)| (notation::uci(game.position(step), legal), class);
        Self::Position {
            game: index,
            step,
            arrows: arrows.iter().map(arrow).collect(),
        }
    }
}

impl Block {
    pub(crate) fn paragraph(text: impl Into<Text>) -> Self {
        Self::Paragraph(text.into())
    }
}

impl Table {
    /// A column that is empty in every row is left out, such as the risk without a rating.
    pub(crate) fn new(title: &str, columns: &[Column], rows: Vec<Vec<Cell>>) -> Self {
        let is_used = |column: usize| rows.iter().any(|row| !row[column].text.is_empty());
        let used = Vec::from_iter((0..columns.len()).map(is_used));
        Self {
            title: title.to_owned(),
            is_folded: false,
            columns: keep(columns.to_vec(), &used),
            rows: rows.into_iter().map(|row| keep(row, &used)).collect(),
        }
    }

    /// For the page alone, and there behind its title.
    pub(crate) fn folded(self) -> Block {
        Block::PageOnly(vec![Block::Table(Self {
            is_folded: true,
            ..self
        })])
    }
}

fn keep<T>(mut things: Vec<T>, kept: &[bool]) -> Vec<T> {
    let mut kept = kept.iter();
    things.retain(|_| kept.next() == Some(&true));
    things
}

impl Column {
    pub(crate) const fn words(name: &'static str) -> Self {
        Self {
            name,
            is_numeric: false,
            is_page_only: false,
        }
    }

    pub(crate) const fn numbers(name: &'static str) -> Self {
        Self {
            is_numeric: true,
            ..Self::words(name)
        }
    }

    pub(crate) const fn page_only(self) -> Self {
        Self {
            is_page_only: true,
            ..self
        }
    }
}

impl Cell {
    pub(crate) fn new(text: impl Into<Text>) -> Self {
        Self {
            text: text.into(),
            ..Self::default()
        }
    }

    pub(crate) fn count(count: usize) -> Self {
        Self::new(count.to_string())
    }

    /// With two decimals.
    pub(crate) fn number(number: Option<f64>) -> Self {
        Self::new(number.map(|number| format!("{number:.2}")))
    }

    pub(crate) fn sorted_by(self, value: Option<f64>) -> Self {
        Self { value, ..self }
    }

    pub(crate) fn linked(self, link: Option<Link>) -> Self {
        Self { link, ..self }
    }
}

impl List {
    pub(crate) fn new(entries: Vec<Entry>) -> Self {
        Self {
            title: Text::default(),
            total: entries.len(),
            entries,
            most_in_text: usize::MAX,
            boards: BOARDS_IN_A_LIST,
        }
    }

    /// Only the entries that a page has room for are made.
    pub(crate) fn first_of(entries: impl ExactSizeIterator<Item = Entry>) -> Self {
        Self {
            total: entries.len(),
            ..Self::new(entries.take(MOST_ENTRIES).collect())
        }
    }

    pub(crate) fn titled(self, title: Text) -> Self {
        Self { title, ..self }
    }

    pub(crate) fn cut_in_text_at(self, most_in_text: usize) -> Self {
        Self {
            most_in_text,
            ..self
        }
    }

    pub(crate) fn with_boards(self, boards: usize) -> Self {
        Self { boards, ..self }
    }
}

impl Entry {
    pub(crate) fn new(text: impl Into<Text>) -> Self {
        Self {
            text: text.into(),
            ..Self::default()
        }
    }

    pub(crate) fn detail(mut self, detail: impl Into<Text>) -> Self {
        self.details.push(detail.into());
        self
    }

    pub(crate) fn linked(self, link: impl Into<Option<Link>>) -> Self {
        Self {
            link: link.into(),
            ..self
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_document_can_be_sent_as_json() {
        let text = Text::of_class(Class::Bad, "3... Nf6?") + Text::faint("\x1b");
        assert_eq!(
            serde_json::to_value(Block::Paragraph(text)).unwrap(),
            json!({"paragraph": [
                {"kind": "words", "text": "3... Nf6?", "tone": "bad"},
                {"kind": "words", "text": " ", "tone": "faint"},
            ]})
        );
    }
}
