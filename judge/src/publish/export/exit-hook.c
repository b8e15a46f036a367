// Makes a program of a CMS manager start the manager again where it would exit, and tell it the exit code.
// A static program is linked with this file and `--wrap=_exit`. Any other loads it through LD_PRELOAD.
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

__attribute__((noreturn)) static void return_to_manager(int code) {
    const char *manager = getenv("ADAPTER_PATH"), *process = getenv("ADAPTER_PROCESS");
    // The program's children exit as usual.
    if (manager && process && atoi(process) == getpid()) {
        char text[16];
        snprintf(text, sizeof text, "%d", code & 255);
        execl(manager, manager, "--exited", text, (char*)0);
    }
    for (;;) syscall(SYS_exit_group, code);
}

#ifdef PRELOADED
// The C library's `exit` does not call the `_exit` below. This handler is the first that is registered, so it runs last.
static void after_handlers(int code, void* unused) {
    fflush(NULL);
    return_to_manager(code);
}

__attribute__((constructor)) static void register_handler(void) { on_exit(after_handlers, NULL); }
void _exit(int code) { return_to_manager(code); }
void _Exit(int code) { return_to_manager(code); }
#else
void __wrap__exit(int code) { return_to_manager(code); }
void __wrap__Exit(int code) { return_to_manager(code); }
#endif
