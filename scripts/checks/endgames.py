"""Wins, draws and losses match python-chess's prober, for random positions and all their moves."""

import json
import random
import tempfile
from collections import Counter
from pathlib import Path

import chess
import chess.syzygy

from program import DATA, report, run

POSITIONS, SEED, FIFTY_MOVES = 1000, 1, 100
TABLES = DATA / "syzygy"
NAMES = {1: "win", 0: "draw", -1: "loss"}
# python-chess is slow to play out a long win that comes down to the last ply.
LONGEST_AT_THE_EDGE = 14

prober = chess.syzygy.open_tablebase(str(TABLES))
played_out: dict[str, int] = {}


def result(board: chess.Board) -> int:
    """1, 0 or -1 for the side to move, under the fifty-move rule."""
    if board.is_checkmate():
        return -1
    if board.halfmove_clock >= FIFTY_MOVES or board.is_insufficient_material():
        return 0
    distance = prober.probe_dtz(board)
    plies = abs(distance) + board.halfmove_clock
    if distance == 0 or plies > FIFTY_MOVES:
        return 0
    if plies < FIFTY_MOVES or board.halfmove_clock == 0:
        return 1 if distance > 0 else -1
    # The distance may be rounded down by a ply, and here that ply decides.
    key = f"{board.epd()} {board.halfmove_clock}"
    if key not in played_out:
        results = (result_of(board, move) for move in board.legal_moves)
        if distance > 0:
            played_out[key] = int(any(one == 1 for one in results))
        else:
            played_out[key] = -int(all(one == -1 for one in results))
    return played_out[key]


def result_of(board: chess.Board, move: chess.Move) -> int:
    reached = board.copy(stack=False)
    reached.push(move)
    return -result(reached)


def random_position(generator: random.Random, materials: list[str]) -> chess.Board:
    """A third have the clock at 0, a third anywhere, and a third where it just decides."""
    while True:
        first, second = generator.choice(materials).split("v")
        men = first + second.lower()
        board = chess.Board.empty()
        for square, man in zip(generator.sample(chess.SQUARES, len(men)), men, strict=True):
            board.set_piece_at(square, chess.Piece.from_symbol(man))
        board.turn = generator.choice(chess.COLORS)
        board = generator.choice([board, board.mirror()])
        if board.is_valid() and not board.is_game_over():
            break
    distance = abs(prober.probe_dtz(board))
    edge = FIFTY_MOVES - distance + generator.randint(-2, 1)
    anywhere = generator.randrange(FIFTY_MOVES)
    near = min(edge, FIFTY_MOVES - 1) if 0 < distance <= LONGEST_AT_THE_EDGE else anywhere
    board.halfmove_clock = generator.choice([0, anywhere, near])
    board.fullmove_number = FIFTY_MOVES
    return board


def check(boards: list[chess.Board], engine: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / "positions.fen"
        path.write_text("".join(board.fen() + "\n" for board in boards))
        options = ["-e", engine, "-d", 2, "--no-cache", "--syzygy", TABLES]
        output = run("batch", path, *options, "--format", "jsonl", "-q")
    seen = Counter[str]()
    for board, line in zip(boards, output.splitlines(), strict=True):
        found = json.loads(line)
        expected = result(board)
        assert found["table"] == NAMES[expected], board.fen()
        assert len(found["moves"]) == board.legal_moves.count(), board.fen()
        for move in found["moves"]:
            outcome = result_of(board, board.parse_uci(move["uci"]))
            assert move["table"] == NAMES[outcome], (board.fen(), move)
            assert move["class"] == ("ok" if outcome == expected else "bad"), (board.fen(), move)
        seen.update({found["table"]: 1, "moves": len(found["moves"])})
        seen["drawn by the clock"] += expected == 0 and prober.probe_dtz(board) != 0
    print(f"{len(boards)} positions match with {engine}: {dict(seen)}")


def check_the_longest_wins() -> None:
    """Mate with bishop and knight takes 65 plies here, which the table rounds to 64."""
    for clock, expected in {35: "win", 36: "draw", 38: "draw", 39: "draw", 40: "draw"}.items():
        fen = f"6N1/8/8/8/8/8/3B4/K2k4 w - - {clock} 60"
        found = report("-f", fen, "-d", 8, "--no-cache", "--syzygy", TABLES)
        assert found["table"] == expected, fen
        assert expected == "win" or found["counts"]["ok"] == found["counts"]["legal"], fen


def check_the_reasons() -> None:
    for fen, played, text in [
        ("5k2/8/8/8/8/2P5/8/3K4 w", "Kd2", "throws away the win"),
        (
            "6N1/8/7B/8/8/8/4k3/K7 w - - 37 61",
            "Kb1",
            "is too slow to win within the fifty-move rule",
        ),
    ]:
        line = report(
            "-l", "--ahead", "0", "-f", fen, played, "-d", 2, "--no-cache", "--syzygy", TABLES
        )
        why = line["positions"][0]["played"]["why"]
        assert (why["text"], why["themes"][0]) == (text, "throws_win"), why


generator = random.Random(SEED)
materials = sorted(path.stem for path in TABLES.glob("*.rtbw"))
boards = [random_position(generator, materials) for _ in range(POSITIONS)]
check(boards, "builtin")
check(boards[:100], "stockfish")
check_the_longest_wins()
check_the_reasons()
print(f"{len(played_out)} positions were played out, as their distance may be rounded")
