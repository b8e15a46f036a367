"""Runs a Python program on many inputs, each in a fork of one started interpreter.

The arguments are the program and the seconds that one run may take. Each input and each output is
its length on a line, then its bytes. A run that fails has the length -1.
"""

from __future__ import annotations

import atexit
import gc
import os
import signal
import sys
import time
from types import CodeType, ModuleType

MOST_OUTPUT = 1 << 20
# These are imported before forking: they are slow to import, and keep no telling state.
SHARED_MODULES = (
    "array bisect collections copy dataclasses decimal fractions functools heapq itertools math "
    "operator queue random re statistics string threading typing"
)


def run(code: CodeType, path: str) -> int:
    """Does what the interpreter would, without its slow teardown. Gives the exit code."""
    module = ModuleType("__main__")
    module.__file__ = path
    sys.modules["__main__"] = module
    try:
        exec(code, module.__dict__)  # noqa: S102
    except SystemExit as leaving:
        if leaving.code not in (None, 0):
            return 1
    threading = sys.modules.get("threading")
    if threading:
        threading._shutdown()
    atexit._run_exitfuncs()
    sys.stdout.flush()
    # Files that the program opened write what they hold when they are dropped.
    module.__dict__.clear()
    return 0


def output_of(code: CodeType, path: str, seconds: float) -> bytes | None:
    reading, writing = os.pipe()
    child = os.fork()
    if child == 0:
        status = 1
        try:
            os.dup2(writing, 1)
            signal.setitimer(signal.ITIMER_REAL, seconds)
            status = run(code, path)
        finally:
            os._exit(status)
    os.close(writing)
    # In small pieces: each page that is touched after a fork costs a fault.
    output = b""
    while len(output) < MOST_OUTPUT and (piece := os.read(reading, 1 << 14)):
        output += piece
    os.close(reading)
    return (
        output if os.waitpid(child, 0)[1] == 0 and len(output) < MOST_OUTPUT else None
    )


def main() -> None:
    path, seconds = sys.argv[1], float(sys.argv[2])
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # Programs ask for the size of their input, so it must be a file.
    os.dup2(os.open(".input", os.O_RDWR | os.O_CREAT), 0)
    os.unlink(".input")
    with open(path, "rb") as file:
        source = file.read()
    code = compile(source, path, "exec", dont_inherit=True)
    home = os.path.dirname(path)
    for name in SHARED_MODULES.split():
        if name.encode() in source and not os.path.exists(f"{home}/{name}.py"):
            __import__(name)
    sys.argv, sys.path[0] = [path], home
    getattr(gc, "freeze", gc.collect)()
    own_files, deadline = os.listdir(), time.monotonic() + 2 * seconds
    while time.monotonic() < deadline and os.listdir() == own_files:
        length = requests.readline()
        if not length:
            break
        os.ftruncate(0, os.pwrite(0, requests.read(int(length)), 0))
        os.lseek(0, 0, os.SEEK_SET)
        output = output_of(code, path, seconds)
        replies.write(b"-1\n" if output is None else b"%d\n%b" % (len(output), output))
        replies.flush()


main()
