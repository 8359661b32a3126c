"""Trains the model behind --rating from the games alone, and writes its weights into src/human."""

import argparse
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import get_args

import lab
from program import KEPT

from . import correction, games, maia, prior, samples
from .games import Game, Scale, Turn
from .terms import Search, Terms, terms

STAGES = ("network", "correction", "every-move", "review")
REVIEW_DEPTH = 13
REVIEWED_MOVES = 10_000
PAIRED_MOVES = 500
# Its few weights need no more positions.
FOR_MAIA = 2500


def options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/train-risk", description=__doc__)
    parser.add_argument("dated", type=Path, help="a gzipped table of old games: see docs/risk.md")
    parser.add_argument("recent", type=Path, help="one with players and evaluations too")
    parser.add_argument("clocked", type=Path, help="gzipped PGN of fast games with evaluations")
    parser.add_argument("--only", choices=STAGES, help="one stage, on top of those before it")
    parser.add_argument("--epochs", type=int, default=3, help="of the network")
    parser.add_argument("--engine", default="stockfish", help="the engine that scores the moves")
    parser.add_argument("--lc0", help="also refit the correction for Maia, with this program")
    parser.add_argument("--maia", type=Path, help="the folder of maia-1100.pb.gz and the others")
    arguments = parser.parse_args()
    for file in (arguments.dated, arguments.recent, arguments.clocked):
        if not file.is_file():
            parser.error(f"{file} is not a file")
    if bool(arguments.lc0) != bool(arguments.maia):
        parser.error("--lc0 and --maia go together")
    return arguments


def usual_turns(recent: Sequence[Game]) -> Iterator[Turn]:
    return samples.slow_turns(recent, "correction", samples.WHOLE_GAME)


def all_terms(recent: Sequence[Game], clocked: Sequence[Game], engine: str) -> list[Terms]:
    """Most searches are cheap ones. The others show what depth and the unlikely moves change."""
    usual = usual_turns(recent)
    opening = samples.slow_turns(recent, "correction", samples.OPENING)
    fast = samples.fast_turns(clocked, recent, "correction", ("bullet", "blitz"))
    cheap = Search(engine, 7, "likely", "win")
    plan = [
        (usual, 2200, Search(engine, REVIEW_DEPTH, "review")),
        (usual, 1200, cheap),
        (opening, 2000, cheap),
        (fast, 1800, cheap),
        (samples.unjudged_turns(recent), 250, cheap),
        (usual, 250, Search(engine, 6, "all")),
        (usual, 150, Search(engine, 8, "all")),
        (usual, 200, Search(engine, 11, "likely")),
        (usual, 60, Search(engine, 15, "likely")),
        (samples.mating_turns(recent), 120, Search(engine, 6, "all")),
    ]
    found = []
    for turns, count, search in plan:
        print(f"{count} positions, {search.moves} at depth {search.depth}", file=sys.stderr)
        found += terms(list(islice(turns, count)), search)
    return found


def fit_correction(found: Sequence[Terms]) -> None:
    correction.write("correction_own", correction.fit_choice(found))
    correction.write("fault", correction.fit_fault(found, scored=True))
    correction.write("unscored_fault", correction.fit_fault(found, scored=False))
    correction.write("unscored_share", correction.fit_unscored_share(found))


def fit_every_move(recent: Sequence[Game], engine: str) -> None:
    turns = list(islice(usual_turns(recent), PAIRED_MOVES))
    every, likely = [], []
    for scale in get_args(Scale):
        every += terms(turns, Search(engine, 6, "all", scale))
        likely += terms(turns, Search(engine, 7, "likely", scale))
    correction.write("every_move", correction.fit_every_move(every, likely))


def fit_review(recent: Sequence[Game], engine: str) -> None:
    turns = list(islice(usual_turns(recent), REVIEWED_MOVES))
    found = terms(turns, Search(engine, REVIEW_DEPTH, "review", confirms=True))
    confirmed, kinds = correction.fit_confirmed(found), correction.fit_kinds(found)
    correction.write("errors_confirmed", confirmed)
    correction.write("errors_kinds", correction.levelled(found, confirmed, kinds))


def fit_maia(recent: Sequence[Game], engine: str, lc0: str, folder: Path) -> None:
    turns = [*islice(usual_turns(recent), FOR_MAIA), *samples.mating_turns(recent)]
    search, found = Search(engine, 8, "all"), []
    for rating, nearest in maia.by_network(turns).items():
        found += terms(nearest, replace(search, maia=str(maia.config(lc0, folder, rating))))
    correction.write("correction_maia", correction.fit_choice(found, correction.MAIA_TERMS))


def main() -> None:
    """The program is built anew for each stage, with the weights of those before."""
    arguments = options()
    stages = [arguments.only] if arguments.only else STAGES
    (lab.ROOT / KEPT).mkdir(parents=True, exist_ok=True)
    recent = games.read(arguments.recent)
    if "network" in stages:
        prior.fit(prior.lines(games.read(arguments.dated), recent), arguments.epochs)
    if "correction" in stages:
        fit_correction(all_terms(recent, games.read_pgn(arguments.clocked), arguments.engine))
        if arguments.lc0:
            fit_maia(recent, arguments.engine, arguments.lc0, arguments.maia)
    if "every-move" in stages:
        fit_every_move(recent, arguments.engine)
    if "review" in stages:
        fit_review(recent, arguments.engine)


if __name__ == "__main__":
    main()
