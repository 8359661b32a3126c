"""The plain method, and the deep searches that judge it and the others.

Both are repeatable and slow, so each result is kept in target/bench.
"""

import json
import os
import threading
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

import chess

from program import KEPT

from . import metric
from .metric import Classes
from .samples import Sample
from .uci import MATE, Engine, score_by_rule

DEPTH, REFERENCE_DEPTH = 15, 18
ENGINE = os.environ.get("ENGINE", "stockfish")
RESULTS = KEPT / "reference.jsonl"
# The reference's best score is that of the position's search, or of one of so many moves.
CONTENDERS = 1

this_thread = threading.local()


@cache
def results() -> dict[str, Any]:
    lines = RESULTS.read_text().splitlines() if RESULTS.exists() else []
    return dict(map(json.loads, lines))


def kept(question: str, answer: Callable[[], Any]) -> Any:
    key = f"{ENGINE} {question}"
    if key not in results():
        results()[key] = answer()
        KEPT.mkdir(parents=True, exist_ok=True)
        with RESULTS.open("a") as file:
            file.write(json.dumps([key, results()[key]]) + "\n")
    return results()[key]


def plain(sample: Sample, depth: int = DEPTH) -> tuple[dict[str, int], int]:
    """One engine with its hash kept: the position, then each move. Gives scores and nodes."""
    board, scores = sample.board(), {}
    with Engine(ENGINE) as engine:
        root = engine.search(board.fen(), depth)[-1]
        nodes = root.nodes
        for move in board.legal_moves:
            board.push(move)
            score = score_by_rule(board)
            if score is None:
                child = engine.search(board.fen(), depth, keep_hash=True)[-1]
                nodes += child.nodes
                score = -child.score
                # The position's own search vouches for its choice.
                if move.uci() == root.move and abs(score) < MATE // 2:
                    score = max(score, root.score)
            scores[move.uci()] = score
            board.pop()
    return scores, nodes


def kept_plain(sample: Sample, depth: int = DEPTH) -> tuple[dict[str, int], int]:
    scores, nodes = kept(f"plain {depth} {' '.join(sample.moves)}", lambda: plain(sample, depth))
    return scores, nodes


def deep_search(board: chess.Board) -> tuple[int, str]:
    """The score and the move, from an empty hash."""

    def search() -> tuple[int, str]:
        if not hasattr(this_thread, "engine"):
            this_thread.engine = Engine(ENGINE)
        last = this_thread.engine.search(board.fen(), REFERENCE_DEPTH)[-1]
        return last.score, last.move

    score, move = kept(f"depth {REFERENCE_DEPTH} {board.fen()}", search)
    return score, move


def deep_score(board: chess.Board, move: str) -> int:
    after = board.copy()
    after.push_uci(move)
    by_rule = score_by_rule(after)
    return -deep_search(after)[0] if by_rule is None else by_rule


def classes(sample: Sample, moves: Iterable[str]) -> Classes:
    """The reference's class for each of these moves. It does not depend on which they are."""
    board = sample.board()
    own_score, choice = deep_search(board)
    by_plain, _ = kept_plain(sample)
    contenders = {choice, *sorted(by_plain, key=lambda move: -by_plain[move])[:CONTENDERS]}
    best = max(own_score, *(deep_score(board, move) for move in contenders))
    scores = {move: min(deep_score(board, move), best) for move in moves}
    found = metric.classify(scores | {"best": best})
    return {move: found[move] for move in scores}
