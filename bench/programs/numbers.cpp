// Prints COUNT lines of ten bytes, quickly, so that the judge's share of the time shows.
// Input: COUNT WRONG ROUNDED. Line WRONG is off by one. With ROUNDED at 1 or 2 the numbers have
// decimals, and with 2 every last digit differs.
#include <cstdio>

int main() {
    long count, wrong, rounded;
    if (scanf("%ld %ld %ld", &count, &wrong, &rounded) != 3) return 1;
    static char buffer[65530];
    char *at = buffer;
    for (long line = 1; line <= count; line++) {
        unsigned value = 100000000 + line * 7919 % 800000000 + (line == wrong || rounded == 2);
        for (int digit = 8; digit >= 0; digit--, value /= 10) at[digit] = '0' + value % 10;
        if (rounded) at[1] = '.';
        at[9] = '\n';
        at += 10;
        if (at == buffer + sizeof buffer || line == count) {
            fwrite(buffer, 1, at - buffer, stdout);
            at = buffer;
        }
    }
}
