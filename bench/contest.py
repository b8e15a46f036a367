"""A whole contest of ICPC packages: from a cold cache, and after one solution is edited."""

import shutil
from dataclasses import replace
from pathlib import Path

import peers
import workloads
from harness import Bench, faster, row
from timing import Command

# The shape of KTH Challenge 2020: this many problems, cases and submissions, in these languages.
PROBLEMS = 6
SIZES = [*range(1, 41), *[100_000] * 8]
EVERYTHING = "#include <bits/stdc++.h>\n"


def submissions() -> dict[str, str]:
    cpp = (workloads.PROGRAMS / "subarray.cpp").read_text()
    python = (workloads.PROGRAMS / "subarray.py").read_text()
    return {
        "accepted/first.cpp": EVERYTHING + cpp,
        "accepted/second.cpp": cpp,
        "wrong_answer/empty.cpp": f"{EVERYTHING}#define EMPTY\n{cpp}",
        **{f"accepted/{name}.py": python for name in ["first", "second", "third"]},
        "wrong_answer/least.py": python.replace("max(", "min("),
        "time_limit_exceeded/slow.py": (
            workloads.PROGRAMS / "quadratic.py"
        ).read_text(),
    }


def write(folder: Path, binaries: Path, is_legacy: bool) -> list[str]:
    """Gives the names of its problems."""
    names = [f"problem{number}" for number in range(PROBLEMS)]
    for number, name in enumerate(names):
        package = folder / name
        workloads.subarray_cases(package / "data/sample", binaries, [3], seed=number)
        workloads.subarray_cases(package / "data/secret", binaries, SIZES, seed=number)
        current = (
            f"problem_format_version: 2025-09\nuuid: 8ee7605a-0000-0000-0000-{number:012}\n"
            "limits:\n  time_limit: 1\n"
        )
        (package / "problem.yaml").write_text(
            f"name: {name}\n{'' if is_legacy else current}"
        )
        for path, source in submissions().items():
            file = package / "submissions" / path
            file.parent.mkdir(parents=True, exist_ok=True)
            # No two are alike, so that no tool can share their builds or results.
            file.write_text(
                f"{source}{'#' if file.suffix == '.py' else '//'} {name} {path}\n"
            )
    return names


def edited(command: Command) -> Command:
    source = command.folder / "problem0/submissions/accepted/first.cpp"
    return replace(command, before=workloads.editor(source, "int edit_{};"))


def contest(bench: Bench) -> None:
    legacy, current = bench.work / "legacy", bench.work / "current"
    names = write(legacy, bench.bin, is_legacy=True)
    write(current, bench.bin, is_legacy=False)
    judge = bench.judge(
        current,
        f"{PROBLEMS * len(submissions())} solutions as expected",
        "--incremental",
    )
    cold_cache = f"JUDGE_CACHE_DIR={bench.work}/cold-cache"
    commands = {"judge": replace(judge, argv=["env", cold_cache, *judge.argv])}
    for name, argv, folder, says in [
        ("problemtools", [*names, "-p", "submissions", "-t", "1"], legacy, "OK: TLE"),
        ("BAPCtools", ["run", "--no-generate", "--no-bar"], current, " TLE "),
    ]:
        if tool := shutil.which(peers.TOOLS[name], path=bench.peer_path):
            argv = [*peers.offline(), tool, *argv, "-j", "2"]
            commands[name] = Command(argv, folder, (0, 1), says)

    for name, least, each in [
        ("contest, cold", 2, commands),
        (
            "contest, edited",
            20,
            {tool: edited(command) for tool, command in commands.items()},
        ),
    ]:
        times = {tool: command.run()[0] for tool, command in each.items()}
        ours = times.pop("judge")
        if not times:
            row(name, f"{ours:.3g} s", "the peers are missing", "", False)
            continue
        best = min(times, key=times.__getitem__)
        faster(name, ours, best, times[best], least)
