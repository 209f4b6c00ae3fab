/* Preloaded into the command, this kills it just before its KILL_AT-th renaming or deletion of a file. */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static pid_t command;
static long steps_left;

__attribute__((constructor)) static void start(void) {
    const char *step = getenv("KILL_AT");
    command = getpid();
    steps_left = step ? strtol(step, NULL, 10) : 0;
}

static void take_step(void) {
    if (getpid() == command && --steps_left == 0)
        raise(SIGKILL);
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the names in glibc are reserved. */
int rename(const char *from, const char *to) {
    take_step();
    return renameat(AT_FDCWD, from, AT_FDCWD, to);
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the names in glibc are reserved. */
int unlink(const char *path) {
    take_step();
    return unlinkat(AT_FDCWD, path, 0);
}
