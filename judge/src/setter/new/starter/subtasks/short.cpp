// Has room for the small subtask only.
#include <iostream>

int main() {
    int n;
    std::cin >> n;
    long long sum = 0, value;
    for (int i = 0; i < n && i < 100 && std::cin >> value; i++) sum += value;
    std::cout << sum << "\n";
}
