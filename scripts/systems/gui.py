"""`uci --analyse` and `uci --human`, as GUIs use them."""

import io
import os
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path

import chess
import chess.engine
import chess.pgn
from chess.engine import Limit, SimpleEngine

from program import BINARY, run

CARO_KANN = "e4 c6 d4 d5 e5 Bf5 g4 Bg6 h4 h5"
# No machine is so slow, and no search that is asked for here is so short.
AT_ONCE = 10


def start(*flags: str) -> SimpleEngine:
    return SimpleEngine.popen_uci([BINARY, "uci", *flags], timeout=120)


def board_after(moves: str) -> chess.Board:
    board = chess.Board()
    for move in moves.split():
        board.push_san(move)
    return board


def lines_and_words() -> None:
    board = board_after(CARO_KANN)
    with start("--analyse") as engine:
        engine.configure({"Rating": 1400, "Forecast Plies": 2})
        lines = engine.analyse(board, Limit(depth=10), multipv=4)
        scores = [line["score"].relative for line in lines]
        assert scores == sorted(scores, reverse=True) and len(lines) == 4, lines
        assert all(line["depth"] == 10 and len(line["pv"]) > 1 for line in lines), lines
        words = lines[0]["string"]
        assert all(part in words for part in ("Sharpness", "at 1400", "Trap: 6.", "Forecast")), (
            words
        )

        engine.configure({"Forecast Plies": 0})
        only = [board.parse_san("a3")]
        assert engine.play(board, Limit(depth=4), root_moves=only).move == only[0]
        mate = engine.analyse(board_after("f3 e5 g4"), Limit(nodes=1))
        assert mate["score"].relative.mate() == 1, mate
        assert engine.analyse(board_after("f3 e5 g4 Qh4"), Limit(depth=4))["score"].is_mate()
        late = engine.analyse(chess.Board("7k/8/8/4K3/8/8/8/R7 w - - 100 90"), Limit(depth=4))
        assert late["string"].startswith("A draw can be claimed"), late

        engine.configure({"Hardest First": True})
        board = board_after("e4 e5")
        lines = engine.analyse(board, Limit(depth=8), multipv=8)
        listed = lines[0]["string"].partition("Their risk after ")[2].rstrip(".").split(", ")
        moves, risks = zip(*(entry.split() for entry in listed), strict=True)
        assert moves == tuple(board.san(line["pv"][0]) for line in lines[: len(moves)]), lines
        percents = [int(risk.strip("<%")) for risk in risks]
        assert percents == sorted(percents, reverse=True) and len(moves) > 2, listed


def stop_and_isready() -> None:
    for mode in ("--analyse", "--human"):
        pipe = subprocess.PIPE
        command = [BINARY, "uci", mode]
        with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, bufsize=1) as engine:
            assert engine.stdin and engine.stdout
            for pause in (0, 2):
                engine.stdin.write("position startpos moves e2e4\ngo infinite\n")
                time.sleep(pause)
                for question, answer in (("isready", "readyok"), ("stop", "bestmove")):
                    asked = time.monotonic()
                    engine.stdin.write(f"{question}\n")
                    line = next(line for line in engine.stdout if not line.startswith("info"))
                    assert line.startswith(answer) and time.monotonic() - asked < AT_ONCE, line
                board_after("e4").push_uci(line.split()[1])
            engine.stdin.write("go infinite\nquit\n")
            assert engine.wait(AT_ONCE) == 0


def game(white: SimpleEngine, black: SimpleEngine, seconds: float, increment: float) -> chess.Board:
    board, clocks = chess.Board(), {chess.WHITE: seconds, chess.BLACK: seconds}
    name = object()
    while not board.is_game_over(claim_draw=True):
        limit = Limit(
            white_clock=clocks[chess.WHITE],
            black_clock=clocks[chess.BLACK],
            white_inc=increment,
            black_inc=increment,
        )
        asked = time.monotonic()
        move = (white if board.turn else black).play(board, limit, game=name).move
        clocks[board.turn] -= time.monotonic() - asked
        assert move and clocks[board.turn] > 0, f"a flag fell after {board.move_stack}"
        clocks[board.turn] += increment
        board.push(move)
    return board


def whole_games() -> None:
    with start("--human") as weak, start("--human") as strong, start("--analyse") as analyst:
        weak.configure({"UCI_Elo": 700, "Seed": 1})
        strong.configure({"UCI_Elo": 2600, "Seed": 1})
        assert game(strong, weak, 60, 1).result(claim_draw=True) == "1-0"
        game(weak, analyst, 8, 0.1)


def a_player_of_the_library(home: Path) -> None:
    one = '[White "Åsa"]\n[Black "P{}"]\n[WhiteElo "1300"]\n\n1. b4 e5 2. Bb2 d6 1-0\n\n'
    games = home / "games.pgn"
    games.write_text("".join(one.format(number) for number in range(40)), "utf-8")
    run("players", "add", "Åsa", "--games", games)
    with start("--human") as engine:
        engine.configure({"Player": "Åsa"})
        first = Counter(engine.play(chess.Board(), Limit(time=30)).move for _ in range(20))
        assert first[chess.Move.from_uci("b2b4")] >= 12, first


def a_match_in_xboard(home: Path) -> None:
    """The engines are chosen by their file names, with no arguments."""
    for mode in ("human", "analyse"):
        (home / f"line_sharpness-{mode}").symlink_to(Path(BINARY).resolve())
    flags = "-fUCI -sUCI -fd . -sd . -mg 1 -tc 0:10 -inc 0.1 -xexit -xanimate -xponder -noGUI"
    engines = "-fcp ./line_sharpness-human -scp ./line_sharpness-analyse"
    command = f"xvfb-run -a xboard {flags} {engines} -sgf match.pgn"
    subprocess.run(command.split(), cwd=home, check=True, timeout=600, capture_output=True)
    played = chess.pgn.read_game(io.StringIO((home / "match.pgn").read_text()))
    assert played and "human" in played.headers["White"] and "analyse" in played.headers["Black"]
    assert played.end().board().is_game_over(claim_draw=True), played


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        for name in ("HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME"):
            os.environ[name] = home
        lines_and_words()
        stop_and_isready()
        whole_games()
        a_player_of_the_library(Path(home))
        a_match_in_xboard(Path(home))
    print("Both UCI modes work with python-chess and XBoard")


if __name__ == "__main__":
    main()
