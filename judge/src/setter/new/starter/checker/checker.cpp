// Called as `checker INPUT ANSWER FEEDBACK/`, with the solution's output on stdin.
#include <fstream>
#include <iostream>
#include <string>

int reject(const std::string& reason) {
    std::cerr << reason << "\n";
    return 43;
}

int main(int, char** argv) {
    long long n, a, b;
    std::string rest;
    std::ifstream(argv[1]) >> n;
    if (!(std::cin >> a >> b) || std::cin >> rest) return reject("expected two integers");
    if (a < 1 || b < 1 || a != n - b) return reject("they are not positive, or their sum is not n");
    return 42;
}
