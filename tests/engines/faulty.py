"""Stockfish behind a proxy that misbehaves on purpose.

usage: faulty.py STOCKFISH DIRECTORY FAULT TIMES

The fault strikes at the first TIMES searches, counted across processes in DIRECTORY. Each
process leaves its id and Stockfish's there, as `pid-N`, and each search a line in `searches`.
"""

import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

stockfish, directory, fault, times = sys.argv[1], Path(sys.argv[2]), sys.argv[3], int(sys.argv[4])
engine = subprocess.Popen([stockfish], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
for pid in (os.getpid(), engine.pid):
    (directory / f"pid-{pid}").touch()


def say(data):
    os.write(1, data)


def relay():
    for line in open(engine.stdout.fileno(), "rb", closefd=False):
        if fault == "messy":
            os.write(2, b"noise " * 2000 + b"\n")
            say(b"\xff\xfe banner\r\n\r\ninfo string score cp 999 " + b"x" * 40000 + b"\n")
            line = line.replace(b"\n", b"\r\n")
        say(line)
    if fault != "stubborn":
        os._exit(0)


def strikes():
    for turn in range(times):
        try:
            (directory / f"struck-{turn}").touch(exist_ok=False)
            return True
        except FileExistsError:
            continue
    return False


def misbehave():
    if fault == "crash":
        os.write(2, b"the network file is missing\n")
        os._exit(7)
    while fault == "flood":
        say(b"info string more\n" * 100)
    while fault == "endless-line":
        say(b"x" * 65536)
    while fault == "chatter":
        say(b"info string thinking\n")
        time.sleep(0.02)
    if fault == "no-score":
        say(b"info depth 5 score cp banana\nbestmove e2e4\n")
    if fault == "illegal-move":
        say(b"info depth 5 score cp 10 pv a1a1\nbestmove a1a1\n")
    if fault == "hang":
        time.sleep(600)


signal.signal(signal.SIGTERM, signal.SIG_IGN)
threading.Thread(target=relay, daemon=True).start()
for command in sys.stdin.buffer:
    if command.startswith(b"go"):
        with (directory / "searches").open("ab") as searches:
            searches.write(command)
        if strikes():
            misbehave()
            continue
    if not (fault == "stubborn" and command.startswith(b"quit")):
        engine.stdin.write(command)
if fault == "stubborn":
    time.sleep(600)
