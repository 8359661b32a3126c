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
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, median
from typing import Any

import chess

import lab
from program import BINARY, DATA, KEPT, peak_megabytes, report

from . import metric
from .metric import Classes
from .samples import Sample, middlegames, samples
from .uci import MATE, Engine, parse, score_by_rule

DEPTH, REFERENCE_DEPTH, TACTICS_DEPTH = 15, 18, 12
ENGINE = os.environ.get("ENGINE", "stockfish")


@dataclass
class Run:
    classes: Classes
    nodes: int
    seconds: float = 0
    ratio_range: tuple[float, float] | None = None


def analyse(depth: int, *arguments: object) -> Any:
    return report("-e", ENGINE, "--no-cache", "-d", depth, *arguments)


def classes_in(found: Any) -> Classes:
    return {move["uci"]: move["class"] for move in found["moves"]}


def staged(sample: Sample) -> Run:
    found = analyse(DEPTH, *sample.moves)
    return Run(classes_in(found), found["work"]["nodes"], ratio_range=found["sharpness_range"])


def plain(sample: Sample) -> Run:
    """One engine with its hash kept: the position, then each child."""
    board, scores = sample.board(), {}
    with Engine(ENGINE) as engine:
        root = engine.search(board.fen(), DEPTH)[-1]
        nodes = root.nodes
        for move in board.legal_moves:
            board.push(move)
            score = score_by_rule(board)
            if score is None:
                child = engine.search(board.fen(), DEPTH, keep_hash=True)[-1]
                nodes += child.nodes
                score = -child.score
                # The position's own search vouches for its choice.
                if move.uci() == root.move and abs(score) < MATE // 2:
                    score = max(score, root.score)
            scores[move.uci()] = score
            board.pop()
    return Run(metric.classify(scores), nodes)


def multipv(sample: Sample) -> Run:
    with Engine(ENGINE) as engine:
        engine.send("setoption name MultiPV value 256")
        engine.send(f"position fen {sample.board().fen()}\ngo depth {DEPTH}")
        lines = [parse(line.split()) for line in engine.read_until("bestmove") if " pv " in line]
    return Run(metric.classify({line.move: line.score for line in lines}), lines[-1].nodes)


def reference(sample: Sample) -> Classes:
    """The classes of `--exhaustive -d 18`, computed once and kept."""
    path = KEPT / "reference.json"
    kept: dict[str, Classes] = json.loads(path.read_text()) if path.exists() else {}
    key = f"{ENGINE} {' '.join(sample.moves)}"
    if key not in kept:
        kept[key] = classes_in(analyse(REFERENCE_DEPTH, "--exhaustive", *sample.moves))
        KEPT.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(kept))
    return kept[key]


def timed(method: Callable[[Sample], Run], sample: Sample) -> Run:
    started = time.perf_counter()
    run = method(sample)
    run.seconds = time.perf_counter() - started
    return run


def compare(chosen: list[Sample], methods: list[Callable[[Sample], Run]]) -> None:
    lab.binary()  # Its build must not be timed.
    runs = [[timed(method, sample) for method in methods] for sample in chosen]
    print("positions   method   seconds  Mnodes  agreement  ratio error  range holds (width)")
    for kind in ("opening", "middlegame", "all"):
        rows = [index for index, sample in enumerate(chosen) if kind in (sample.kind, "all")]
        truth = [reference(chosen[index]) for index in rows]
        for column, method in enumerate(methods):
            part = [runs[index][column] for index in rows]
            found = [run.classes for run in part]
            ranges = [
                (*run.ratio_range, metric.ratio(right))
                for run, right in zip(part, truth, strict=True)
                if run.ratio_range
            ]
            print(
                f"{len(rows):3} {kind:10} {method.__name__:7}",
                f"{fmean(run.seconds for run in part):6.2f}",
                f"{fmean(run.nodes for run in part) / 1e6:7.2f}",
                f"{metric.agreement(found, truth):9.1f}%",
                f"{metric.ratio_error(found, truth):12.3f}",
                f"{fmean(low <= it <= high for low, high, it in ranges):10.0%}" if ranges else "",
                f"({fmean(high - low for low, high, _ in ranges):.2f})" if ranges else "",
            )


def against_plain() -> None:
    compare(samples(DATA, "report", 60, 20), [plain, staged])


def against_multipv() -> None:
    compare(samples(DATA, "report", 15, 5), [plain, multipv, staged])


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
    started = time.perf_counter()
    report("-e", ENGINE, *arguments)
    return time.perf_counter() - started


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
    for depth, count in ((DEPTH, 40), (8, 400), (4, 400)):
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
    sections = [against_plain, against_multipv, tactics, load, growth, shallow, cached]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=[section.__name__ for section in sections])
    only = parser.parse_args().only
    for section in sections:
        if not only or section.__name__ in only:
            section()


if __name__ == "__main__":
    main()
