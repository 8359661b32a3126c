"""Checks PGN that we wrote: it is in export format, and five programs read the same games in it."""

import io
import json
import re
import subprocess
import tempfile
from collections import Counter

import chess.pgn

from program import run

ROSTER = ["Event", "Site", "Date", "Round", "White", "Black", "Result"]
OPENING_TAGS = re.compile(r'^\[(ECO|Opening) ".*\n', re.MULTILINE)
# chess.js reads neither Chess960 nor a null move, however they are written.
BEYOND_CHESS_JS = re.compile(r'^\[Variant "Chess960"|(^| )--( |$)', re.MULTILINE)
# Nor these tags, which the standard allows: one with a quote, or with a digit or `_` in its name.
TAG_BEYOND_CHESS_JS = re.compile(r'^\[(\w+ ".*\\"|\w*[\d_]\w* ").*\n', re.MULTILINE)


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


def batch(text: str, *flags: object) -> str:
    with tempfile.NamedTemporaryFile("w", suffix=".pgn", encoding="utf-8") as file:
        file.write(text)
        file.flush()
        return run("batch", file.name, *flags)


def our_positions(text: str) -> Counter[str]:
    listing = batch(text, "--dry-run", "--format", "jsonl")
    return Counter(json.loads(line)["fen"] for line in listing.split("\n") if line)


def check_export_format(game: str) -> None:
    tags, movetext = game.split("\n\n")
    values = dict(re.findall(r'^\[(\w+) "(.*)"\]$', tags, re.MULTILINE))
    names = list(values)
    assert len(names) == len(tags.split("\n")), tags
    assert names == ROSTER + sorted(names[len(ROSTER) :]), names
    assert movetext.split()[-1] == values["Result"], game
    assert not re.search(r"[\x00-\x09\x0b-\x1f\x7f]|\}\s*\{", game), game
    for line in movetext.split("\n"):
        is_unbreakable = "://" in line or line.startswith("[%")
        assert len(line.encode()) <= (255 if is_unbreakable else 79), line
    for comment in re.findall(r"\{[^}]*\}", movetext):
        assert comment.count("[%cal ") <= 1, comment
        assert "[%sharp " not in comment or comment.count("[%eval ") == 1, comment


def check_javascript_readers(games: list[str]) -> None:
    command = ["node", "tests/pgn/read.js"]
    output = subprocess.run(
        command, input=json.dumps(games), stdout=subprocess.PIPE, check=True, encoding="utf-8"
    )
    for text, readings in zip(games, json.loads(output.stdout), strict=True):
        game = chess.pgn.read_game(io.StringIO(text))
        assert game
        end = game.end().board().board_fen()
        assert readings["chessops"] == end, (readings, text)
        assert readings["chess.js"] == end or BEYOND_CHESS_JS.search(text), (readings, text)


def check_written(text: str, *, has_foreign_tags: bool = False) -> Counter[str]:
    """Gives the positions outside the engine's lines. Tags from a user's PGN stay as they were."""
    games = re.split(r"\n\n(?=\[Event )", text.removesuffix("\n\n"))
    for game in games:
        check_export_format(game)
    check_javascript_readers(
        [TAG_BEYOND_CHESS_JS.sub("", game) for game in games] if has_foreign_tags else games
    )
    with tempfile.NamedTemporaryFile("w", suffix=".pgn", encoding="utf-8") as file:
        file.write(text)
        file.flush()
        command = ["pgn-extract", "-s", "-r", "--allownullmoves", file.name]
        complaints = subprocess.run(command, capture_output=True, check=True).stderr
        assert not complaints, complaints
    again = batch(text, "--dry-run", "--format", "pgn")
    # A game that has no opening's name gains one.
    assert text in (again, OPENING_TAGS.sub("", again))
    # Without their mark, the engine's lines count as the user's, and are listed too.
    unmarked = text.replace("[%sharpline ", "[%line ")
    found = our_positions(unmarked)
    assert found == positions(text)
    return found if unmarked == text else our_positions(text)
