//! Draws a document as one page that works offline. Text from the input reaches it only through
//! the template, which escapes it.

use askama::Template;
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde_json::{Map, json};

use super::{
    model::{Block, Cell, Column, Document, Entry, Link, List, Section, Viewer},
    plot,
    text::{Span, Text, Tone},
};
use crate::report::json;

pub(crate) const PIECES: &str = include_str!("../../../web/assets/pieces.svg");
const STYLE: &str = concat!(
    include_str!("../../../web/assets/chess.css"),
    include_str!("../../../web/assets/report.css"),
);

/// Each with the file's name and its text.
macro_rules! web_files {
    ($folder:literal: $($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/web/", $folder, "/", $name)))),*]
    };
}
#[cfg(feature = "server")]
pub(crate) use web_files;

/// The scripts that a written page shares with the daemon's.
pub(crate) const PARTS: &[(&str, &str)] = web_files!("parts":
    "board.js", "chart.js", "dom.js", "movelist.js", "notation.js", "report.js", "sort.js", "stage.js",
    "stepper.js", "tree.js", "viewer.js",
);

/// A page is written in parts, so that a batch need not keep it.
#[derive(Template)]
#[template(path = "report.html")]
pub(crate) enum Part<'a> {
    Top(&'a str),
    Body(&'a Document),
    Section(&'a Section),
    Viewer(&'a Viewer),
    Block(&'a Block),
    Row(&'a [Column], &'a [Cell]),
    Entry(&'a Entry),
    Text(&'a Text),
    Bottom,
}

pub(crate) fn document(document: &Document) -> String {
    let top = Part::Top(&document.title);
    format!("{top}{}{}", Part::Body(document), Part::Bottom)
}

/// What stands before and after the rows of a section's one table, for rows that are kept elsewhere.
pub(crate) fn around_rows(section: &Section) -> (String, String) {
    let mut before = Part::Section(section).to_string();
    let after = before.split_off(before.find("</tbody>").unwrap_or(before.len()));
    (before, after)
}

/// Maps each script to a `data:` URL. Such a URL has no folder to be relative to, so the scripts
/// import each other by the map's names.
fn import_map() -> String {
    const ESCAPED: &AsciiSet = &CONTROLS.add(b'%').add(b'#');
    let entry = |(name, source): &(&str, &str)| {
        let source = source.replace(r#" from "./"#, r#" from "parts/"#);
        let url = format!(
            "data:text/javascript,{}",
            utf8_percent_encode(&source, ESCAPED)
        );
        (format!("parts/{name}"), url.into())
    };
    json::in_script(json!({ "imports": Map::from_iter(PARTS.iter().map(entry)) }))
}

fn or_untitled(title: &str) -> &str {
    match title {
        "" => "Sharpness report",
        _ => title,
    }
}

/// The attributes by which the scripts find a position.
fn attributes(link: &Link) -> String {
    let Link::Position { game, step, arrows } = link else {
        return String::new();
    };
    let mut attributes = format!(r#" data-step="{step}""#);
    if *game > 0 {
        attributes += &format!(r#" data-game="{game}""#);
    }
    if !arrows.is_empty() {
        let arrows = arrows.iter();
        let arrows = Vec::from_iter(arrows.map(|(uci, class)| format!("{uci}:{}", class.name())));
        attributes += &format!(r#" data-arrows="{}""#, arrows.join(" "));
    }
    attributes
}

fn css_class(tone: &Tone) -> &'static str {
    match tone {
        Tone::Plain | Tone::Address => "",
        Tone::Strong => "strong",
        Tone::Faint => "faint",
        Tone::Fen => "fen",
        Tone::Class(class) => class.name(),
    }
}

/// Where a ratio from a quarter to four lies on a logarithmic scale from 0 to 100.
fn place(ratio: &f64) -> u32 {
    (50.0 + 24.0 * ratio.log2().clamp(-2.0, 2.0)) as u32
}

/// The entries whose positions are drawn, and the rest.
fn split_at_boards(list: &List) -> (&[Entry], &[Entry]) {
    let first = list.entries.iter().take(list.boards);
    let drawn = first.take_while(|entry| entry.link.is_some()).count();
    list.entries.split_at(drawn)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn page_of(entries: usize) -> String {
        let list = List::first_of((0..entries).map(|_| Entry::new("<b>")));
        document(&Document {
            sections: vec![Section::of_list("Gaps", "", list)],
            ..Document::default()
        })
    }

    #[test]
    fn a_page_says_how_many_entries_it_leaves_out() {
        let [whole, cut] = [500, 503].map(page_of);
        assert!(!whole.contains("more, in the JSON") && !whole.contains("<b>"));
        assert!(cut.contains("and 3 more, in the JSON"));
        assert_eq!(cut.matches("<li data-level").count(), 500);
    }
}
