"""The PGN of each command is read by other programs. `formats` does so for annotated games."""

import subprocess
import tempfile
from pathlib import Path

from pgn_readers import batch, check_written, our_positions
from program import BINARY, DATA, run

QUICK = ["--no-cache", "-d", "2", "--rating", "1500"]
ENDING = "4k3/8/8/8/8/8/4P3/4K3 b - - 3 40"
INPUTS = {
    "moves.txt": "e4 e5 Qh5 Nc6 Bc4 Nf6 Qxf7#\n1. d4 (1. c4) 1... d5\n",
    "suite.epd": f'{ENDING.rsplit(" ", 2)[0]} bm Ke7; id "a"; c0 "b";\n',
    "table.csv": f'fen,white_elo,result,date,Заметка\n{ENDING},1500,won,9 "May",a\x1b[2J\x00b\n',
    "remarks.pgn": '[Event "x"]\n\n{a} {b} 1. e4 {[%clk 0:01:00]} {[%eval 9.9] [%cal Rh2h4]} '
    f"({{why}} 1. d4 $1) {{{'[note] %s ' * 40}}} 1... e5 ; c {{d}}\n2. Ba6 *\n",
}
# In the main line and a variation, beside the user's marks, at the very end, and by Black first.
MISTAKES = """[Event "a"]

1. e4 e5 2. Qh5 $5 {mine [%eval 0.0]} (2. Ba6 {oh} Nxa6) ({or} 2. Nf3 Qh4) 2... Ke7 3. Qxe5# 1-0

[Event "b"]
[FEN "6k1/5ppp/8/3r4/8/8/5PPP/R5K1 b - - 0 30"]

30... Rd2 *
"""


def annotated_mistakes() -> list[str]:
    """Annotating our own output gives what annotating the user's game would."""
    efforts = [[*QUICK, "--format", "pgn"], ["--no-cache", "-d", "5", "--format", "pgn"]]
    first, second = (batch(MISTAKES, *effort) for effort in efforts)
    assert first != second
    for text in [first, second]:
        assert text.count("[%sharploss ") >= 4, text
        assert "Better." in text, text
        assert "Refutation." in text, text
        assert our_positions(text) == our_positions(MISTAKES)
        assert [batch(text, *effort) for effort in efforts] == [first, second]
    return [first, second, batch(first, "--side", "black", *efforts[1])]


with tempfile.TemporaryDirectory() as name:
    directory = Path(name)
    written = annotated_mistakes()
    for file, text in INPUTS.items():
        (directory / file).write_text(text, encoding="utf-8")
        annotated = run("batch", directory / file, *QUICK, "--format", "pgn")
        assert batch(annotated, *QUICK, "--format", "pgn") == annotated, file
        written.append(annotated)

    for start in [["e4", "c6"], ["-f", "4k3/pp6/8/8/8/8/PP1R4/4K2n b - - 0 30"]]:
        search = ["--side", "white", "--plies", "2", "--format", "pgn"]
        written.append(run("find", *search, *QUICK, *start))

    games, homework = DATA / "players/club-1400.pgn.gz", directory / "homework.pgn"
    for words in [
        ["prepare", "--side", "white", "--size", 6, "--games", games, "--opponent", "club-1400"],
        ["prepare", "--side", "black", "--size", 3, "-f", ENDING],
        ["audit", DATA / "repertoire-vienna.pgn", "--side", "white"],
        ["review", games, "--last", 3, "--homework", homework],
    ]:
        written.append(run(*words, *QUICK, "--format", "pgn"))
    written.append(homework.read_text(encoding="utf-8"))

    for start in [[], ["-f", ENDING]]:
        (directory / "game.pgn").unlink(missing_ok=True)
        players = ["--white", "random", "--black", "random", "--seed", "7"]
        command = [BINARY, "play", *players, "--pgn", str(directory / "game.pgn"), *start]
        subprocess.run(command, check=True, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
        written.append((directory / "game.pgn").read_text(encoding="utf-8"))

for text in written:
    check_written(text)
print(f"{len(written)} kinds of PGN are read by python-chess, pgn-extract, chess.js and chessops")
