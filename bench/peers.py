"""The same workloads for oj, problemtools and BAPCtools."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from timing import Command

PACKAGES = ["online-judge-tools", "setuptools", "problemtools", "bapctools"]
TOOLS = {"oj": "oj", "problemtools": "verifyproblem", "BAPCtools": "bt"}


def install(venv: Path) -> None:
    subprocess.run([sys.executable, "-m", "venv", venv], check=True)
    subprocess.run([venv / "bin/pip", "install", "--quiet", *PACKAGES], check=True)


def offline() -> list[str]:
    """oj looks for updates when it starts, which must not count against it."""
    prefix = ["unshare", "--map-root-user", "--net"]
    if not shutil.which("unshare"):
        return []
    tried = subprocess.run([*prefix, "true"], capture_output=True, check=False)
    return prefix if tried.returncode == 0 else []


def package(problem: Path, name: str, kind: str) -> Path:
    """An ICPC package with the problem's cases, in the format that this peer prefers."""
    folder = problem.parent / name.lower() / problem.name
    secret = folder / "data/secret"
    shutil.copytree(problem / "testdata", secret, copy_function=os.link)
    verdict = "wrong_answer" if kind == "wrong" else "accepted"
    shutil.copytree(problem / "solutions", folder / "submissions" / verdict)
    flags = {"tolerance": "float_tolerance 1e-6", "tokens": "", "checked": ""}
    words = flags.get(kind, "case_sensitive space_change_sensitive")
    limits = "limits:\n  output: 100\n"
    if name == "problemtools":
        validation = "validation: custom\n" if kind == "checked" else ""
        text = f"name: x\n{validation}validator_flags: '{words}'\n{limits}"
        checker = folder / "output_validators/checker"
    else:
        text = "problem_format_version: 2025-09\nname: x\n"
        text += (
            f"uuid: 8ee7605a-0000-0000-0000-000000000000\n{limits}  time_limit: 10\n"
        )
        arguments = f"output_validator_args: {words.split()}\n"
        (secret / "test_group.yaml").write_text(arguments)
        checker = folder / "output_validator"
    (folder / "problem.yaml").write_text(text)
    if kind == "checked":
        checker.mkdir(parents=True)
        shutil.copy(problem / "checker.cpp", checker)
    return folder


def command(name: str, tool: str, problem: Path, binary: Path, kind: str) -> Command:
    is_wrong = kind == "wrong"
    if name == "oj":
        cases = problem.parent / "oj" / problem.name
        cases.mkdir(parents=True)
        for file in (problem / "testdata").iterdir():
            os.link(file, cases / file.name.replace(".ans", ".out"))
        options = {
            "checked": ["--judge-command", f"{binary.with_name('checker')} oj"],
            "tolerance": ["--error", "1e-6"],
            "tokens": ["--ignore-spaces-and-newlines"],
        }.get(kind, [])
        argv = [tool, "test", "-j", "2", "-c", str(binary), "-d", ".", *options]
        says = "test failed" if is_wrong else "test success"
        return Command(offline() + argv, cases, (int(is_wrong),), says)
    folder = package(problem, name, kind)
    # Both also complain of what these packages lack, such as a statement.
    if name == "problemtools":
        argv = [tool, ".", "-p", "submissions", "-j", "2", "-t", "10"]
        says = "OK: WA" if is_wrong else "OK: AC"
    else:
        argv = [tool, "run", "-j", "2", "--no-generate", "--no-bar"]
        says = " WA " if is_wrong else " AC "
    return Command(offline() + argv, folder, (0, 1), says)


def installed(path: str, problem: Path, binary: Path, kind: str) -> dict[str, Command]:
    commands = {}
    for name, program in TOOLS.items():
        if tool := shutil.which(program, path=path):
            commands[name] = command(name, tool, problem, binary, kind)
    # It keeps its builds, so a first run would charge it for compiling.
    if "BAPCtools" in commands:
        commands["BAPCtools"].run()
    return commands
