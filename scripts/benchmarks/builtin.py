"""Measures the built-in engine: its tactics, its speed, and how often it agrees with Stockfish."""

import argparse
import time
from collections.abc import Callable
from itertools import islice
from statistics import median

import chess
import chess.engine
import numpy as np

from program import BINARY, DATA, report
from risk import games
from risk.accuracy import auc, calibration_error, heading, ratio, row, with_interval
from risk.samples import test_turns
from speed import metric
from speed.compare import README_LINE, classes_in
from speed.reference import DEPTH, ENGINE, REFERENCE_DEPTH, kept_plain
from speed.samples import Sample, samples, unnamed_openings

from . import risk as of_risk

ENGINES = "builtin", ENGINE
# Openings, middlegames and endings.
POSITIONS = 140, 40, 20
TUNING_POSITIONS = 60, 20, 10
DEEP_OPENINGS = 48
RISK_POSITIONS = 600
# In centipawns, by both engines together. Larger losses change no class.
ROUT = 400


def start() -> chess.engine.SimpleEngine:
    return chess.engine.SimpleEngine.popen_uci([BINARY, "uci"])


def tactics(part: slice) -> None:
    """Win At Chess, at one second for each position."""
    lines = (DATA / "formats" / "wac.epd").read_text(encoding="utf-8").splitlines()[part]
    missed = []
    with start() as engine:
        for line in lines:
            board = chess.Board()
            fields = board.set_epd(line)
            best = fields["bm"]
            assert isinstance(best, list)
            if engine.play(board, chess.engine.Limit(time=1), game=line).move not in best:
                missed.append(str(fields["id"]))
    print(f"WAC: {len(lines) - len(missed)} of {len(lines)}; missed {' '.join(missed)}")


def speed(part: slice) -> None:
    """Nodes a second on one core, and the time of the README's example on all of them."""
    rates = []
    with start() as engine:
        for sample in samples(DATA, "report", 10, 10)[part]:
            found = engine.analyse(sample.board(), chess.engine.Limit(time=0.5), game=sample)
            rates.append(found["nps"] / 1e6)
    print(f"million nodes a second: median {median(rates):.2f}, slowest {min(rates):.2f}")
    started = time.perf_counter()
    depth = report("-e", "builtin", "--no-cache", README_LINE)["depth"]
    print(f"Caro-Kann at depth {depth}: {time.perf_counter() - started:.1f} s")


def scale(part: slice) -> None:
    """How our losses compare with Stockfish's, on the tuning positions."""
    chosen = [*islice(unnamed_openings(DATA), TUNING_POSITIONS[0])]
    chosen += samples(DATA, "tune", 0, *TUNING_POSITIONS[1:])
    pairs = []
    for sample in chosen[part]:
        scores, _ = kept_plain(sample)
        for move in report("-e", "builtin", "--no-cache", *sample.moves)["moves"]:
            pairs.append((100 * move["loss"], max(scores.values()) - scores[move["uci"]]))
    ours, theirs = np.array([pair for pair in pairs if sum(pair) < ROUT]).T
    print(f"Stockfish's losses are {ratio(theirs, ours):.2f} times ours")


def judge(chosen: list[Sample], depth: int) -> None:
    """Both engines at their defaults, against Stockfish's search of every move to a depth."""
    truth = [metric.classify(kept_plain(sample, depth)[0]) for sample in chosen]
    found: dict[str, list[tuple[float, ...]]] = {engine: [] for engine in ENGINES}
    for sample, theirs in zip(chosen, truth, strict=True):
        for engine, rows in found.items():
            started = time.perf_counter()
            ours = classes_in(report("-e", engine, "--no-cache", *sample.moves))
            seconds = time.perf_counter() - started
            right = sum(ours[move] == theirs[move] for move in theirs)
            error = abs(metric.ratio(ours) - metric.ratio(theirs))
            rows.append((100 * right, len(theirs), error, seconds))
    heading(f"At depth {depth}", "Engine", "In the right class", "Error of the ratio", "Seconds")
    for kind in (*dict.fromkeys(sample.kind for sample in chosen), "all"):
        part = [at for at, sample in enumerate(chosen) if kind in (sample.kind, "all")]
        names = list(map(str, part))
        for engine, rows in found.items():
            rights, moves, errors, times = np.array(rows)[part].T
            share = with_interval(ratio, names, rights, moves, digits=1)
            errors_mean = with_interval(np.mean, names, errors)
            row(f"{len(part)} {kind}", engine, share, errors_mean, f"{times.mean():.2f}")


def agreement(part: slice) -> None:
    judge(samples(DATA, "report", *POSITIONS)[part], DEPTH)


def deep_agreement(part: slice) -> None:
    judge(samples(DATA, "report", DEEP_OPENINGS, 0)[part], REFERENCE_DEPTH)


def risk(part: slice) -> None:
    """Against the bad moves of players whom no fitting saw, by Lichess's evaluations."""
    recent = games.read(DATA / "recent-games.tsv.gz")
    turns = list(islice(test_turns(recent), RISK_POSITIONS))[part]
    heading(f"On {len(turns)} positions", "AUC", "Calibration error", "Expected over observed")
    for engine in ENGINES:
        found = of_risk.cases(turns, "-e", engine, "-d", of_risk.DEPTH)
        columns = of_risk.reported(found).risks, of_risk.outcomes(found)
        measures: list[Callable[..., float]] = [auc, calibration_error, ratio]
        row(engine, *(of_risk.figure(found, measure, *columns) for measure in measures))


def main() -> None:
    sections: dict[str, Callable[[slice], None]] = {
        section.__name__: section
        for section in (tactics, speed, scale, agreement, deep_agreement, risk)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("section", nargs="?", choices=sections)
    parser.add_argument("--shard", default="1/1", metavar="I/N", help="every Nth position only")
    arguments = parser.parse_args()
    first, step = map(int, arguments.shard.split("/"))
    for name, section in sections.items():
        if arguments.section in (None, name):
            section(slice(first - 1, None, step))


if __name__ == "__main__":
    main()
