"""Uses the freedom in the rules: the other diagonal, drawn in blocks on spaces."""

import sys


def turns(length: int, depth: int) -> list[int]:
    """Sideways moves, made two cells apart, that add up to `depth`."""
    count = length // 2 + 1
    if count <= depth:
        return [2] * (depth - count) + [1] * (2 * count - depth)
    return [1, -1] * ((count - depth) // 2) + [1] * depth


def main() -> None:
    width, height = map(int, input().split())
    length, depth = max(width, height) - 1, min(width, height) - 1
    moves = turns(length, depth)

    along, across = min(2, length - 2 * (len(moves) - 1)), 0
    path = {(start, 0) for start in range(along + 1)}
    for move in moves:
        path.add((along, across + move // 2))
        path.add((along, across))
        across += move
        path.update((along + step, across) for step in range(3))
        along += 2
    if width < height:
        path = {(x, y) for y, x in path}

    for y in reversed(range(height)):
        line = "".join("█" if (x, y) in path else " " for x in range(width))
        sys.stdout.buffer.write(f"{line}\n".encode())


if __name__ == "__main__":
    main()
