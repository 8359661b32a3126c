"""Every real export is read whole, and the PGN that we write is read back by other programs."""

import csv
import io
import json
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

import chess.pgn

from program import DATA, run

FORMATS = DATA / "formats"
# python-chess refuses a variant's name in the first, and miscounts the games of the second.
NO_ORACLE = {"chess960_xfen.pgn", "latin1_informant.pgn"}
ANALYSED = ["lichess_analysed.pgn", "lichess_study_nested.pgn", "chess960_xfen.pgn"]


def positions(text: str) -> Counter[str]:
    """The FEN of every position in every variation, as python-chess reads them."""
    found: Counter[str] = Counter()
    stream = io.StringIO(text)
    while game := chess.pgn.read_game(stream):
        assert not game.errors, game.errors
        waiting: list[tuple[chess.pgn.GameNode, chess.Board]] = [(game, game.board())]
        while waiting:
            node, board = waiting.pop()
            found[board.fen()] += 1
            for child in node.variations:
                after = board.copy(stack=False)
                after.push(child.move)
                waiting.append((child, after))
    return found


def check_written(path: Path, text: str, expected: Counter[str]) -> None:
    assert positions(text) == expected, path
    with tempfile.NamedTemporaryFile("w", suffix=".pgn", encoding="utf-8") as file:
        file.write(text)
        file.flush()
        command = ["pgn-extract", "-s", "-r", "--allownullmoves", file.name]
        complaints = subprocess.run(command, capture_output=True, check=True).stderr
        assert not complaints, (path, complaints)
        if "[%sharp" in text:
            again = run("batch", file.name, "--no-cache", "-d", 2, "--format", "pgn")
            assert again == text, path


with (FORMATS / "SOURCES.tsv").open(encoding="utf-8") as sources:
    counts = {row["file"]: int(row["records"]) for row in csv.DictReader(sources, delimiter="\t")}
for name, count in counts.items():
    path = FORMATS / name
    listing = run("batch", path, "--dry-run", "--format", "jsonl")
    rows = [json.loads(line) for line in listing.split("\n") if line]
    assert {row["source"]["record"] for row in rows} == set(range(1, count + 1)), name
    ours = Counter(row["fen"] for row in rows)
    if path.suffix == ".pgn" and name not in NO_ORACLE:
        assert ours == positions(path.read_text(encoding="utf-8-sig")), name
    effort = ["--no-cache", "-d", 2] if name in ANALYSED else ["--dry-run"]
    check_written(path, run("batch", path, *effort, "--format", "pgn"), ours)
print(f"{len(counts)} real files are read whole, and written so that others read them")
