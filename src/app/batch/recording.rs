//! A batch's results in memory, from which any format can be written.

use std::{io, sync::Arc};

use serde_json::value::RawValue;

use super::tally::BatchTally;
use crate::{
    analysis::{Analysis, Verdict},
    note::Notes,
    report::{
        batch::{BatchFormat, BatchReport, Rows},
        board::Look,
        position::PositionReport,
    },
    study::batch::Plan,
};

pub(crate) struct Recording {
    is_dry_run: bool,
    tally: BatchTally,
    records: Vec<(Arc<Plan>, Vec<Analysis>)>,
}

fn rows_of(plan: &Plan) -> Rows {
    Rows::new(plan.record.as_ref().map_or(&[], |record| &record.fields))
}

impl Recording {
    pub(crate) fn new(is_dry_run: bool, notes: &Notes) -> Self {
        Self {
            is_dry_run,
            tally: BatchTally::new(notes),
            records: Vec::new(),
        }
    }

    /// Begins a record. In a dry run, this gives its rows.
    pub(crate) fn record<'a>(
        &mut self,
        plan: &'a Arc<Plan>,
    ) -> impl Iterator<Item = Arc<RawValue>> + use<'a> {
        self.tally.record(plan);
        self.records.push((Arc::clone(plan), Vec::new()));
        let listed = if self.is_dry_run {
            &plan.positions[..]
        } else {
            &[]
        };
        let rows = rows_of(plan);
        listed
            .iter()
            .map(move |planned| rows.row(plan, planned, None).into())
    }

    /// Adds a position of the latest record, and gives its row.
    pub(crate) fn position(
        &mut self,
        plan: &Plan,
        index: usize,
        analysis: &Analysis,
    ) -> Arc<RawValue> {
        self.tally.position(plan, index, analysis);
        if let Some((_, analyses)) = self.records.last_mut() {
            analyses.push(analysis.clone());
        }
        let planned = &plan.positions[index];
        let report = PositionReport::in_record(analysis, planned);
        rows_of(plan).row(plan, planned, Some(&report)).into()
    }

    pub(crate) fn finish(&self, is_shard: bool) {
        self.tally.finish(is_shard);
    }

    /// About what the analyses take in memory.
    pub(crate) fn bytes(&self) -> usize {
        let analyses = self.records.iter().flat_map(|(_, analyses)| analyses);
        let verdicts = analyses.flat_map(|analysis| &analysis.moves);
        let bytes = |verdict: &Verdict| size_of::<Verdict>() + size_of_val(&verdict.line[..]);
        verdicts.map(bytes).sum()
    }

    /// What the command would write to a file.
    pub(crate) fn write(&self, format: BatchFormat) -> io::Result<Vec<u8>> {
        let mut report = BatchReport::new(format, Look::default(), self.is_dry_run);
        let mut out = Vec::new();
        for (plan, analyses) in &self.records {
            report.record(plan, &mut out)?;
            for analysis in analyses {
                report.position(analysis, &mut out)?;
            }
        }
        report.end(&self.tally.notes.texts(), &mut out)?;
        Ok(match format {
            BatchFormat::Text => anstream::adapter::strip_bytes(&out).into_vec(),
            _ => out,
        })
    }
}
