// Mistake: draws a straight line between the corners, whose cells touch only diagonally.
#include <cstdio>

constexpr int MAX_SIZE = 70;

bool path[MAX_SIZE][MAX_SIZE];

int main() {
    int width, height;
    if (std::scanf("%d %d", &width, &height) != 2) return 1;
    int steps = (width > height ? width : height) - 1;
    for (int step = 0; step <= steps; step++) {
        path[step * (height - 1) / steps][step * (width - 1) / steps] = true;
    }
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) std::putchar(path[y][x] ? '#' : '.');
        std::putchar('\n');
    }
}
