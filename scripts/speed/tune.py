"""Fits the constants of src/metric/doubt.rs, and replays the staged search with them.

A search's scores at each depth do not depend on its limit, so one deep recording of the tuning
positions can stand in for every stopping rule.
"""

import argparse
import json
from dataclasses import dataclass
from itertools import pairwise, product
from pathlib import Path
from statistics import fmean

import chess
import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from program import DATA, KEPT

from . import metric
from .metric import BAD, CLAMP, OK, Classes, clamp
from .samples import Sample, is_forcing, puzzles, quiet_solutions, samples
from .uci import Engine, Iteration

Array = NDArray[np.float64]
Trace = list[Iteration]
DEPTH, DEEP, PUZZLE_DEPTH, SHALLOWEST_FITTED = 15, 18, 12, 7
SHALLOWEST_STOP, SHALLOWEST_TACTICAL_STOP, MOST_DOUBT, REOPENING_DOUBT = 9, 12, 0.35, 0.5


@dataclass
class Recording:
    root: Trace
    children: dict[str, Trace]
    ruled: dict[str, int]
    forcing: dict[str, bool]


@dataclass(frozen=True)
class Rule:
    tolerance: float
    growth: float
    forcing_share: float
    steady_drift: float


def bare_fen(board: chess.Board) -> str:
    return board.epd() + " 0 1"


def record(engine: Engine, sample: Sample, depth: int) -> dict[str, object]:
    board = sample.board()
    children: dict[str, Trace | int] = {}
    for move in board.legal_moves:
        board.push(move)
        ruled = metric.by_rule(board)
        children[move.uci()] = engine.search(bare_fen(board), depth) if ruled is None else ruled
        board.pop()
    root = engine.search(bare_fen(board), depth)
    return {"kind": sample.kind, "moves": sample.moves, "root": root, "children": children}


def record_puzzle(engine: Engine, fen: str, solution: str) -> dict[str, object]:
    """The solution needs a search of its own only where the position's search misses it."""
    board = chess.Board(fen)
    root = engine.search(bare_fen(board), PUZZLE_DEPTH)
    board.push_uci(solution)
    child = engine.search(bare_fen(board), PUZZLE_DEPTH) if root[-1].move != solution else None
    return {"fen": fen, "solution": solution, "root": root, "child": child}


def ensure_recorded(program: str, data: Path, positions: Path, tactics: Path) -> None:
    with Engine(program) as engine:
        if not positions.exists():
            deep = samples(data, "tune", 14, 13)
            rows = [
                record(engine, sample, DEEP if sample in deep else DEPTH)
                for sample in samples(data, "tune", 50, 40)
            ]
            positions.write_text("".join(json.dumps(row) + "\n" for row in rows))
        if not tactics.exists():
            chosen = puzzles(data, 900) + quiet_solutions(data, 5000)
            rows = [record_puzzle(engine, *puzzle) for puzzle in chosen]
            tactics.write_text("".join(json.dumps(row) + "\n" for row in rows))


def load(line: str) -> Recording:
    row = json.loads(line)
    board = Sample(row["kind"], tuple(row["moves"])).board()
    children = row["children"].items()
    return Recording(
        [Iteration(*one) for one in row["root"]],
        {move: [Iteration(*one) for one in it] for move, it in children if isinstance(it, list)},
        {move: score for move, score in children if isinstance(score, int)},
        {move.uci(): is_forcing(board, move) for move in board.legal_moves},
    )


def load_puzzles(path: Path) -> list[tuple[Trace, Trace, bool]]:
    """The position's trace, the solution's and whether it is forcing, where depth makes it ok."""
    found = []
    for row in map(json.loads, path.read_text().splitlines()):
        root, trace = ([Iteration(*one) for one in row[key] or []] for key in ("root", "child"))
        if trace and clamp(root[-1].score) - clamp(-trace[-1].score) < OK:
            move = chess.Move.from_uci(row["solution"])
            found.append((root, trace, is_forcing(chess.Board(row["fen"]), move)))
    return found


def up_to(trace: Trace, depth: int) -> Trace:
    return [one for one in trace if one.depth <= depth]


def scores_of(position: Recording, traces: dict[str, Trace], root: Iteration) -> dict[str, int]:
    scores = {move: -trace[-1].score for move, trace in traces.items()}
    if root.move in scores:
        scores[root.move] = metric.with_root(scores[root.move], root.score)
    return scores | position.ruled


def truth(position: Recording) -> Classes:
    return metric.classify(scores_of(position, position.children, position.root[-1]))


def drift(trace: Trace, steps: int) -> float:
    scores = [clamp(trace[max(-len(trace), -back)].score) for back in range(1, steps + 2)]
    return fmean(abs(one - other) for one, other in pairwise(scores))


def features(trace: Trace, forcing: bool) -> Array:
    """The score, its distance from the two before, then the terms of the spread's logarithm."""
    scores = [clamp(-trace[max(-len(trace), -back)].score) for back in range(1, 4)]
    logarithms = np.log([trace[-1].depth, drift(trace, 3) + 10, abs(scores[0]) + 100])
    return np.array([scores[0], fmean(scores[1:3]) - scores[0], 1, *logarithms, forcing])


def spread(weights: Array, terms: Array) -> Array:
    return np.asarray(np.exp(terms[..., 2:] @ weights[2:]))


def chance_below(weights: Array, terms: Array, boundary: Array | float) -> Array:
    centre = terms[..., 0] + weights[0] * terms[..., 1] + weights[1]
    distance = (boundary - centre) / spread(weights, terms)
    return np.asarray(0.5 + distance / (2 * np.sqrt(2 + distance**2)))


def fit(positions: list[Recording]) -> Array:
    rows = [
        (features(up_to(trace, depth), one.forcing[move]), classes[move], clamp(root.score))
        for one, classes, root in ((p, truth(p), up_to(p.root, DEPTH)[-1]) for p in positions)
        for move, trace in one.children.items()
        for depth in range(SHALLOWEST_FITTED, min(DEPTH, trace[-1].depth - 2) + 1)
    ]
    terms, classes, best = (np.array(column) for column in zip(*rows, strict=True))

    def surprise(weights: Array) -> float:
        total = 0.0
        for threshold, beyond in ((OK, classes != "ok"), (BAD, classes == "bad")):
            chance = chance_below(weights, terms, best - threshold)
            possible = best - threshold >= -CLAMP
            total -= np.mean(np.log(np.where(beyond, chance, 1 - chance)) * possible)
        return float(total)

    return np.asarray(minimize(surprise, np.array([0.3, 0, 3, 0, 0, 0, 0])).x.round(2))


def doubt(weights: Array, trace: Trace, forcing: bool, best: int) -> float:
    terms = features(trace, forcing)
    boundaries = [clamp(best) - OK, clamp(best) - BAD]
    not_ok, bad = (float(chance_below(weights, terms, at)) * (at >= -CLAMP) for at in boundaries)
    name = metric.class_of(clamp(best) - terms[0])
    return {"ok": not_ok, "inaccurate": 1 - not_ok + bad, "bad": 1 - bad}[name]


def stopped(weights: Array, rule: Rule, trace: Trace, forcing: bool, root: Trace) -> Trace:
    best, full = root[-1].score, root[-1].depth
    is_tactical = forcing or drift(root, 4) > rule.steady_drift
    for depth in range(SHALLOWEST_TACTICAL_STOP if is_tactical else SHALLOWEST_STOP, full):
        so_far = up_to(trace, depth)
        allowed = min(MOST_DOUBT, rule.tolerance * (depth / full) ** rule.growth)
        allowed *= rule.forcing_share if forcing else 1
        if -so_far[-1].score <= best and doubt(weights, so_far, forcing, best) < allowed:
            return so_far
    return up_to(trace, full)


def staged(weights: Array, rule: Rule, position: Recording) -> tuple[dict[str, Trace], int]:
    """How far each move is searched, and the nodes that all of it takes."""
    root_trace = up_to(position.root, DEPTH)
    root = root_trace[-1]
    whole = {move: up_to(trace, DEPTH) for move, trace in position.children.items()}
    traces = {
        move: stopped(weights, rule, trace, position.forcing[move], root_trace)
        for move, trace in whole.items()
        if move != root.move
    }
    traces = whole | traces
    nodes = root.nodes + sum(trace[-1].nodes for trace in traces.values())
    while True:
        scores = scores_of(position, traces, root)
        best = max(scores, key=scores.__getitem__)
        short = [move for move in traces if traces[move] != whole[move]]
        again = [best] if best in short else []
        again = again or [
            move
            for move in short
            if doubt(weights, traces[move], position.forcing[move], scores[best]) > REOPENING_DOUBT
        ]
        if not again:
            return traces, nodes
        traces |= {move: whole[move] for move in again}
        nodes += sum(whole[move][-1].nodes for move in again)


def ratio_range(
    weights: Array, position: Recording, traces: dict[str, Trace], width: float
) -> tuple[float, float]:
    scores = scores_of(position, traces, up_to(position.root, DEPTH)[-1])
    best = max(scores, key=scores.__getitem__)

    def shifted(sign: int) -> float:
        shifts = {
            move: sign * width * float(spread(weights, features(trace, position.forcing[move])))
            for move, trace in traces.items()
            if move != best
        }
        losses = {
            m: clamp(scores[best]) - clamp(scores[m] - round(shifts.get(m, 0))) for m in scores
        }
        return metric.ratio({move: metric.class_of(loss) for move, loss in losses.items()})

    return shifted(-1), shifted(1)


def describe(weights: Array, rule: Rule, positions: list[Recording], tactics: Path) -> str:
    runs = [staged(weights, rule, position) for position in positions]
    found = [
        metric.classify(scores_of(position, traces, up_to(position.root, DEPTH)[-1]))
        for position, (traces, _) in zip(positions, runs, strict=True)
    ]
    right = [truth(position) for position in positions]
    exhaustive = sum(staged(weights, Rule(0, 0, 0, 0), position)[1] for position in positions)
    missed = sum(
        clamp(root[-1].score) - clamp(-stopped(weights, rule, trace, forcing, root)[-1].score) >= OK
        for root, trace, forcing in load_puzzles(tactics)
    )
    return (
        f"{rule}: {exhaustive / sum(nodes for _, nodes in runs):.1f} times fewer nodes, "
        f"{metric.agreement(found, right):.1f}% agree, "
        f"ratio error {metric.ratio_error(found, right):.3f}, {missed} puzzles lost"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--engine", default="stockfish")
    parser.add_argument("--rule", type=float, nargs=4, default=[1.2, 5.5, 0.03, 35])
    arguments = parser.parse_args()
    KEPT.mkdir(parents=True, exist_ok=True)
    traces, tactics = KEPT / "traces-tune.jsonl", KEPT / "puzzles-tune.jsonl"
    ensure_recorded(arguments.engine, DATA, traces, tactics)
    positions = [load(line) for line in traces.read_text().splitlines()]
    weights, chosen = fit(positions), Rule(*arguments.rule)
    print("smoothing, bias, then the spread's terms:", weights)
    others = product([0.8, 1.6], [5.5], [0.03, 1], [20, 1000])
    for rule in [chosen, *(Rule(*values) for values in others)]:
        print(describe(weights, rule, positions, tactics))
    deep = [(p, staged(weights, chosen, p)[0]) for p in positions if p.root[-1].depth == DEEP]
    for width in (1.0, 1.5, 1.75, 2.1, 2.5):
        ranges = [(*ratio_range(weights, p, it, width), metric.ratio(truth(p))) for p, it in deep]
        held = fmean(low <= deeper <= high for low, high, deeper in ranges)
        print(f"width {width}: holds {held:.0%}, spans {fmean(r[1] - r[0] for r in ranges):.2f}")


if __name__ == "__main__":
    main()
