# Mistake: once the staircase meets an edge, it runs straight along it to the corner.


def main() -> None:
    width, height = map(int, input().split())
    grid = [["."] * width for _ in range(height)]
    for step in range(2 * max(width, height)):
        grid[min(step // 2, height - 1)][min((step + 1) // 2, width - 1)] = "#"
    for row in grid:
        print("".join(row))


if __name__ == "__main__":
    main()
