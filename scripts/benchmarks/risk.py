"""How well --rating predicts real mistakes: the tables and the plot of docs/risk.md.

Every position is from the games that training never sees. Searches are kept in target/bench.
"""

import argparse
import json
import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import chess
import numpy as np
from scipy.stats import spearmanr

from program import DATA, KEPT, run
from risk import games, maia, plot
from risk.accuracy import Numbers, auc, calibration_error, deciles, with_interval
from risk.games import Game, Turn
from risk.label import bare_fen
from speed.samples import puzzle_rows
from speed.uci import Engine

MIDDLEGAME, OPENING = range(10, 91), range(10)
BANDS = {
    "Below 1400": range(1400),
    "1400 to 1699": range(1400, 1700),
    "1700 to 1999": range(1700, 2000),
    "2000 and above": range(2000, 4000),
}
SINCE_2020 = ("ev20", "adema", "cbd", "db25", "arkid")
SHALLOW = ("-e", "stockfish", "-d", 8)
# One quick search spares the analysis of most positions that would be dropped as decided.
PLAINLY_DECIDED = 400


@dataclass(frozen=True)
class Case:
    """A turn, the move played in it, and the program's report."""

    turn: Turn
    played: str
    report: Any

    @property
    def went_wrong(self) -> bool:
        return self.played in self.bad_moves

    @property
    def bad_moves(self) -> list[str]:
        return [move["uci"] for move in self.report["moves"] if move["class"] == "bad"]

    @property
    def chances(self) -> dict[str, float]:
        return {move["uci"]: move["probability"] for move in self.report["moves"]}


def draw(among: Iterable[Game], plies: range, count: int) -> list[Turn]:
    with Engine("stockfish") as engine:

        def is_open(turn: Turn) -> bool:
            board = turn.board()
            if board.legal_moves.count() < 2 or board.is_insufficient_material():
                return False
            return abs(engine.search(bare_fen(board), 8)[-1].score) < PLAINLY_DECIDED

        return list(islice(filter(is_open, games.turns(list(among), plies)), count))


def record(ratings: Sequence[int], time_control: str, moves: Iterable[str], fen: str = "") -> str:
    tags = {"WhiteElo": ratings[0], "BlackElo": ratings[1], "TimeControl": time_control, "FEN": fen}
    head = "".join(f'[{name} "{value}"]\n' for name, value in tags.items() if value)
    return f"{head}\n{' '.join(moves)} *\n\n"


def analyse(records: Iterable[str], *flags: object) -> list[Any]:
    file = KEPT / "risk.pgn"
    file.write_text("".join(records))
    flags += ("--rating", "auto", "--cache", KEPT / "risk.sqlite", "--quiet")
    output = run("batch", file, "--final", "--format", "jsonl", *flags)
    return [json.loads(line) for line in output.splitlines()]


def cases(turns: Sequence[Turn], *flags: object, as_fen: bool = False) -> list[Case]:
    """The turns that are neither decided nor finished, analysed."""

    def written(turn: Turn) -> str:
        game = turn.game
        if as_fen:
            return record(game.ratings, game.time_control, [], turn.board().fen())
        return record(game.ratings, game.time_control, game.moves[: turn.ply])

    return [
        Case(turn, turn.played(turn.board()), report)
        for turn, report in zip(turns, analyse(map(written, turns), *flags), strict=True)
        if report["status"] == "playing" and "decided" not in report["flags"]
    ]


def column(found: Sequence[Case], value: Callable[[Case], float]) -> Numbers:
    return np.array([value(case) for case in found], dtype=np.float64)


def risks(found: Sequence[Case]) -> Numbers:
    return column(found, lambda case: case.report["risk"]["blunder"])


def outcomes(found: Sequence[Case]) -> Numbers:
    return column(found, lambda case: case.went_wrong)


def hits(found: Sequence[Case], chances: Callable[[Case], dict[str, float]]) -> Numbers:
    return column(
        found, lambda case: max(chances(case), key=chances(case).__getitem__) == case.played
    )


def figure(found: Sequence[Case], function: Callable[..., Any], *columns: Numbers) -> str:
    return with_interval(function, [case.turn.game.name for case in found], *columns)


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    print("|---" * len(cells) + "|")


def predictor(name: str, found: Sequence[Case], risk: Numbers, hit: Numbers | None = None) -> None:
    wrong = outcomes(found)
    more = ["", ""]
    if hit is not None:
        more = [figure(found, np.mean, hit), f"{calibration_error(risk, wrong):.3f}"]
    row(name, figure(found, auc, risk, wrong), *more)


def program(name: str, found: Sequence[Case]) -> None:
    predictor(name, found, risks(found), hits(found, lambda case: case.chances))


def compare_with_maia(found: Sequence[Case], lc0: str) -> None:
    turns, weights = [case.turn for case in found], (DATA / "maia").resolve()
    config, corrected = KEPT / "risk.toml", []
    for rating in maia.RATINGS:
        options = f'{{ WeightsFile = "{weights}/maia-{rating}.pb.gz" }}'
        config.write_text(f'[engines.maia]\nargv = ["{lc0}"]\noptions = {options}\n')
        nearest = [turn for turn in turns if maia.nearest(turn.rating) == rating]
        corrected += cases(nearest, *SHALLOW, "--config", config, "--human-model", "maia")
    program("`--rating` with `--human-model`", corrected)

    guesses = dict(zip(turns, maia.chances(lc0, weights, turns, with_history=True), strict=True))
    risk = column(found, lambda case: sum(guesses[case.turn][move] for move in case.bad_moves))
    hit = hits(found, lambda case: guesses[case.turn])
    predictor("Maia alone", found, risk, hit)

    def lead(ours: Numbers, theirs: Numbers, wrong: Numbers) -> float:
        return auc(ours, wrong) - auc(theirs, wrong)

    row(
        "`--rating` less Maia alone",
        figure(found, lead, risks(found), risk, outcomes(found)),
        figure(found, np.mean, hits(found, lambda case: case.chances) - hit),
        "",
    )


def sample(name: str, found: Sequence[Case]) -> None:
    risk, wrong = risks(found), outcomes(found)
    rates = f"{risk.mean():.3f}", f"{wrong.mean():.3f}"
    row(name, len(found), *rates, figure(found, np.mean, risk - wrong), f"{auc(risk, wrong):.2f}")


def rank_puzzles(count: int) -> None:
    puzzles = random.Random(games.SEED).sample(puzzle_rows(DATA), count)

    def written(fen: str, mistake: str) -> str:
        return record(
            (1500, 1500), "600+0", [chess.Board(fen).san(chess.Move.from_uci(mistake))], fen
        )

    moves = [puzzle["Moves"].split() for puzzle in puzzles]
    records = (written(one["FEN"], line[0]) for one, line in zip(puzzles, moves, strict=True))
    reports = analyse(records, *SHALLOW)
    missed = [
        1 - next(move["probability"] for move in report["moves"] if move["uci"] == line[1])
        for report, line in zip(reports, moves, strict=True)
    ]
    heading(f"On {count} puzzles", "Spearman correlation with the puzzle's rating")
    names = [puzzle["PuzzleId"] for puzzle in puzzles]
    ratings = np.array([float(puzzle["Rating"]) for puzzle in puzzles])
    for name, values in {
        "Chance of missing the first move": missed,
        "Chance of a bad move": [report["risk"]["blunder"] for report in reports],
        "Sharpness ratio": [report["sharpness"] for report in reports],
    }.items():
        row(
            name, with_interval(lambda *pair: spearmanr(*pair)[0], names, np.array(values), ratings)
        )


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench risk", description=__doc__)
    parser.add_argument("--positions", type=int, default=3500, help="drawn for the main sample")
    parser.add_argument("--small", type=int, default=400, help="drawn for each smaller sample")
    parser.add_argument("--deep", type=int, default=300, help="drawn for the default depth")
    parser.add_argument("--builtin", type=int, default=900, help="drawn for the built-in engine")
    parser.add_argument("--lc0", help="also measure Maia, with this program")
    parser.add_argument("--plot", type=Path, default=KEPT / "risk-calibration.svg")
    arguments = parser.parse_args()
    KEPT.mkdir(parents=True, exist_ok=True)

    unseen = [game for game in games.read(DATA / "games.tsv.gz", "test") if not game.is_bullet]
    turns = draw(unseen, MIDDLEGAME, arguments.positions)
    found = cases(turns, *SHALLOW, "--metrics")
    arguments.plot.write_text(plot.calibration(deciles(risks(found), outcomes(found))))

    heading(f"On {len(found)} positions", "AUC", "Top move is played", "Calibration error")
    program("`--rating`", found)
    program(
        "`--rating`, from a bare FEN", cases([one.turn for one in found], *SHALLOW, as_fen=True)
    )
    if arguments.lc0:
        compare_with_maia(found, arguments.lc0)
    predictor("Sharpness ratio", found, column(found, lambda case: case.report["sharpness"]))
    for metric in ("complexity", "wdl_sharpness", "fragility"):
        predictor(f"`{metric}`", found, np.array([one.report["metrics"][metric] for one in found]))

    heading("Sample", "Positions", "Predicted", "Observed", "Difference", "AUC")
    sample("All", found)
    for name, band in BANDS.items():
        sample(name, [case for case in found if case.turn.rating in band])
    recent = (game for game in unseen if game.name.startswith(SINCE_2020))
    sample("Games since 2020", cases(draw(recent, MIDDLEGAME, arguments.small), *SHALLOW))
    sample("Plies 0 to 9", cases(draw(unseen, OPENING, arguments.small), *SHALLOW))
    sample("Plies 10 to 19", [case for case in found if case.turn.ply < 20])
    sample("Depth 15, staged", cases(turns[: arguments.deep], "-e", "stockfish"))
    sample("Built-in engine, staged", cases(turns[: arguments.builtin], "-e", "builtin"))
    rank_puzzles(arguments.small)


if __name__ == "__main__":
    main()
