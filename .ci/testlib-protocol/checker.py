"""Accepts any two positive integers whose sum is the input."""

import sys
from pathlib import Path

total = int(Path(sys.argv[1]).read_text())
words = Path(sys.argv[2]).read_bytes().split()
parts = [int(word) for word in words if word.isdigit() and len(word) < 4]
sys.exit(
    0 if len(words) == len(parts) == 2 and min(parts) > 0 and sum(parts) == total else 1
)
