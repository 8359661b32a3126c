"""The positions that are drawn from the games, each kind in a fixed random order."""

import random
from collections.abc import Iterable, Iterator, Sequence

import chess

from .games import MIDDLEGAME, SEED, Game, Part, Turn, part_of, shuffled

# A forecast of ten plies that starts after 3 to 8 covers these.
OPENING = range(3, 18)
WHOLE_GAME = range(3, 200)
MATING_PLIES = 14


def has_choice(turn: Turn) -> bool:
    board = turn.board()
    return board.legal_moves.count() > 1 and not (
        board.is_game_over() or board.is_repetition() or board.is_fifty_moves()
    )


def turns_of(game: Game, plies: range) -> list[Turn]:
    return [Turn(game, ply) for ply in plies if ply < len(game.moves)]


def drawn(turns: Iterable[Turn], name: str) -> Iterator[Turn]:
    """Those that Lichess has judged, all equally likely. Samples of different names differ."""
    order = list(turns)
    random.Random(f"{SEED} {name}").shuffle(order)
    return (turn for turn in order if turn.went_wrong() is not None and has_choice(turn))


def slow_turns(games: Iterable[Game], part: Part, plies: range) -> Iterator[Turn]:
    """Of the analysed games, which are rapid or slower. Only test players count in the test."""
    turns = (turn for game in shuffled(games, part) for turn in turns_of(game, plies))
    return drawn(
        (one for one in turns if part != "test" or part_of(one.player) == part), f"{plies}"
    )


def fast_turns(
    clocked: Iterable[Game], recent: Iterable[Game], part: Part, speeds: Sequence[str]
) -> Iterator[Turn]:
    """Of the clocked games. They are few, so the players who are in no other table are halved."""
    known = {player for game in recent for player in game.players}
    among = (game for game in clocked if game.speed in speeds)
    turns = (turn for game in among for turn in turns_of(game, WHOLE_GAME))
    own = (one for one in turns if one.player not in known and half_of(one.player) == part)
    return drawn(own, "fast")


def half_of(player: str) -> Part:
    return "test" if random.Random(player).random() < 0.5 else "correction"


def test_turns(games: Iterable[Game]) -> Iterator[Turn]:
    """One open position from each game, with a player to move whom training never sees."""
    for game in shuffled(games, "test"):
        turns = turns_of(game, MIDDLEGAME)
        random.Random(f"{SEED} {game.name}").shuffle(turns)
        for turn in turns:
            is_usable = turn.went_wrong() is not None and turn.is_open
            if is_usable and part_of(turn.player) == "test" and has_choice(turn):
                yield turn
                break


def unjudged_turns(games: Iterable[Game]) -> Iterator[Turn]:
    """Of games without evaluations, which show what is played at the highest ratings too."""
    among = [game for game in games if game.part == "correction" and not game.evals]
    chance = random.Random(SEED)
    chance.shuffle(among)
    for game in among:
        turns = turns_of(game, MIDDLEGAME)
        yield from filter(has_choice, chance.sample(turns, min(2, len(turns))))


def can_mate(board: chess.Board) -> bool:
    for move in list(board.generate_legal_moves(board.queens | board.bishops | board.knights)):
        board.push(move)
        is_mate = board.is_checkmate()
        board.pop()
        if is_mate:
            return True
    return False


def mating_turns(games: Iterable[Game]) -> Iterator[Turn]:
    """Early chances to mate in one, taken or not. Nobody asks for the analysis of a quick mate, so
    only games without one show how often they are taken. They are few, so both parts are used."""
    for game in (one for one in games if one.part != "test" and not one.evals):
        board = chess.Board()
        for ply, move in enumerate(game.moves[:MATING_PLIES]):
            if can_mate(board):
                yield from filter(has_choice, [Turn(game, ply)])
                break
            board.push_san(move)
