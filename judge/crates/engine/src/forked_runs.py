"""Runs a Python program on many inputs, in forks of one started interpreter.

The arguments are the program, the seconds that one run may take, and `fresh` or `shared`. A fresh
fork runs one input. A shared one goes on to the next, for as long as it can undo each run.

Each input and each output is its length on a line, then its bytes. A run that fails has the length -1.
"""

from __future__ import annotations

import atexit
import gc
import os
import resource
import signal
import sys
import time
from types import ModuleType

MOST_OUTPUT = 1 << 20
# These are imported before forking: they are slow to import, and keep no telling state.
SHARED_MODULES = (
    "array bisect collections copy dataclasses decimal fractions functools heapq itertools math "
    "operator queue random re statistics string threading typing"
)
# CPU time cannot be reset, and a search that ends by it would give a poor answer in a shared fork.
CPU_CLOCKS = (b"process_time", b"thread_time", b"clock", b"rusage", b"times(")
# What runs leave behind piles up, so a fork ends once its memory has grown by this factor.
MOST_GROWTH = 1.5


def peak_memory() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def unnamed_file() -> int:
    descriptor = os.open(".stream", os.O_RDWR | os.O_CREAT)
    os.unlink(".stream")
    return descriptor


class Batch:
    """The inputs and their replies. Nothing is buffered, so a fork's progress is its parent's too."""

    def __init__(self, seconds: float) -> None:
        self.requests = os.fdopen(os.dup(0), "rb", buffering=0)
        self.size = os.fstat(0).st_size
        self.replies = os.dup(1)
        # Programs ask for the size of their input, so it must be a file.
        self.input, self.output = unnamed_file(), unnamed_file()
        self.own_files = os.listdir()
        self.deadline = time.monotonic() + seconds

    def has_next(self) -> bool:
        return (
            self.requests.tell() < self.size
            and time.monotonic() < self.deadline
            and os.listdir() == self.own_files
        )

    def load_next(self) -> None:
        """Makes the next input stdin, and an empty file stdout."""
        text = self.requests.read(int(self.requests.readline()))
        os.ftruncate(self.input, os.pwrite(self.input, text, 0))
        os.ftruncate(self.output, 0)
        for stream, file in enumerate([self.input, self.output]):
            os.lseek(file, 0, os.SEEK_SET)
            os.dup2(file, stream)

    def reply(self, status: int) -> None:
        length = os.fstat(self.output).st_size
        if status == 0 and length < MOST_OUTPUT:
            reply = b"%d\n%b" % (length, os.pread(self.output, length, 0))
        else:
            reply = b"-1\n"
        os.write(self.replies, reply)


class Program:
    def __init__(self, path: str, seconds: float) -> None:
        self.path, self.seconds = path, seconds
        with open(path, "rb") as file:
            source = file.read()
        self.code = compile(source, path, "exec", dont_inherit=True)
        home = os.path.dirname(path)
        named = [name for name in SHARED_MODULES.split() if name.encode() in source]
        modules = [
            __import__(name)
            for name in ["builtins", "sys", *named]
            if not os.path.exists(f"{home}/{name}.py")
        ]
        sys.argv, sys.path[0] = [path], home
        self.namespaces = [(vars(module), dict(vars(module))) for module in modules]
        self.module_count = len(sys.modules)
        self.most_memory = MOST_GROWTH * peak_memory()
        self.can_share = not any(clock in source for clock in CPU_CLOCKS)

    def run(self) -> int:
        """Does what the interpreter would, without its slow teardown. Gives the exit code."""
        signal.setitimer(signal.ITIMER_REAL, self.seconds)
        original_stdout = sys.stdout
        module = ModuleType("__main__")
        module.__file__ = self.path
        sys.modules["__main__"] = module
        try:
            exec(self.code, module.__dict__)  # noqa: S102
        except SystemExit as leaving:
            if leaving.code not in (None, 0):
                return 1
        threading = sys.modules.get("threading")
        if threading and threading.active_count() > 1:
            # Threads can be shut down only once.
            self.can_share = False
            threading._shutdown()
        atexit._run_exitfuncs()
        sys.stdout.flush()
        try:
            original_stdout.flush()
        except ValueError:
            pass  # The program has closed it, or taken its buffer.
        # Files that the program opened write what they hold when they are dropped.
        module.__dict__.clear()
        signal.setitimer(signal.ITIMER_REAL, 0)
        return 0

    def can_be_undone(self) -> bool:
        """A module that the run imported may keep its state."""
        return (
            self.can_share
            and len(sys.modules) == self.module_count
            and peak_memory() <= self.most_memory
        )

    def undo(self) -> None:
        for namespace, original in self.namespaces:
            for name in namespace.keys() - original.keys():
                del namespace[name]
            namespace.update(original)

    def reopen_streams(self) -> None:
        """The old ones may be closed, or hold unread text."""
        for descriptor, name, mode in [(0, "stdin", "r"), (1, "stdout", "w")]:
            old = getattr(sys, name)
            new = os.fdopen(
                descriptor,
                mode,
                -1,
                old.encoding,
                errors=old.errors,
                newline="\n",
                closefd=False,
            )
            vars(sys).update({name: new, f"__{name}__": new})


def run_in_fork(program: Program, batch: Batch, is_shared: bool) -> int:
    """Replies for every input that it runs but the last, and gives that one's exit code."""
    fork = os.getpid()
    status = program.run()
    # A process that the program forked arrives here too, and must only exit.
    while is_shared and status == 0 and os.getpid() == fork:
        if not (program.can_be_undone() and batch.has_next()):
            break
        program.undo()
        batch.reply(status)
        batch.load_next()
        program.reopen_streams()
        status = program.run()
    return status


def main() -> None:
    path, seconds, is_shared = sys.argv[1], float(sys.argv[2]), sys.argv[3] == "shared"
    program = Program(path, seconds)
    batch = Batch(2 * seconds)
    getattr(gc, "freeze", gc.collect)()
    while batch.has_next():
        batch.load_next()
        fork = os.fork()
        if fork == 0:
            status = 1
            try:
                status = run_in_fork(program, batch, is_shared)
            finally:
                os._exit(status)
        batch.reply(os.waitpid(fork, 0)[1])


main()
