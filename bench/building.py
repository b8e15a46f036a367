"""Waiting for compilers."""

import re
import shutil
import subprocess
from dataclasses import replace

import workloads
from harness import ROOT, Bench, at_most, faster, row
from timing import race, shell

FIRST_RELEASE = "d889b65"
LOOP = "for n in 1 2 3; do {} < testdata/$n.in | cmp - testdata/$n.ans; done"


def edit(bench: Bench) -> None:
    problem = workloads.squares(bench.work / "edit", bench.bin, 3)
    source = problem / "solutions/squares.cpp"
    ours = bench.judge(problem, "3/3")
    by_hand = shell(f"g++ -O2 -o a.out {source} && {LOOP.format('./a.out')}", problem)
    change = workloads.editor(source, "int edit_{};")
    edited, compiled = race(7, replace(ours, before=change), by_hand)
    faster("edit", edited, "`g++ -O2` and a shell loop", compiled, 3)
    started, looped = race(
        101, ours, shell(LOOP.format(bench.bin / "squares"), problem)
    )
    at_most("start", started, "a shell loop", looped, 1.4)
    bench.against_peers("start", [started, looped], problem, "squares", "right")


def go(bench: Bench) -> None:
    if not shutil.which("go"):
        row("edit in Go", "", "`go` is missing", "", False)
        return
    problem = workloads.problem(bench.work / "go", "", "subarray.go")
    workloads.subarray_cases(problem / "testdata", bench.bin, [5, 10, 100])
    change = workloads.editor(
        problem / "solutions/subarray.go", 'func init() {{ os.Setenv("EDIT", "{}") }}'
    )
    build = shell("go build -o a.out solutions/subarray.go", problem)
    ours, theirs = race(
        11,
        *(
            replace(command, before=change)
            for command in [bench.judge(problem, "3/3"), build]
        ),
    )
    version = shell("go env GOVERSION", problem).run()[1].strip()
    at_most("edit in Go", ours, f"`go build` of {version}", theirs, 2)


def first_build(bench: Bench) -> None:
    """The first command of each commit's README, in a fresh clone. The crates are downloaded beforehand."""
    times = []
    for commit in ["HEAD", FIRST_RELEASE]:
        clone = bench.work / commit
        subprocess.run(["git", "clone", "--quiet", ROOT, clone], check=True)
        shell(f"git checkout --quiet {commit} && cargo fetch", clone).run()
        first = re.findall(
            r"^cargo run[^#\n]*", (clone / "README.md").read_text(), re.MULTILINE
        )[0]
        script = f"CARGO_TARGET_DIR=target JUDGE_CACHE_DIR=$PWD/target/cache {first}"
        times.append(replace(shell(script, clone), says="as expected").run()[0])
    at_most("first build", times[0], f"that of {FIRST_RELEASE}", times[1], 0.6)
