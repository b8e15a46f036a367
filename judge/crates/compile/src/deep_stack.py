"""Runs a script in a thread with a large stack: on Windows, the first thread's is small and fixed."""

import os
import sys
import threading

# The most that Python allows there.
STACK_BYTES = 255 << 20


def run(path: str, exits: "list[BaseException]") -> None:
    threading.stack_size(0)
    main = type(sys)("__main__")
    main.__file__ = path
    sys.modules["__main__"] = main
    try:
        with open(path, "rb") as source:
            code = compile(source.read(), path, "exec")
        exec(code, vars(main))  # noqa: S102
    except SystemExit as request:
        exits.append(request)
    except BaseException as error:  # noqa: BLE001
        exits.append(SystemExit(1))
        own_frames = error.__traceback__ and error.__traceback__.tb_next
        sys.excepthook(type(error), error.with_traceback(own_frames), own_frames)


def start() -> None:
    del sys.argv[0]
    sys.path[0] = os.path.dirname(sys.argv[0])
    exits: list[BaseException] = []
    threading.stack_size(STACK_BYTES)
    thread = threading.Thread(target=run, args=(sys.argv[0], exits))
    thread.start()
    thread.join()
    if exits:
        raise exits[0]


start()
