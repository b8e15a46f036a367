"""Making the workloads' files."""

import itertools
import random
import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path

PROGRAMS = Path(__file__).parent / "programs"
# What the judge's own C++ command comes to, so that the floor starts the same kind of binary.
CPP = ["g++", "-O2", "-std=gnu++20", "-pthread", "-static"]


def compile_programs(into: Path) -> None:
    into.mkdir(parents=True)
    for name in ["floor", "peak", "pipes"]:
        source = PROGRAMS / f"{name}.c"
        subprocess.run(["gcc", "-O2", "-static", "-o", into / name, source], check=True)
    for name in [
        "squares",
        "checker",
        "numbers",
        "routes",
        "subarray",
        "asks",
        "echoes",
    ]:
        subprocess.run([*CPP, "-o", into / name, PROGRAMS / f"{name}.cpp"], check=True)


def problem(folder: Path, manifest: str, solution: str | None) -> Path:
    (folder / "testdata").mkdir(parents=True)
    (folder / "solutions").mkdir()
    (folder / "problem.toml").write_text(manifest)
    if solution:
        shutil.copy(PROGRAMS / solution, folder / "solutions")
    return folder


def answer(binary: Path, text: str, path: Path) -> None:
    with path.open("wb") as file:
        subprocess.run([binary], input=text.encode(), stdout=file, check=True)


def squares(folder: Path, binaries: Path, cases: int, checked: bool = False) -> Path:
    checker = 'source = "checker.cpp"' if checked else 'kind = "exact"'
    problem(folder, f"[checker]\n{checker}\n", "squares.cpp")
    if checked:
        shutil.copy(PROGRAMS / "checker.cpp", folder)
    chance = random.Random(1)
    for number in range(1, cases + 1):
        sides = [chance.randint(1, 20) for _ in range(chance.randint(1, 50))]
        lines = [
            f"{side} {chance.randint(0, 20 - side)} {chance.randint(0, 20 - side)}\n"
            for side in sides
        ]
        text = f"{len(sides)}\n{''.join(lines)}"
        (folder / f"testdata/{number}.in").write_text(text)
        answer(binaries / "squares", text, folder / f"testdata/{number}.ans")
    return folder


def numbers(folder: Path, binaries: Path, megabytes: int, kind: str) -> Path:
    """`kind` is right, wrong, tokens or tolerance."""
    rule = {"tokens": "", "tolerance": "tolerance = 1e-6"}.get(kind, 'kind = "exact"')
    manifest = f"time_limit = 10\noutput_limit = 1000\n[checker]\n{rule}\n"
    problem(folder, manifest, "numbers.cpp")
    count = megabytes * 100_000
    wrong = count - 10 if kind == "wrong" else 0
    rounded = int(kind == "tolerance")
    (folder / "testdata/1.in").write_text(f"{count} {wrong} {2 * rounded}\n")
    answer(binaries / "numbers", f"{count} 0 {rounded}\n", folder / "testdata/1.ans")
    return folder


def routes(folder: Path, binaries: Path, cases: int) -> Path:
    manifest = '[input]\nformat = "n:1..30 m:1..30\\ntoll[n][m]:1..1e9"\n'
    problem(folder, manifest, "routes.cpp")
    chance = random.Random(1)
    for number in range(1, cases + 1):
        rows, columns = chance.randint(1, 12), chance.randint(1, 12)
        most = chance.choice([2, 9, 10**9])
        tolls = [[chance.randint(1, most) for _ in range(columns)] for _ in range(rows)]
        lines = [f"{rows} {columns}", *(" ".join(map(str, row)) for row in tolls)]
        text = "\n".join(lines) + "\n"
        (folder / f"testdata/{number}.in").write_text(text)
        answer(binaries / "routes", text, folder / f"testdata/{number}.ans")
    return folder


def subarray_cases(
    folder: Path, binaries: Path, sizes: list[int], seed: int = 1
) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    chance = random.Random(seed)
    for number, size in enumerate(sizes, 1):
        # A solution that allows an empty part fails where all are negative.
        values = chance.choices(range(-999, 0 if number == 30 else 1000), k=size)
        text = f"{size}\n{' '.join(map(str, values))}\n"
        (folder / f"{number}.in").write_text(text)
        answer(binaries / "subarray", text, folder / f"{number}.ans")


def dialogue(folder: Path, round_trips: int) -> Path:
    problem(
        folder, 'time_limit = 10\n[interactor]\nsource = "asks.cpp"\n', "echoes.cpp"
    )
    shutil.copy(PROGRAMS / "asks.cpp", folder)
    (folder / "testdata/1.in").write_text(f"{round_trips}\n")
    return folder


def editor(source: Path, line: str) -> Callable[[], object]:
    """Each call gives the source a last line that it has not had: `line`, with a new number."""
    original, edits = source.read_text(), itertools.count()
    return lambda: source.write_text(f"{original}{line.format(next(edits))}\n")
