"""How well a forecast matches what happened."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.stats import rankdata

Numbers = NDArray[np.float64]
RESAMPLES = 500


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


def with_interval(figure: Callable[..., float], groups: Sequence[str], *columns: Numbers) -> str:
    """A figure of some columns, and its 95% interval from resampling whole groups of rows."""
    members: dict[str, list[int]] = {}
    for row, group in enumerate(groups):
        members.setdefault(group, []).append(row)
    pool, random = list(members.values()), np.random.default_rng(1)

    def resampled() -> float:
        rows = [row for drawn in random.integers(len(pool), size=len(pool)) for row in pool[drawn]]
        return figure(*(column[rows] for column in columns))

    low, high = np.percentile([resampled() for _ in range(RESAMPLES)], [2.5, 97.5])
    return f"{figure(*columns):.3f} ({low:.3f} to {high:.3f})"
