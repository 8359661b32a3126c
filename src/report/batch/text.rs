//! Each record's critical moments, then the records ranked.

use std::{
    cmp::Reverse,
    collections::BTreeMap,
    io::{self, Write},
};

use super::{Analysed, Writer};
use crate::{
    analysis::reports::{PositionReport, Side, SideSummary, critical_moments, mean_sharpness},
    report::{
        board::Look,
        phrases::{bar, good_moves, percent, side_summary, state_in_a_word},
        style::{STRONG, of_class, paint},
    },
    text::printable,
};

const MOMENTS_FOR_EACH_SIDE: usize = 3;
/// Only so many are remembered, so that memory does not grow with the file.
const RANKED_RECORDS: usize = 1000;

pub(super) struct Text {
    look: Look,
    /// By sharpness in thousandths, and then by order.
    ranking: BTreeMap<(Reverse<u32>, u64), String>,
    rankable: usize,
    records: u64,
    positions: usize,
}

impl Text {
    pub(super) fn new(look: Look) -> Self {
        Self { look, ranking: BTreeMap::new(), rankable: 0, records: 0, positions: 0 }
    }

    fn moment(&self, report: &PositionReport, path: &str) -> String {
        let sharpness = report.sharpness.unwrap_or_default();
        let risk = report
            .risk
            .as_ref()
            .map_or(String::new(), |risk| format!("  risk {:>3}", percent(risk.blunder)));
        let played = report.played().map_or(String::new(), |played| {
            let miss = report
                .risk
                .as_ref()
                .and_then(|risk| risk.miss)
                .map_or(String::new(), |miss| format!(" ({} miss)", miss.name()));
            format!("played {}{miss}; ", paint(of_class(played.class), played.class.name()))
        });
        let place = if path.is_empty() { String::new() } else { format!("; in variation {path}") };
        format!(
            "    {:<14} {sharpness:.2} {}{risk}  {played}good: {}{place}\n",
            report.numbered_move(),
            bar(sharpness, self.look),
            good_moves(report)
        )
    }

    fn side(&self, analysed: Analysed, side: Side) -> String {
        let Analysed { plan, reports, .. } = analysed;
        let mut moments = critical_moments(reports, Some(side));
        let mut rank = 0;
        // With a rating every miss is listed, since careless ones come in easy positions.
        moments.retain(|&index| {
            rank += 1;
            rank <= MOMENTS_FOR_EACH_SIDE
                || reports[index].risk.as_ref().is_some_and(|risk| risk.miss.is_some())
        });
        let mut summary = SideSummary::of(side, reports);
        summary.clean_chance =
            summary.clean_chance.filter(|_| plan.spots.iter().all(|spot| spot.path.is_empty()));
        let moments: String = moments
            .into_iter()
            .map(|index| self.moment(&reports[index], &plan.spots[index].path))
            .collect();
        format!("  {}\n{moments}", side_summary(side, &summary, None))
    }
}

impl Writer for Text {
    fn record(&mut self, analysed: Analysed, out: &mut dyn Write) -> io::Result<()> {
        let (heading, spots) = (analysed.heading(), analysed.plan.spots.len());
        self.records += 1;
        self.positions += spots;
        let body = match analysed.reports {
            [] => return writeln!(out, "{heading}: {}", count(spots as u64, "position")),
            [only] if only.sharpness.is_none() => format!("    {}\n", state_in_a_word(only)),
            [only] if !only.poses_a_problem() => {
                format!("{} ({})\n", self.moment(only, "").trim_end(), state_in_a_word(only))
            }
            [only] => self.moment(only, ""),
            all => Side::BOTH
                .into_iter()
                .filter(|&side| all.iter().any(|report| report.turn == side))
                .map(|side| self.side(analysed, side))
                .collect(),
        };
        writeln!(out, "{}\n{body}", paint(STRONG, &heading))?;
        if let Some(sharpness) = mean_sharpness(analysed.reports) {
            self.rankable += 1;
            self.ranking
                .insert((Reverse((sharpness * 1000.0).round() as u32), self.records), heading);
            if self.ranking.len() > RANKED_RECORDS {
                self.ranking.pop_last();
            }
        }
        Ok(())
    }

    fn refusal(&mut self, message: &str, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "Refused: {}\n", printable(message))
    }

    fn end(&mut self, out: &mut dyn Write) -> io::Result<()> {
        if self.ranking.len() > 1 {
            let cut = if self.rankable > RANKED_RECORDS {
                format!(" (the first {RANKED_RECORDS} of {})", self.rankable)
            } else {
                String::new()
            };
            writeln!(out, "{}", paint(STRONG, format!("Records ranked by mean sharpness{cut}")))?;
            for (place, ((Reverse(thousandths), _), heading)) in (1..).zip(&self.ranking) {
                let sharpness = f64::from(*thousandths) / 1000.0;
                writeln!(
                    out,
                    "{place:>5}. {sharpness:.2} {}  {heading}",
                    bar(sharpness, self.look)
                )?;
            }
        }
        writeln!(
            out,
            "{}, {}",
            count(self.records, "record"),
            count(self.positions as u64, "position")
        )
    }
}

fn count(number: u64, thing: &str) -> String {
    format!("{number} {thing}{}", if number == 1 { "" } else { "s" })
}
