//! Which searches a position needs next. Each step is a pure function of the scores so far, and
//! asks for nothing once it is satisfied.

use shakmaty::Move;

use super::{
    requests::{PLIES_SPARED_ON_TRAPS, Shortcut, Wanted},
    scores::{ScoredMove, Scores},
    searches::{Purpose, position_history},
};
use crate::{
    engine::evaluator::Limit,
    metric::{
        classify::Class,
        confirmation::{self, Boundaries},
    },
};

type Step<'a> = &'a dyn Fn(&Scores) -> Vec<Wanted>;

/// What the first of the steps that is not satisfied asks for.
fn first_of(scores: &Scores, steps: &[Step]) -> Vec<Wanted> {
    let mut wanted = steps.iter().map(|step| step(scores));
    wanted.find(|wanted| !wanted.is_empty()).unwrap_or_default()
}

/// The best score may have moved, and every loss with it. Moves that stopped early get the full
/// depth if they need it after all.
pub(super) fn reopen(scores: &Scores) -> Vec<Wanted> {
    let question = scores.question;
    let in_full = |one: &ScoredMove| question.scoring(one.legal, Purpose::Again, Shortcut::None);
    let best = scores.best();
    if best.stopped_early() {
        return vec![in_full(best)];
    }
    if question.shortlist.is_some() {
        return Vec::new();
    }
    let boundaries = question.settings.thresholds.boundaries(best.score);
    (scores.moves.iter())
        .filter(|one| one.stopped_early())
        .filter(|one| (one.trend()).is_some_and(|trend| trend.is_reopened(boundaries)))
        .map(in_full)
        .collect()
}

/// Searches on until no score is a spike, and the best move does not rest on one search alone.
pub(super) fn settle(scores: &Scores) -> Vec<Wanted> {
    if scores.question.is_exact {
        return Vec::new();
    }
    first_of(
        scores,
        &[
            &score_deeper_choice,
            &reopen,
            &settle_position,
            &settle_moves,
            &confirm_disputed_best,
        ],
    )
}

pub(super) fn confirm_traps(scores: &Scores, traps: &[Move]) -> Vec<Wanted> {
    first_of(
        scores,
        &[&score_deeper_choice, &|scores| confirm(scores, traps, true)],
    )
}

/// Gives the moves that were played a search of their own, where a shortlist left them out or cut them short.
pub(super) fn score_played(scores: &Scores, played: &[Move]) -> Vec<Wanted> {
    let question = scores.question;
    if question.shortlist.is_none() {
        return Vec::new();
    }
    let is_hasty = |one: &ScoredMove| one.stopped_early() && one.search.purpose.is_first();
    let shortcut =
        Shortcut::WhenPlainAndDeep(position_history(&scores.position.iterations).outlook());
    let lacking = |scores: &Scores| {
        (played.iter())
            .filter(|&&legal| scores.get(legal).is_none_or(is_hasty))
            .map(|&legal| question.scoring(legal, Purpose::Again, shortcut))
            .collect()
    };
    first_of(scores, &[&lacking, &reopen])
}

pub(super) fn confirm_played(scores: &Scores, played: &[Move]) -> Vec<Wanted> {
    first_of(
        scores,
        &[
            &score_deeper_choice,
            &|scores| look_further(scores, played),
            &|scores| confirm(scores, played, false),
        ],
    )
}

/// At a low depth, a third of the blunders that are missed look quite sound.
fn look_further(scores: &Scores, played: &[Move]) -> Vec<Wanted> {
    let question = scores.question;
    let Some(depth) = question.depth_of_second_look() else {
        return Vec::new();
    };
    let boundaries = Boundaries::new(&scores.thresholds(), scores.best().score);
    (scores.moves[1..].iter())
        .filter(|one| played.contains(&one.legal) && !one.is_certain() && one.is_unchecked())
        .filter(|one| one.depth() < depth && !boundaries.may_be_a_mistake(one.score))
        .map(|one| Wanted {
            of_move: Some((one.legal, Purpose::Settle)),
            limit: Limit::Depth(depth),
            enough: None,
        })
        .collect()
}

/// The position's deeper search may choose a move that the shortlist left out.
fn score_deeper_choice(scores: &Scores) -> Vec<Wanted> {
    let question = scores.question;
    let choice = scores.deeper.and_then(|search| question.choice(search));
    let unscored = choice.filter(|&legal| scores.get(legal).is_none());
    Vec::from_iter(unscored.map(|legal| question.scoring(legal, Purpose::Again, Shortcut::Soon)))
}

/// The position is searched again if its score has just jumped, or is far above what its choice
/// scores in a whole search of its own.
fn settle_position(scores: &Scores) -> Vec<Wanted> {
    let history = position_history(&scores.position.iterations);
    let is_contradicted = scores.first_choice().is_some_and(|choice| {
        !choice.is_certain()
            && choice.search.reached_its_limit()
            && history.is_far_above(choice.search.score)
    });
    let is_wanted = scores.deeper.is_none() && (history.has_spike() || is_contradicted);
    Vec::from_iter(is_wanted.then(|| scores.question.deeper(Vec::new())))
}

fn settle_moves(scores: &Scores) -> Vec<Wanted> {
    let question = scores.question;
    let boundaries = boundaries_of_position(scores);
    // A search that a shortlist has stopped early is expected to be unsteady.
    let may_be_settled =
        |one: &&ScoredMove| question.shortlist.is_none() || one.search.reached_its_limit();
    (scores.moves.iter())
        .filter(|one| one.is_unchecked())
        .filter(may_be_settled)
        .filter(|one| (one.history()).is_some_and(|history| boundaries.is_unsettled(&history)))
        .map(|one| question.checking(one, Purpose::Settle, boundaries, 0))
        .collect()
}

/// The best move is confirmed if it makes a mistake of the one that the position's search chose.
fn confirm_disputed_best(scores: &Scores) -> Vec<Wanted> {
    let thresholds = scores.thresholds();
    let best = scores.best();
    let is_disputed = (scores.first_choice()).is_some_and(|choice| {
        thresholds.class(thresholds.loss(best.score, choice.score)) != Class::Ok
    });
    let boundaries = boundaries_of_position(scores);
    let confirmation = || (scores.question).checking(best, Purpose::Confirm, boundaries, 0);
    Vec::from_iter((is_disputed && !best.is_certain()).then(confirmation))
}

/// By the position's latest search, and not by the best move's score, which may be a spike.
fn boundaries_of_position(scores: &Scores) -> Boundaries {
    let latest = scores.deeper.unwrap_or(scores.position).last();
    Boundaries::new(&scores.thresholds(), latest.score.of_chosen_move())
}

/// Confirms both sides of a comparison: first the best move, then those that may be mistakes.
fn confirm(scores: &Scores, moves: &[Move], are_traps: bool) -> Vec<Wanted> {
    let question = scores.question;
    let best = scores.best();
    let boundaries = Boundaries::new(&scores.thresholds(), best.score);
    let are_traps_in_lanes = are_traps && question.is_steadied();
    // A move that is ok is among the traps because so many play it. The report's story hangs on
    // it, and only the full depth tells more than its lane did.
    let is_close_call =
        |one: &ScoredMove| are_traps_in_lanes && boundaries.is_close_call(one.score);
    let suspects = Vec::from_iter(
        (scores.moves[1..].iter())
            .filter(|one| moves.contains(&one.legal) && !one.is_certain())
            .filter(|one| boundaries.may_be_a_mistake(one.score) || is_close_call(one)),
    );
    if question.is_exact || suspects.is_empty() {
        return Vec::new();
    }
    let is_in_haste = are_traps && question.shortlist.is_some();
    if best_needs_confirming(scores, &suspects, is_in_haste) {
        let suspects = suspects.iter().map(|one| one.score);
        return vec![question.deeper(suspects.collect())];
    }
    let confirmation = |one| {
        if are_traps_in_lanes && !is_close_call(one) {
            return question.checking_trap(one, boundaries);
        }
        let spared_plies = u8::from(is_in_haste) * PLIES_SPARED_ON_TRAPS;
        question.checking(one, Purpose::Confirm, boundaries, spared_plies)
    };
    suspects.into_iter().map(confirmation).collect()
}

/// The best of thirty shallow scores is too high more often than not. A deeper search of the
/// position gives a fairer one, for the price of a single move's.
fn best_needs_confirming(scores: &Scores, suspects: &[&ScoredMove], is_in_haste: bool) -> bool {
    let is_trusted = matches!(
        scores.question.settings.first_limit(),
        Limit::Depth(depth) if !confirmation::needs_recommendation(depth)
    );
    if is_trusted || scores.deeper.is_some() || scores.best().score.is_mate() {
        return false;
    }
    let of_position = position_history(&scores.position.iterations);
    if is_in_haste {
        return of_position.has_recent_spike();
    }
    // A move that is plainly bad even beside the lowest of the best move's scores needs no more.
    let lowest = of_position.lowest_recent().min(scores.best().score);
    let boundaries = Boundaries::new(&scores.thresholds(), lowest);
    let is_plain = |one: &&ScoredMove| {
        (one.history()).is_some_and(|history| boundaries.is_plainly_bad(&history))
    };
    !suspects.iter().all(is_plain)
}
