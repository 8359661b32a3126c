"""What the second stage weighs, as the analysis finds it, through `lab risk-terms`."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, Literal

import numpy as np

import lab
from program import KEPT

from .accuracy import Numbers
from .games import PAWNS, WIN, Scale, Threshold, Turn

CACHE = KEPT / "risk.sqlite"
# The two usual thresholds, and one on either side, so that --bad is honoured too.
THRESHOLDS = (PAWNS, WIN, Threshold("pawns", 0.6), Threshold("win", 20))


@dataclass(frozen=True)
class Search:
    """How positions are analysed. `review` is the quick look of a review."""

    engine: str
    depth: int
    moves: Literal["all", "likely", "review"]
    scale: Scale = "pawns"
    # A config with an engine named `maia`, which then makes the first guess.
    maia: str | None = None
    # With `review`: also find whether the played move is an error, at the full depth.
    confirms: bool = False


@dataclass(frozen=True)
class Terms:
    """One turn's answer. src/lab/risk_terms.rs says what each field is."""

    turn: Turn
    choice: Numbers
    played: int | None
    unscored_guess: float
    faults: list[list[float] | None]
    risk: float
    risks: list[list[float]]
    review: Any
    seconds: float | None


def question(turn: Turn) -> str:
    game = turn.game
    moves = {"moves": " ".join(game.moves[: turn.ply]), "played": game.moves[turn.ply]}
    ratings = {"rating": turn.rating, "opponent": game.ratings[1 - turn.ply % 2]}
    return json.dumps(moves | ratings | {"clock": game.clock})


def terms(turns: Sequence[Turn], search: Search) -> list[Terms]:
    thresholds = [[one.scale, one.loss] for one in THRESHOLDS]
    setup = asdict(search) | {"cache": str(lab.ROOT / CACHE), "thresholds": thresholds}
    answers = map(json.loads, lab.train(map(question, turns), "risk-terms", json.dumps(setup)))
    return [
        Terms(turn, **answer | {"choice": np.array(answer["choice"])})
        for turn, answer in zip(turns, answers, strict=True)
    ]
