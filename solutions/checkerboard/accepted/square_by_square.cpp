// Visits each pixel of each square once, and applies the statement's three rules to it.
#include <cstdio>

constexpr int SQUARES = 8;
constexpr int MAX_SIZE = 213;

bool black[MAX_SIZE][MAX_SIZE];

bool in_disk(int u, int v, int width) {
    int across = 2 * u - width, down = 2 * v - width;
    return 9 * (across * across + down * down) <= 4 * width * width;
}

int main() {
    int cbx, cby, width, rx, ry, rwidth, rheight;
    if (std::scanf("%d %d %d", &cbx, &cby, &width) != 3) return 1;
    if (std::scanf("%d %d %d %d", &rx, &ry, &rwidth, &rheight) != 4) return 1;

    for (int j = 1; j <= SQUARES; j++) {
        for (int i = 1; i <= SQUARES; i++) {
            int px = cbx + width * (i - 1), py = cby + width * (j - 1);
            bool grey = (i + j) % 2 == 0;
            bool piece = rx <= i && i < rx + rwidth && ry <= j && j < ry + rheight;
            for (int v = 0; v <= width; v++) {
                for (int u = 0; u <= width; u++) {
                    bool edge = u == 0 || u == width || v == 0 || v == width;
                    bool pattern = grey ? (u + v) % 2 == 0 : edge;
                    black[py + v][px + u] |= pattern || (piece && in_disk(u, v, width));
                }
            }
        }
    }
    for (int y = 0; y <= cby + SQUARES * width; y++) {
        for (int x = 0; x <= cbx + SQUARES * width; x++) std::putchar(black[y][x] ? '#' : '.');
        std::putchar('\n');
    }
}
