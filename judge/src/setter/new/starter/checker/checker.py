"""Called as `checker INPUT ANSWER FEEDBACK/`, with the solution's output on stdin."""

import sys
from pathlib import Path


def fault(n: int, output: bytes) -> str:
    try:
        a, b = map(int, output.split())
    except ValueError:
        return "expected two integers"
    if a < 1 or b < 1 or a + b != n:
        return "they are not positive, or their sum is not n"
    return ""


reason = fault(int(Path(sys.argv[1]).read_text()), sys.stdin.buffer.read())
print(reason, file=sys.stderr)
sys.exit(43 if reason else 42)
