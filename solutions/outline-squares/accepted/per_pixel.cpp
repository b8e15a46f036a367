// Asks of each pixel whether it lies on an outline.
#include <cstdio>

constexpr int SIZE = 20;
constexpr int MAX_SQUARES = 50;

struct Square {
    int side, top, left;

    bool outlines(int row, int column) const {
        int bottom = top + side - 1, right = left + side - 1;
        bool covers = top <= row && row <= bottom && left <= column && column <= right;
        return covers && (row == top || row == bottom || column == left || column == right);
    }
};

int main() {
    int count;
    Square squares[MAX_SQUARES];
    if (std::scanf("%d", &count) != 1) return 1;
    for (int i = 0; i < count; i++) {
        Square& square = squares[i];
        if (std::scanf("%d %d %d", &square.side, &square.top, &square.left) != 3) return 1;
    }
    for (int row = 0; row < SIZE; row++) {
        for (int column = 0; column < SIZE; column++) {
            bool drawn = false;
            for (int i = 0; i < count; i++) drawn |= squares[i].outlines(row, column);
            std::putchar(drawn ? 'X' : '.');
        }
        std::putchar('\n');
    }
}
