"""`find` from 20 common openings, at 8 plies and depth 12: its time, its gain and its soundness."""

import tempfile
import time
from statistics import fmean, median
from typing import Any

from program import report

PLIES, DEPTH, CHECK_DEPTH, MAX_LOSS, SLACK = 8, 12, 16, 0.5, 0.2
# The side to move searches.
OPENINGS = [
    "e4 e5 Nf3 Nc6 Bb5",
    "e4 e5 Nf3 Nc6 Bc4 Bc5",
    "e4 e5 Nf3 Nc6 d4",
    "e4 e5 Nf3 Nf6",
    "e4 e5 Nc3",
    "e4 c5 Nf3 d6",
    "e4 c5 Nf3 Nc6",
    "e4 c5 c3",
    "e4 e6 d4 d5",
    "e4 c6 d4 d5 e5",
    "e4 d5",
    "e4 d6 d4 Nf6 Nc3",
    "d4 d5 c4 e6",
    "d4 d5 c4 c6",
    "d4 d5 Bf4",
    "d4 Nf6 c4 g6 Nc3",
    "d4 Nf6 c4 e6 Nc3 Bb4",
    "d4 f5",
    "c4 e5 Nc3",
    "Nf3 d5 g3",
]


def difficulty(position: Any) -> float:
    return float(position["sharpness"]) if set(position["flags"]) <= {"only_move"} else 0.0


def main_line_burden(common: list[object], moves: list[str]) -> float:
    """The opponent's burden when both sides play the engine's first choice."""
    line, theirs = list(moves), []
    for ply in range(PLIES):
        position = report(*common, *line)
        theirs += [difficulty(position)] if ply % 2 else []
        line.append(position["moves"][0]["san"])
    return fmean(theirs)


def deep_loss(moves: list[str], line: list[str]) -> float:
    """What `-l --exhaustive` gives for our moves. The opponent's positions do not enter into it."""
    total = 0.0
    for ply in range(0, len(line), 2):
        position = report("--no-cache", "--exhaustive", "-d", CHECK_DEPTH, *moves, *line[:ply])
        total += next(move["loss"] for move in position["moves"] if move["san"] == line[ply])
    return total


def main() -> None:
    times, gains, lines = [], [], []
    for moves in map(str.split, OPENINGS):
        with tempfile.TemporaryDirectory() as scratch:
            common: list[object] = ["--cache", f"{scratch}/cache", "-d", DEPTH]
            side = "black" if len(moves) % 2 else "white"
            started = time.perf_counter()
            top = report("find", "--side", side, "--plies", PLIES, *common, *moves)["lines"][0]
            times.append(time.perf_counter() - started)
            gains.append(top["burden"]["theirs"] - round(main_line_burden(common, moves), 3))
        lines.append((moves, top["san"]))
        print(*moves, "|", *top["san"], f"| {times[-1]:.0f} s, burden {gains[-1]:+.2f}")
    print(f"median {median(times):.0f} s, longest {max(times):.0f} s")
    print(f"beats the main line in {sum(gain > 0 for gain in gains)}, by {fmean(gains):.2f}")
    losses = []
    for moves, line in lines:
        losses.append(round(deep_loss(moves, line), 2))
        print(*moves, f"| loses {losses[-1]} at depth {CHECK_DEPTH}")
    print(f"{sum(loss <= MAX_LOSS + SLACK for loss in losses)} stay within {MAX_LOSS + SLACK}")


if __name__ == "__main__":
    main()
