//! Between chances and their logarithmic odds.

/// Chances in proportion to the exponentials of the logits.
pub(crate) fn softmax(logits: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut chances: Vec<f64> = logits.collect();
    let largest = chances.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    chances
        .iter_mut()
        .for_each(|logit| *logit = (*logit - largest).exp());
    let total: f64 = chances.iter().sum();
    chances.iter_mut().for_each(|chance| *chance /= total);
    chances
}

pub(crate) fn logistic(logit: f64) -> f64 {
    1.0 / (1.0 + (-logit).exp())
}

/// The inverse of `logistic`, kept finite.
pub(crate) fn logit(chance: f64) -> f64 {
    let chance = chance.clamp(0.001, 0.999);
    (chance / (1.0 - chance)).ln()
}

/// The sum of each term times its weight. Terms beyond the last weight do not count.
pub(crate) fn weighed(terms: &[f64], weights: &[f64]) -> f64 {
    std::iter::zip(terms, weights).map(|(a, b)| a * b).sum()
}
