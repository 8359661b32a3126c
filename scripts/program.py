"""The program under test and the outside data, as scripts/bench and .ci/run name them."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any

DATA = Path(os.environ.get("DATA", "../shared/data"))
BINARY = os.environ.get("LINE_SHARPNESS", "target/release/line_sharpness")
KEPT = Path("target/bench")


def run(*arguments: object) -> str:
    command = [BINARY, *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def report(*arguments: object) -> Any:
    return json.loads(run(*arguments, "--json"))


def peak_megabytes(process: int) -> float:
    """The most memory that a process has had, from Linux's /proc; 0 once it has ended."""
    _, found, rest = Path(f"/proc/{process}/status").read_text().partition("VmHWM:")
    return int(rest.split()[0]) / 1000 if found else 0.0
