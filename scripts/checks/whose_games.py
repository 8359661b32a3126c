"""On files as players and clubs keep them, the right person's real games are those that count."""

from collections.abc import Sequence
from typing import Any

from program import DATA, report

REPORTED = DATA / "reported"
QUICK = ("--no-cache", "-d", 7)


def review(name: str, *flags: object) -> Any:
    return report("review", REPORTED / name, *flags, *QUICK)


def prepare(*flags: object) -> Any:
    return report("prepare", "--side", "black", "--size", 1, *flags, *QUICK)


def against(name: str, opponent: str) -> Any:
    return prepare("--games", REPORTED / name, "--opponent", opponent)


def says(notes: Sequence[str], *parts: str) -> bool:
    return any(all(part in note for part in parts) for note in notes)


found = review("same-game-thrice.pgn")
slips = [mistake["played"]["san"] for mistake in found["mistakes"]]
assert (found["games"], slips.count("Nxf7"), found["recurring"]) == (12, 1, []), found
assert says(found["notes"], "Copies", "2"), found["notes"]
assert review("same-game-thrice.pgn", REPORTED / "same-game-thrice.pgn")["games"] == 12

for name, opponent in (("name-order.pgn", "Doe, Jan"), ("name-accents.pgn", "Perez")):
    found = against(name, opponent)
    assert found["opponent"]["games"] == 12, (name, found["opponent"])
    assert says(found["notes"], "count as one"), (name, found["notes"])
    assert review(name, "--player", opponent)["games"] == 12, name

scouting = against("forfeits.pgn", "Doe")["scouting"]
assert (scouting["games"], scouting["score"]) == (12, 0.5), scouting

assert review("daily-clocks.pgn", "--player", "Doe")["time_left"] == []

found = against("odds-games.pgn", "Doe")
assert found["opponent"]["games"] == 4, found["opponent"]
assert says(found["notes"], "Too few games"), found["notes"]

found = prepare("--games", DATA / "players" / "club-1950.pgn.gz")["opponent"]
assert (found["name"], found["time_control"]) == ("club-1950", "180+2"), found
assert found["rating"] > 1900, found
print("each of the reported files gives the right person's games")
