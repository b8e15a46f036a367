// Searches for a walk along the longer side that turns aside, by one or two rows, in every second
// column. Such a walk cannot make a run of four, so its column and row are all the state there is.
#include <cstdio>
#include <initializer_list>

constexpr int MAX_SIZE = 70;

int columns, rows;
bool tried[MAX_SIZE][MAX_SIZE], path[MAX_SIZE][MAX_SIZE];

// Turns at this cell, and marks the rest of the walk if it can reach the last corner.
bool turn(int column, int row) {
    if (column >= columns || tried[column][row]) return false;
    tried[column][row] = true;
    for (int next : {row + 2, row + 1, row - 1, row - 2}) {
        if (next < 0 || next >= rows) continue;
        bool arrives = next == rows - 1 && column + 2 >= columns - 1;
        if (!arrives && !turn(column + 2, next)) continue;
        path[column][row] = path[column][(row + next) / 2] = true;
        for (int ahead = column; ahead <= column + 2 && ahead < columns; ahead++) {
            path[ahead][next] = true;
        }
        return true;
    }
    return false;
}

int main() {
    int width, height;
    if (std::scanf("%d %d", &width, &height) != 2) return 1;
    bool wide = width >= height;
    columns = wide ? width : height;
    rows = wide ? height : width;

    for (int column = 0; column <= 2; column++) {
        path[column][0] = true;
        if (turn(column, 0)) break;
    }
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) std::putchar((wide ? path[x][y] : path[y][x]) ? '1' : '0');
        std::putchar('\n');
    }
}
