"""The first stage: runs examples/train_prior, which shares its features with the program."""

import os
import subprocess
from collections.abc import Iterable, Sequence
from pathlib import Path

from .games import Game, Turn

ROOT = Path(__file__).resolve().parents[2]
WEIGHTS = ROOT / "src/human/prior.bin"


def line(game: Game, plies: int | None = None) -> str:
    words = [*game.ratings, *game.clock, *game.moves[:plies]]
    return " ".join(map(str, words)) + "\n"


def run_trainer(lines: Iterable[str], *arguments: object) -> str:
    command = ["cargo", "run", "--release", "--locked", "--quiet", "--example", "train_prior"]
    command += ["--target-dir", "target/native", "--", *map(str, arguments)]
    return subprocess.run(
        command,
        cwd=ROOT,
        env=os.environ | {"RUSTFLAGS": "-Ctarget-cpu=native"},
        input="".join(lines),
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    ).stdout


def fit(games: Sequence[Game], epochs: int) -> None:
    run_trainer(map(line, games), "fit", WEIGHTS, epochs)


def chances(turns: Sequence[Turn]) -> list[dict[str, float]]:
    output = run_trainer((line(turn.game, turn.ply) for turn in turns), "chances")
    rows = (row.split() for row in output.splitlines())
    return [dict(zip(row[::2], map(float, row[1::2]), strict=True)) for row in rows]
