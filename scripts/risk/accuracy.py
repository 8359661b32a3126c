"""How well a forecast matches what happened, and the tables that say so."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.stats import rankdata

Numbers = NDArray[np.float64]
RESAMPLES = 500


def column(values: Iterable[Any]) -> Numbers:
    return np.array(list(values), dtype=np.float64)


def ratio(first: Numbers, second: Numbers) -> float:
    return float(first.sum() / second.sum())


def auc(forecast: Numbers, happened: Numbers) -> float:
    """The chance that a case in which it happened ranks above one in which it did not."""
    yes = happened.sum()
    wins = rankdata(forecast) @ happened - yes * (yes + 1) / 2
    return float(wins / (yes * (len(happened) - yes)))


def deciles(forecast: Numbers, happened: Numbers) -> list[tuple[float, float, int]]:
    """The mean forecast, the observed rate and the number of cases in each tenth."""
    tenths = np.array_split(np.argsort(forecast, kind="stable"), 10)
    return [(forecast[rows].mean(), happened[rows].mean(), len(rows)) for rows in tenths]


def calibration_error(forecast: Numbers, happened: Numbers) -> float:
    return float(np.mean([abs(said - seen) for said, seen, _ in deciles(forecast, happened)]))


def with_interval(
    figure: Callable[..., float], groups: Sequence[str], *columns: Numbers, digits: int = 3
) -> str:
    """A figure of some columns, and its 95% interval from resampling whole groups of rows."""
    members: dict[str, list[int]] = {}
    for member, group in enumerate(groups):
        members.setdefault(group, []).append(member)
    pool, random = list(members.values()), np.random.default_rng(1)

    def resampled() -> float:
        drawn = random.integers(len(pool), size=len(pool)).tolist()
        rows = np.array([member for group in drawn for member in pool[group]])
        return figure(*(one[rows] for one in columns))

    low, high = np.percentile([resampled() for _ in range(RESAMPLES)], [2.5, 97.5])
    return f"{figure(*columns):.{digits}f} ({low:.{digits}f} to {high:.{digits}f})"


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    print("|---" * len(cells) + "|")
