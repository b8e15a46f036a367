// Answers each number with the next, until it gets 0.
#include <cstdio>

int main() {
    for (int number; scanf("%d", &number) == 1 && number;) {
        printf("%d\n", number + 1);
        fflush(stdout);
    }
}
