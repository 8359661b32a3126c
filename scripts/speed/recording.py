"""Every depth's score for a position and its moves, and what the program makes of them.

A search's scores at each depth do not depend on its limit, so one deep recording can stand in
for the engine under every stopping rule.
"""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

import chess

import lab

from .metric import Classes
from .samples import Sample
from .uci import Engine, Iteration, score_by_rule

Trace = list[Iteration]


@dataclass
class Replay:
    classes: Classes
    centipawns: dict[str, int]


@dataclass
class Recording:
    # SAN moves from the start, or a FEN.
    line: str
    root: Trace
    children: dict[str, Trace]

    def replay(self, depth: int, *, exhaustive: bool = False) -> Replay:
        question = vars(self) | {"depth": depth, "exhaustive": exhaustive}
        return Replay(**lab.tool("replay").ask(question))


def bare_fen(board: chess.Board) -> str:
    return board.epd() + " 0 1"


def record(engine: Engine, sample: Sample, depth: int) -> Recording:
    board = sample.board()
    children = {}
    for move in board.legal_moves:
        board.push(move)
        if score_by_rule(board) is None:
            children[move.uci()] = engine.search(bare_fen(board), depth)
        board.pop()
    return Recording(" ".join(sample.moves), engine.search(bare_fen(board), depth), children)


def kept(path: Path, make: Callable[[], Iterable[Recording]]) -> list[Recording]:
    """The recordings in a file, which is made the first time."""
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(json.dumps(vars(one)) + "\n" for one in make()))
    return [
        Recording(
            row["line"],
            [Iteration(*one) for one in row["root"]],
            {move: [Iteration(*one) for one in it] for move, it in row["children"].items()},
        )
        for row in map(json.loads, path.read_text().splitlines())
    ]
