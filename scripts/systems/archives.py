"""Unpacks the archives for Linux and Windows, and has both programs do the same work.

Windows's runs under Wine. The built-in engine is their child process, and every path has spaces and
letters beyond ASCII.
"""

import json
import os
import pty
import shutil
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

GAMES = "Partien für Åsa.pgn"
GAME = '[White "Åsa"]\n[Black "{}"]\n[WhiteElo "1500"]\n[Result "1-0"]\n\n{} 1-0\n\n'
MOVES = [
    "e4 e5 Bc4 Nc6 Qh5 Nf6 Qxf7#",
    "e4 e5 Nf3 d6 Bc4 Bg4 Nc3 g6 Nxe5 Bxd1 Bxf7+ Ke7 Nd5#",
    "d4 e5 dxe5 Nc6 Nf3 Qe7 Bf4 Qb4+ Bd2 Qxb2 Bc3 Bb4",
]
ENGINE = "-e", "builtin", "-j", "2"
PATIENCE = 300
WEB = urllib.request.build_opener(urllib.request.ProxyHandler({}))


@dataclass
class System:
    command: list[str]
    home: Path
    environment: dict[str, str]

    def start(self, *arguments: str, **pipes: Any) -> subprocess.Popen[bytes]:
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE} | pipes
        command = [*self.command, *arguments]
        return subprocess.Popen(command, cwd=self.home, env=self.environment, **pipes)

    def run(self, *arguments: str) -> str:
        with self.start(*arguments) as process:
            output, _ = process.communicate(timeout=PATIENCE)
        assert process.returncode == 0, (self.command, arguments, process.returncode)
        return output.decode()

    def report(self, *arguments: str) -> Any:
        return without_work(json.loads(self.run(*arguments, "--json")))

    def engines(self) -> list[str]:
        folder = Path(self.command[-1]).parents[1].name
        found = subprocess.run(["pgrep", "-f", f"{folder}.* uci"], capture_output=True, check=False)
        return found.stdout.decode().split()


def without_work(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: without_work(part) for key, part in value.items() if key != "work"}
    return list(map(without_work, value)) if isinstance(value, list) else value


def wait_until(what: str, holds: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE
    while not holds():
        assert time.monotonic() < deadline, f"gave up waiting until {what}"
        time.sleep(0.05)


def unpacked(archive: str, home: Path, program: str) -> Path:
    shutil.unpack_archive(archive, home)
    [folder] = home.iterdir()
    for name in ("LICENSE", "README.md", "man/line_sharpness.1", "completions/_line_sharpness"):
        assert (folder / name).stat().st_size > 0, name
    (home / GAMES).write_text("".join(GAME.format(*one) for one in enumerate(MOVES)), "utf-8")
    return folder / program


def main_job(system: System) -> Any:
    arguments = *ENGINE, "-d", "10", "--rating", "1500", "--cache", "kässchen 1.db", "Fried Liver"
    first = system.report(*arguments)
    assert first == system.report(*arguments), "the cache changes the result"
    return first


def first_command(system: System) -> None:
    """The README's, which must tell the same story as with Stockfish."""
    lines = "King's Gambit", "Exchange French"
    found = system.report("compare", *ENGINE, *lines, "--rating", "1600")["lines"]
    sharp, calm = (one["forecast"]["index"] for one in found)
    assert sharp > 1.5 and calm < 0.8, (sharp, calm)


def line(system: System) -> Any:
    return system.report(*ENGINE, "-d", "6", "-l", "--ahead", "4", *MOVES[1].split()[:10])


def resumed_batch(system: System) -> Any:
    """It is killed in the middle, and its engines must end with it."""
    output = system.home / "résultat 1.jsonl"
    arguments = "batch", GAMES, *ENGINE, "-d", "8", "--no-cache", "-o", output.name
    with system.start(*arguments) as process:
        sidecars = f"{output.name}.*"
        wait_until(
            "a position is done",
            lambda: any(one.read_bytes().count(b"\n") > 3 for one in system.home.glob(sidecars)),
        )
        assert system.engines() and process.poll() is None
        process.kill()
    wait_until("the engines end", lambda: not system.engines())
    system.run(*arguments, "--resume")
    rows = output.read_text("utf-8").splitlines()
    assert len(rows) > 30
    return [without_work(json.loads(row)) for row in rows]


def library(system: System) -> Any:
    system.run("players", "add", "Åsa", "--games", GAMES)
    system.run("update", *ENGINE, "-d", "6")
    system.run("players", "export", "Åsa", "-o", "Åsa 1.player")
    system.run("players", "import", "Åsa 1.player", "--library", "andre bücher.db")
    shown = system.report("players", "show", "Åsa", "--library", "andre bücher.db")
    assert shown["reviewed"] == len(MOVES)
    return [shown[key] for key in ("name", "games", "errors", "cards", "months")]


def daemon(system: System) -> Any:
    with system.start("serve", "--listen", "127.0.0.1:0", *ENGINE) as process:
        try:
            assert process.stdout
            address = process.stdout.readline().split()[-1].decode()
            assert b"<title>line_sharpness" in WEB.open(address).read()
            question = json.dumps({"moves": "e4 c6 d4 d5", "depth": 8, "rating": 1700}).encode()
            answer = json.load(WEB.open(f"{address}/v1/position", question))
            assert system.engines()
        finally:
            process.kill()
    wait_until("the engines end", lambda: not system.engines())
    return without_work(answer)


def in_a_gui(system: System) -> Any:
    """Under another name, with no arguments."""
    program = Path(system.command[-1])
    copy = shutil.copy(program, program.with_stem("line_sharpness-analyse"))
    named = System([*system.command[:-1], str(copy)], system.home, system.environment)
    with named.start(stdin=subprocess.PIPE) as process:
        commands = b"setoption name Forecast Plies value 0\r\nposition startpos\r\ngo depth 6\r\n"
        output, _ = process.communicate(commands, PATIENCE)
    return output.decode().splitlines()[-2:]


def double_click(windows: System) -> None:
    """Started from a terminal, Wine gives a program its own console, as a desktop does."""

    def is_served() -> bool:
        try:
            return b"<title>line_sharpness" in WEB.open("http://127.0.0.1:8765").read()
        except OSError:
            return False

    assert not is_served(), "another daemon has the usual port"
    ours, theirs = pty.openpty()
    with windows.start(
        stdin=theirs, stdout=theirs, stderr=theirs, start_new_session=True
    ) as process:
        try:
            wait_until("the page is served", lambda: process.poll() is not None or is_served())
            assert is_served(), os.read(ours, 4096)
        finally:
            process.kill()


def main() -> None:
    for_linux, for_windows = sys.argv[1:]
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        homes = [scratch / f"Schach für {who}" for who in ("Linux", "Windows")]
        bare = {"PATH": "/usr/bin:/bin", "LANG": "C.UTF-8", "LINE_SHARPNESS_ENGINE_PATH": ""}
        program = unpacked(for_linux, homes[0], "line_sharpness")
        linux = System([str(program)], homes[0], bare | {"HOME": str(homes[0])})
        first_command(linux)
        wine = bare | {
            "HOME": str(homes[1]),
            "WINEPREFIX": str(homes[1] / "wine"),
            "WINEDEBUG": "-all",
            # No browser, and no offer to download Mono or Gecko.
            "WINEDLLOVERRIDES": "winebrowser.exe,winemenubuilder.exe,mscoree,mshtml=",
        }
        program = unpacked(for_windows, homes[1], "line_sharpness.exe")
        windows = System(["wine", str(program)], homes[1], wine)
        (homes[1] / "wine").mkdir()
        # Wine would otherwise end every process a moment after the last that has a console.
        subprocess.run(["wineserver", "--persistent"], env=wine, check=True)
        try:
            subprocess.run(["wineboot", "--init"], env=wine, check=True, stderr=subprocess.DEVNULL)
            for work in (main_job, line, resumed_batch, library, daemon, in_a_gui):
                results = work(linux), work(windows)
                assert results[0] == results[1], (work.__name__, results)
                print(f"{work.__name__}: the same on Linux and Windows", flush=True)
            double_click(windows)
            print("A double click serves the page")
        finally:
            subprocess.run(["wineserver", "--kill"], env=wine, check=False)


if __name__ == "__main__":
    main()
