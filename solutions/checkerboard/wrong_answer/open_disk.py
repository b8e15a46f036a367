# Mistake: leaves out the pixels that lie exactly on the edge of a disk.

from itertools import product

SQUARES = 8


def main() -> None:
    cbx, cby, width, rx, ry, rwidth, rheight = map(int, input().split())
    square = list(product(range(width + 1), repeat=2))
    grey = [(u, v) for u, v in square if (u + v) % 2 == 0]
    white = [(u, v) for u, v in square if u in (0, width) or v in (0, width)]
    disk = [
        (u, v)
        for u, v in square
        if 9 * ((2 * u - width) ** 2 + (2 * v - width) ** 2) < 4 * width**2
    ]

    extent = SQUARES * width + 1
    canvas = [["."] * (cbx + extent) for _ in range(cby + extent)]

    def stamp(shape: list[tuple[int, int]], i: int, j: int) -> None:
        for u, v in shape:
            canvas[cby + width * (j - 1) + v][cbx + width * (i - 1) + u] = "#"

    for i, j in product(range(1, SQUARES + 1), repeat=2):
        stamp(grey if (i + j) % 2 == 0 else white, i, j)
    for i, j in product(range(rx, rx + rwidth), range(ry, ry + rheight)):
        stamp(disk, i, j)
    for row in canvas:
        print("".join(row))


if __name__ == "__main__":
    main()
