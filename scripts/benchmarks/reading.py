"""How fast `batch --dry-run` reads, and that its memory does not grow with the file."""

import subprocess
import tempfile
import time
from pathlib import Path

from program import BINARY, peak_megabytes

from .games import write_games


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        for count in (10_000, 100_000):
            path = Path(scratch) / "games.pgn"
            write_games(path, count)
            started, positions, peak = time.perf_counter(), 0, 0.0
            command = [BINARY, "batch", str(path), "--dry-run", "--format", "jsonl"]
            with subprocess.Popen(command, stdout=subprocess.PIPE) as running:
                assert running.stdout
                while piece := running.stdout.read(1 << 22):
                    positions += piece.count(b"\n")
                    peak = max(peak, peak_megabytes(running.pid))
            rate = positions / (time.perf_counter() - started)
            print(f"{count} games: {positions} positions, {rate:,.0f} a second, {peak:.0f} MB")


if __name__ == "__main__":
    main()
