"""The second stage: a softmax over the first stage's guess and the engine's scores.

`terms` mirrors src/metric/risk.rs.
"""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from scipy.optimize import minimize

from speed.metric import clamp

from .accuracy import Numbers
from .games import Turn
from .label import Label
from .prior import ROOT

TERMS = ("guess", "loss", "loss at a glance", "loss, by skill", "loss, by leisure")


def felt_losses(scores: Iterable[int]) -> Numbers:
    winning = 1 / (1 + np.exp(-np.array([clamp(score) for score in scores]) / 270))
    return np.array(np.log1p((winning.max() - winning) / 0.04))


def terms(turn: Turn, label: Label, guesses: Mapping[str, float]) -> Numbers:
    skill = (np.clip(turn.rating, 1000, 2300) - 1600) / 400
    leisure = np.log2(np.clip(turn.game.seconds, 40, 7200) / 600) / 2
    guess = np.log([max(guesses[move], 3e-5) for move in label["moves"]])
    moves = label["moves"].values()
    loss = felt_losses(one["score"] for one in moves)
    glance = felt_losses(
        one["by_depth"][0][1] if one["by_depth"] else one["score"] for one in moves
    )
    return np.stack([guess, loss, glance, loss * skill, loss * leisure], axis=1)


def fit(labelled: Sequence[tuple[Turn, Label]], guesses: Sequence[Mapping[str, float]]) -> Numbers:
    """The weights under which the played moves are likeliest."""
    table = np.concatenate([terms(*pair, one) for pair, one in zip(labelled, guesses, strict=True)])
    sizes = [len(label["moves"]) for _, label in labelled]
    starts = np.cumsum([0, *sizes[:-1]])
    played = starts + [
        list(one["moves"]).index(turn.played(turn.board())) for turn, one in labelled
    ]

    def cost(weights: Numbers) -> tuple[float, Numbers]:
        logits = table @ weights
        logs = logits - np.repeat(np.logaddexp.reduceat(logits, starts), sizes)
        return -logs[played].sum(), np.exp(logs) @ table - table[played].sum(axis=0)

    return np.array(minimize(cost, np.eye(len(TERMS))[0], jac=True, method="L-BFGS-B").x)


def write(prior: str, weights: Numbers) -> None:
    lines = (f"    {weight:.4f}, // {term}\n" for term, weight in zip(TERMS, weights, strict=True))
    text = f"// Written by scripts/train-risk.\n[\n{''.join(lines)}]\n"
    (ROOT / f"src/human/correction_{prior}.in").write_text(text)
