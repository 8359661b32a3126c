"""On studies and puzzles as players keep them, the repertoire is the one that they meant."""

import subprocess
import tempfile
from pathlib import Path
from typing import Any

from program import BINARY, DATA, report, run

REPORTED = DATA / "reported"
VIENNA = DATA / "repertoire-vienna.pgn"
QUICK = ("--no-cache", "-d", 7)


def audit(file: Path, *flags: object) -> Any:
    return report("audit", file, "--side", "white", *flags, *QUICK)


def moves_after(found: Any, path: str) -> list[str]:
    [node] = (node for node in found["tree"] if node["path"] == path.split())
    return [move["san"] for move in node["moves"]]


def drill(file: Path, answers: str, *flags: object) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        words = ["drill", file, "--progress", f"{scratch}/progress", *flags, *QUICK]
        command, typed = [BINARY, *map(str, words)], "\n".join(answers.split()) + "\n"
        return subprocess.check_output(command, input=typed, encoding="utf-8")


found = audit(REPORTED / "both-colours.pgn")
assert moves_after(found, "") == ["e4"]
assert all(gap["path"][0] == "e4" for gap in found["gaps"]), found["gaps"]
shown = drill(REPORTED / "both-colours.pgn", "d4 quit", "--side", "white")
assert "4 of 4" in shown, shown
assert "your repertoire has another" in shown, shown

marked, shilling = REPORTED / "marked-mistake.pgn", "e4 e5 Nf3 Nc6 Bc4 Nd4"
found = audit(marked)
assert (found["unsound"], moves_after(found, shilling)) == ([], ["Nxd4"]), found["unsound"]
plan = ["prepare", "--side", "white", "--size", 1, "--repertoire", marked, *QUICK]
assert moves_after(report(*plan, shilling), shilling) == ["Nxd4"]
for words in (plan, ["audit", marked, *QUICK]):
    assert "Never this." in " ".join(run(*words, "--format", "pgn").split()), words

shown = drill(REPORTED / "puzzles-opponent-first.csv", "Re8# Re1#")
for part in ("30... Rdd2", "White to move", "Right: 31. Re8#", "Right: 30... Re1#"):
    assert part in shown, shown

for flags in ([], ["--after", "e4 c6 d4 d5"]):
    found = audit(REPORTED / "chapters-from-fens.pgn", *flags)
    assert found["unsound"][0]["path"][-3:] == ["e5", "Bf5", "Qg4"], found["unsound"]

found = report("review", REPORTED / "book-move.pgn", "--player", "Doe", *QUICK)
assert (found["mistakes"], found["thrown_wins"]) == ([], []), found["mistakes"]

found = audit(VIENNA)
assert found["unsound"][0]["path"][-2:] == ["Qf6", "Nd5"], found["unsound"][0]
assert found["gaps"][0]["path"][:2] == ["e4", "e5"], found["gaps"][0]
assert any("covers only 1. e4 e5" in note for note in found["notes"]), found["notes"]
print("each file gives the repertoire or the puzzles that its author meant")
