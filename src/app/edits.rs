//! Answers that are added to a repertoire, and moves of it that are replaced. They are kept apart from its file.

use crate::{
    app::stored,
    chess::{
        fen,
        pgn::Game,
        repertoire::{Chapter, Files, SetUps},
        side::Side,
    },
    error::Result,
    library::Edit,
};

/// Those of the games that are this side's, in their order.
pub(super) fn chapters(games: Vec<Game>, side: Side) -> Result<Vec<Chapter>> {
    let mut files = Files::default();
    for game in games {
        files.add(game, false)?;
    }
    Ok(files
        .sort(Some(side), SetUps::Lines)
        .map_or(Vec::new(), |sorted| sorted.chapters))
}

/// An edit whose position is no longer in the side's chapters has no effect.
pub(super) fn apply(games: &mut [Game], side: Side, edits: &[Edit]) -> Result<()> {
    if edits.is_empty() {
        return Ok(());
    }
    let mut own = chapters(games.to_vec(), side)?.into_iter().peekable();
    let mut games = Vec::from_iter(
        games
            .iter_mut()
            .filter(|game| own.next_if(|chapter| chapter.game == **game).is_some()),
    );
    for edit in edits {
        let at = fen::read(&edit.fen, false)?;
        let moves = Vec::from_iter(stored::read_line(&at, &edit.moves));
        for replaced in edit
            .replaces
            .iter()
            .filter_map(|uci| stored::read_move(&at, uci))
        {
            games.iter_mut().for_each(|game| game.prune(&at, replaced));
        }
        games.iter_mut().any(|game| game.graft(&at, &moves));
    }
    Ok(())
}

/// What the user wants in one place of a repertoire.
#[cfg(feature = "server")]
pub(crate) struct Wish {
    pub side: Side,
    /// From that place: an opponent's move and our answer, or our move in place of those that are there.
    pub line: crate::chess::line::Line,
    /// The earlier edit of that place is only taken back.
    pub takes_back: bool,
}

#[cfg(feature = "server")]
impl Wish {
    /// `games` are without any of the edits.
    pub(super) fn grant(&self, mut games: Vec<Game>, edits: &mut Vec<Edit>) -> Result<()> {
        use shakmaty::Position;

        use crate::{
            chess::{repertoire::Repertoire, state::hash},
            error::refuse,
        };

        let (side, at, moves) = (self.side, self.line.start(), self.line.moves());
        let replaces = at.turn() == side.colour();
        if moves.len() != 2 - usize::from(replaces) {
            refuse!(
                "give one move of {}'s, after the opponent's if it is their turn",
                side.name()
            );
        }
        let lead = stored::write_line(&moves[..moves.len() - 1]);
        edits.retain(|edit| {
            !(edit.moves.starts_with(&lead)
                && fen::read(&edit.fen, false).is_ok_and(|other| hash(&other) == hash(at)))
        });
        if self.takes_back {
            return Ok(());
        }
        apply(&mut games, side, edits)?;
        let repertoire = Repertoire::new(chapters(games, side)?);
        if !repertoire.has(at) {
            refuse!(
                "the repertoire with {} no longer has this position",
                side.name()
            );
        }
        let replaced = repertoire
            .moves(at)
            .into_iter()
            .filter(|&other| replaces && other != moves[0]);
        edits.push(Edit {
            fen: fen::write(at),
            moves: stored::write_line(moves),
            replaces: replaced.map(stored::write_move).collect(),
        });
        Ok(())
    }
}

/// The moves that an edit adds, from its position.
#[cfg(feature = "server")]
pub(crate) fn line_of(edit: &Edit) -> Result<crate::chess::line::Line> {
    crate::chess::typed::read(Some(&edit.fen), &edit.moves, false)
}
