"""The program's reports on the last position of each of many games."""

import json
import subprocess
from collections.abc import Iterable
from typing import Any

from program import BINARY

from .terms import CACHE


def analyse(records: Iterable[str], *flags: object, program: str = BINARY) -> list[Any]:
    flags += ("--rating", "auto", "--cache", CACHE, "--quiet")
    command = [program, "batch", "-", "--final", "--format", "jsonl", *map(str, flags)]
    output = subprocess.check_output(command, input="".join(records), encoding="utf-8")
    return [json.loads(line) for line in output.splitlines()]
