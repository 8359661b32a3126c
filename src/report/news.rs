//! What long work has found so far, in one line.

use super::{mistake::Mistake, phrases::count};
use crate::analysis::News;

#[derive(Default)]
pub(crate) struct SoFar {
    mistakes: u64,
    highest_index: Option<(f64, String)>,
}

impl SoFar {
    pub(crate) fn after(&mut self, news: &News) -> String {
        match news {
            News::Mistake(found) => {
                self.mistakes += 1;
                let (position, verdict) = &**found;
                let latest = Mistake::new(position, verdict).headline();
                format!(
                    "{} so far. The latest: {latest}",
                    count(self.mistakes, "mistake")
                )
            }
            News::Leader(line) => format!("The main line so far: {}", line.numbered_moves()),
            News::Index(line, index) => {
                let leader = self
                    .highest_index
                    .take()
                    .filter(|(highest, _)| highest >= index);
                let leader = leader.unwrap_or_else(|| (*index, line.numbered_moves()));
                let (index, moves) = self.highest_index.insert(leader);
                format!("The sharpest so far, with an index of {index:.2}: {moves}")
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::line::Line;

    #[test]
    fn the_sharpest_line_stays_until_another_beats_it() {
        let mut so_far = SoFar::default();
        let said = [("e4 e5 f4", 2.0), ("d4", 0.7), ("g4", 2.5)].map(|(line, index)| {
            so_far.after(&News::Index(Box::new(Line::parse(line).unwrap()), index))
        });
        assert_eq!(said[0], said[1]);
        assert!(
            said[1].contains("2.00") && said[2].ends_with("g4"),
            "{said:?}"
        );
    }
}
