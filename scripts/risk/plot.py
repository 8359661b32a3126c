"""The calibration plot of docs/risk.md."""

from collections.abc import Sequence
from math import sqrt

LARGEST = 0.8
SIDE, LEFT, TOP = 360, 60, 20
INK, GRID, MARK = "#222", "#ddd", "#1f6fb2"


def x(rate: float) -> str:
    return f"{LEFT + SIDE * rate / LARGEST:.1f}"


def y(rate: float, below: int = 0) -> str:
    return f"{TOP + below + SIDE * (1 - rate / LARGEST):.1f}"


def line(start: tuple[float, float], end: tuple[float, float], colour: str) -> str:
    return f'<path d="M{x(start[0])} {y(start[1])}L{x(end[0])} {y(end[1])}" stroke="{colour}"/>'


def wilson(rate: float, count: int) -> tuple[float, float]:
    """The 95% interval of an observed rate."""
    pull = 1.96**2 / count
    reach = sqrt(pull * rate * (1 - rate) + pull**2 / 4)
    return (rate + pull / 2 - reach) / (1 + pull), (rate + pull / 2 + reach) / (1 + pull)


def calibration(deciles: Sequence[tuple[float, float, int]]) -> str:
    middle = LARGEST / 2
    parts = [
        '<svg xmlns="http://www.w3.org/2000/svg" width="440" height="430" viewBox="0 0 440 430"'
        f' font-family="sans-serif" font-size="13" text-anchor="middle" fill="{INK}">',
        "<title>Predicted and observed rates of bad moves, by decile</title>",
        '<rect width="440" height="430" fill="white"/>',
        f'<text x="{x(middle)}" y="{y(0, 40)}">Predicted chance of a bad move</text>',
        f'<text transform="translate(18 {y(middle)}) rotate(-90)">Observed rate</text>',
    ]
    for tick in (tenth / 10 for tenth in range(round(LARGEST * 10) + 1)):
        parts += [
            line((tick, 0), (tick, LARGEST), GRID),
            line((0, tick), (LARGEST, tick), GRID),
            f'<text x="{x(tick)}" y="{y(0, 18)}">{tick}</text>',
            f'<text x="{LEFT - 18}" y="{y(tick, 4)}">{tick}</text>',
        ]
    parts.append(line((0, 0), (LARGEST, LARGEST), INK))
    for said, seen, count in deciles:
        low, high = wilson(seen, count)
        parts.append(line((said, low), (said, high), MARK))
        parts.append(f'<circle cx="{x(said)}" cy="{y(seen)}" r="4" fill="{MARK}"/>')
    return "\n".join([*parts, "</svg>\n"])
