#!/usr/bin/env python3
"""Times the judge beside the floor and its peers. docs/benchmarks.md explains the rows."""

import argparse
import itertools
import json
import os
import re
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import peers
import workloads
from timing import Command, race, shell

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / "target/bench-peers"


def seconds(value: float) -> str:
    return f"{value * 1000:.3g} ms" if value < 1 else f"{value:.3g} s"


class Bench:
    def __init__(self, judge: Path, work: Path, with_peers: bool) -> None:
        self.judge_path = str(judge)
        self.work = work
        self.bin = work / "bin"
        self.with_peers = with_peers
        self.peer_rows: list[str] = []
        workloads.compile_programs(self.bin)

    def judge(self, problem: Path, says: str, *flags: str, jobs: int = 2) -> Command:
        argv = [self.judge_path, "run", "--require-sandbox", f"-j{jobs}", *flags]
        return Command(argv, problem, (int("WA" in says),), says)

    def floor(
        self, problem: Path, cases: int, *programs: str, jobs: int = 2
    ) -> Command:
        binaries = [str(self.bin / name) for name in programs]
        argv = [str(self.bin / "floor"), str(jobs), str(cases), "testdata", *binaries]
        return Command(argv, problem)

    def peak_mib(self, command: Command) -> float:
        argv = [str(self.bin / "peak"), *command.argv]
        return int(replace(command, argv=argv, says="").run()[1].split()[-1]) / 1024

    def row(self, name: str, ours: str, other: str, figure: str, met: bool) -> None:
        print(
            f"| {name} | {ours} | {other} | {figure} | {'yes' if met else '**no**'} |"
        )

    def at_most(
        self, name: str, ours: float, other: str, base: float, most: float
    ) -> None:
        figure = f"{ours / base:.2f}× (at most {most:.2g}×)"
        self.row(
            name,
            seconds(ours),
            f"{other}, {seconds(base)}",
            figure,
            ours <= most * base,
        )

    def faster(
        self, name: str, ours: float, other: str, base: float, least: float
    ) -> None:
        figure = f"{base / ours:.2f}× faster (at least {least:.3g}×)"
        self.row(
            name,
            seconds(ours),
            f"{other}, {seconds(base)}",
            figure,
            base >= least * ours,
        )

    def memory(self, name: str, command: Command, most: int) -> None:
        peak = self.peak_mib(command)
        self.row(
            f"{name}, memory", f"{peak:.1f} MiB", "", f"under {most} MiB", peak < most
        )

    def against_peers(
        self, name: str, ours: list[float], problem: Path, program: str, kind: str
    ) -> tuple[str, Command] | None:
        """Adds a row to the peers' table, and gives the fastest peer."""
        path = f"{VENV}/bin:{os.environ['PATH']}" if self.with_peers else "/nonexistent"
        commands = peers.installed(path, problem, self.bin / program, kind)
        times = {peer: command.run()[0] for peer, command in commands.items()}
        theirs = [
            seconds(times[peer]) if peer in times else "missing" for peer in peers.TOOLS
        ]
        self.peer_rows.append(f"| {' | '.join([name, *map(seconds, ours), *theirs])} |")
        return min(commands.items(), key=lambda item: times[item[0]], default=None)

    def beats(
        self, name: str, ours: Command, peer: tuple[str, Command], least: float
    ) -> None:
        own, theirs = race(3, ours, peer[1])
        self.faster(name, own, peer[0], theirs, least)

    def xargs(self, problem: Path, cases: int, check: str) -> Command:
        each = f"{self.bin}/squares < testdata/$0.in | {check}"
        return shell(f"seq {cases} | xargs -P2 -n1 sh -c '{each}'", problem)

    def many(self) -> None:
        small = workloads.squares(self.work / "many", self.bin, 1000)
        ours, floor = self.judge(small, "1000/1000"), self.floor(small, 1000, "squares")
        two, floor_two, one, floor_one, replay, xargs = race(
            15,
            ours,
            floor,
            self.judge(small, "1000/1000", jobs=1),
            self.floor(small, 1000, "squares", jobs=1),
            self.judge(small, "1000/1000", "--incremental"),
            self.xargs(small, 1000, "cmp - testdata/$0.ans"),
        )
        self.at_most("many", two, "the floor", floor_two, 1.5)
        if fastest := self.against_peers(
            "many", [two, xargs], small, "squares", "right"
        ):
            self.beats("many", ours, fastest, 15)
        self.faster(
            "two workers", two, "one worker", one, min(1.8, floor_one / floor_two)
        )
        self.at_most("many, replayed", replay, "the floor", floor_two, 1 / 3)
        large = workloads.squares(self.work / "more", self.bin, 10_000)
        tenfold = self.judge(large, "10000/10000")
        more, fewer = race(5, tenfold, ours)
        self.at_most("10,000 cases", more, "many", fewer, 11)
        self.memory("10,000 cases", tenfold, 64)

    def checked(self) -> None:
        problem = workloads.squares(self.work / "checked", self.bin, 1000, checked=True)
        check = f"{self.bin}/checker - testdata/$0.ans ./; [ $? = 42 ]"
        ours, floor, xargs = race(
            11,
            self.judge(problem, "1000/1000"),
            self.floor(problem, 1000, "squares", "checker"),
            self.xargs(problem, 1000, check),
        )
        self.at_most("checked", ours, "the floor", floor, 1.5)
        self.against_peers("checked", [ours, xargs], problem, "squares", "checked")

    def big(self) -> None:
        for kind, most in [("right", 2), ("wrong", 2), ("tokens", 3), ("tolerance", 0)]:
            problem = workloads.numbers(self.work / kind, self.bin, 50, kind)
            judge = self.judge(problem, "WA" if kind == "wrong" else "1/1")
            # With a tolerance every line differs, so this only times the solution.
            check = "wc -c" if kind == "tolerance" else "cmp - testdata/1.ans"
            script = f"{self.bin}/numbers < testdata/1.in | {check}"
            ours, piped = race(11, judge, shell(script, problem, int(kind == "wrong")))
            name = f"big, {kind}"
            fastest = self.against_peers(name, [ours, piped], problem, "numbers", kind)
            if most:
                self.at_most(name, ours, "`solution \\| cmp`", piped, most)
            elif fastest:
                self.beats(name, judge, fastest, 1)
            if kind in ("right", "wrong"):
                self.memory(name, judge, 32)
                huge = workloads.numbers(self.work / f"huge{kind}", self.bin, 500, kind)
                tenfold = replace(judge, folder=huge)
                more, less = race(5, tenfold, judge)
                self.at_most(f"500 MB, {kind}", more, name, less, 11)
                self.memory(f"500 MB, {kind}", tenfold, 64)

    def edit(self) -> None:
        problem = workloads.squares(self.work / "edit", self.bin, 3)
        source = problem / "solutions/squares.cpp"
        original, edits = source.read_text(), itertools.count()

        def change() -> None:
            source.write_text(f"{original}int edit_{next(edits)};\n")

        loop = "for n in 1 2 3; do {} < testdata/$n.in | cmp - testdata/$n.ans; done"
        ours = self.judge(problem, "3/3")
        by_hand = f"g++ -O2 -o a.out {source} && {loop.format('./a.out')}"
        edited, compiled = race(
            7, replace(ours, before=change), shell(by_hand, problem)
        )
        self.faster("edit", edited, "`g++ -O2` and a shell loop", compiled, 3)
        started, looped = race(
            101, ours, shell(loop.format(self.bin / "squares"), problem)
        )
        self.at_most("start", started, "a shell loop", looped, 2)
        self.against_peers("start", [started, looped], problem, "squares", "right")

    def setting(self) -> None:
        manifest = (
            '[input]\nformat = "a[1000000]:100000000..999999999"\n'
            '[[generate]]\nname = "big"\nseed = 5\n'
        )
        problem = workloads.problem(self.work / "setting", manifest, None)
        (problem / "solutions/reference.sh").write_text("echo 0\n")

        def forget() -> None:
            for file in (problem / "testdata").iterdir():
                file.unlink()

        generate = Command(
            [self.judge_path, "gen"], problem, (0,), "wrote 1 case", forget
        )
        add = [self.judge_path, "add", ".", "copy", "--input=testdata/big-1.in"]
        times = race(5, generate, Command(add, problem, (0,), "stored"))
        for name, took in zip(["`gen`, 10 MB", "`add`, 10 MB"], times, strict=True):
            self.row(name, seconds(took), "", "under 1 s", took < 1)

        right = workloads.PROGRAMS / "subarray.cpp"
        wrong = self.work / "wrong.cpp"
        wrong.write_text(f"#define EMPTY\n{right.read_text()}")
        flags = ["-j2", f"--against={right}", "--format=n:1..100\\na[n]:-9..9"]
        stress = [self.judge_path, "stress", *flags]
        search = Command(
            [*stress, str(right), "--runs=5000"], self.work, says="5000 inputs"
        )
        rate = 5000 / race(3, search)[0]
        self.row("`stress`", f"{rate:.0f} inputs/s", "", "at least 1,000", rate >= 1000)
        in_python = f"--against={workloads.PROGRAMS / 'subarray.py'}"
        argv = [in_python if word == flags[1] else word for word in search.argv]
        (forked,) = race(3, Command(argv, self.work, says="5000 inputs"))
        ratio = forked * rate / 5000
        against = f"{ratio:.1f}× the time against C++"
        name = "`stress` against Python"
        self.row(
            name, f"{5000 / forked:.0f} inputs/s", against, "at most 3×", ratio <= 3
        )
        found = self.work / "found.in"
        took = Command([*stress, str(wrong), f"--out={found}"], self.work, (1,)).run()[
            0
        ]
        is_least = found.read_text() == "1\n-1\n"
        name = "`stress`: build, find, shrink to `1` / `-1`"
        self.row(name, seconds(took), "", "under 5 s", took < 5 and is_least)

    def mutate(self) -> None:
        problem = workloads.routes(self.work / "mutate", self.bin, 50)
        argv = [self.judge_path, "mutate", "--require-sandbox", "-j2", "--json=m.json"]
        took = Command(argv, problem, (0, 1), "among").run()[0]
        (found,) = json.loads((problem / "m.json").read_text())["solutions"]
        mutants = len(found["mutants"])
        each_hundred = found["judging_ms"] / 1000 * 100 / mutants
        (plain,) = race(3, shell("g++ -O2 -o a.out solutions/routes.cpp", problem))
        self.faster(
            "`mutate`, 100 mutants judged",
            each_hundred,
            "100 of `g++ -O2` on two cores",
            plain * 50,
            1,
        )
        name = f"`mutate`, all {mutants} with the search"
        self.row(name, seconds(took), "", "100 judged in under 60 s", each_hundred < 60)

    def precompile(self) -> None:
        """A first build starts the precompiled header; it must not compete with a timing."""
        problem = workloads.squares(self.work / "first", self.bin, 1)
        self.judge(problem, "1/1").run()
        for _ in range(120):
            if any(self.work.glob("cache/judge-entries/**/*.gch")):
                return
            time.sleep(0.5)


def main() -> None:
    parts: dict[str, Callable[[Bench], None]] = {
        part.__name__: part
        for part in [
            Bench.many,
            Bench.checked,
            Bench.big,
            Bench.edit,
            Bench.setting,
            Bench.mutate,
        ]
    }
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
    with tempfile.TemporaryDirectory() as folder:
        os.environ["JUDGE_CACHE_DIR"] = f"{folder}/cache"
        judge = (args.judge or ROOT / "target/release/judge").resolve()
        bench = Bench(judge, Path(folder), not args.no_peers)
        bench.precompile()
        print(
            "| Workload | judge | Against | Result (target) | Met |\n|---|---|---|---|---|"
        )
        for name in args.only or parts:
            parts[name](bench)
    print(f"\n| Workload | judge | `xargs` or shell | {' | '.join(peers.TOOLS)} |")
    print("|---|---|---|---|---|---|", *bench.peer_rows, sep="\n")


if __name__ == "__main__":
    main()
