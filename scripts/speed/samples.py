"""The positions that the staged search is tuned on, and the others that it is reported on."""

import csv
import gzip
import random
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Literal

import chess

Part = Literal["tune", "report"]
SEED = 1
HARD_PUZZLE = 2000
ENDGAME_PIECES = 12
OPENING_PLIES = (5, 16)
MIDDLEGAME_PLIES = (20, 60)


@dataclass(frozen=True)
class Sample:
    """A position, as the SAN moves that lead to it from the start."""

    kind: str
    moves: tuple[str, ...]

    def board(self) -> chess.Board:
        board = chess.Board()
        for move in self.moves:
            board.push_san(move)
        return board


def part_of(name: str) -> Part:
    return "tune" if zlib.crc32(name.encode()) % 2 else "report"


def openings(data: Path, part: Part) -> list[Sample]:
    """Named opening lines. An ECO code belongs to one part, so close relatives stay together."""
    with (data / "openings.tsv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if part_of(row["eco"]) == part]
    random.Random(SEED).shuffle(rows)
    return [
        Sample("opening", tuple(word for word in row["pgn"].split() if not word.endswith(".")))
        for row in rows
    ]


def game_rows(data: Path, name: str = "games.tsv.gz") -> Iterator[dict[str, str]]:
    with gzip.open(data / name, "rt", encoding="utf-8") as file:
        yield from csv.DictReader(file, delimiter="\t")


def from_games(data: Path, part: Part, kind: str, plies: tuple[int, int]) -> list[Sample]:
    """One position from each game, in a fixed random order."""
    rows = [row for row in game_rows(data) if part_of(row["id"]) == part]
    generator = random.Random(SEED)
    generator.shuffle(rows)
    games = ((row["moves"].split(), generator.randint(*plies)) for row in rows)
    return [Sample(kind, tuple(moves[:ply])) for moves, ply in games if len(moves) > ply]


def middlegames(data: Path, part: Part) -> list[Sample]:
    return from_games(data, part, "middlegame", MIDDLEGAME_PLIES)


def unnamed_openings(data: Path) -> Iterator[Sample]:
    """For tuning the built-in engine, which must not have seen any named opening."""
    named = {one.board().epd() for one in openings(data, "tune") + openings(data, "report")}
    early = from_games(data, "tune", "opening", OPENING_PLIES)
    return (one for one in reversed(early) if one.board().epd() not in named)


def endings(data: Path, part: Part) -> Iterator[Sample]:
    """The first position with few men of each game that gets so far, in another order."""
    rows = [row for row in game_rows(data) if part_of(row["id"]) == part]
    random.Random(SEED + 1).shuffle(rows)
    for row in rows:
        board, moves = chess.Board(), row["moves"].split()
        for ply, move in enumerate(moves):
            if len(board.piece_map()) <= ENDGAME_PIECES and not board.is_check():
                yield Sample("ending", tuple(moves[:ply]))
                break
            board.push_san(move)


def samples(
    data: Path, part: Part, opening_count: int, middlegame_count: int, ending_count: int = 0
) -> list[Sample]:
    """The first so many of each kind that are not finished games."""

    def playable(candidates: list[Sample], count: int) -> list[Sample]:
        return [one for one in candidates[: count * 2] if not one.board().is_game_over()][:count]

    return (
        playable(openings(data, part), opening_count)
        + playable(middlegames(data, part), middlegame_count)
        + playable(list(islice(endings(data, part), ending_count * 2)), ending_count)
    )


def puzzle_rows(data: Path) -> list[dict[str, str]]:
    with gzip.open(data / "puzzles.csv.gz", "rt", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def puzzles(data: Path, count: int) -> list[tuple[str, str]]:
    """Hard puzzles, as a FEN and the move that solves it. They stand in for test suites."""
    rows = [row for row in puzzle_rows(data) if int(row["Rating"]) >= HARD_PUZZLE]
    found = []
    for row in rows[:count]:
        board = chess.Board(row["FEN"])
        mistake, solution = row["Moves"].split()[:2]
        board.push_uci(mistake)
        found.append((board.fen(), solution))
    return found


def is_forcing(board: chess.Board, move: chess.Move) -> bool:
    return bool(board.is_capture(move) or move.promotion or board.gives_check(move))


def quiet_solutions(data: Path, count: int) -> list[tuple[str, str]]:
    """The solver's quiet moves anywhere in the hardest puzzles, short of the endgame."""
    found: list[tuple[str, str]] = []
    for row in sorted(puzzle_rows(data), key=lambda row: -int(row["Rating"])):
        board = chess.Board(row["FEN"])
        for ply, move in enumerate(map(chess.Move.from_uci, row["Moves"].split())):
            is_quiet = not (is_forcing(board, move) or board.is_check())
            if ply % 2 and is_quiet and len(board.piece_map()) > ENDGAME_PIECES:
                found.append((board.fen(), move.uci()))
            board.push(move)
        if len(found) >= count:
            break
    return found[:count]
