"""The first stage, which src/lab/train_prior trains."""

from collections.abc import Iterable, Sequence

import lab

from .games import BAD_LOSS, Game, Turn

WEIGHTS = lab.ROOT / "src/human/prior.bin"
OPENINGS = lab.ROOT / "src/human/openings.bin"
# In centipawns of Lichess's evaluation: a lead that is as good as a win, one that leaves a move's
# loss without meaning, and the losses by which a move's fault is graded.
WON = 600
LOPSIDED = 400
GRADES = (BAD_LOSS // 2, BAD_LOSS, BAD_LOSS * 2)


def verdict(turn: Turn) -> str:
    """The letter that src/lab/train_prior/games.rs reads."""
    before, after = turn.lead_after(turn.ply), turn.lead_after(turn.ply + 1)
    if before is not None and abs(before) >= WON:
        return "w"
    if before is None or after is None or abs(before) >= LOPSIDED:
        return "-"
    return str(sum(before - after >= loss for loss in GRADES))


def line(game: Game, age: str) -> str:
    plies = range(len(game.moves))
    verdicts = "".join(verdict(Turn(game, ply)) if game.evals else "-" for ply in plies)
    return " ".join(map(str, [*game.ratings, *game.clock, age, verdicts, *game.moves]))


def lines(dated: Iterable[Game], recent: Sequence[Game]) -> list[str]:
    """The games to learn from. A held-out game is left out of the dated ones too."""
    held_out = {game.moves for game in recent if game.part != "prior"}
    found = [line(game, "dated") for game in dated if game.moves and game.moves not in held_out]
    return found + [line(game, "recent") for game in recent if game.moves and game.part == "prior"]


def fit(games: Sequence[str], epochs: int) -> None:
    lab.train(games, "train-prior", "network", WEIGHTS, epochs)
    lab.train(games, "train-prior", "openings", WEIGHTS, OPENINGS)
