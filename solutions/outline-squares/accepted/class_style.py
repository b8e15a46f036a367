"""Only the class, as Topcoder asks for it: the judge adds the entry point."""

SIZE = 20


class OutlineSquares:
    def draw(self, squares: tuple[str, ...]) -> tuple[str, ...]:
        canvas = [["."] * SIZE for _ in range(SIZE)]
        for square in squares:
            side, top, left = map(int, square.split())
            bottom, right = top + side - 1, left + side - 1
            for step in range(side):
                canvas[top][left + step] = canvas[bottom][left + step] = "X"
                canvas[top + step][left] = canvas[top + step][right] = "X"
        return tuple("".join(row) for row in canvas)
