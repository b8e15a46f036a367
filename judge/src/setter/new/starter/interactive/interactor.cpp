// Called as `interactor INPUT ANSWER FEEDBACK/`. Its stdin and stdout lead to the solution.
#include <fstream>
#include <iostream>
#include <string>

int reject(const std::string& reason) {
    std::cerr << reason << "\n";
    return 43;
}

int main(int, char** argv) {
    int secret, guess;
    std::ifstream(argv[1]) >> secret;
    std::cout << {{N}} << std::endl;
    for (int turn = 0; turn < {{GUESSES}}; turn++) {
        if (!(std::cin >> guess)) return reject("expected a guess");
        std::cout << (guess < secret ? "higher" : guess > secret ? "lower" : "correct") << std::endl;
        std::string rest;
        if (guess == secret) return std::cin >> rest ? reject("it went on after the end") : 42;
    }
    return reject("too many guesses");
}
