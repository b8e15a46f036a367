"""Timing commands side by side."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Command:
    argv: list[str]
    folder: Path
    exit_codes: tuple[int, ...] = (0,)
    # What its output must hold, to show that it really did the work.
    says: str = ""
    # Untimed, before each run.
    before: Callable[[], object] | None = None

    def run(self) -> tuple[float, str]:
        if self.before:
            self.before()
        started = time.perf_counter()
        done = subprocess.run(
            self.argv,
            cwd=self.folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            check=False,
        )
        seconds = time.perf_counter() - started
        output = done.stdout.decode(errors="replace")
        if done.returncode not in self.exit_codes or self.says not in output:
            sys.exit(f"{self.argv} exited with {done.returncode}:\n{output[-2000:]}")
        return seconds, output


def shell(script: str, folder: Path, exit_code: int = 0) -> Command:
    return Command(["bash", "-c", script], folder, (exit_code,))


def race(rounds: int, *commands: Command) -> list[float]:
    """Each command's median seconds. They take turns, so that drift affects all alike."""
    for command in commands:
        command.run()
    times = [[command.run()[0] for command in commands] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*times, strict=True)]
