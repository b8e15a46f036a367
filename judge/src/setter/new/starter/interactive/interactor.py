"""Called as `interactor INPUT ANSWER FEEDBACK/`. Its stdin and stdout lead to the solution."""

import sys
from pathlib import Path


def fault(secret: int) -> str:
    print("{{N}}", flush=True)
    for _ in range(int("{{GUESSES}}")):
        try:
            guess = int(sys.stdin.buffer.readline())
        except ValueError:
            return "expected a guess"
        if guess == secret:
            print("correct", flush=True)
            return "it went on after the end" if sys.stdin.buffer.read().strip() else ""
        print("higher" if guess < secret else "lower", flush=True)
    return "too many guesses"


reason = fault(int(Path(sys.argv[1]).read_text()))
print(reason, file=sys.stderr)
sys.exit(43 if reason else 42)
