"""The reasons that we give for mistakes, against the themes of Lichess's puzzles.

A puzzle's first move is the mistake. `batch` is given that move alone, and never the solution.
The searches are cached in target/bench.
"""

import argparse
import gzip
import json
import random
import subprocess
from collections import Counter
from itertools import islice
from typing import Any

import chess
import chess.pgn

from program import BINARY, DATA, KEPT
from speed.samples import SEED, Part, part_of, puzzle_rows

# Our name for a theme, and Lichess's names for it.
TACTICS = {
    "allows_mate": {"mate"},
    "fork": {"fork"},
    "pin": {"pin"},
    "skewer": {"skewer"},
    "discovered_attack": {"discoveredAttack", "discoveredCheck", "doubleCheck"},
}
OTHERS = {
    "hangs_piece": {"hangingPiece"},
    "back_rank": {"backRankMate"},
    "trapped_piece": {"trappedPiece"},
    "promotion": {"promotion", "advancedPawn"},
}
PLAYERS = ["club-1400", "club-1950"]


def analyse(games: list[str], depth: int, *flags: str) -> list[Any]:
    KEPT.mkdir(parents=True, exist_ok=True)
    command = [BINARY, "batch", "-", "-d", str(depth), "--format", "jsonl", "-q", *flags]
    command += ["--cache", str(KEPT / "motifs.sqlite")]
    pgn = "\n\n".join(games)
    done = subprocess.run(command, input=pgn, stdout=subprocess.PIPE, text=True, check=True)
    return [json.loads(line) for line in done.stdout.splitlines()]


def themes_of(report: Any) -> list[str]:
    """A move that we call ok has none."""
    return list(report["played"].get("why", {}).get("themes", []))


def agreement(ours: list[set[str]], theirs: list[set[str]], names: dict[str, set[str]]) -> None:
    def show(name: str, counts: Counter[str]) -> None:
        agreed = counts["both"] / max(counts["ours"], 1)
        found = counts["both"] / max(counts["theirs"], 1)
        print(f"{name:20}{counts['ours']:8}{agreed:16.1%}{counts['theirs']:8}{found:10.1%}")

    print(f"\n{'':20}{'ours':>8}{'Lichess agrees':>16}{'theirs':>8}{'we name':>10}")
    each = {}
    for name, their_names in names.items():
        we = {index for index, themes in enumerate(ours) if name in themes}
        they = {index for index, themes in enumerate(theirs) if themes & their_names}
        each[name] = Counter(ours=len(we), theirs=len(they), both=len(we & they))
        show(name, each[name])
    if each.get("allows_mate"):
        total = sum(each.values(), Counter[str]())
        show("all", total)
        show("all but mate", total - each["allows_mate"])


def as_game(puzzle: dict[str, str]) -> str:
    mistake = chess.Board(puzzle["FEN"]).san(chess.Move.from_uci(puzzle["Moves"].split()[0]))
    return f'[FEN "{puzzle["FEN"]}"]\n\n{mistake} *'


def against_puzzles(part: Part, count: int, depth: int) -> None:
    rows = [row for row in puzzle_rows(DATA) if part_of(row["PuzzleId"]) == part]
    random.Random(SEED).shuffle(rows)
    reports = analyse([as_game(row) for row in rows[:count]], depth, "--to-ply", "0")
    ours = [set(themes_of(report)) for report in reports]
    theirs = [set(row["Themes"].split()) for row in rows[:count]]
    assert len(ours) == len(theirs)
    print(f"{len(ours)} puzzles of the part `{part}`, at depth {depth}")
    agreement(ours, theirs, TACTICS)
    agreement(ours, theirs, OTHERS)
    print(f"\npositional: {sum('positional' in themes for themes in ours) / len(ours):.1%}")
    print(f"no reason: {ours.count({'positional'}) / len(ours):.1%}")
    print(f"called ok: {sum(not themes for themes in ours) / len(ours):.1%}")


def first_games(player: str, count: int) -> list[str]:
    with gzip.open(DATA / f"players/{player}.pgn.gz", "rt", encoding="utf-8") as file:
        return [str(game) for game in islice(iter(lambda: chess.pgn.read_game(file), None), count)]


def list_club_mistakes(count: int, depth: int) -> None:
    def with_its_line(move: Any) -> str:
        (unit, value), *_ = move["eval"].items()
        return " ".join([f"{unit} {value}", move["san"], *move["line"]])

    games = [game for player in PLAYERS for game in first_games(player, count)]
    reports = analyse(games, depth, "--mainline")
    mistakes = [report for report in reports if "why" in report.get("played", {})]
    for report in mistakes:
        played = report["played"]
        lines = f"{with_its_line(played)} | {with_its_line(report['moves'][0])}"
        print(f"{report['fen']} | {played['san']} {played['why']['text']} | {lines}")
    for kind in ["inaccurate", "bad"]:
        first = Counter(themes_of(one)[0] for one in mistakes if one["played"]["class"] == kind)
        print(first.total(), kind, dict(first))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", choices=["tune", "report"], default="report")
    parser.add_argument("--count", type=int, default=2000, help="puzzles")
    parser.add_argument("--depth", type=int, default=8)
    parser.add_argument(
        "--club", type=int, metavar="N", help="list the mistakes in N games of each club player"
    )
    arguments = parser.parse_args()
    if arguments.club:
        list_club_mistakes(arguments.club, arguments.depth)
    else:
        against_puzzles(arguments.part, arguments.count, arguments.depth)


if __name__ == "__main__":
    main()
