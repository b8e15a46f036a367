"""Judging a solution that is already built."""

import json
import statistics
from dataclasses import replace
from pathlib import Path

import workloads
from harness import Bench, at_most, faster
from timing import Command, race, shell


def floor(bench: Bench, problem: Path, *programs: str, jobs: int = 2) -> Command:
    binaries = [str(bench.bin / name) for name in programs]
    return Command(
        [str(bench.bin / "floor"), str(jobs), "1000", "testdata", *binaries], problem
    )


def xargs(bench: Bench, problem: Path, check: str) -> Command:
    each = f"{bench.bin}/squares < testdata/$0.in | {check}"
    return shell(f"seq 1000 | xargs -P2 -n1 sh -c '{each}'", problem)


def many(bench: Bench) -> None:
    small = workloads.squares(bench.work / "many", bench.bin, 1000)
    large = workloads.squares(bench.work / "more", bench.bin, 10_000)
    tenfold = bench.judge(large, "10000/10000")
    two, floor_two, one, floor_one, replay, by_xargs, more = race(
        9,
        bench.judge(small, "1000/1000"),
        floor(bench, small, "squares"),
        bench.judge(small, "1000/1000", jobs=1),
        floor(bench, small, "squares", jobs=1),
        bench.judge(small, "1000/1000", "--incremental"),
        xargs(bench, small, "cmp - testdata/$0.ans"),
        tenfold,
    )
    at_most("many", two, "the floor", floor_two, 1.1)
    bench.against_peers("many", [two, by_xargs], small, "squares", "right", least=15)
    faster("many", two, "one worker", one, min(1.8, floor_one / floor_two))
    at_most("many, replayed", replay, "the floor", floor_two, 1 / 3)
    at_most("10,000 cases", more, "many", two, 11)
    bench.memory("10,000 cases", tenfold, 64)


def checked(bench: Bench) -> None:
    problem = workloads.squares(bench.work / "checked", bench.bin, 1000, checked=True)
    ours, least, by_xargs = race(
        9,
        bench.judge(problem, "1000/1000"),
        floor(bench, problem, "squares", "checker"),
        xargs(bench, problem, f"{bench.bin}/checker - testdata/$0.ans ./; [ $? = 42 ]"),
    )
    at_most("checked", ours, "the floor", least, 1.5)
    bench.against_peers("checked", [ours, by_xargs], problem, "squares", "checked")


def big(bench: Bench) -> None:
    for kind, most in [("right", 2), ("wrong", 1.5), ("tokens", 3), ("tolerance", 4)]:
        name = f"big, {kind}"
        problem = workloads.numbers(bench.work / kind, bench.bin, 50, kind)
        judge = bench.judge(problem, "WA" if kind == "wrong" else "1/1")
        # With a tolerance every line differs, so this only times the solution.
        check = "wc -c" if kind == "tolerance" else "cmp - testdata/1.ans"
        script = f"{bench.bin}/numbers < testdata/1.in | {check}"
        commands = [judge, shell(script, problem, int(kind == "wrong"))]
        if kind in ("right", "wrong"):
            huge = workloads.numbers(bench.work / f"huge{kind}", bench.bin, 500, kind)
            commands.append(replace(judge, folder=huge))
        ours, piped, *tenfold = race(9, *commands)
        at_most(name, ours, f"`solution \\| {check.split()[0]}`", piped, most)
        bench.against_peers(name, [ours, piped], problem, "numbers", kind)
        if tenfold:
            bench.memory(name, judge, 32)
            at_most(f"500 MB, {kind}", tenfold[0], name, ours, 11)
            bench.memory(f"500 MB, {kind}", commands[2], 64)


def dialogue(bench: Bench) -> None:
    problem = workloads.dialogue(bench.work / "dialogue", 100_000)
    judge = bench.judge(problem, '"ok": true', "--json=-", "--quiet")
    programs = [str(bench.bin / name) for name in ["pipes", "echoes", "asks"]]
    pipes = Command([*programs, "testdata/1.in"], problem)
    judge.run()
    rounds = []
    for _ in range(9):
        (ours, report), (plain, charged) = judge.run(), pipes.run()
        result = json.JSONDecoder().raw_decode(report, report.index("{"))[0]
        (case,) = result["problems"][0]["solutions"][0]["cases"]
        rounds.append((ours, plain, case["cpu_ms"] / 1000, float(charged)))
    ours, plain, our_cpu, plain_cpu = map(statistics.median, zip(*rounds, strict=True))
    at_most("dialogue", ours, "two plain pipes", plain, 1.3)
    at_most(
        "dialogue, the solution's CPU time", our_cpu, "two plain pipes", plain_cpu, 1
    )
