"""`review` against Lichess's evaluations, on players whom the risk's training never saw.

`--tuning` takes the players of the risk's second stage in place of those of its test.
"""

import argparse
import json
import random
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, zip_longest
from typing import Any

import numpy as np

from program import DATA, KEPT, report
from risk import games
from risk.accuracy import ratio, with_interval
from risk.games import Game, Part, Turn
from risk.terms import CACHE

BANDS = [range(start, start + 400) for start in range(1000, 2200, 400)]
GRAVE, NOTICEABLE = 20, 4

Seat = tuple[Game, int]


def players(part: Part, count: int, games_each: int) -> dict[str, list[Seat]]:
    """Each with so many games, and from each band of ratings in turn."""
    seats: dict[str, list[Seat]] = defaultdict(list)
    for game in games.shuffled(games.read(DATA / "recent-games.tsv.gz"), part):
        for colour, name in enumerate(game.players):
            if games.part_of(name) == part and len(game.moves) >= games.MIDDLEGAME.start:
                seats[name].append((game, colour))
    names = [name for name, own in seats.items() if len(own) >= games_each]
    random.Random(games.SEED).shuffle(names)

    def rating(name: str) -> int:
        game, colour = seats[name][0]
        return game.ratings[colour]

    by_band = [[name for name in names if rating(name) in band] for band in BANDS]
    in_turn = [name for name in chain(*zip_longest(*by_band)) if name]
    return {name: seats[name][:games_each] for name in in_turn[:count]}


def reviewed(name: str, seats: Sequence[Seat], flags: Sequence[str]) -> Any:
    file = KEPT / "review.pgn"
    file.write_text(
        "".join(
            f'[White "{game.players[0]}"]\n[Black "{game.players[1]}"]\n'
            + games.pgn(Turn(game, len(game.moves)))
            for game, _ in seats
        )
    )
    return report("review", file, "--player", name, "--cache", CACHE, *flags)


def agreement(sample: dict[str, list[Seat]], reports: dict[str, Any]) -> None:
    grave, listed, ratings = [], [], []
    for name, seats in sample.items():
        mistakes = {(one["record"], one["ply"]) for one in reports[name]["mistakes"]}
        for record, (game, colour) in enumerate(seats, 1):
            for ply in range(colour, len(game.moves), 2):
                lost = Turn(game, ply).loss("win")
                if lost is not None and lost >= GRAVE:
                    grave.append((record, ply) in mistakes)
                    ratings.append(game.ratings[colour])
                if lost is not None and (record, ply) in mistakes:
                    listed.append(lost >= NOTICEABLE)
    print(f"of {len(grave)} moves that lose {GRAVE} points, {np.mean(grave):.1%} are listed")
    for band in BANDS:
        part = [one for one, rating in zip(grave, ratings, strict=True) if rating in band]
        print(f"  rated {band[0]} to {band[-1]}: {sum(part)} of {len(part)}")
    print(f"of {len(listed)} listed, {np.mean(listed):.1%} lose at least {NOTICEABLE}")


def calibration(reports: dict[str, Any]) -> None:
    for band in (*BANDS, range(4000)):
        rows = [
            (name, game)
            for name, one in reports.items()
            for game in one["by_game"]
            if game["rating"] in band
        ]
        if rows:
            columns = [np.array([game[key] for _, game in rows]) for key in ("actual", "expected")]
            figure = with_interval(ratio, [name for name, _ in rows], *columns)
            moves = sum(game["moves"] for _, game in rows)
            print(f"rated {band[0]} to {band[-1]}, {moves} moves: actual over expected {figure}")


def topics(reports: dict[str, Any]) -> None:
    """A topic in which everyone exceeds their peers would be everyone's weakness."""
    counts: dict[str, dict[str, tuple[float, float]]] = defaultdict(dict)
    for name, one in reports.items():
        for topic in (*one["themes"], *one["phases"], *one["standings"]):
            counts[topic["name"]][name] = topic["actual"], topic["expected"]
    for topic, by_player in counts.items():
        actual, expected = np.array(list(by_player.values())).T
        figure = with_interval(ratio, list(by_player), actual, expected)
        print(f"{topic}: {actual.sum():.0f} errors, actual over expected {figure}")


def reasons(reports: dict[str, Any]) -> None:
    """Also leaves the errors in a file, for a judge to read on the board."""
    errors = [error for one in reports.values() for error in one["mistakes"]]
    (KEPT / "review-errors.json").write_text(json.dumps(errors))
    leading = [error["played"]["why"]["themes"][0] for error in errors]
    share = np.isin(leading, ["positional", "throws_win"]).mean()
    print(f"of {len(errors)} errors, {share:.1%} get no reason but what they do to the result")


def split_half(reports: dict[str, Any]) -> None:
    def excess(half: Sequence[Any]) -> float:
        errors = sum(game["actual"] - game["expected"] for game in half)
        return float(errors / sum(game["moves"] for game in half))

    halves = [
        np.array([excess(one["by_game"][at::2]) for one in reports.values()]) for at in (0, 1)
    ]
    figure = with_interval(lambda *pair: np.corrcoef(*pair)[0, 1], list(reports), *halves)
    print(f"excess errors in one half of a player's games against the other: correlation {figure}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench review", description=__doc__)
    parser.add_argument("--players", type=int, default=36)
    parser.add_argument("--games", type=int, default=5, help="of each player")
    parser.add_argument("--skip", type=int, default=0, help="so many players")
    parser.add_argument("--tuning", action="store_true")
    arguments, flags = parser.parse_known_args()
    KEPT.mkdir(parents=True, exist_ok=True)
    part: Part = "correction" if arguments.tuning else "test"
    everyone = players(part, arguments.skip + arguments.players, arguments.games)
    sample = dict(list(everyone.items())[arguments.skip :])
    reports = {name: reviewed(name, seats, flags) for name, seats in sample.items()}
    moves = sum(one["moves"] for one in reports.values())
    nodes = sum(one["work"]["nodes"] for one in reports.values())
    print(
        f"{len(reports)} players, {moves} moves, {nodes / moves:,.0f} nodes a move beyond the cache"
    )
    agreement(sample, reports)
    calibration(reports)
    topics(reports)
    reasons(reports)
    split_half(reports)


if __name__ == "__main__":
    main()
