// Mistake: blanks the inside of each square, which erases the squares drawn before it.
#include <cstdio>

constexpr int SIZE = 20;

bool drawn[SIZE][SIZE];

void fill(int side, int top, int left, bool value) {
    for (int row = top; row < top + side; row++) {
        for (int column = left; column < left + side; column++) drawn[row][column] = value;
    }
}

int main() {
    int count, side, top, left;
    if (std::scanf("%d", &count) != 1) return 1;
    while (count-- > 0 && std::scanf("%d %d %d", &side, &top, &left) == 3) {
        fill(side, top, left, true);
        fill(side - 2, top + 1, left + 1, false);
    }
    for (const auto& row : drawn) {
        for (bool pixel : row) std::putchar(pixel ? 'X' : '.');
        std::putchar('\n');
    }
}
