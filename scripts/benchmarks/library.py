"""How long a large library takes to update, to show, and to ask its first question.

The games are real. The latest are reviewed at depth 6. Reviewing all would take days, so the
others get copies of those reviews and of their homework, each as a position of its own.
"""

import argparse
import json
import os
import signal
import sqlite3
import subprocess
import tempfile
import time
from contextlib import closing
from itertools import islice
from pathlib import Path
from statistics import median

from program import BINARY, DATA, report, run
from speed.samples import game_rows

from .repertoire import movetext, openings

REVIEWED, NEW, RUNS = 20, 5, 5
DEPTH = "-d", "6"
COPIES = """
    CREATE TEMP TABLE real AS SELECT game, row_number() OVER () - 1 AS place FROM reviews;
    CREATE TEMP TABLE pairs AS SELECT id, game AS original
        FROM games JOIN real ON games.rowid % (SELECT count(*) FROM real) = place
        WHERE id NOT IN (SELECT game FROM real);
    INSERT INTO homework
        SELECT player, id, ply, time, 0, replace(cards, '","task', ' ' || id || '","task'), pgn
        FROM pairs JOIN homework ON game = original;
    INSERT INTO reviews SELECT player, id, made_by, totals, moves
        FROM pairs JOIN reviews ON game = original;
"""


def write_games(path: Path, count: int) -> None:
    rows = (row for row in game_rows(DATA) if len(row["moves"].split()) >= 20)
    with path.open("w", encoding="utf-8") as out:
        for number, row in enumerate(islice(rows, count)):
            own, other = ("White", "Black") if number % 2 else ("Black", "White")
            day = time.strftime("%Y.%m.%d", time.gmtime(1.6e9 + 5000 * number))
            tags = {
                own: "Ann",
                other: row["id"],
                f"{own}Elo": "1500",
                "Date": day,
                "Site": "lichess.org",
            }
            out.writelines(f'[{name} "{value}"]\n' for name, value in tags.items())
            out.write(f"\n{row['moves']} {row['result']}\n\n")


def fill(library: Path, games: int) -> None:
    with subprocess.Popen(
        [BINARY, "update", "--last", str(games), *DEPTH], stdout=subprocess.DEVNULL
    ) as updating:
        while report("players", "show")["reviewed"] < REVIEWED:
            time.sleep(2)
        updating.send_signal(signal.SIGINT)
    with closing(sqlite3.connect(library)) as connection:
        connection.executescript(COPIES)
    run("update", *DEPTH)


def measured(*arguments: str) -> tuple[float, float, str]:
    """Its seconds, the megabytes of its largest process, and its output."""
    started = time.perf_counter()
    with subprocess.Popen(
        [BINARY, *arguments], stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True
    ) as running:
        assert running.stdout
        output = running.stdout.read()
        _, status, usage = os.wait4(running.pid, 0)
    assert status == 0
    return time.perf_counter() - started, usage.ru_maxrss / 1000, output


def measure(folder: Path, games: int) -> None:
    library, file = folder / "library", folder / "games.pgn"
    os.environ |= {"LINE_SHARPNESS_LIBRARY": str(library), "XDG_CACHE_HOME": str(folder)}
    write_games(file, games)
    lines = folder / "lines.pgn"
    lines.write_text(f"{movetext(openings(variations=60, positions=500))}*\n")
    run("players", "add", "Ann", "--games", file, "--white", lines, "--black", lines)
    fill(library, games)
    player = report("players", "show")
    size = library.stat().st_size / 1e6
    print(f"{player['reviewed']} games reviewed, {player['cards']} cards, {size:.0f} MB")
    for command in (("update", "--json", *DEPTH), ("players", "show"), ("drill", *DEPTH)):
        seconds, megabytes, outputs = zip(*(measured(*command) for _ in range(RUNS)), strict=True)
        assert command[0] != "drill" or "to move" in outputs[0]
        work = (
            f", {json.loads(outputs[0])['work']['searches']} searches"
            if "--json" in command
            else ""
        )
        print(f"  {command[0]}: {median(seconds):.2f} s, {max(megabytes):.0f} MB{work}", flush=True)
    write_games(file, games + NEW)
    elapsed, _, output = measured("update", "--json", "--no-cache", *DEPTH)
    alone = report("review", file, "--last", NEW, "--no-cache", *DEPTH)["work"]["searches"]
    searches = json.loads(output)["work"]["searches"]
    print(f"  {NEW} new games: {elapsed:.1f} s, {searches} searches; {alone} to review them alone")


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench library", description=__doc__)
    parser.add_argument("--games", type=int, nargs="+", default=[3000, 30_000])
    for games in parser.parse_args().games:
        with tempfile.TemporaryDirectory() as scratch:
            measure(Path(scratch), games)


if __name__ == "__main__":
    main()
