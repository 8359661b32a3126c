"""What a prepared tree gains, whether it is sound, and how long `prepare` and `audit` take."""

import argparse
import heapq
import json
import resource
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import Any

import chess

from program import BINARY, DATA, KEPT, report
from risk import maia
from speed.samples import game_rows

from .repertoire import movetext, openings

Moves = tuple[str, ...]
# Our move in each position, which is named by its EPD.
Plan = dict[str, str]

RATING = 1500
STARTS_A_SIDE = 10
CHECK_DEPTH = 18
MAX_LOSS, SLACK = 0.5, 0.3
# Whoever runs this may have a repertoire in their library.
PREPARE = "prepare", "--no-repertoire"
CACHE = "--cache", KEPT / "prepare.sqlite"


def board_after(moves: Iterable[str]) -> chess.Board:
    board = chess.Board()
    for move in moves:
        board.push_san(move)
    return board


def starts() -> list[Moves]:
    """The commonest openings of three plies, and of four that begin otherwise."""
    games = [tuple(row["moves"].split()[:4]) for row in game_rows(DATA, "recent-games.tsv.gz")]
    chosen: list[Moves] = []
    for plies in (3, 4):
        counts = Counter(game[:plies] for game in games if game[: plies - 1] not in chosen)
        chosen += [start for start, _ in counts.most_common(STARTS_A_SIDE)]
    return chosen


@cache
def scored(path: Moves, depth: int) -> list[Any]:
    """Every legal move, best first, with the model's chance."""
    return list(report(*CACHE, "-d", depth, "--rating", RATING, *path)["moves"])


def plan_of(prepared: Any) -> Plan:
    ours = (one for one in prepared["tree"] if one["turn"] == prepared["side"] and one["moves"])
    return {board_after(one["path"]).epd(): one["moves"][0]["san"] for one in ours}


def engines_plan(start: Moves, size: int, depth: int) -> Plan:
    """The engine's first choice, in the positions that are likeliest to be reached."""
    plan: Plan = {}
    waiting = [(-1.0, start)]
    while waiting and len(plan) < size:
        less_reach, path = heapq.heappop(waiting)
        board = board_after(path)
        if board.epd() in plan or board.is_game_over():
            continue
        likely = report(*CACHE, "-d", depth, "--rating", RATING, "--likely", *path)
        plan[board.epd()] = best = likely["moves"][0]["san"]
        for reply in scored((*path, best), depth):
            heapq.heappush(
                waiting, (less_reach * reply["probability"], (*path, best, reply["san"]))
            )
    return plan


def mistake_chance(
    plan: Plan, path: Moves, depth: int, chance: Callable[[Moves, Any], float]
) -> float:
    """That the opponent plays a bad move before the plan ends. It is our turn after `path`."""
    board = board_after(path)
    if board.epd() not in plan or board.is_repetition(2):
        return 0.0
    path = (*path, plan[board.epd()])
    return sum(
        chance(path, reply)
        * (
            1
            if reply["class"] == "bad"
            else mistake_chance(plan, (*path, reply["san"]), depth, chance)
        )
        for reply in scored(path, depth)
    )


def gain(lc0: str, size: int, depth: int) -> None:
    with maia.started(lc0, DATA / "maia", RATING) as network:

        @cache
        def guess(path: Moves) -> dict[str, float]:
            return maia.ask(network, board_after(path))

        def by_maia(path: Moves, reply: Any) -> float:
            return guess(path)[reply["uci"]]

        def by_model(_: Moves, reply: Any) -> float:
            return float(reply["probability"])

        print("Start | ours predicted, by Maia | the engine's predicted, by Maia | ours reported")
        rows = []
        for start in starts():
            side = "black" if len(start) % 2 else "white"
            flags = "--side", side, "--size", size, "-d", depth, "--rating", RATING
            prepared = report(*PREPARE, *CACHE, *flags, *start)
            plain = engines_plan(start, size, depth)
            row = (
                mistake_chance(plan_of(prepared), start, depth, by_model),
                mistake_chance(plan_of(prepared), start, depth, by_maia),
                mistake_chance(plain, start, depth, by_model),
                mistake_chance(plain, start, depth, by_maia),
                prepared["mistake_chance"],
            )
            rows.append(row)
            print(*start, "|", *(f"{figure:.3f}" for figure in row), flush=True)
    means = [fmean(column) for column in zip(*rows, strict=True)]
    print("mean |", *(f"{figure:.3f}" for figure in means))
    print(f"{means[0] / means[2]:.2f} times predicted, {means[1] / means[3]:.2f} times judged")


def timed(*arguments: object) -> Any:
    """Runs a command with an empty cache, as a person would. Gives its JSON."""
    with tempfile.TemporaryDirectory() as scratch:
        command = [BINARY, *map(str, arguments), "--cache", f"{scratch}/cache"]
        started = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.PIPE) as running:
            assert running.stdout
            running.stdout.readline()
            first = time.perf_counter() - started
            running.stdout.read()
        seconds = time.perf_counter() - started
        assert running.returncode == 0
        print(
            *arguments, f"| first words after {first:.1f} s, done after {seconds:.0f} s", flush=True
        )
        return json.loads(subprocess.check_output([*command, "--json"], stderr=subprocess.DEVNULL))


def prepared_file(name: str) -> Path:
    return KEPT / f"prepared-{name}.json"


def times() -> None:
    for name, side in (("club-1950", "black"), ("club-1400", "white")):
        games = DATA / "players" / f"{name}.pgn.gz"
        prepared = timed(*PREPARE, "--side", side, "--games", games, "--opponent", name)
        prepared_file(name).write_text(json.dumps(prepared))


def own_time() -> None:
    """The program's own processor time, when the cache has every search."""
    for size in (25, 50, 100):
        arguments = *PREPARE, *CACHE, "--side", "white", "--size", size, "-d", 6
        report(*arguments)
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        assert report(*arguments)["work"]["searches"] == 0
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        print(f"size {size}: {sum(after[:2]) - sum(before[:2]):.1f} s", flush=True)


def audit() -> None:
    file = KEPT / "repertoire.pgn"
    file.write_text(f"{movetext(openings(variations=60, positions=500))}*\n")
    print(len(timed("audit", file, "--side", "white")["tree"]), "positions audited")


def soundness() -> None:
    """Of the trees that `times` has left."""
    for name in ("club-1950", "club-1400"):
        prepared = json.loads(prepared_file(name).read_text())
        losses: dict[Moves, float] = {}
        for one in prepared["tree"]:
            if one["turn"] == prepared["side"] and one["moves"]:
                deep = report(*CACHE, "--exhaustive", "-d", CHECK_DEPTH, *one["path"])
                played = one["moves"][0]["san"]
                loss = next(move["loss"] for move in deep["moves"] if move["san"] == played)
                losses[(*one["path"], played)] = loss
        totals = {
            path: sum(loss for part, loss in losses.items() if path[: len(part)] == part)
            for path in losses
        }
        worst = max(totals, key=totals.__getitem__)
        beyond = sum(total > MAX_LOSS + SLACK for total in totals.values())
        print(f"{name}: {beyond} of {len(totals)} paths lose over {MAX_LOSS + SLACK};", end=" ")
        print(f"the worst loses {totals[worst]:.2f}:", *worst, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench prepare", description=__doc__)
    parser.add_argument("part", choices=["gain", "times", "soundness", "audit", "own_time"])
    parser.add_argument("--lc0", default="lc0", help="the program that runs Maia, for `gain`")
    parser.add_argument("--size", type=int, default=10, help="for `gain`")
    parser.add_argument("--depth", type=int, default=12, help="for `gain`")
    arguments = parser.parse_args()
    KEPT.mkdir(parents=True, exist_ok=True)
    if arguments.part == "gain":
        gain(arguments.lc0, arguments.size, arguments.depth)
    else:
        {one.__name__: one for one in (times, soundness, audit, own_time)}[arguments.part]()


if __name__ == "__main__":
    main()
