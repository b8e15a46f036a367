#!/usr/bin/env python3
"""Times the judge beside the floor and its peers. docs/reference/benchmarks.md explains the rows."""

import argparse
import os
import re
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import building
import contest
import judging
import peers
import setting
import workloads
from harness import ROOT, VENV, Bench

PARTS: list[Callable[[Bench], None]] = [
    judging.many,
    judging.checked,
    judging.big,
    judging.dialogue,
    building.edit,
    building.go,
    building.first_build,
    contest.contest,
    setting.cases,
    setting.check,
    setting.stress,
    setting.mutate,
]


def precompile(bench: Bench) -> None:
    """A first build starts the precompiled header; it must not compete with a timing."""
    problem = workloads.squares(bench.work / "first", bench.bin, 1)
    bench.judge(problem, "1/1").run()
    for _ in range(120):
        if any(bench.work.glob("cache/judge-entries/**/*.gch")):
            return
        time.sleep(0.5)


def main() -> None:
    parts = {part.__name__: part for part in PARTS}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=parts)
    parser.add_argument(
        "--judge", type=Path, help="a binary to time, in place of building"
    )
    parser.add_argument(
        "--install-peers", action="store_true", help="from PyPI, into target/"
    )
    parser.add_argument("--no-peers", action="store_true")
    args = parser.parse_args()
    if args.install_peers:
        peers.install(VENV)
    if not args.judge:
        subprocess.run(["cargo", "build", "--release", "--quiet"], cwd=ROOT, check=True)

    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    print(f"{model[1] if model else os.uname().machine}, {os.cpu_count()} cores\n")
    # The peers would pass it on to Python solutions, and slow them.
    os.environ.pop("PYTHONUNBUFFERED", None)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["JUDGE_CACHE_DIR"] = f"{folder}/cache"
        judge = (args.judge or ROOT / "target/release/judge").resolve()
        bench = Bench(judge, Path(folder), not args.no_peers)
        precompile(bench)
        print(
            "| Workload | judge | Against | Result (target) | Met |\n|---|---|---|---|---|"
        )
        for name in args.only or parts:
            parts[name](bench)
    print(f"\n| Workload | judge | `xargs` or shell | {' | '.join(peers.TOOLS)} |")
    print("|---|---|---|---|---|---|", *bench.peer_rows, sep="\n")


if __name__ == "__main__":
    main()
