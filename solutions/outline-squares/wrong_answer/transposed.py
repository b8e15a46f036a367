# Mistake: reads the corner as x then y, though the row comes first.

SIZE = 20


def main() -> None:
    canvas = [["."] * SIZE for _ in range(SIZE)]
    for _ in range(int(input())):
        side, x, y = map(int, input().split())
        for step in range(side):
            canvas[y][x + step] = canvas[y + side - 1][x + step] = "X"
            canvas[y + step][x] = canvas[y + step][x + side - 1] = "X"
    for line in canvas:
        print("".join(line))


if __name__ == "__main__":
    main()
