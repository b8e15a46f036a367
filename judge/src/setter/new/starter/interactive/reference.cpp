#include <iostream>
#include <string>

int main() {
    int low = 1, high;
    std::cin >> high;
    std::string reply;
    do {
        int guess = (low + high) / 2;
        std::cout << guess << std::endl;
        if (!(std::cin >> reply)) break;
        if (reply == "higher") low = guess + 1;
        if (reply == "lower") high = guess - 1;
    } while (reply != "correct");
}
