"""The tools of src/lab, through which a script runs the program's own code."""

import json
import os
import subprocess
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]


@cache
def binary() -> str:
    """An optimised build, made when first needed, unless LAB names another."""
    if given := os.environ.get("LAB"):
        return given
    build = "cargo build --release --locked --quiet --features lab --example lab"
    subprocess.run(build.split(), check=True)
    return "target/release/examples/lab"


def train(lines: Iterable[str], *arguments: object) -> list[str]:
    """Runs a tool over the lines, built for this processor and with the weights as they are now."""
    build = "cargo run --release --locked --quiet --features lab --example lab"
    program = [*build.split(), "--target-dir", "target/native", "--"]
    return subprocess.check_output(
        [*([os.environ["LAB"]] if "LAB" in os.environ else program), *map(str, arguments)],
        cwd=ROOT,
        # Training reads all over its memory, which is a quarter faster in large pages.
        env=os.environ
        | {"RUSTFLAGS": "-Ctarget-cpu=native", "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1"},
        input="".join(f"{line}\n" for line in lines),
        text=True,
    ).splitlines()


class Tool:
    """A running tool that answers each line of JSON with another. It ends with this process."""

    def __init__(self, *arguments: object) -> None:
        command = [binary(), *map(str, arguments)]
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, bufsize=1)

    def ask(self, question: object) -> Any:
        assert self.process.stdin and self.process.stdout
        self.process.stdin.write(json.dumps(question) + "\n")
        if not (answer := self.process.stdout.readline()):
            raise RuntimeError(f"{self.process.args!r} ended without an answer")
        return json.loads(answer)


@cache
def tool(*arguments: object) -> Tool:
    return Tool(*arguments)
