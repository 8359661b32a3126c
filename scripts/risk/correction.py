"""Fits the second stage: each move's chance of being played, of being bad, and of being an error
that a review confirms. Each `.in` file of src/human holds one set of weights."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.optimize import brentq, minimize
from scipy.special import expit

import lab

from .accuracy import Numbers
from .terms import THRESHOLDS, Terms

# Keeps the weight of a term that few positions have from running away.
RIDGE = 2.0
# The first terms of a move's choice, which are all that Maia's guess is corrected by.
MAIA_TERMS = 6
# The kinds of error that a review tells apart.
KINDS = 4


def cheapest(cost: Callable[[Numbers], tuple[float, Numbers]], start: Numbers) -> Numbers:
    """The weights with the least cost, held a little towards the start."""

    def held(weights: Numbers) -> tuple[float, Numbers]:
        value, slope = cost(weights)
        away = weights - start
        return value + RIDGE * float(away @ away) / 2, slope + RIDGE * away

    return np.array(minimize(held, start, jac=True, method="BFGS", tol=1e-3).x)


def fit_choice(found: Sequence[Terms], terms: int | None = None) -> Numbers:
    """The weights of a softmax under which the played moves are likeliest."""
    scored = [one for one in found if one.played is not None]
    table = np.concatenate([one.choice[:, :terms] for one in scored])
    sizes = [len(one.choice) for one in scored]
    starts = np.cumsum([0, *sizes[:-1]])
    played = starts + np.array([one.played for one in scored])

    def cost(weights: Numbers) -> tuple[float, Numbers]:
        logits = table @ weights
        logits -= np.repeat(np.maximum.reduceat(logits, starts), sizes)
        logs = logits - np.repeat(np.log(np.add.reduceat(np.exp(logits), starts)), sizes)
        return -logs[played].sum(), np.exp(logs) @ table - table[played].sum(axis=0)

    return cheapest(cost, np.eye(table.shape[1])[0])


def fit_logistic(cases: Sequence[tuple[Sequence[float], bool]]) -> Numbers:
    """The weights of a logistic curve under which what happened is likeliest."""
    table = np.array([terms for terms, _ in cases])
    happened = np.array([outcome for _, outcome in cases], dtype=np.float64)

    def cost(weights: Numbers) -> tuple[float, Numbers]:
        logits = table @ weights
        value = (np.logaddexp(0, logits) - happened * logits).sum()
        return value, (expit(logits) - happened) @ table

    return cheapest(cost, np.zeros(table.shape[1]))


def fit_fault(found: Sequence[Terms], *, scored: bool) -> Numbers:
    """To Lichess's verdicts on the played moves that had a score, or on those that had none."""
    return fit_logistic(
        [
            (terms, wrong)
            for one in found
            if (one.played is not None) == scored
            for terms, threshold in zip(one.faults, THRESHOLDS, strict=True)
            if terms and (wrong := one.turn.went_wrong(threshold)) is not None
        ]
    )


def fit_unscored_share(found: Sequence[Terms]) -> Numbers:
    """How often a move without a score was played, over how often the first guess said so."""
    played = sum(one.played is None for one in found)
    return np.array([played / sum(one.unscored_guess for one in found)])


def fit_every_move(every: Sequence[Terms], likely: Sequence[Terms]) -> Numbers:
    """The shift under which searches of every move give the risk that those of the likely ones do,
    in the same positions. That is far less noisy than a fit to the few moves that were played."""
    chances, logits, shallowness = np.concatenate([one.risks for one in every]).T
    wanted = sum(one.risk for one in likely)
    shift = brentq(lambda by: chances @ expit(logits + by * shallowness) - wanted, -5, 5)
    return np.array([shift])


def fit_confirmed(found: Sequence[Terms]) -> Numbers:
    reviews = [one.review for one in found if one.review["terms"]]
    return fit_logistic([(one["terms"], one["error"] is not None) for one in reviews])


def fit_kinds(found: Sequence[Terms]) -> Numbers:
    """For each kind that a quick look shows, the shares of the kinds that the errors proved to be.
    The last row has the errors of each kind for each unscored move that is expected to be bad."""
    # One imagined error in each cell, and a few where the quick look was right.
    counts = np.vstack([np.ones((KINDS, KINDS)) / KINDS + 2 * np.eye(KINDS), np.zeros(KINDS)])
    for review in (one.review for one in found if one.review["error"] is not None):
        # An error in a move that the quick look thinks beyond doubt is counted with the unscored.
        counts[review["seen"] if review["terms"] else KINDS, review["error"]] += 1
    totals = counts.sum(axis=1)
    totals[KINDS] = sum(one.review["unscored_bad_chance"] for one in found)
    return np.array(counts / totals[:, np.newaxis])


def expected_errors(one: Terms, confirmed: Numbers, kinds: Numbers) -> Numbers:
    """Of each kind, as a review works them out."""
    expected = one.review["unscored_risk"] * kinds[KINDS]
    for chance, terms, seen in one.review["suspects"]:
        expected = expected + chance * expit(confirmed @ terms) * kinds[seen]
    return np.array(expected)


def levelled(found: Sequence[Terms], confirmed: Numbers, kinds: Numbers) -> Numbers:
    """The shares, scaled so that as many errors of each kind are expected as were made. Both were
    fitted to the moves played alone, and so inherit whatever the chances of moves get wrong."""
    errors = [one.review["error"] for one in found if one.review["error"] is not None]
    expected = np.sum([expected_errors(one, confirmed, kinds) for one in found], axis=0)
    return np.array(kinds * np.bincount(errors, minlength=KINDS) / expected)


def write(name: str, weights: Numbers) -> None:
    def text(row: Numbers) -> str:
        return f"[{', '.join(map(text, row))}]" if row.ndim else f"{row:.4f}"

    lines = "".join(f"    {text(row)},\n" for row in weights)
    file = lab.ROOT / f"src/human/{name}.in"
    file.write_text(f"// Written by scripts/train-risk.\n[\n{lines}]\n")
