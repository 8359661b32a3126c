"""`find` from 20 common openings, at 8 plies: its time, its gain and its soundness."""

import argparse
import tempfile
import time
from collections import Counter
from statistics import fmean, median
from typing import Any

from program import DATA, report
from speed.samples import game_rows

PLIES, CHECKED_DEEPER, MAX_LOSS, SLACK = 8, 4, 0.5, 0.2
OPENINGS_A_SIDE, OPENING_PLIES = 10, (7, 8)


def common_openings() -> list[list[str]]:
    """The commonest starts of real games with each side to move. None leads into another."""
    games = [row["moves"].split() for row in game_rows(DATA)]
    chosen: list[list[str]] = []
    for plies in OPENING_PLIES:
        starts = Counter(tuple(game[:plies]) for game in games if game[: plies - 1] not in chosen)
        chosen += [list(start) for start, _ in starts.most_common(OPENINGS_A_SIDE)]
    return chosen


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


def deep_loss(moves: list[str], line: list[str], depth: int) -> float:
    """What `-l --exhaustive` gives for our moves. The opponent's positions do not enter into it."""
    total = 0.0
    for ply in range(0, len(line), 2):
        position = report("--no-cache", "--exhaustive", "-d", depth, *moves, *line[:ply])
        total += next(move["loss"] for move in position["moves"] if move["san"] == line[ply])
    return total


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench find", description=__doc__)
    parser.add_argument("--depth", type=int, default=12)
    depth = parser.parse_args().depth
    times, gains, losses = [], [], []
    for moves in common_openings():
        with tempfile.TemporaryDirectory() as scratch:
            common: list[object] = ["--cache", f"{scratch}/cache", "-d", depth]
            side = "black" if len(moves) % 2 else "white"
            started = time.perf_counter()
            top = report("find", "--side", side, "--plies", PLIES, *common, *moves)["lines"][0]
            times.append(time.perf_counter() - started)
            gains.append(top["burden"]["theirs"] - round(main_line_burden(common, moves), 3))
        losses.append(round(deep_loss(moves, top["san"], depth + CHECKED_DEEPER), 2))
        figures = f"{times[-1]:.0f} s, burden {gains[-1]:+.3f}, loses {losses[-1]}"
        print(*moves, "|", *top["san"], "|", figures)
    print(f"median {median(times):.0f} s, longest {max(times):.0f} s")
    print(f"beats the main line in {sum(gain > 0 for gain in gains)}, by {fmean(gains):.2f}")
    print(f"{sum(loss <= MAX_LOSS + SLACK for loss in losses)} stay within {MAX_LOSS + SLACK}")


if __name__ == "__main__":
    main()
