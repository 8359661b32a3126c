"""Times `perft` against Stockfish's `go perft`, each on one core. Only ours pays for starting."""

import time

import chess

from program import run
from speed.uci import Engine

CASES = [
    ("start", chess.STARTING_FEN, 6),
    ("Kiwipete", "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1", 5),
    ("rook ending", "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1", 7),
]
REPEATS = 3

with Engine("stockfish") as stockfish:
    for name, fen, depth in CASES:
        ours, theirs = [], []
        for _ in range(REPEATS):
            started = time.perf_counter()
            total = run("perft", depth, "-f", fen).split()[-1]
            between = time.perf_counter()
            stockfish.send(f"position fen {fen}\ngo perft {depth}")
            assert stockfish.read_until("Nodes searched")[-1].split()[-1] == total
            ours.append(between - started)
            theirs.append(time.perf_counter() - between)
        print(f"{name}, depth {depth}, {total}: {min(ours):.2f} s, Stockfish {min(theirs):.2f} s")
