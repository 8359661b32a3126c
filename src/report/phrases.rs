//! Numbers in words.

pub(super) fn count(number: impl Into<u64>, thing: &str) -> String {
    let number = number.into();
    format!("{number} {thing}{}", if number == 1 { "" } else { "s" })
}

pub(super) fn percent(chance: f64) -> String {
    match chance * 100.0 {
        0.0 => "0%".to_owned(),
        ..0.5 => "<1%".to_owned(),
        percent => format!("{percent:.0}%"),
    }
}

pub(super) fn out_of_100(share: f64) -> u8 {
    (100.0 * share).round() as u8
}
