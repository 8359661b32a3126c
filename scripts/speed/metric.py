"""The metric over plain numbers, written apart from the program's so that each checks the other."""

from collections.abc import Mapping, Sequence
from statistics import fmean

import chess

from .uci import MATE

OK, BAD, CLAMP = 50, 120, 1000
Classes = dict[str, str]


def clamp(score: int) -> int:
    return max(-CLAMP, min(CLAMP, score))


def class_of(loss: float) -> str:
    return "ok" if loss < OK else "bad" if loss >= BAD else "inaccurate"


def classify(scores: Mapping[str, int]) -> Classes:
    best = clamp(max(scores.values()))
    return {move: class_of(best - clamp(score)) for move, score in scores.items()}


def with_root(child: int, root: int) -> int:
    """The score of the move that the position's own search chose."""
    return child if abs(child) > MATE // 2 else max(child, root)


def by_rule(board: chess.Board) -> int | None:
    """The last mover's score, if the game is over."""
    if board.is_checkmate():
        return MATE - 1
    return 0 if board.is_game_over() or board.is_repetition(3) or board.is_fifty_moves() else None


def ratio(classes: Classes) -> float:
    names = list(classes.values())
    return names.count("bad") / (names.count("ok") + names.count("bad"))


def agreement(found: Sequence[Classes], truth: Sequence[Classes]) -> float:
    """The percentage of all moves that have the same class."""
    pairs = zip(found, truth, strict=True)
    return 100 * fmean(one[move] == other[move] for one, other in pairs for move in other)


def ratio_error(found: Sequence[Classes], truth: Sequence[Classes]) -> float:
    return fmean(abs(ratio(one) - ratio(other)) for one, other in zip(found, truth, strict=True))
