// The largest sum of a non-empty subarray. With EMPTY defined it wrongly allows the empty one.
#include <algorithm>
#include <cstdio>

int main() {
    int n, value, here = 0, best = -1000000;
#ifdef EMPTY
    best = 0;
#endif
    if (scanf("%d", &n) != 1) return 1;
    while (n-- && scanf("%d", &value) == 1) {
        here = std::max(here + value, value);
        best = std::max(best, here);
    }
    printf("%d\n", best);
}
