// Compares the output on stdin with the answer: compare INPUT ANSWER FEEDBACK_FOLDER [FLAG...]
// It takes the flags of the ICPC default validator, and two more:
//   exact    byte for byte, apart from CRLF line ends, a byte order mark and newlines at the very end
//   by_line  each token must be on the line where the answer has it
#include <strings.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <optional>
#include <sstream>
#include <string>

using std::string;

const char* const SPACES = " \t\n\v\f\r";

bool is_exact, by_line, is_case_sensitive, are_spaces_exact;
std::optional<double> absolute, relative;

struct Text {
    string bytes;
    size_t at = 0;

    explicit Text(std::istream& stream) {
        std::ostringstream all;
        all << stream.rdbuf();
        bytes = all.str();
        if (bytes.rfind("\xef\xbb\xbf", 0) == 0) bytes.erase(0, 3);
    }

    string take(size_t end) {
        size_t start = at;
        at = std::min(end, bytes.size());
        return bytes.substr(start, at - start);
    }

    string spaces() { return take(bytes.find_first_not_of(SPACES, at)); }
    string token() { return take(bytes.find_first_of(SPACES, at)); }

    string cleaned() const {
        string kept;
        for (size_t index = 0; index < bytes.size(); index++)
            if (bytes[index] != '\r' || (index + 1 < bytes.size() && bytes[index + 1] != '\n')) kept += bytes[index];
        return kept.erase(kept.find_last_not_of('\n') + 1);
    }
};

std::optional<long double> number(const string& token) {
    if (token.empty() || token.find_first_not_of("0123456789+-.eE") != string::npos) return {};
    char* end;
    long double value = std::strtold(token.c_str(), &end);
    if (*end || !std::isfinite(static_cast<double>(value))) return {};
    return value;
}

bool agree(const string& expected, const string& got) {
    if (expected == got) return true;
    if (!is_case_sensitive && expected.size() == got.size() && !strcasecmp(expected.c_str(), got.c_str())) return true;
    auto one = number(expected), other = number(got);
    if (!one || !other || (!absolute && !relative)) return false;
    long double allowed = std::max<long double>(absolute.value_or(0), relative.value_or(0) * std::fabs(*one));
    // An error of just the tolerance, in decimal, must not fail by rounding.
    return std::fabs(*one - *other) <= allowed * (1 + 1e-9L);
}

// Empty if there is none.
string difference(Text& answer, Text& output) {
    if (is_exact) {
        string expected = answer.cleaned(), got = output.cleaned();
        auto first = std::mismatch(expected.begin(), expected.end(), got.begin(), got.end()).first;
        return expected == got ? "" : "line " + std::to_string(1 + std::count(expected.begin(), first, '\n')) + " differs";
    }
    for (size_t line = 1;;) {
        string gap = answer.spaces(), other_gap = output.spaces(), expected = answer.token(), got = output.token();
        auto ends = std::count(gap.begin(), gap.end(), '\n');
        line += ends;
        bool is_on_its_line = expected.empty() || ends == std::count(other_gap.begin(), other_gap.end(), '\n');
        if ((are_spaces_exact && gap != other_gap) || (by_line && !is_on_its_line))
            return "line " + std::to_string(line) + ": the spaces differ";
        if (!agree(expected, got))
            return "line " + std::to_string(line) + ": expected `" + expected.substr(0, 50) + "`, got `" + got.substr(0, 50) + "`";
        if (expected.empty()) return "";
    }
}

int main(int count, char** words) {
    if (count < 4) return 1;
    for (int position = 4; position < count; position++) {
        string flag = words[position];
        if (flag == "exact") is_exact = true;
        else if (flag == "by_line") by_line = true;
        else if (flag == "case_sensitive") is_case_sensitive = true;
        else if (flag == "space_change_sensitive") are_spaces_exact = true;
        else if (flag == "float_absolute_tolerance" && position + 1 < count) absolute = std::atof(words[++position]);
        else if (flag == "float_relative_tolerance" && position + 1 < count) relative = std::atof(words[++position]);
        else return 1;
    }
    std::ifstream stored(words[2], std::ios::binary);
    if (!stored) return 1;
    std::ios::sync_with_stdio(false);
    Text answer(stored), output(std::cin);
    string found = difference(answer, output);
    if (found.empty()) return 42;
    std::ofstream(string(words[3]) + "/judgemessage.txt") << found << "\n";
    return 43;
}
