"""What it costs to refuse a file that is far too large for a repertoire. It needs GNU time."""

import gzip
import json
import os
import subprocess
import tempfile
import time
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

from program import BINARY, peak_megabytes

from .games import write_games

COMMANDS = [
    "drill {} --progress progress",
    "audit {} --side white",
    "prepare --side white --repertoire {}",
]


def write_variations(path: Path, count: int) -> None:
    game = f'[Event "?"]\n\n1. e4 {"(d4)" * count} *\n\n'.encode()
    with gzip.open(path, "wb") as out:
        for _ in range(60):
            out.write(game)


def show(file: Path, what: str, seconds: float, megabytes: float) -> None:
    print(f"{seconds:5.2f} s of CPU {megabytes:4.0f} MB  {file.name}: {what}", flush=True)


def run_command(file: Path, command: str) -> None:
    words = [str(Path(BINARY).resolve()), *command.format(file.name).split(), "--no-cache"]
    timed = ["/usr/bin/time", "--format", "%U %S %M", *words]
    done = subprocess.run(timed, cwd=file.parent, capture_output=True, text=True, check=False)
    assert done.returncode == 2, done.stderr
    user, system, kilobytes = map(float, done.stderr.splitlines()[-1].split())
    show(file, command.split(maxsplit=1)[0], user + system, kilobytes * 1024 / 1e6)


def ask(port: int, method: str, route: str, body: bytes | None = None) -> Any:
    connection = HTTPConnection("127.0.0.1", port, timeout=120)
    connection.request(method, f"/v1/{route}", body)
    return json.load(connection.getresponse())


def cpu_seconds(process: int) -> float:
    fields = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def ask_daemon(file: Path, route: str, request: dict[str, str]) -> None:
    """Each request has a daemon of its own, so that the peak of memory is its own too."""
    command = [BINARY, "serve", "--listen", "127.0.0.1:0", "--no-cache"]
    command += ["--progress", str(file.with_name("progress"))]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as daemon:
        assert daemon.stdout
        port = int(daemon.stdout.readline().rpartition(b":")[2])
        try:
            upload = ask(port, "POST", "uploads", file.read_bytes())["id"]
            before = cpu_seconds(daemon.pid)
            answer = ask(port, "POST", route, json.dumps(request | {"input": upload}).encode())
            while answer.get("state") == "running":
                time.sleep(0.05)
                answer = ask(port, "GET", f"jobs/{answer['id']}")
            assert "error" in answer or answer["state"] == "failed", answer
            seconds = cpu_seconds(daemon.pid) - before
            show(file, f"POST /v1/{route}", seconds, peak_megabytes(daemon.pid))
        finally:
            daemon.terminate()


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        files = [Path(name) / "30000-games.pgn"]
        write_games(files[0], 30_000)
        # The first are over the limit for one game. The others pass it, and add up.
        for count in (900_000, 49_000):
            files.append(Path(name) / f"60-games-of-{count}-variations.pgn.gz")
            write_variations(files[-1], count)
        for file in files:
            for command in COMMANDS:
                run_command(file, command)
            ask_daemon(file, "drills", {})
            ask_daemon(file, "pgn", {})
            ask_daemon(file, "jobs", {"task": "audit", "side": "white"})


if __name__ == "__main__":
    main()
