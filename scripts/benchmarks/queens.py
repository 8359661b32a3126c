"""Times `queens`, starting the program included, and checks each placement."""

import time
from itertools import product
from statistics import median

from program import report, run


def solve(size: int, *given: tuple[int, int]) -> float:
    started = time.perf_counter()
    found = report("queens", "--size", size, *(f"--at={row},{column}" for row, column in given))
    elapsed = time.perf_counter() - started
    queens = set(enumerate(found["columns"], 1))
    assert queens.issuperset(given)
    for slope in (-1, 0, 1):
        assert len({column + slope * row for row, column in queens}) == size
    return elapsed


def timed(*flags: object) -> str:
    started = time.perf_counter()
    run("queens", *flags)
    return f"{1000 * (time.perf_counter() - started):.0f} ms"


times = [solve(25, square) for square in product(range(1, 26), range(1, 26))]
print(f"size 25, each square given: median {1000 * median(times):.1f} ms", end=", ")
print(f"slowest {1000 * max(times):.1f} ms")
for size in (1000, 10_000):
    print(f"size {size}, one queen given: {1000 * solve(size, (3, 4)):.0f} ms")
print("size 1000, with its grid:", timed("--size", 1000))
for size in (12, 15):
    print(f"counting size {size}:", timed("--size", size, "--count"))
