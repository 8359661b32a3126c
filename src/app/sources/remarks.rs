//! What the user is told about how records were read, with the setting that settles each doubt.

use std::collections::{BTreeMap, BTreeSet};

use crate::{
    chess::{dialect::Doubt, language::Language, pgn::Fault},
    human::scale::RatingScale,
    input::{RawRecord, Record, clock::Clock},
    note::{setting, setting_to},
    study::batch::Plan,
    text::excerpt,
};

/// A file's records are mostly alike, so the rest are only counted.
const TOLD_OF_EACH_KIND: u64 = 3;

/// How many records have had each kind of warning, by the words for that kind.
#[derive(Default)]
pub(crate) struct Warnings {
    counts: BTreeMap<&'static str, u64>,
    /// The scales whose conversion was told.
    scales: BTreeSet<RatingScale>,
}

impl Warnings {
    pub(crate) fn about_plan(&mut self, plan: &Plan) -> Vec<String> {
        let Ok(record) = &plan.record else {
            return Vec::new();
        };
        let player = plan.positions.first().and_then(|planned| planned.player);
        let mut told = self.about(&plan.file, &plan.raw, record, player.is_some());
        if let Some(player) = player
            && self.scales.insert(player.own_rating().scale)
            && let Some(conversion) = player.own_rating().conversion(player.time_control())
        {
            let place = plan.raw.place(&plan.file, 0);
            told.push(format!(
                "{place}: ratings are converted, as here {conversion}"
            ));
        }
        told
    }

    /// Those to be told now.
    pub(super) fn about(
        &mut self,
        source: &str,
        raw: &RawRecord,
        record: &Record,
        uses_clock: bool,
    ) -> Vec<String> {
        let doubts = record.doubts.iter().map(|&found| {
            let kind = match found {
                Doubt::Letters { .. } => "piece letters in doubt",
                Doubt::CastlingRights => "castling rights that are dropped",
            };
            (kind, doubt(found))
        });
        let mut told = Vec::new();
        for (kind, warning) in doubts.chain(uses_clock.then(|| clock(record)).flatten()) {
            let count = self.counts.entry(kind).or_default();
            *count += 1;
            if *count <= TOLD_OF_EACH_KIND {
                told.push(format!("{}: {warning}", raw.place(source, 0)));
            }
        }
        told
    }

    /// A count of those that were held back.
    pub(crate) fn untold(&self) -> Vec<String> {
        let counts = self.counts.iter();
        counts
            .filter(|&(_, &count)| count > TOLD_OF_EACH_KIND)
            .map(|(kind, count)| format!("{count} records in all have {kind}"))
            .collect()
    }
}

pub(crate) fn doubt(doubt: Doubt) -> String {
    match doubt {
        Doubt::Letters { taken, other } => format!(
            "{doubt}; {} or {} settles it",
            setting_to("notation", taken.code()),
            setting_to("notation", other.code())
        ),
        Doubt::CastlingRights => format!("{doubt}; for Chess960, give {}", setting("chess960")),
    }
}

pub(crate) fn fault_in(plan: &Plan) -> Option<String> {
    let found = plan.fault.as_ref()?;
    Some(fault(&plan.file, &plan.raw, found, plan.record.is_ok()))
}

/// `is_kept` says that the game was cut off there, rather than refused.
pub(super) fn fault(source: &str, raw: &RawRecord, fault: &Fault, is_kept: bool) -> String {
    let outcome = if is_kept {
        " The moves before it are kept."
    } else {
        ""
    };
    let place = raw.place(source, fault.line);
    sentences(format!("{place}: {}", cause(fault)), outcome)
}

/// With the setting under which there would be no fault, if there is one.
pub(crate) fn cause(fault: &Fault) -> String {
    let advice = |language: Language| {
        let remedy = setting_to("notation", language.code());
        format!(" If the piece letters are {language}, give {remedy}.")
    };
    let advice = fault.legal_in.map(advice).unwrap_or_default();
    sentences(fault.cause.clone(), &advice)
}

fn sentences(mut first: String, second: &str) -> String {
    if !second.is_empty() && !first.ends_with(['.', '?']) {
        first.push('.');
    }
    first + second
}

fn clock(record: &Record) -> Option<(&'static str, String)> {
    (record.clock == Clock::Unreadable).then(|| {
        let warning = format!(
            "the clock \"{}\" cannot be read, so {} or its default stands in",
            excerpt(record.field("TimeControl").unwrap_or_default()),
            setting("time_control")
        );
        ("a clock that cannot be read", warning)
    })
}

/// `untold` records gave no day or no clock to judge by.
pub(super) fn about_filtering(source: &str, kept: u64, untold: u64) -> Vec<String> {
    let [since, speed] = ["since", "speed"].map(setting);
    let warnings = [
        (untold > 0).then(|| {
            format!("{source}: records left out for lack of a date or a readable clock: {untold}")
        }),
        (kept == 0).then(|| format!("no record of {source} matches {since} and {speed}")),
    ];
    warnings.into_iter().flatten().collect()
}
