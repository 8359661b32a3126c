//! A game as a tree of moves.

use shakmaty::{Chess, Move, Position};

use crate::chess::{language::Language, line::Line};

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Game {
    pub tags: Vec<(String, String)>,
    pub start: Chess,
    pub main_line: Variation,
    pub result: Option<&'static str>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Variation {
    /// Comments before the first move.
    pub introduction: Vec<String>,
    pub nodes: Vec<Node>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Node {
    /// `None` is a null move.
    pub played: Option<Move>,
    pub glyphs: Vec<u8>,
    pub comments: Vec<String>,
    /// Lines that start with another move in place of this one.
    pub alternatives: Vec<Variation>,
}

/// Why a game could not be read, and on which of its lines, counted from 0.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Fault {
    pub line: usize,
    pub cause: String,
    /// A language in which the moves would be legal, though too little shows it to read them so.
    pub legal_in: Option<Language>,
}

/// The value of a tag, whatever the letter case of its name.
pub(crate) fn tag<'a>(tags: &'a [(String, String)], name: &str) -> Option<&'a str> {
    tags.iter()
        .find(|(key, _)| key.eq_ignore_ascii_case(name))
        .map(|(_, value)| value.as_str())
}

/// The position after a move, or after a null move where that is possible.
pub(crate) fn after(position: &Chess, played: Option<Move>) -> Option<Chess> {
    let mut next = position.clone();
    match played {
        Some(legal) => next.play_unchecked(legal),
        None => {
            let mut setup = position.to_setup(shakmaty::EnPassantMode::Legal);
            setup.swap_turn();
            setup.halfmoves = setup.halfmoves.saturating_add(1);
            setup.fullmoves = setup
                .fullmoves
                .saturating_add(position.turn().fold_wb(0, 1));
            next = setup.position(position.castles().mode()).ok()?;
        }
    }
    Some(next)
}

impl<Cause: Into<String>> From<Cause> for Fault {
    fn from(cause: Cause) -> Self {
        Self {
            line: 0,
            cause: cause.into(),
            legal_in: None,
        }
    }
}

impl Variation {
    /// The number of its moves, with those of its variations.
    pub(crate) fn size(&self) -> usize {
        let variations = self.nodes.iter().flat_map(|node| &node.alternatives);
        self.nodes.len() + variations.map(Self::size).sum::<usize>()
    }

    fn items(&self) -> usize {
        let of_node = |node: &Node| {
            1 + node.comments.len() + node.alternatives.iter().map(Self::items).sum::<usize>()
        };
        1 + self.introduction.len() + self.nodes.iter().map(of_node).sum::<usize>()
    }
}

impl Node {
    pub(crate) fn all(moves: &[Move]) -> Vec<Self> {
        let node = |&legal| Self {
            played: Some(legal),
            ..Self::default()
        };
        moves.iter().map(node).collect()
    }
}

impl Game {
    /// A game without tags or moves.
    pub(crate) fn at(start: Chess) -> Self {
        Self {
            tags: Vec::new(),
            start,
            main_line: Variation::default(),
            result: None,
        }
    }

    pub(crate) fn of(line: &Line) -> Self {
        let mut game = Self::at(line.start().clone());
        game.main_line.nodes = Node::all(line.moves());
        game
    }

    /// How many tags, moves, variations and comments it has, which is what its memory depends on.
    pub(crate) fn items(&self) -> usize {
        self.tags.len() + self.main_line.items()
    }

    /// The main line, as far as any null move or the limit of a line's length.
    pub(crate) fn line(&self) -> Line {
        let mut line = Line::new(self.start.clone());
        for played in self.main_line.nodes.iter().map_while(|node| node.played) {
            if line.push(played).is_err() {
                break;
            }
        }
        line
    }

    /// The position at the end of the main line.
    pub(crate) fn end(&self) -> Chess {
        self.main_line
            .nodes
            .iter()
            .fold(self.start.clone(), |position, node| {
                after(&position, node.played).unwrap_or(position)
            })
    }
}
