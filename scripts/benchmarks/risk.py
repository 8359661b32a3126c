"""How well --rating predicts real mistakes: tables and the plot of docs/risk.md.

The players are ones whom training never sees, and Lichess's evaluations say which of their moves
were bad. Searches are kept in target/bench, so a run that is stopped loses little.
"""

import argparse
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import chess
import numpy as np
from scipy.stats import spearmanr

from program import BINARY, DATA, KEPT
from risk import games, maia, plot, samples
from risk.accuracy import (
    Numbers,
    auc,
    calibration_error,
    column,
    deciles,
    heading,
    row,
    with_interval,
)
from risk.games import Turn
from risk.reports import analyse
from risk.terms import Search, terms
from speed.samples import puzzle_rows

DEPTH = 8
# The least chance that a log loss counts, since reports round a smaller one to nothing.
LEAST_CHANCE = 1e-6
# A smaller rise of the risk with the rating is lost in rounding.
RISE = 0.01
TIMED_POSITIONS = 200
MEASURES = ("AUC", "Top move is played", "Log loss")

Chances = dict[str, float]


@dataclass(frozen=True)
class Case:
    """A turn, the move played in it, and the program's report."""

    turn: Turn
    played: str
    report: Any

    def of_moves(self, key: str) -> dict[str, Any]:
        return {move["uci"]: move[key] for move in self.report["moves"]}


@dataclass(frozen=True)
class Forecast:
    """For each case, the chance of a bad move, 1 if the likeliest move was played, and the log loss
    of the move that was."""

    risks: Numbers
    hits: Numbers
    losses: Numbers

    @classmethod
    def of(cls, found: Sequence[Case], risks: Numbers, chances: Sequence[Chances]) -> "Forecast":
        pairs = list(zip(found, chances, strict=True))
        hits = column(max(one, key=one.__getitem__) == case.played for case, one in pairs)
        played = column(max(one[case.played], LEAST_CHANCE) for case, one in pairs)
        return cls(risks, hits, -np.log(played))


def stockfish(depth: int) -> tuple[object, ...]:
    return "-e", "stockfish", "-d", depth


def cases(
    turns: Sequence[Turn], *flags: object, bare: bool = False, program: str = BINARY
) -> list[Case]:
    reports = analyse((games.pgn(turn, bare=bare) for turn in turns), *flags, program=program)
    return [Case(turn, turn.played(), one) for turn, one in zip(turns, reports, strict=True)]


def outcomes(found: Sequence[Case]) -> Numbers:
    return column(case.turn.went_wrong() for case in found)


def reported(found: Sequence[Case]) -> Forecast:
    risks = column(case.report["risk"]["blunder"] for case in found)
    return Forecast.of(found, risks, [case.of_moves("probability") for case in found])


def figure(found: Sequence[Case], function: Callable[..., Any], *columns: Numbers) -> str:
    return with_interval(function, [case.turn.player for case in found], *columns)


def maia_forecasts(found: Sequence[Case], lc0: str) -> dict[str, Forecast]:
    turns = [case.turn for case in found]
    guesses = maia.chances(lc0, DATA / "maia", turns)

    def weighed(key: str, weight: Callable[[Any], float]) -> Forecast:
        risks = column(
            sum(guess[move] * weight(value) for move, value in case.of_moves(key).items())
            for case, guess in zip(found, guesses, strict=True)
        )
        return Forecast.of(found, risks, guesses)

    corrected: dict[Turn, Case] = {}
    for rating, nearest in maia.by_network(turns).items():
        config = maia.config(lc0, DATA / "maia", rating)
        flags = "--config", config, "--human-model", "maia"
        corrected |= {case.turn: case for case in cases(nearest, *stockfish(DEPTH), *flags)}
    return {
        "Maia": weighed("class", lambda name: name == "bad"),
        "Maia, with our `bad_chance`": weighed("bad_chance", float),
        "`--human-model maia`": reported([corrected[turn] for turn in turns]),
    }


def compare(found: Sequence[Case], others: dict[str, Forecast]) -> None:
    ours, wrong = reported(found), outcomes(found)
    heading(f"On {len(found)} positions", *MEASURES, "Calibration error")
    for name, one in ({"`--rating`": ours} | others).items():
        row(
            name,
            figure(found, auc, one.risks, wrong),
            figure(found, np.mean, one.hits),
            figure(found, np.mean, one.losses),
            figure(found, calibration_error, one.risks, wrong),
        )
    row(
        "Sharpness ratio",
        figure(found, auc, column(case.report["sharpness"] for case in found), wrong),
    )
    for metric in ("complexity", "wdl_sharpness", "fragility"):
        values = column(case.report["metrics"][metric] for case in found)
        row(f"`{metric}`", figure(found, auc, values, wrong))

    def lead(first: Numbers, second: Numbers, happened: Numbers) -> float:
        return auc(first, happened) - auc(second, happened)

    heading("Our lead over", *MEASURES)
    for name, one in others.items():
        in_auc = figure(found, lead, ours.risks, one.risks, wrong)
        in_hits = figure(found, np.mean, ours.hits - one.hits)
        row(name, in_auc, in_hits, figure(found, np.mean, one.losses - ours.losses))


def rises(name: str, found: Sequence[Case]) -> None:
    """In how many positions the risk by rating rises: anywhere, and from 2300 to 2700."""
    curves = np.array(
        [[one["blunder"] for one in case.report["risk"]["by_rating"]] for case in found]
    )
    climbs = (curves - np.minimum.accumulate(curves, axis=1)).max(axis=1)
    at_the_top = curves[:, -1] - curves[:, -3]
    shares = [np.mean(climbs > RISE), np.mean(climbs > 3 * RISE), np.mean(at_the_top > RISE)]
    row(name, *(f"{share:.1%}" for share in shares))


def other_engine(engine: str, usual: Sequence[Case]) -> None:
    other = cases([case.turn for case in usual], "-e", engine, "-d", DEPTH)
    risk, usual_risk, wrong = reported(other).risks, reported(usual).risks, outcomes(usual)
    name = other[0].report["engine"]["name"]
    aucs = figure(usual, auc, risk, wrong), f"{auc(usual_risk, wrong):.3f}"
    row(name, len(usual), *aucs, figure(usual, np.mean, risk - usual_risk))


def time_the_model(turns: Sequence[Turn]) -> None:
    found = terms(turns[:TIMED_POSITIONS], Search("stockfish", DEPTH, "all"))
    median = np.median(column(one.seconds for one in found))
    print(f"\nThe model takes {1000 * median:.2f} ms a position, all of `by_rating` included.")


def rank_puzzles(count: int) -> None:
    puzzles = random.Random(games.SEED).sample(puzzle_rows(DATA), count)

    def written(fen: str, mistake: str) -> str:
        san = chess.Board(fen).san(chess.Move.from_uci(mistake))
        return f'[WhiteElo "1500"]\n[BlackElo "1500"]\n[FEN "{fen}"]\n\n{san} *\n\n'

    moves = [puzzle["Moves"].split() for puzzle in puzzles]
    records = (written(one["FEN"], line[0]) for one, line in zip(puzzles, moves, strict=True))
    reports = analyse(records, *stockfish(8))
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


def options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/bench risk", description=__doc__)
    parser.add_argument("--positions", type=int, default=2000, help="in the main sample")
    parser.add_argument("--small", type=int, default=100, help="puzzles")
    parser.add_argument("--others", type=int, default=200, help="for each other engine")
    parser.add_argument("--engine", action="append", default=[], help="another to check")
    parser.add_argument("--lc0", help="also measure Maia, with this program")
    parser.add_argument("--released", help="also measure this earlier build of the program")
    parser.add_argument("--plot", type=Path, default=KEPT / "risk-calibration.svg")
    return parser.parse_args()


def main() -> None:
    arguments = options()
    KEPT.mkdir(parents=True, exist_ok=True)
    recent = games.read(DATA / "recent-games.tsv.gz")
    turns = list(islice(samples.test_turns(recent), arguments.positions))
    found = cases(turns, *stockfish(DEPTH), "--metrics")
    arguments.plot.write_text(plot.calibration(deciles(reported(found).risks, outcomes(found))))

    others = {"`--rating`, from a bare FEN": reported(cases(turns, *stockfish(DEPTH), bare=True))}
    curves = {"`--rating`": found}
    if arguments.released:
        earlier = cases(turns, *stockfish(DEPTH), program=arguments.released)
        others["The released model"] = reported(earlier)
        curves["The released model"] = earlier
    if arguments.lc0:
        others |= maia_forecasts(found, arguments.lc0)
    compare(found, others)

    heading("The risk rises with the rating", "By 1 point", "By 3", "By 1 from 2300 to 2700")
    for name, one in curves.items():
        rises(name, one)
    heading("Engine", "Positions", "AUC", "With Stockfish", "Less the risk with Stockfish")
    for engine in arguments.engine:
        other_engine(engine, found[: arguments.others])
    rank_puzzles(arguments.small)
    time_the_model(turns)


if __name__ == "__main__":
    main()
