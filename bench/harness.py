"""What all workloads share: the judge's command, the peers, and the rows of the two tables."""

import os
import statistics
from dataclasses import replace
from pathlib import Path

import peers
import workloads
from timing import Command

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / "target/bench-peers"


def seconds(value: float) -> str:
    return f"{value * 1000:.3g} ms" if value < 0.9995 else f"{value:.3g} s"


def row(name: str, ours: str, other: str, figure: str, met: bool) -> None:
    cells = [name, ours, other, figure, "yes" if met else "**no**"]
    print(f"| {' | '.join(cells)} |", flush=True)


def at_most(name: str, ours: float, other: str, base: float, most: float) -> None:
    figure = f"{ours / base:.2f}× (at most {most:.2g}×)"
    row(name, seconds(ours), f"{other}, {seconds(base)}", figure, ours <= most * base)


def faster(name: str, ours: float, other: str, base: float, least: float) -> None:
    figure = f"{base / ours:.2f}× faster (at least {least:.3g}×)"
    row(name, seconds(ours), f"{other}, {seconds(base)}", figure, base >= least * ours)


class Bench:
    def __init__(self, judge: Path, work: Path, with_peers: bool) -> None:
        self.judge_path = str(judge)
        self.work = work
        self.bin = work / "bin"
        self.peer_path = (
            f"{VENV}/bin:{os.environ['PATH']}" if with_peers else "/nonexistent"
        )
        self.peer_rows: list[str] = []
        workloads.compile_programs(self.bin)

    def judge(self, problem: Path, says: str, *flags: str, jobs: int = 2) -> Command:
        argv = [self.judge_path, "run", "--require-sandbox", f"-j{jobs}", *flags]
        return Command(argv, problem, (int("WA" in says),), says)

    def memory(self, name: str, command: Command, most: int) -> None:
        argv = [str(self.bin / "peak"), *command.argv]
        peak = int(replace(command, argv=argv, says="").run()[1].split()[-1]) / 1024
        row(f"{name}, memory", f"{peak:.1f} MiB", "", f"under {most} MiB", peak < most)

    def against_peers(
        self,
        name: str,
        ours: list[float],
        problem: Path,
        program: str,
        kind: str,
        least: float = 0,
    ) -> None:
        """Adds a row to the peers' table; with `least`, also one against the fastest of them."""
        commands = peers.installed(self.peer_path, problem, self.bin / program, kind)
        times = {peer: command.run()[0] for peer, command in commands.items()}
        if least and times:
            best = min(times, key=times.__getitem__)
            again = [commands[best].run()[0] for _ in range(2)]
            times[best] = statistics.median([times[best], *again])
            faster(name, ours[0], best, times[best], least)
        theirs = [
            seconds(times[peer]) if peer in times else "missing" for peer in peers.TOOLS
        ]
        self.peer_rows.append(f"| {' | '.join([name, *map(seconds, ours), *theirs])} |")
