"""Measures the staged search against the plain method, on positions that it was not tuned on.

Each section can be run alone. A run of the program or of a baseline includes starting its engines.
"""

import argparse
import json
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import fmean, median
from typing import Any

import chess
import numpy as np

from program import BINARY, DATA, peak_megabytes, report
from risk.accuracy import ratio, with_interval

from . import metric, reference
from .metric import Classes
from .reference import DEPTH, ENGINE
from .samples import Sample, middlegames, samples

TACTICS_DEPTH = 12
# Openings, middlegames and endings.
POSITIONS = 240, 40, 20
ONE_TIMED_IN = 20
README_LINE = "e4 c6 d4 d5 e5 Bf5 g4 Bg6 h4 h5"
# Another build of the program, to measure beside this one.
BUILDS = {"ours": BINARY} | (
    {"baseline": os.environ["BASELINE"]} if "BASELINE" in os.environ else {}
)


def classes_in(found: Any) -> Classes:
    return {move["uci"]: move["class"] for move in found["moves"]}


def staged(build: str, sample: Sample, *flags: str) -> Any:
    command = [build, "-e", ENGINE, "--no-cache", "--json", *flags, *sample.moves]
    return json.loads(subprocess.check_output(command))


def seconds_of(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def accuracy() -> None:
    """Where two methods give a move the same class, no reference could tell them apart. So only the
    others are searched to the reference's depth, and the difference is the same as over all."""
    chosen = samples(DATA, "report", *POSITIONS)
    for name, build in BUILDS.items():
        rows = []
        for sample in chosen:
            scores, plain_nodes = reference.kept_plain(sample)
            by_plain, found = metric.classify(scores), staged(build, sample)
            ours = classes_in(found)
            truth = reference.classes(sample, [one for one in ours if ours[one] != by_plain[one]])
            lead = sum((ours[one] == it) - (by_plain[one] == it) for one, it in truth.items())
            low, high = found["sharpness_range"]
            holds = low <= metric.ratio(by_plain) <= high
            rows.append((100 * lead, len(ours), plain_nodes, found["work"]["nodes"], holds))
        for kind in ("opening", "middlegame", "ending", "all"):
            part = [at for at, sample in enumerate(chosen) if kind in (sample.kind, "all")]
            leads, moves, theirs, own, held = np.array([rows[at] for at in part]).T
            names = list(map(str, part))
            print(
                f"{name}, {len(part)} {kind}: agreement less plain's",
                f"{with_interval(ratio, names, leads, moves)} points;",
                f"{own.mean() / 1e6:.2f} million nodes, {with_interval(ratio, names, theirs, own)}",
                f"times fewer; the range holds plain's ratio in {held.mean():.0%}",
                flush=True,
            )


def speed() -> None:
    chosen = samples(DATA, "report", *POSITIONS)[::ONE_TIMED_IN]
    methods: list[Callable[[Sample], object]] = [reference.plain]
    methods += [partial(staged, build) for build in BUILDS.values()]
    times = np.array([[seconds_of(partial(run, one)) for run in methods] for one in chosen]).T
    names = [" ".join(one.moves) for one in chosen]
    print(f"plain, {len(chosen)} positions: {times[0].mean():.2f} s")
    for name, own in zip(BUILDS, times[1:], strict=True):
        print(
            f"{name}: {own.mean():.2f} s, {with_interval(ratio, names, times[0], own)} times less"
        )


def rating() -> None:
    sample = Sample("opening", tuple(README_LINE.split()))
    for name, build in BUILDS.items():
        runs = [partial(staged, build, sample, *flags) for flags in ([], ["--rating", "1500"])]
        without, with_one = np.median([list(map(seconds_of, runs)) for _ in range(5)], axis=0)
        print(f"{name}: {with_one:.2f} s with a rating, {without:.2f} s without")


def tactics() -> None:
    """Both runs share a cache, which changes no answer."""
    solved = {"exhaustive": 0, "staged": 0}
    lines = (DATA / "formats/wac.epd").read_text().splitlines()
    with tempfile.TemporaryDirectory() as scratch:
        for board, operations in map(chess.Board.from_epd, lines):
            solutions = operations["bm"]
            assert isinstance(solutions, list)
            common = ("-e", ENGINE, "--cache", f"{scratch}/c", "-d", TACTICS_DEPTH)
            for name, flags in (("exhaustive", ["--exhaustive"]), ("staged", [])):
                classes = classes_in(report(*common, *flags, "-f", board.fen()))
                solved[name] += any(classes[move.uci()] == "ok" for move in solutions)
    print(f"Win At Chess, solution classed ok, of {len(lines)}: {solved}")


def game(plies: int) -> tuple[str, ...]:
    return next(one.moves for one in middlegames(DATA, "report") if len(one.moves) >= 40)[:plies]


def load() -> None:
    """Reads Linux's /proc while a 20-ply line is analysed."""
    command = [BINARY, "-e", ENGINE, "--no-cache", "-j", "2", "-l", "--ahead", "0", *game(20)]
    started = time.perf_counter()
    running = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    process, peak = Path(f"/proc/{running.pid}"), 0.0
    while not os.waitid(os.P_PID, running.pid, os.WEXITED | os.WNOWAIT | os.WNOHANG):
        peak = max(peak, peak_megabytes(running.pid))
        time.sleep(0.05)
    seconds = time.perf_counter() - started
    ticks = [int(field) for field in (process / "stat").read_text().split()[13:17]]
    running.wait()
    own, engines = (sum(pair) / os.sysconf("SC_CLK_TCK") for pair in (ticks[:2], ticks[2:]))
    print(
        f"20 plies in {seconds:.1f} s: engines busy {engines / 2 / seconds:.1%}, "
        f"our CPU {own / engines:.2%} of theirs, our peak memory {peak:.0f} MB"
    )


def seconds_for(*arguments: object) -> float:
    return seconds_of(partial(report, "-e", ENGINE, *arguments))


def growth() -> None:
    for plies in (2, 5, 10):
        print(f"{plies} plies at depth 15: {seconds_for('--no-cache', '-l', *game(plies)):.1f} s")
    for depth in (9, 12, 15, 18):
        chosen = samples(DATA, "report", 15, 5)
        seconds = fmean(seconds_for("--no-cache", "-d", depth, *one.moves) for one in chosen)
        print(f"a position at depth {depth}, over {len(chosen)}: {seconds:.2f} s")


def shallow() -> None:
    """Nodes a second in a batch, at low depths against the default."""
    lines = [" ".join(one.moves) for one in middlegames(DATA, "report")[:400]]
    rates = {}
    for depth, count in ((DEPTH, 16), (8, 100), (4, 400)):
        command = [BINARY, "batch", "-", "--final", "--no-cache", "--format", "jsonl"]
        started = time.perf_counter()
        rows = subprocess.check_output(
            [*command, "-e", ENGINE, "-d", str(depth)], input="\n".join(lines[:count]), text=True
        )
        nodes = sum(json.loads(row)["work"]["nodes"] for row in rows.splitlines())
        rates[depth] = rate = nodes / (time.perf_counter() - started)
        print(f"depth {depth}: {rate:,.0f} nodes a second, {rate / rates[DEPTH]:.0%}")


def cached() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        for flags in ([], ["-l", "--ahead", "0", "-d", "10"]):
            times = [seconds_for("--cache", f"{scratch}/c", *flags, *game(20)) for _ in range(21)]
            print(f"repeated, with flags {flags}: {median(times[1:]) * 1000:.0f} ms")


def main() -> None:
    sections = [accuracy, speed, rating, tactics, load, growth, shallow, cached]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=[section.__name__ for section in sections])
    only = parser.parse_args().only
    for section in sections:
        if not only or section.__name__ in only:
            section()


if __name__ == "__main__":
    main()
