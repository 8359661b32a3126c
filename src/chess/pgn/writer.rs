//! Writes a game's tree as PGN that other programs read.

use shakmaty::{Chess, Position};

use super::{Game, Variation, after, tag};
use crate::{
    chess::{fen, notation},
    text::printable,
};

const LINE_WIDTH: usize = 79;

/// The game and a blank line. Tags that its start position needs are added where they are missing.
pub(crate) fn write_game(game: &Game) -> String {
    let tagged = ["1-0", "0-1", "1/2-1/2"]
        .into_iter()
        .find(|&result| tag(&game.tags, "Result") == Some(result));
    let result = game.result.or(tagged).unwrap_or("*");
    let mut text = String::new();
    for (name, value) in complete_tags(game, result) {
        text += &format!(
            "[{name} \"{}\"]\n",
            printable(&value).replace('\\', "\\\\").replace('"', "\\\"")
        );
    }
    let mut movetext = Movetext::default();
    movetext.variation(&game.main_line, game.start.clone());
    movetext.word(result);
    format!("{text}\n{}\n\n", movetext.text)
}

fn complete_tags(game: &Game, result: &str) -> Vec<(String, String)> {
    let mut tags = game.tags.clone();
    let mut set = |name: &str, value: &str, replace: bool| match tags
        .iter_mut()
        .find(|(key, _)| key.eq_ignore_ascii_case(name))
    {
        Some(given) if replace => *given = (name.to_owned(), value.to_owned()),
        Some(_) => {}
        None => tags.push((name.to_owned(), value.to_owned())),
    };
    set("Result", result, false);
    let (start, chess960) = (fen::write(&game.start), game.start.castles().mode().is_chess960());
    if chess960 {
        // The one spelling that every program knows.
        set("Variant", "Chess960", true);
    }
    if chess960 || start != fen::write(&Chess::default()) {
        set("SetUp", "1", false);
        // A FEN that was read without all its fields is completed.
        set(
            "FEN",
            &start,
            tag(&game.tags, "FEN").is_some_and(|given| given.split(' ').count() != 6),
        );
    }
    tags
}

#[derive(Default)]
struct Movetext {
    text: String,
    column: usize,
}

impl Movetext {
    fn word(&mut self, word: &str) {
        // A line that starts with % is skipped by readers, and one that starts with [ may be taken for a tag.
        let may_start_line = !word.starts_with(['%', '[']);
        if self.column + word.len() >= LINE_WIDTH && self.column > 0 && may_start_line {
            self.text.push('\n');
            self.column = 0;
        } else if self.column > 0 {
            self.text.push(' ');
            self.column += 1;
        }
        self.text += word;
        self.column += word.len();
    }

    fn comment(&mut self, comment: &str) {
        self.word("{");
        let comment = printable(comment).replace('}', ")");
        let mut pending = String::new();
        for word in comment.split(' ').filter(|word| !word.is_empty()) {
            pending += word;
            // A command such as [%eval 0.3] stays on one line.
            if pending.starts_with("[%") && !pending.contains(']') && pending.len() < LINE_WIDTH {
                pending.push(' ');
            } else {
                self.word(&std::mem::take(&mut pending));
            }
        }
        self.word(&(pending + "}"));
    }

    fn variation(&mut self, variation: &Variation, mut position: Chess) {
        variation.introduction.iter().for_each(|comment| self.comment(comment));
        let mut interrupted = true;
        for node in &variation.nodes {
            let san =
                node.played.map_or("--".to_owned(), |played| notation::san(&position, played));
            if interrupted || position.turn().is_white() {
                self.word(&format!("{} {san}", notation::move_number(&position)));
            } else {
                self.word(&san);
            }
            node.glyphs.iter().for_each(|glyph| self.word(&format!("${glyph}")));
            node.comments.iter().for_each(|comment| self.comment(comment));
            for alternative in &node.alternatives {
                self.word("(");
                self.variation(alternative, position.clone());
                self.word(")");
            }
            interrupted = !(node.comments.is_empty() && node.alternatives.is_empty());
            position = after(&position, node.played).unwrap_or(position);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, sample::Index};

    use super::*;
    use crate::chess::{
        pgn::{Node, Start, read_game},
        random_games,
    };

    type Choice = (Index, u8, String);

    /// Grows a line from the choices. The byte of each decides on null moves, glyphs and branches.
    fn grow(mut position: Chess, choices: &mut std::slice::Iter<'_, Choice>) -> Variation {
        let mut variation = Variation::default();
        while let Some((index, byte, comment)) = choices.next() {
            let legal = position.legal_moves();
            if legal.is_empty() || (byte % 11 == 0 && !variation.nodes.is_empty()) {
                break;
            }
            let mut node = Node {
                played: (byte % 13 != 0 || position.is_check()).then(|| *index.get(&legal)),
                ..Node::default()
            };
            node.glyphs.extend((byte % 3 == 0).then_some(*byte));
            match byte % 4 {
                0 => node.comments.push(comment.clone()),
                1 if variation.nodes.is_empty() => variation.introduction.push(comment.clone()),
                _ => {}
            }
            node.alternatives.extend((byte % 5 == 0).then(|| grow(position.clone(), choices)));
            position = after(&position, node.played).unwrap();
            variation.nodes.push(node);
        }
        variation
    }

    fn unwrap_comments(variation: &mut Variation) {
        let unwrap = |comments: &mut Vec<String>| {
            comments.iter_mut().for_each(|comment| *comment = comment.replace('\n', " "))
        };
        unwrap(&mut variation.introduction);
        for node in &mut variation.nodes {
            unwrap(&mut node.comments);
            node.alternatives.iter_mut().for_each(unwrap_comments);
        }
    }

    proptest! {
        #![proptest_config(random_games::seeded(200))]

        #[test]
        fn a_written_tree_is_read_back(
            line in random_games::lines(4),
            name in r#"[a-z"\\\]é ]{0,12}"#,
            choices in prop::collection::vec((any::<Index>(), any::<u8>(), r"[a-z%\[\]();$é{]{1,9}( [a-z%\[\]]{1,9}){0,12}"), 0..60),
        ) {
            let start = line.end_position().clone();
            let main_line = grow(start.clone(), &mut choices.iter());
            let mut game = Game { tags: vec![("White".to_owned(), name)], start, main_line, result: Some("1-0") };
            game.tags = complete_tags(&game, "1-0");
            let mut read = read_game(&write_game(&game), Start::default()).unwrap();
            unwrap_comments(&mut read.main_line);
            prop_assert_eq!(read, game);
        }
    }
}
