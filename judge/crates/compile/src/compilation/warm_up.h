// Follows the header that is precompiled. From C++20 on, every build instantiates std::string's
// members anew, unless constant evaluation has already forced that here.
#if __cpp_lib_constexpr_string >= 201907L
namespace __judge {
template <class Char> constexpr bool use_strings() {
    using String = std::basic_string<Char>;
    const Char letter = 'a', text[40] = {letter};
    String a(text), b(text, 30), c(40, letter), d(text, text + 30), e(b, 1, 2), f(b);
    String g(b.begin(), b.end()), h(std::basic_string_view<Char>(text, 30));
    a = b, a = text, a = letter, a = std::move(f), a.assign(text, 3), a.assign(3, letter);
    a += b, a += text, a += letter, a.append(text, 3), a.append(3, letter), a.push_back(letter);
    a.insert(0, b), a.insert(0, text), a.replace(0, 1, b), a.erase(0, 1);
    a.resize(99), a.reserve(999), a.swap(c);
    a = a + b + text + letter, a = text + a.substr(1), a.clear();
    return a.empty() && a < b && b.find(letter) == b.rfind(text) && b.compare(c) && b[0] == b.front();
}
static_assert(use_strings<char>() && use_strings<wchar_t>() && use_strings<char8_t>() &&
              use_strings<char16_t>() && use_strings<char32_t>());
}
#endif
