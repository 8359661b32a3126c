"""Maia's move chances, from lc0."""

import re
from collections.abc import Sequence
from pathlib import Path

import chess

from speed.uci import Engine

from .games import Turn
from .label import bare_fen

RATINGS = (1100, 1300, 1500, 1700, 1900)
MOVE_STATISTICS = re.compile(r"info string (\w{4,5}) +\( *\d+ *\).*\(P: *([\d.]+)%\)")


def nearest(rating: int) -> int:
    return min(RATINGS, key=lambda trained: abs(trained - rating))


def ask(lc0: Engine, board: chess.Board) -> dict[str, float]:
    start, moves = board.root().fen(), " ".join(move.uci() for move in board.move_stack)
    lc0.send(f"ucinewgame\nposition fen {start} moves {moves}\ngo nodes 1")
    matches = (MOVE_STATISTICS.match(line) for line in lc0.read_until("bestmove"))
    # lc0 writes castling as the king taking its rook, which parse_uci turns into the usual form.
    found = {
        board.parse_uci(one[1]).uci(): float(one[2]) for one in matches if one and one[1] != "node"
    }
    return {move: percent / sum(found.values()) for move, percent in found.items()}


def chances(
    program: str, weights: Path, turns: Sequence[Turn], *, with_history: bool
) -> list[dict[str, float]]:
    """For each turn, the chances from the network nearest to the mover's rating."""
    found = {}
    for rating in RATINGS:
        with Engine(program) as lc0:
            for name, value in {
                "WeightsFile": weights / f"maia-{rating}.pb.gz",
                "VerboseMoveStats": "true",
                "PolicyTemperature": 1,
                "Threads": 1,
                "NNCacheSize": 0,
            }.items():
                lc0.send(f"setoption name {name} value {value}")
            for turn in turns:
                if nearest(turn.rating) == rating:
                    board = turn.board()
                    found[turn] = ask(lc0, board if with_history else chess.Board(bare_fen(board)))
    return [found[turn] for turn in turns]
