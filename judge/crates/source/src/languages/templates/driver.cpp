#include <cstdio>
#include <cstdlib>
#include <string>
#include <type_traits>
#include <vector>

namespace judge_driver {

template <class T>
using Value = typename std::decay<T>::type;

[[noreturn]] inline void fail(const char* expected, const std::string& line) {
    std::fprintf(stderr, "driver: expected %s in the input, got \"%s\"\n", expected, line.c_str());
    std::exit(1);
}

inline void read(std::string& line) {
    for (int byte; (byte = std::getchar()) != EOF && byte != '\n';) line += static_cast<char>(byte);
}

inline void read(char& value) {
    std::string line;
    read(line);
    if (line.empty()) fail("a character", line);
    value = line[0];
}

template <class Number>
void read(Number& value) {
    std::string line;
    read(line);
    char* end;
    if (std::is_integral<Number>::value) {
        value = static_cast<Number>(std::strtoll(line.c_str(), &end, 10));
    } else {
        value = static_cast<Number>(std::strtod(line.c_str(), &end));
    }
    std::size_t used = end - line.c_str();
    if (used == 0 || line.find_first_not_of(" \t\r", used) != line.npos) fail("a number", line);
}

template <class Element>
void read(std::vector<Element>& values) {
    std::size_t length;
    read(length);
    values.resize(length);
    for (Element& value : values) judge_driver::read(value);
}

inline std::string text(const std::string& value) { return value; }

inline std::string text(char value) { return std::string(1, value); }

template <class Integer>
typename std::enable_if<std::is_integral<Integer>::value, std::string>::type text(Integer value) {
    return std::to_string(value);
}

inline std::string text(double value) {
    if (value != value) return "nan";
    char buffer[32];
    // Fifteen digits hold any shorter form too, except among the subnormal numbers.
    bool tiny = -1e-307 < value && value < 1e-307;
    for (int precision = tiny ? 1 : 15; precision <= 17; precision++) {
        std::snprintf(buffer, sizeof buffer, "%.*e", precision - 1, value);
        if (std::strtod(buffer, nullptr) == value) break;
    }
    std::string scientific = buffer, digits;
    std::size_t exponent = scientific.find('e');
    if (exponent == scientific.npos) return scientific;  // An infinity.
    for (char digit : scientific.substr(0, exponent)) {
        if (digit != '-' && digit != '.') digits += digit;
    }

    int whole_digits = std::atoi(buffer + exponent + 1) + 1;
    for (; whole_digits < 1; whole_digits++) digits.insert(0, "0");
    std::size_t point = whole_digits;
    while (digits.size() > point && digits.back() == '0') digits.pop_back();
    if (digits.size() <= point) digits.resize(point + 1, '0');
    return (buffer[0] == '-' ? "-" : "") + digits.insert(point, ".");
}

template <class Scalar>
void write(const Scalar& value) {
    std::string line = judge_driver::text(value) + '\n';
    std::fwrite(line.data(), 1, line.size(), stdout);
}

template <class Element>
void write(const std::vector<Element>& values) {
    for (const Element& value : values) judge_driver::write(value);
}

}  // namespace judge_driver
