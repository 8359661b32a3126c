"""Fits the weights of src/metric/doubt.rs, and judges the staged search as it is built.

The searches are recorded once. To try another stopping rule, change its constants and run again.
"""

import argparse
import json
import os
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from statistics import fmean

import chess
import numpy as np
from scipy.optimize import minimize

import lab
from program import BINARY, DATA, KEPT

from . import metric
from .compare import classes_in, staged
from .recording import Recording, Trace, bare_fen, kept, record
from .samples import Sample, is_forcing, puzzles, quiet_solutions, samples
from .uci import Engine, Iteration

DEPTH = 15
TRUTH_DEPTH = 17
OPENINGS, MIDDLEGAMES = 150, 90
PUZZLE_DEPTH = 12
SHALLOWEST_FITTED = 7
# In centipawns: of the best score, and of a loss.
UNDECIDED, NEAR = 600, (15, 170)
FIRST_GUESS = [0.3, 0, 3, 0, 0, 0, 0]
# Stands in for the search after a move that a puzzle does not ask about.
HOPELESS = [Iteration(PUZZLE_DEPTH, 30_000, 0, "0000")]


def record_positions(program: str) -> Iterator[Recording]:
    def recorded(sample: Sample) -> Recording:
        with Engine(program) as engine:
            return record(engine, sample, TRUTH_DEPTH)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        yield from pool.map(recorded, samples(DATA, "tune", OPENINGS, MIDDLEGAMES))


def record_puzzles(program: str) -> Iterator[Recording]:
    """Only those whose solution the position's own search misses, and only that move."""
    with Engine(program) as engine:
        for fen, solution in puzzles(DATA, 900) + quiet_solutions(DATA, 5000):
            board = chess.Board(fen)
            start = bare_fen(board)
            root = engine.search(start, PUZZLE_DEPTH)
            board.push_uci(solution)
            if root[-1].move != solution and not board.is_game_over():
                child = engine.search(bare_fen(board), PUZZLE_DEPTH)
                yield Recording(start, root, {solution: child})


def is_lost(puzzle: Recording) -> bool:
    """Whether the solution is ok at the full depth, but not when its search may stop early."""
    [solution] = puzzle.children
    others = {move.uci(): HOPELESS for move in chess.Board(puzzle.line).legal_moves}
    whole = Recording(puzzle.line, puzzle.root, others | puzzle.children)
    staged = whole.replay(PUZZLE_DEPTH).classes[solution]
    return staged != "ok" and whole.replay(PUZZLE_DEPTH, exhaustive=True).classes[solution] == "ok"


def truth(position: Recording) -> metric.Classes:
    return position.replay(position.root[-1].depth, exhaustive=True).classes


def partial_searches(position: Recording) -> Iterator[dict[str, object]]:
    """Each move's search at each depth up to the default."""
    board = Sample("", tuple(position.line.split())).board()
    classes = truth(position)
    best = [one.score for one in position.root if one.depth <= DEPTH][-1]
    for move, trace in position.children.items():
        for depth in range(SHALLOWEST_FITTED, min(DEPTH, trace[-1].depth) + 1):
            yield {
                "depth": depth,
                "latest_first": [-one.score for one in reversed(trace) if one.depth <= depth],
                "forcing": is_forcing(board, chess.Move.from_uci(move)),
                "best": best,
                "class": classes[move],
            }


def fit(positions: list[Recording]) -> list[float]:
    with tempfile.NamedTemporaryFile("w") as file:
        json.dump([one for position in positions for one in partial_searches(position)], file)
        file.flush()
        surprise = lab.tool("surprise", file.name)
        fitted = minimize(lambda weights: surprise.ask(weights.tolist()), FIRST_GUESS)
    return [round(weight, 2) for weight in fitted.x.tolist()]


def steadying(positions: list[Recording]) -> list[float]:
    """The shares of earlier scores that best foretell a deep loss, near the thresholds."""

    def at(trace: Trace, *depths: int) -> float:
        return fmean([one for one in trace if one.depth <= depth][-1].score for depth in depths)

    rows = []
    for position in positions:
        deep = position.replay(position.root[-1].depth, exhaustive=True).centipawns
        best, earlier = at(position.root, DEPTH), at(position.root, *range(DEPTH - 5, DEPTH - 1))
        for (move, trace), depth in product(position.children.items(), (9, 11, 13)):
            last, *before = (-at(trace, depth - back) for back in range(3))
            if abs(best) < UNDECIDED and NEAR[0] < best - last < NEAR[1]:
                miss = max(deep.values()) - deep[move] - (best - last)
                rows.append([1, *(last - one for one in before), earlier - best, miss])
    table = np.clip(rows, -100, 100)
    fitted = minimize(lambda shares: abs(table[:, :-1] @ shares - table[:, -1]).mean(), np.zeros(4))
    return [round(share, 2) for share in fitted.x[1:].tolist()]


def judge(positions: list[Recording], tactics: list[Recording]) -> None:
    """A recording cannot stand in for an engine that keeps its hash, so the positions are run."""
    runs = [staged(BINARY, Sample("", tuple(position.line.split()))) for position in positions]
    found = list(map(classes_in, runs))
    right = [truth(position) for position in positions]
    print(
        f"as built: {fmean(run['work']['nodes'] for run in runs):,.0f} nodes a position, "
        f"{metric.agreement(found, right):.1f}% agree, "
        f"ratio error {metric.ratio_error(found, right):.3f}, "
        f"{sum(map(is_lost, tactics))} puzzles lost"
    )
    ranges = [
        (*run["sharpness_range"], metric.ratio(classes))
        for run, classes in zip(runs, right, strict=True)
    ]
    held = fmean(low <= deeper <= high for low, high, deeper in ranges)
    print(f"the range holds {held:.0%}, and spans {fmean(it[1] - it[0] for it in ranges):.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--engine", default="stockfish")
    engine = parser.parse_args().engine
    positions = kept(KEPT / "tune-positions.jsonl", lambda: record_positions(engine))
    tactics = kept(KEPT / "tune-puzzles.jsonl", lambda: record_puzzles(engine))
    print("smoothing, bias, then the spread's weights:", fit(positions))
    print("the shares of a move's earlier scores, and the position's:", steadying(positions))
    judge(positions, tactics)


if __name__ == "__main__":
    main()
