"""A setter's commands."""

import json
import shutil

import workloads
from harness import ROOT, Bench, at_most, faster, row, seconds
from timing import Command, race, shell


def cases(bench: Bench) -> None:
    manifest = (
        '[input]\nformat = "a[1000000]:100000000..999999999"\n'
        '[[generate]]\nname = "big"\nseed = 5\n'
    )
    problem = workloads.problem(bench.work / "setting", manifest, None)
    (problem / "solutions/reference.sh").write_text("echo 0\n")

    def forget() -> None:
        for file in (problem / "testdata").iterdir():
            file.unlink()

    generate = Command([bench.judge_path, "gen"], problem, (0,), "wrote 1 case", forget)
    add = [bench.judge_path, "add", ".", "copy", "--input=testdata/big-1.in"]
    times = race(5, generate, Command(add, problem, (0,), "stored"))
    for name, took in zip(["`gen`, 10 MB", "`add`, 10 MB"], times, strict=True):
        row(name, seconds(took), "", "under 1 s", took < 1)


def check(bench: Bench) -> None:
    folder, cache = bench.work / "check", bench.work / "check-cache"
    for part in ["problems", "solutions", "testdata"]:
        shutil.copytree(ROOT / part, folder / part)
    start = ["env", f"JUDGE_CACHE_DIR={cache}", bench.judge_path, "check", "-j2"]
    # The programs are built beforehand, or the first time would flatter the second.
    Command(start, folder, says="0 defects").run()
    first, _ = Command([*start, "--incremental"], folder, says="0 defects").run()
    (again,) = race(5, Command([*start, "--incremental"], folder, says="reused"))
    at_most("`check --incremental`, unchanged", again, "its first time", first, 0.05)


def stress(bench: Bench) -> None:
    right = workloads.PROGRAMS / "subarray.cpp"
    start = [bench.judge_path, "stress", "-j2", "--format=n:1..100\\na[n]:-9..9"]
    searches = [
        Command(
            [*start, str(right), f"--against={other}", f"--runs={runs}"],
            bench.work,
            says=f"{runs} inputs",
        )
        for runs in [5000, 500]
        for other in [right, right.with_suffix(".py")]
    ]
    native, forked, few_native, few_forked = race(3, *searches)
    row(
        "`stress`",
        seconds(native),
        "",
        f"{5000 / native:.0f} inputs/s (at least 1,000)",
        native <= 5,
    )
    at_most("`stress` against Python", forked, "against C++", native, 3)
    at_most("the same, 500 inputs", few_forked, "against C++", few_native, 2.5)

    # Apart, or the other workloads' files could be taken for its samples.
    wrong, found = bench.work / "stress/wrong.cpp", bench.work / "stress/found.in"
    wrong.parent.mkdir()
    wrong.write_text(f"#define EMPTY\n{right.read_text()}")
    argv = [*start, str(wrong), f"--against={right}", f"--out={found}"]
    took, _ = Command(argv, bench.work, (1,)).run()
    is_least = found.read_text() == "1\n-1\n"
    row(
        "`stress`: build, find, shrink to `1` / `-1`",
        seconds(took),
        "",
        "under 5 s",
        took < 5 and is_least,
    )


def mutate(bench: Bench) -> None:
    problem = workloads.routes(bench.work / "mutate", bench.bin, 50)
    argv = [bench.judge_path, "mutate", "--require-sandbox", "-j2", "--json=m.json"]
    Command(argv, problem, (0, 1), "among").run()
    (found,) = json.loads((problem / "m.json").read_text())["solutions"]
    each_hundred = found["judging_ms"] / 1000 * 100 / len(found["mutants"])
    (plain,) = race(3, shell("g++ -O2 -o a.out solutions/routes.cpp", problem))
    name = "`mutate`, 100 mutants"
    faster(name, each_hundred, "100 of `g++ -O2` on two cores", plain * 50, 1)
    row(name, seconds(each_hundred), "", "under 60 s", each_hundred < 60)
