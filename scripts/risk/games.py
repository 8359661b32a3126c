"""The tables of games, their split by player, and what Lichess says of their moves."""

import csv
import gzip
import random
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from math import exp
from pathlib import Path
from typing import Literal

import chess
import chess.pgn

Part = Literal["prior", "correction", "test"]
Scale = Literal["pawns", "win"]
SEED = 1
# Each speed ends at so many seconds, of the base time and 40 increments.
SPEEDS = {"bullet": 180, "blitz": 480}
# Correspondence games have no clock, and count as the slowest that the model tells apart.
UNTIMED = "10800+0"
MIDDLEGAME = range(10, 91)
# What counts as the truth, in centipawns of Lichess's evaluation.
BAD_LOSS = 120
DECIDED = 300
MATE = 1000
WINNING_CHANCE_SLOPE = 0.00368208


@dataclass(frozen=True)
class Threshold:
    """The loss from which a move is bad."""

    scale: Scale
    loss: float


PAWNS = Threshold("pawns", BAD_LOSS / 100)
WIN = Threshold("win", 10)


@dataclass(frozen=True, eq=False)
class Game:
    name: str
    # White's and Black's. A table that names nobody has empty ones.
    players: tuple[str, str]
    ratings: tuple[int, int]
    time_control: str
    moves: tuple[str, ...]
    # Lichess's evaluation after each ply, from White's view, where the game was analysed.
    evals: tuple[str, ...]

    @property
    def clock(self) -> tuple[int, int]:
        base, increment = self.time_control.split("+")
        return int(base), int(increment)

    @property
    def speed(self) -> str:
        base, increment = self.clock
        return next((name for name, end in SPEEDS.items() if base + 40 * increment < end), "slow")

    @property
    def part(self) -> Part:
        """A game with one held-out player is held out whole."""
        parts = {part_of(player) for player in self.players if player}
        return "test" if "test" in parts else "correction" if "correction" in parts else "prior"


@dataclass(frozen=True)
class Turn:
    """The position after so many plies of a game, in which another move was played."""

    game: Game
    ply: int

    @property
    def player(self) -> str:
        return self.game.players[self.ply % 2]

    @property
    def rating(self) -> int:
        return self.game.ratings[self.ply % 2]

    def board(self) -> chess.Board:
        board = chess.Board()
        for move in self.game.moves[: self.ply]:
            board.push_san(move)
        return board

    def played(self) -> str:
        return self.board().parse_san(self.game.moves[self.ply]).uci()

    def lead_after(self, plies: int) -> int | None:
        """Lichess's evaluation after so many plies, for this turn's player."""
        if plies == self.ply + 1 and self.game.moves[self.ply].endswith("#"):
            return MATE
        if not 0 < plies <= len(self.game.evals):
            return None
        text = self.game.evals[plies - 1]
        white = (-MATE if "-" in text else MATE) if text.startswith("#") else int(text)
        return max(-MATE, min(MATE, -white if self.ply % 2 else white))

    @property
    def is_open(self) -> bool:
        before = self.lead_after(self.ply)
        return before is not None and abs(before) < DECIDED

    def loss(self, scale: Scale) -> float | None:
        """What the move lost by Lichess's evaluations, if it has looked."""
        before, after = self.lead_after(self.ply), self.lead_after(self.ply + 1)
        if before is None or after is None:
            return None
        if scale == "pawns":
            return (before - after) / 100
        return winning_chance(before) - winning_chance(after)

    def went_wrong(self, threshold: Threshold = PAWNS) -> bool | None:
        loss = self.loss(threshold.scale)
        return None if loss is None else loss >= threshold.loss


def winning_chance(centipawns: int) -> float:
    return 100 / (1 + exp(-WINNING_CHANCE_SLOPE * centipawns))


def part_of(player: str) -> Part:
    percentile = zlib.crc32(b"risk " + player.encode()) % 100
    return "test" if percentile < 4 else "correction" if percentile < 7 else "prior"


def read(path: Path) -> list[Game]:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        return [
            Game(
                row["id"],
                (row.get("white", ""), row.get("black", "")),
                (int(row["white_elo"]), int(row["black_elo"])),
                row["time_control"] if "+" in row["time_control"] else UNTIMED,
                tuple(row["moves"].split()),
                tuple(row.get("evals", "").split()),
            )
            for row in csv.DictReader(file, delimiter="\t")
        ]


def read_pgn(path: Path) -> list[Game]:
    """Gzipped games as Lichess exports them, with `[%eval]`."""
    found: list[Game] = []
    with gzip.open(path, "rt", encoding="utf-8") as file:
        while game := chess.pgn.read_game(file):
            tags, board, moves = game.headers, game.board(), []
            evals: list[str] = []
            for node in game.mainline():
                moves.append(board.san_and_push(node.move))
                if (score := node.eval()) and len(evals) == len(moves) - 1:
                    mate = score.white().mate()
                    evals.append(str(score.white().score()) if mate is None else f"#{mate}")
            players = tags["White"], tags["Black"]
            ratings = int(tags["WhiteElo"]), int(tags["BlackElo"])
            clock = tags["TimeControl"] if "+" in tags["TimeControl"] else UNTIMED
            found.append(Game(str(len(found)), players, ratings, clock, tuple(moves), tuple(evals)))
    return found


def shuffled(games: Iterable[Game], part: Part) -> list[Game]:
    """The part's analysed games, but for bullet, in a fixed random order."""
    found = [game for game in games if game.evals and game.part == part and game.speed != "bullet"]
    random.Random(SEED).shuffle(found)
    return found


def pgn(turn: Turn, *, bare: bool = False) -> str:
    """The game up to the turn, or with `bare` only its position."""
    game = turn.game
    tags = {"Site": "lichess.org", "WhiteElo": game.ratings[0], "BlackElo": game.ratings[1]}
    head = "".join(f'[{name} "{value}"]\n' for name, value in tags.items())
    head += f'[TimeControl "{game.time_control}"]\n'
    if bare:
        return f'{head}[FEN "{turn.board().fen()}"]\n\n*\n\n'
    return f"{head}\n{' '.join(game.moves[: turn.ply])} *\n\n"
