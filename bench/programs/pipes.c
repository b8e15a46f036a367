// Joins a solution and an interactor by two plain pipes, and prints the solution's CPU seconds.
//
//   pipes SOLUTION INTERACTOR INPUT
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static pid_t start(char **argv, int input, int output) {
    pid_t pid = fork();
    if (pid == 0) {
        dup2(input, 0);
        dup2(output, 1);
        execv(argv[0], argv);
        _exit(127);
    }
    return pid;
}

int main(int argc, char **argv) {
    int questions[2], answers[2], status;
    struct rusage used;
    if (argc != 4 || pipe(questions) || pipe(answers)) return 2;
    pid_t solution = start((char *[]){argv[1], NULL}, questions[0], answers[1]);
    pid_t interactor = start(argv + 2, answers[0], questions[1]);
    if (wait4(solution, &status, 0, &used) < 0 || status != 0) return 1;
    if (waitpid(interactor, &status, 0) < 0 || WEXITSTATUS(status) != 42) return 1;
    printf("%f\n", used.ru_utime.tv_sec + used.ru_stime.tv_sec + (used.ru_utime.tv_usec + used.ru_stime.tv_usec) / 1e6);
}
