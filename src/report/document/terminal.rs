//! Draws a document as text.

use super::{
    model::{Block, Document, Entry, List, Section, Table},
    text::{Span, Text, Tone},
};
use crate::{
    chess::fen,
    report::{
        board::{Diagram, Look},
        style::{FAINT, STRONG, of_class, paint, plain},
    },
};

const BAR_CELLS: usize = 10;
const INDENT: &str = "  ";

pub(crate) fn document(document: &Document, look: Look) -> String {
    let paragraphs = document.lead.iter().chain(&document.notes);
    let mut top = vec![Text::strong(&document.title)];
    top.extend(paragraphs.map(|words| words.as_str().into()));
    top.retain(|line| !line.is_empty());
    let top = top.iter().map(|line| text(line, look) + "\n").collect();
    let mut parts: Vec<String> = vec![top];
    parts.extend(document.sections.iter().map(|one| section(one, look)));
    parts.retain(|part| !part.is_empty());
    parts.join("\n")
}

/// Under a heading the blocks are indented. Without one, blank lines set them apart.
pub(crate) fn section(section: &Section, look: Look) -> String {
    let has_heading = !section.heading.is_empty();
    let mut lines =
        Vec::from_iter(has_heading.then(|| text(&Text::strong(&section.heading), look)));
    let mut follows_a_paragraph = false;
    for block in &section.blocks {
        let drawn = self::block(block, look);
        if drawn.is_empty() {
            continue;
        }
        let is_paragraph = matches!(block, Block::Paragraph(_));
        if has_heading {
            lines.extend(drawn.iter().map(|line| format!("{INDENT}{line}")));
        } else {
            let runs_on = lines.is_empty() || (is_paragraph && follows_a_paragraph);
            lines.extend((!runs_on).then(String::new));
            lines.extend(drawn);
        }
        follows_a_paragraph = is_paragraph;
    }
    let ended = |line: &String| line.trim_end().to_owned() + "\n";
    lines.iter().map(ended).collect()
}

impl Text {
    /// For a front end that prints a remark by itself.
    pub(crate) fn painted(&self) -> String {
        text(self, Look::default())
    }
}

fn text(text: &Text, look: Look) -> String {
    let span = |span: &Span| match span {
        Span::Words { text, tone } => match *tone {
            Tone::Plain | Tone::Fen => text.clone(),
            Tone::Strong => paint(STRONG, text),
            Tone::Faint | Tone::Address => paint(FAINT, text),
            Tone::Class(class) => paint(of_class(class), text),
        },
        Span::Bar { share } => bar(*share, look),
        Span::Ratio { .. } => String::new(),
    };
    text.0.iter().map(span).collect()
}

fn bar(share: f64, look: Look) -> String {
    let filled = ((share * BAR_CELLS as f64).round() as usize).min(BAR_CELLS);
    let (full, empty) = if look.unicode {
        ("█", "░")
    } else {
        ("#", ".")
    };
    full.repeat(filled) + &paint(FAINT, empty.repeat(BAR_CELLS - filled))
}

fn block(block: &Block, look: Look) -> Vec<String> {
    match block {
        Block::Paragraph(words) => vec![text(words, look)],
        Block::Diagram(fen) => {
            let board = fen::read_setup(fen).map(|setup| setup.board);
            let diagram = Diagram {
                look,
                ..Diagram::default()
            };
            let drawn = diagram.draw(&board.unwrap_or_default());
            drawn.lines().map(str::to_owned).collect()
        }
        Block::Fields(fields) => {
            let width = fields.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
            let field = |(name, value): &(&str, Text)| {
                paint(FAINT, format!("{name:<width$} ")) + &text(value, look)
            };
            fields.iter().map(field).collect()
        }
        Block::Table(rows) => table(rows, look),
        Block::List(entries) => list(entries, look),
        Block::PageOnly(_) | Block::Plot(_) => Vec::new(),
    }
}

fn table(table: &Table, look: Look) -> Vec<String> {
    let mut lines = vec![String::new(); 1 + table.rows.len()];
    let columns = table.columns.iter().enumerate();
    for (index, column) in columns.filter(|(_, column)| !column.is_page_only) {
        let mut cells = vec![paint(FAINT, column.name)];
        cells.extend(table.rows.iter().map(|row| text(&row[index].text, look)));
        let widest = cells.iter().map(|cell| width(cell)).max().unwrap_or(0);
        for (line, cell) in lines.iter_mut().zip(cells) {
            let padding = " ".repeat(widest - width(&cell));
            *line += &if column.is_numeric {
                format!("{INDENT}{padding}{cell}")
            } else {
                format!("{INDENT}{cell}{padding}")
            };
        }
    }
    lines.insert(0, paint(STRONG, &table.title));
    lines
}

fn list(list: &List, look: Look) -> Vec<String> {
    let has_title = !list.title.is_empty();
    let indent = |level: usize| INDENT.repeat(level + usize::from(has_title));
    let start = |entry: &Entry| indent(entry.level) + &text(&entry.text, look);
    let shown = &list.entries[..list.entries.len().min(list.most_in_text)];
    let with_facts = shown.iter().filter(|entry| !entry.facts.is_empty());
    let widest = with_facts.map(|entry| width(&start(entry))).max();

    let mut lines = Vec::from_iter(has_title.then(|| text(&list.title, look)));
    for entry in shown {
        let start = start(entry);
        let padding = " ".repeat(widest.unwrap_or(0).saturating_sub(width(&start)));
        lines.push(format!("{start}{padding}  {}", text(&entry.facts, look)));
        let details = entry.details.iter();
        lines.extend(details.map(|detail| indent(entry.level + 2) + &text(detail, look)));
    }
    if let more @ 1.. = list.total - shown.len() {
        let more = format!("and {more} more, in the other formats");
        lines.push(indent(0) + &paint(FAINT, more));
    }
    lines
}

fn width(painted: &str) -> usize {
    plain(painted).chars().count()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::document::model::{Cell, Column};

    fn drawn(block: Block) -> String {
        let blocks = vec![block];
        let only = Section {
            blocks,
            ..Section::default()
        };
        plain(&section(&only, Look::default()))
    }

    #[test]
    fn a_table_is_aligned_and_has_no_empty_column_and_none_that_is_for_the_page() {
        let columns = [
            Column::words("Move"),
            Column::numbers("Risk"),
            Column::numbers("Loss"),
            Column::words("Why").page_only(),
        ];
        let row = |cells: [&str; 4]| Vec::from(cells.map(|cell| Cell::new(Text::strong(cell))));
        let rows = vec![row(["O-O-O", "", "0.5", "x"]), row(["a3", "", "10.25", ""])];
        assert_eq!(
            drawn(Block::Table(Table::new("Moves", &columns, rows))),
            "Moves\n  Move    Loss\n  O-O-O    0.5\n  a3     10.25\n"
        );
    }

    #[test]
    fn a_list_says_how_many_entries_it_leaves_out() {
        let entries = (0..503).map(|number| Entry::new(format!("{number}")));
        assert_eq!(
            drawn(Block::List(List::first_of(entries).cut_in_text_at(2))),
            "0\n1\nand 501 more, in the other formats\n"
        );
    }
}
