// Only the class, as Topcoder asks for it: the judge adds the entry point.
#include <cstdio>
#include <string>
#include <vector>

class OutlineSquares {
public:
    std::vector<std::string> draw(std::vector<std::string> squares) {
        std::vector<std::string> canvas(20, std::string(20, '.'));
        for (const std::string& square : squares) {
            int side, top, left;
            std::sscanf(square.c_str(), "%d %d %d", &side, &top, &left);
            for (int step = 0; step < side; step++) {
                canvas[top][left + step] = canvas[top + side - 1][left + step] = 'X';
                canvas[top + step][left] = canvas[top + step][left + side - 1] = 'X';
            }
        }
        return canvas;
    }
};
