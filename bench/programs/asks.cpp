// An interactor that says numbers, as many as its input file holds, and wants each one's successor.
#include <cstdio>

int main(int, char **argv) {
    FILE *input = fopen(argv[1], "r");
    int count, reply;
    if (!input || fscanf(input, "%d", &count) != 1) return 1;
    for (int number = 1; number <= count; number++) {
        printf("%d\n", number);
        fflush(stdout);
        if (scanf("%d", &reply) != 1 || reply != number + 1) return 43;
    }
    puts("0");
    return 42;
}
