"""Retrains both stages of the model behind --rating, and writes their weights into src/."""

import argparse
import hashlib
from pathlib import Path

from . import correction, games, label, maia, prior


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/train-risk", description=__doc__)
    parser.add_argument("games", type=Path, help="a gzipped table: see docs/risk.md")
    parser.add_argument("--epochs", type=int, default=5, help="0 keeps the first stage as it is")
    parser.add_argument("--labels", type=int, default=3500, help="positions for the second stage")
    parser.add_argument("--engine", default="stockfish", help="the engine that scores them")
    parser.add_argument("--lc0", help="also refit the second stage for Maia, with this program")
    parser.add_argument("--maia", type=Path, help="the folder of maia-1100.pb.gz and the others")
    arguments = parser.parse_args()
    if not arguments.games.is_file():
        parser.error(f"{arguments.games} is not a file")
    if bool(arguments.lc0) != bool(arguments.maia):
        parser.error("--lc0 and --maia go together")

    if arguments.epochs > 0:
        prior.fit(games.read(arguments.games, "prior"), arguments.epochs)

    source = hashlib.sha256(arguments.games.read_bytes() + arguments.engine.encode()).hexdigest()
    kept = prior.ROOT / f"target/bench/risk/labels-{source[:12]}.jsonl"
    kept.parent.mkdir(parents=True, exist_ok=True)
    unseen = games.read(arguments.games, "correction")
    labelled = list(label.labels(unseen, arguments.labels, arguments.engine, kept))
    turns = [turn for turn, _ in labelled]
    correction.write("own", correction.fit(labelled, prior.chances(turns)))
    if arguments.lc0:
        # The program gives lc0 a bare position.
        guesses = maia.chances(arguments.lc0, arguments.maia, turns, with_history=False)
        correction.write("maia", correction.fit(labelled, guesses))


if __name__ == "__main__":
    main()
