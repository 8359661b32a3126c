//! The tags that name a game's opening.

use super::{
    engine_line,
    game::{Game, tag},
};
use crate::chess::state::GameState;

impl Game {
    /// Adds the tags `ECO` and `Opening`, unless it has one of them. Where the user's own lines fork,
    /// only the moves that they all share count.
    pub(crate) fn name_opening(&mut self) {
        if ["ECO", "Opening"]
            .iter()
            .any(|name| tag(&self.tags, name).is_some())
        {
            return;
        }
        let is_finished = self.result.is_some_and(|result| result != "*");
        let shared = (self.main_line.nodes.iter()).take_while(|node| {
            is_finished || node.alternatives.iter().all(engine_line::is_untouched)
        });
        let start = GameState::new(self.start.clone());
        let end =
            (shared.map_while(|node| node.played)).fold(start, |state, played| state.after(played));
        if let Some(opening) = end.opening() {
            let tags = [("ECO", opening.eco), ("Opening", opening.name)];
            (self.tags).extend(tags.map(|(name, value)| (name.to_owned(), value.to_owned())));
        }
    }
}
