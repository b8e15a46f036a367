# Mistake: fills each square instead of outlining it.

SIZE = 20


def main() -> None:
    canvas = [["."] * SIZE for _ in range(SIZE)]
    for _ in range(int(input())):
        side, top, left = map(int, input().split())
        for row in range(top, top + side):
            canvas[row][left : left + side] = "X" * side
    for line in canvas:
        print("".join(line))


if __name__ == "__main__":
    main()
