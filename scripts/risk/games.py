"""The games file, its split into three parts, and the positions drawn from them."""

import csv
import gzip
import random
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import chess

Part = Literal["prior", "correction", "test"]
SEED = 1
BULLET_SECONDS = 180
# Correspondence games have no clock, and count as the slowest that the model tells apart.
UNTIMED = "10800+0"


@dataclass(frozen=True)
class Game:
    name: str
    ratings: tuple[int, int]
    time_control: str
    moves: tuple[str, ...]

    @property
    def clock(self) -> tuple[int, int]:
        base, increment = self.time_control.split("+")
        return int(base), int(increment)

    @property
    def seconds(self) -> int:
        """The length of the game for each player, as Lichess reckons it."""
        base, increment = self.clock
        return base + 40 * increment

    @property
    def is_bullet(self) -> bool:
        return self.seconds < BULLET_SECONDS


@dataclass(frozen=True)
class Turn:
    """The position after so many plies of a game, in which another move was played."""

    game: Game
    ply: int

    @property
    def rating(self) -> int:
        return self.game.ratings[self.ply % 2]

    def board(self) -> chess.Board:
        board = chess.Board()
        for move in self.game.moves[: self.ply]:
            board.push_san(move)
        return board

    def played(self, board: chess.Board) -> str:
        return board.parse_san(self.game.moves[self.ply]).uci()


def part_of(name: str) -> Part:
    percentile = zlib.crc32(b"risk " + name.encode()) % 100
    return "test" if percentile < 6 else "correction" if percentile < 11 else "prior"


def read(path: Path, part: Part) -> list[Game]:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        return [
            Game(
                row["id"],
                (int(row["white_elo"]), int(row["black_elo"])),
                row["time_control"] if "+" in row["time_control"] else UNTIMED,
                tuple(row["moves"].split()),
            )
            for row in csv.DictReader(file, delimiter="\t")
            if part_of(row["id"]) == part
        ]


def turns(games: list[Game], plies: range) -> Iterator[Turn]:
    """Every turn within the plies, in a fixed random order."""
    found = [Turn(game, ply) for game in games for ply in plies if ply < len(game.moves)]
    random.Random(SEED).shuffle(found)
    return iter(found)
