"""The efficiency of two shards, and the balance of 64."""

import argparse
import json
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import fmean

from program import BINARY, run

from .games import write_games

BALANCE_SHARDS = 64


def efficiency(scratch: Path, games: int, depth: int) -> None:
    path = scratch / "few.pgn"
    write_games(path, games)
    batch = ("batch", path, "-d", depth, "-j", 1, "--no-cache")
    parts = [scratch / "part1", scratch / "part2"]
    started = time.perf_counter()
    run(*batch, "-o", scratch / "lone.csv")
    halfway = time.perf_counter()
    with ThreadPoolExecutor(2) as both:
        list(both.map(lambda i: run(*batch, "--shard", f"{i + 1}/2", "-o", parts[i]), range(2)))
    run("merge", *parts, "-o", scratch / "merged.csv")
    lone, sharded = halfway - started, time.perf_counter() - halfway
    assert (scratch / "merged.csv").read_bytes() == (scratch / "lone.csv").read_bytes()
    print(f"one run {lone:.1f} s, two shards {sharded:.1f} s: {lone / sharded / 2:.1%} efficient")


def balance(scratch: Path, games: int, engine: str, depth: int) -> None:
    path = scratch / "many.pgn"
    write_games(path, games)

    def nodes(index: int) -> int:
        command = [BINARY, "batch", str(path), "-e", engine, "-d", str(depth), "-j", "1"]
        command += ["--no-cache", "--format", "jsonl", "--shard", f"{index + 1}/{BALANCE_SHARDS}"]
        rows = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout.splitlines()
        return sum(json.loads(row.rpartition(b'"work":')[2][:-1])["nodes"] for row in rows)

    with ThreadPoolExecutor(2) as both:
        shares = list(both.map(nodes, range(BALANCE_SHARDS)))
    largest, smallest = max(shares) / fmean(shares) - 1, min(shares) / fmean(shares) - 1
    print(f"{sum(shares)} nodes: the largest shard {largest:+.1%}, the smallest {smallest:+.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["efficiency", "balance"])
    only = parser.parse_args().only
    with tempfile.TemporaryDirectory() as scratch:
        if only != "balance":
            efficiency(Path(scratch), games=12, depth=2)
        if only != "efficiency":
            balance(Path(scratch), games=2000, engine="builtin", depth=1)


if __name__ == "__main__":
    main()
