// Compares tokens. It speaks the icpc protocol, or oj's: oj INPUT OUTPUT ANSWER.
#include <fstream>
#include <iostream>
#include <string>

int main(int, char **argv) {
    bool icpc = std::string(argv[1]) != "oj";
    std::ifstream answer(argv[icpc ? 2 : 4]), file;
    if (!icpc) file.open(argv[3]);
    std::istream &output = icpc ? std::cin : file;
    std::string expected, got;
    bool same = true;
    while (same && answer >> expected) same = output >> got && got == expected;
    same = same && !(output >> got);
    return icpc ? 43 - same : !same;
}
