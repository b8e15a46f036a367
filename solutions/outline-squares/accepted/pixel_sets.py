"""An outline is a filled square less the square just inside it."""

from itertools import product

SIZE = 20


def filled(side: int, top: int, left: int) -> set[tuple[int, int]]:
    return set(product(range(top, top + side), range(left, left + side)))


def main() -> None:
    drawn: set[tuple[int, int]] = set()
    for _ in range(int(input())):
        side, top, left = map(int, input().split())
        drawn |= filled(side, top, left) - filled(side - 2, top + 1, left + 1)
    for row in range(SIZE):
        print("".join("X" if (row, column) in drawn else "." for column in range(SIZE)))


if __name__ == "__main__":
    main()
