"""Whether summed risks match the bad moves that were played: the tables of docs/risk.md.

Lichess's evaluations say which moves were bad, and no fitting saw the players. `--tuning` takes the
players of the second stage instead. Searches are kept in target/bench.
"""

import argparse
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from program import DATA, KEPT
from risk import games, samples
from risk.accuracy import Numbers, column, heading, ratio, row, with_interval
from risk.games import PAWNS, WIN, Part, Threshold, Turn
from risk.reports import analyse

# What a forecast uses. It is cheap enough for samples that can show an error of a tenth.
USUAL = ("-e", "stockfish", "-d", "7", "--likely")
# Each with the number of positions that it is compared with the usual search on.
OTHERS = {
    "-d 6 --likely": 600,
    "-d 6": 300,
    "-d 8": 200,
    "-d 11 --likely": 200,
    "-d 11": 60,
    "-d 15 --likely": 100,
    "-d 15": 30,
}
BANDS = (range(600, 1200), range(1200, 1600), range(1600, 2000), range(2000, 3000))
SCALES = (PAWNS, WIN)


@dataclass(frozen=True)
class Sample:
    turns: Sequence[Turn]
    risks: dict[Threshold, Numbers]

    @classmethod
    def of(cls, turns: Sequence[Turn], flags: Sequence[str]) -> "Sample":
        def risks(scale: str) -> Numbers:
            reports = analyse(map(games.pgn, turns), *flags, "--scale", scale)
            return column(report["risk"]["blunder"] for report in reports)

        return cls(turns, {one: risks(one.scale) for one in SCALES})

    def where(self, wanted: Iterable[bool]) -> "Sample":
        rows = [at for at, is_wanted in enumerate(wanted) if is_wanted]
        risks = {threshold: risks[rows] for threshold, risks in self.risks.items()}
        return Sample([self.turns[at] for at in rows], risks)

    def happened(self, threshold: Threshold) -> Numbers:
        return column(turn.went_wrong(threshold) for turn in self.turns)

    def over(self, threshold: Threshold, others: Numbers) -> str:
        players = [turn.player for turn in self.turns]
        return with_interval(ratio, players, self.risks[threshold], others, digits=2)


def against_games(name: str, sample: Sample) -> None:
    cells: list[object] = []
    for threshold in SCALES:
        happened = sample.happened(threshold)
        cells += [int(happened.sum()), sample.over(threshold, happened)]
    row(name, len(sample.turns), *cells)


def against_usual(flags: str, usual: Sample, count: int) -> None:
    other = Sample.of(usual.turns[:count], ["-e", "stockfish", *flags.split()])
    cells = [other.over(threshold, usual.risks[threshold][:count]) for threshold in SCALES]
    row(f"`{flags}`", len(other.turns), *cells)


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench calibration", description=__doc__)
    parser.add_argument("--size", type=float, default=1, help="multiplies each sample's size")
    parser.add_argument("--tuning", action="store_true")
    arguments = parser.parse_args()
    KEPT.mkdir(parents=True, exist_ok=True)
    part: Part = "correction" if arguments.tuning else "test"
    recent = games.read(DATA / "recent-games.tsv.gz")
    clocked = games.read_pgn(DATA / "clocked-games.pgn.gz")

    def first(count: int, turns: Iterator[Turn]) -> Sample:
        return Sample.of(list(islice(turns, round(count * arguments.size))), USUAL)

    predicted = "Predicted over observed"
    heading("Sample", "Positions", "Lose 1.2 pawns", predicted, "Lose 10 points", predicted)
    whole = first(3000, samples.slow_turns(recent, part, samples.WHOLE_GAME))
    against_games("Rapid", whole)
    against_games("Within 3 pawns", whole.where(turn.is_open for turn in whole.turns))
    for band in BANDS:
        within = whole.where(turn.rating in band for turn in whole.turns)
        against_games(f"Rated {band[0]} to {band[-1]}", within)
    early = first(3000, samples.slow_turns(recent, part, samples.OPENING))
    against_games("Rapid, after 3 to 17 plies", early)
    against_games("After 3 to 8 plies", early.where(turn.ply <= 8 for turn in early.turns))
    for speed in ("blitz", "bullet"):
        fast = samples.fast_turns(clocked, recent, part, [speed])
        against_games(speed.title(), first(1500, fast))

    usual = "over that of `-d 7 --likely`"
    heading("Search", "Positions", f"Risk in pawns {usual}", f"Risk on `--scale win` {usual}")
    for flags, count in OTHERS.items():
        against_usual(flags, whole, round(count * arguments.size))


if __name__ == "__main__":
    main()
