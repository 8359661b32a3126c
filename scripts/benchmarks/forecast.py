"""The forecast against Lichess's evaluations of real games.

`lines` ranks common lines, `levels` compares expected with observed mistakes, and `fit` writes the
mistakes of a usual game into src/study/forecast/usual.in. `level` writes level.in beside it, from
games that `levels` does not use. Other flags go to `compare`.
"""

import argparse
import json
import math
import random
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import product
from statistics import fmean, median, stdev
from typing import Any

import chess
import numpy as np

import lab
from program import DATA, report
from risk import games
from risk.games import Game, Turn

AHEAD = 10
# In points of winning chance.
MISTAKE = 10
LEAST_GAMES, MOST_CENTIPAWNS = 40, 150
RATING = 1500
KNOTS = (0, 2, 4, 6, 9, 12, 16, 20, 26, 34, 44, 60, 80, 120)
BANDS = ((700, 1299), (1300, 1699), (1700, 2700))
FITTED_BANDS = ((700, 1199), (1200, 1549), (1550, 1899), (1900, 2700))
LEVEL_PLIES = (6, 20, 40)
RESAMPLES = 1000


def white_chance(game: Game, plies: int) -> float | None:
    """By Lichess's evaluation after so many plies, out of 100."""
    if plies == 0:
        return 50.0
    lead = Turn(game, plies - 1).lead_after(plies)
    if lead is None:
        return None
    return 100 / (1 + math.exp(-0.00368208 * (lead if plies % 2 else -lead)))


def is_mistake(game: Game, ply: int) -> bool | None:
    before, after = white_chance(game, ply), white_chance(game, ply + 1)
    if before is None or after is None:
        return None
    return (after - before if ply % 2 else before - after) >= MISTAKE


def mistakes(game: Game, first: int) -> int:
    plies = range(first, min(first + AHEAD, len(game.moves)))
    return sum(bool(is_mistake(game, ply)) for ply in plies)


def rating_of(game: Game) -> int:
    return sum(game.ratings) // 2


def evaluated() -> list[Game]:
    found = games.read(DATA / "recent-games.tsv.gz")
    return [game for game in found if game.evals and game.speed != "bullet"]


def fit() -> None:
    """A logistic curve of the rating, whose two terms run straight from knot to knot."""
    counts: dict[tuple[int, int], list[int]] = defaultdict(lambda: [0, 0])
    for game in (one for one in evaluated() if one.part != "test"):
        for ply in range(min(len(game.moves), KNOTS[-1] + 1)):
            if (went_wrong := is_mistake(game, ply)) is not None:
                cell = counts[ply, min(max(round(game.ratings[ply % 2], -2), 700), 2700)]
                cell[0] += 1
                cell[1] += went_wrong
    plies, ratings = np.array(list(counts)).T
    moves, wrong = np.array(list(counts.values())).T
    near = np.array([np.interp(plies, KNOTS, one) for one in np.eye(len(KNOTS))]).T
    terms = np.hstack([near, near * ((ratings - 1600) / 400)[:, None]])
    weights = np.zeros(terms.shape[1])
    for _ in range(30):
        chances = 1 / (1 + np.exp(-terms @ weights))
        curvature = terms.T @ (terms * (moves * chances * (1 - chances))[:, None])
        # The slight ridge keeps the first plies, which have next to no mistakes, finite.
        slope = terms.T @ (wrong - moves * chances) - 0.1 * weights
        weights += np.linalg.solve(curvature + 0.1 * np.eye(len(weights)), slope)
    rows = zip(KNOTS, *weights.reshape(2, -1), strict=True)
    text = "".join(f"    [{ply}.0, {base:.3f}, {skill:.3f}],\n" for ply, base, skill in rows)
    (lab.ROOT / "src/study/forecast/usual.in").write_text(f"[\n{text}]\n")


@dataclass(frozen=True)
class CommonLine:
    moves: tuple[str, ...]
    # The mistakes after it, over those of all players of the same ratings at the same plies.
    truth: float


def common_lines(among: Sequence[Game], plies: int) -> list[CommonLine]:
    reached = [game for game in among if len(game.moves) > plies]
    by_rating, by_position = defaultdict(list), defaultdict(list)
    for game in reached:
        by_rating[round(rating_of(game), -2)].append(mistakes(game, plies))
        by_position[Turn(game, plies).board().epd()].append(game)
    usual = {rating: fmean(counts) for rating, counts in by_rating.items()}
    lines = []
    for found in by_position.values():
        leads = [abs(Turn(game, plies).lead_after(plies) or 0) for game in found]
        if len(found) >= LEAST_GAMES and median(leads) <= MOST_CENTIPAWNS:
            expected = sum(usual[round(rating_of(game), -2)] for game in found)
            orders = [game.moves[:plies] for game in found]
            commonest = max(sorted(set(orders)), key=orders.count)
            lines.append(
                CommonLine(commonest, sum(mistakes(game, plies) for game in found) / expected)
            )
    return sorted(lines, key=lambda line: line.moves)


def with_colours_reversed(moves: Iterable[str]) -> str:
    board = chess.Board()
    played = [board.push_san(move) for move in moves]
    mirrored = [
        chess.Move(*map(chess.square_mirror, (one.from_square, one.to_square))) for one in played
    ]
    return " ".join([chess.Board().mirror().fen(), *(move.uci() for move in mirrored)])


def spearman(one: Sequence[float], other: Sequence[float]) -> str:
    """With its 95% interval, from resampling the lines."""

    def of(chosen: Any) -> float:
        values = np.array([one, other])[:, chosen]
        ranks = [(row[:, None] > row).sum(1) + (row[:, None] == row).sum(1) / 2 for row in values]
        return float(np.corrcoef(ranks)[0, 1])

    draws = np.random.default_rng(1).integers(len(one), size=(RESAMPLES, len(one)))
    low, high = np.percentile([of(draw) for draw in draws], [2.5, 97.5])
    return f"{of(np.arange(len(one))):.2f} ({low:.2f} to {high:.2f})"


def forecast_of(line: str, flags: Sequence[str]) -> Any:
    with tempfile.TemporaryDirectory() as scratch:
        return report("compare", line, "--rating", RATING, "--cache", f"{scratch}/cache", *flags)


def other_measures(lines: Sequence[CommonLine], depth: int) -> dict[str, list[float]]:
    found = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        for line in lines:
            flags = ["--ahead", 0, "--metrics", "-d", depth, "--cache", f"{scratch}/cache"]
            whole = report("-l", *flags, *line.moves)
            found["mean_sharpness"].append(
                fmean(side["mean_sharpness"] for side in whole["summary"].values())
            )
            for name in ("complexity", "wdl_sharpness"):
                found[name].append(whole["positions"][-1]["metrics"][name])
    return found


def rank_lines(arguments: argparse.Namespace, flags: Sequence[str]) -> None:
    among = evaluated()
    for plies in arguments.plies:
        lines = common_lines(among, plies)
        truth = [line.truth for line in lines]
        spell = with_colours_reversed if arguments.reversed else " ".join
        reports, found = [], []
        for line in lines:
            reports.append(forecast_of(spell(line.moves), flags))
            found.append(reports[-1]["lines"][0]["forecast"])
            index = found[-1]["index"]
            print(*line.moves, f"| truth {line.truth:.2f}, index {index:.2f}", flush=True)
        print(f"after {plies} plies, {len(lines)} lines: Spearman correlation with the truth")
        print("  index", spearman(truth, [one["index"] for one in found]))
        if arguments.others_depth:
            for name, values in other_measures(lines, arguments.others_depth).items():
                print(f"  {name}", spearman(truth, values))
        errors = [one["error"] / sum(one["mistakes"].values()) for one in found]
        nodes = [one["work"]["nodes"] / 1e6 for one in reports]
        print(f"  standard error {fmean(errors):.1%} of the sum, {max(errors):.1%} at most")
        print(f"  {fmean(nodes):.1f} million nodes a line, {max(nodes):.1f} at most", flush=True)


def played_on(starts: Sequence[Game], plies: int, count: int) -> list[Any]:
    """Only the mean over many starts matters here, so each gets few games."""
    questions = [
        {"moves": " ".join(game.moves[:plies]), "rating": rating_of(game), "clock": game.clock}
        for game in starts
    ]
    answers = subprocess.check_output(
        [lab.binary(), "forecast", str(AHEAD), str(count)],
        input="".join(json.dumps(question) + "\n" for question in questions),
        text=True,
    )
    return [json.loads(answer) for answer in answers.splitlines()]


def fit_level(arguments: argparse.Namespace) -> None:
    """To the mistakes of whole bands of rating at a few plies, and so to no single line."""
    among = [game for game in evaluated() if game.part != "test"]
    random.Random(games.SEED).shuffle(among)
    terms, logarithms = [], []
    for plies, (low, high) in product(LEVEL_PLIES, FITTED_BANDS):
        band = [one for one in among if low <= rating_of(one) <= high and len(one.evals) > plies]
        # The network has learned the other games' openings.
        unseen = [one for one in band if one.part == "correction"][: arguments.starts]
        answers = played_on(unseen, plies, arguments.games)
        expected = fmean(answer["mistakes"] / answer["level"] for answer in answers)
        observed = fmean(mistakes(game, plies) for game in band)
        print(f"ply {plies}, rated {low} to {high}: {observed:.2f} for {expected:.2f}", flush=True)
        terms.append(np.mean([answer["terms"] for answer in answers], axis=0))
        logarithms.append(math.log(observed / expected))
    weights = np.linalg.lstsq(np.array(terms), np.array(logarithms))[0]
    text = "".join(f"    {weight:.3f},\n" for weight in weights)
    (lab.ROOT / "src/study/forecast/level.in").write_text(f"[\n{text}]\n")


def compare_levels(arguments: argparse.Namespace) -> None:
    """Mistakes are observed in all held-out games, and forecast from a sample of them."""
    held_out = [game for game in evaluated() if game.part == "test"]
    random.Random(games.SEED).shuffle(held_out)
    for plies in LEVEL_PLIES:
        misses: dict[str, list[float]] = defaultdict(list)
        for low, high in BANDS:
            band = [
                one for one in held_out if low <= rating_of(one) <= high and len(one.evals) > plies
            ]
            sample = band[: arguments.starts]
            answers = played_on(sample, plies, arguments.games)
            expected = [answer["mistakes"] for answer in answers]
            observed = [mistakes(game, plies) for game in band]
            ratio = fmean(expected) / fmean(observed)
            spread = math.hypot(
                *(stdev(one) / fmean(one) / len(one) ** 0.5 for one in (expected, observed))
            )
            print(
                f"ply {plies}, rated {low} to {high}:",
                f"expected {fmean(expected):.2f} from {len(sample)} starts,",
                f"observed {fmean(observed):.2f} in {len(band)} games,",
                f"ratio {ratio:.2f} ± {1.96 * ratio * spread:.2f}",
                flush=True,
            )
            for game, answer in zip(sample, answers, strict=True):
                later = white_chance(game, min(plies + AHEAD, len(game.moves)))
                if later is not None:
                    misses["now"].append((100 * answer["now"] - later) ** 2)
                    misses["then"].append((100 * answer["then"] - later) ** 2)
        for name, squares in misses.items():
            print(f"  chance.{name}: root mean square error {fmean(squares) ** 0.5:.1f} points")


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench forecast", description=__doc__)
    parser.add_argument("part", nargs="?", choices=["lines", "levels", "fit", "level"])
    parser.add_argument(
        "--plies", type=int, nargs="+", default=[6, 8, 10], help="the lines' lengths"
    )
    parser.add_argument(
        "--reversed", action="store_true", help="give the lines with colours reversed"
    )
    parser.add_argument(
        "--others-depth", type=int, default=12, help="for the other measures; 0 for none"
    )
    parser.add_argument("--starts", type=int, default=60, help="for each ply and band of rating")
    parser.add_argument("--games", type=int, default=4, help="played on from each start")
    arguments, flags = parser.parse_known_args()
    if arguments.part == "fit":
        fit()
    if arguments.part == "level":
        fit_level(arguments)
    if arguments.part in (None, "lines"):
        rank_lines(arguments, flags)
    if arguments.part in (None, "levels"):
        compare_levels(arguments)


if __name__ == "__main__":
    main()
