"""Real games as a PGN file, for the benchmarks of long runs."""

import csv
import gzip
from itertools import cycle, islice
from pathlib import Path

from program import DATA


def write_games(path: Path, count: int) -> None:
    """The first so many games, starting over if there are too few."""
    with gzip.open(DATA / "games.tsv.gz", "rt", encoding="utf-8") as file:
        games = list(islice(csv.DictReader(file, delimiter="\t"), count))
    with path.open("w", encoding="utf-8") as out:
        for game in islice(cycle(games), count):
            tags = {"Event": game["id"], "WhiteElo": game["white_elo"]}
            tags |= {"BlackElo": game["black_elo"], "Result": game["result"]}
            out.writelines(f'[{name} "{value}"]\n' for name, value in tags.items())
            out.write(f"\n{game['moves']} {game['result']}\n\n")
