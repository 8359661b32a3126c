"""Scores every move of some positions with an engine, as `line_sharpness -d 8` does."""

import json
import random
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import TypedDict

import chess

from speed.metric import by_rule, with_root
from speed.uci import MATE, Engine

from .games import SEED, Game, Turn, turns

DEPTH = 8
PLIES = range(160)
DECIDED = 300
# Mistakes matter most while the game is open, so the engine's time goes there.
SHARE_OF_DECIDED = 0.3


class Scored(TypedDict):
    """Scores are the mover's, with a mate in n as MATE - n."""

    score: int
    by_depth: list[tuple[int, int]]


class Label(TypedDict):
    game: str
    ply: int
    moves: dict[str, Scored]


def bare_fen(board: chess.Board) -> str:
    return f"{board.epd()} 0 1"


def of_previous_move(score: int) -> int:
    return -score - 1 if score < -MATE // 2 else -score


def score_move(engine: Engine, board: chess.Board, move: chess.Move) -> Scored:
    board.push(move)
    ended, fen = by_rule(board), bare_fen(board)
    board.pop()
    if ended is not None:
        return {"score": ended, "by_depth": []}
    by_depth = {one.depth: of_previous_move(one.score) for one in engine.search(fen, DEPTH)}
    return {"score": by_depth[max(by_depth)], "by_depth": sorted(by_depth.items())}


def label(engine: Engine, turn: Turn) -> Label | None:
    board = turn.board()
    if board.legal_moves.count() < 2 or by_rule(board) is not None:
        return None
    root = engine.search(bare_fen(board), DEPTH)[-1]
    lot = random.Random(f"{SEED} {turn.game.name} {turn.ply}").random()
    if abs(root.score) >= DECIDED and lot > SHARE_OF_DECIDED:
        return None
    moves = {move.uci(): score_move(engine, board, move) for move in board.legal_moves}
    chosen = moves[root.move]
    if chosen["by_depth"]:
        chosen["score"] = with_root(chosen["score"], root.score)
    return {"game": turn.game.name, "ply": turn.ply, "moves": moves}


def labels(games: list[Game], count: int, program: str, kept: Path) -> Iterator[tuple[Turn, Label]]:
    """The first so many labelled turns. They are kept in a file, from which a later run goes on."""
    kept.touch()
    known: list[Label] = [json.loads(line) for line in kept.read_text().splitlines()]
    by_name = {game.name: game for game in games}
    done = [(Turn(by_name[one["game"]], one["ply"]), one) for one in known]
    yield from done[:count]
    waiting = turns(games, PLIES)
    while done and next(waiting) != done[-1][0]:
        pass
    with Engine(program) as engine, kept.open("a", buffering=1) as file:
        fresh = ((turn, one) for turn in waiting if (one := label(engine, turn)))
        for turn, one in islice(fresh, max(0, count - len(done))):
            file.write(json.dumps(one, separators=(",", ":")) + "\n")
            yield turn, one
