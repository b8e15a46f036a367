// The floor: starts a solution on each input, with no limits, sandbox or comparison.
//
//   floor WORKERS CASES FOLDER SOLUTION [CHECKER]
//
// With a checker, that is started too, and reads the stored answer as the output.
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static void start(char **argv, const char *input, int expected) {
    char *environment[] = {NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, 0, input, O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, 1, "/dev/null", O_WRONLY, 0);
    pid_t pid;
    int status;
    if (posix_spawn(&pid, argv[0], &actions, NULL, argv, environment) != 0) exit(1);
    if (waitpid(pid, &status, 0) < 0 || !WIFEXITED(status) || WEXITSTATUS(status) != expected) exit(1);
    posix_spawn_file_actions_destroy(&actions);
}

int main(int argc, char **argv) {
    if (argc < 5) return 2;
    int workers = atoi(argv[1]), cases = atoi(argv[2]);
    for (int worker = 0; worker < workers; worker++) {
        if (fork() != 0) continue;
        for (int number = worker + 1; number <= cases; number += workers) {
            char input[4096], answer[4096];
            snprintf(input, sizeof input, "%s/%d.in", argv[3], number);
            snprintf(answer, sizeof answer, "%s/%d.ans", argv[3], number);
            start((char *[]){argv[4], NULL}, input, 0);
            if (argc > 5) start((char *[]){argv[5], input, answer, "./", NULL}, answer, 42);
        }
        return 0;
    }
    int status, failed = 0;
    while (wait(&status) > 0) failed |= status != 0;
    return failed;
}
