"""`perft` matches every published count up to depth 4, and the deeper ones that are small."""

from program import DATA, run

DEPTH, MOST_NODES_DEEPER = 4, 3_000_000

for name in ("perft_standard.epd", "perft_chess960.epd"):
    checked = 0
    for line in (DATA / "formats" / name).read_text(encoding="utf-8").strip().splitlines():
        fen, *fields = line.split(";")
        for label, count in map(str.split, fields):
            depth = int(label.removeprefix("D"))
            if depth <= DEPTH or int(count) <= MOST_NODES_DEEPER:
                assert run("perft", depth, "-f", fen).split()[-1] == count, (fen, depth)
                checked += 1
    assert checked, name
    print(f"{checked} counts of {name} match")
