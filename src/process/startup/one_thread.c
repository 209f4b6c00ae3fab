/* Limits OpenBLAS to one thread in each program that links this file: the command, the helper and the tests. Runs are
 * parallel as processes, threads do not survive a fork, and threaded routines overflow an actor's stack.
 *
 * OpenBLAS starts one spinning thread per core as it loads, before main could tell it otherwise. It counts the cores
 * that the process may use, so the process is confined to one until all libraries have loaded. */
#include <sched.h>
#include <stdbool.h>

static cpu_set_t allowed;
static bool confined;

__attribute__((no_sanitize("address", "undefined"))) static void confine(void) {
    int core = sched_getcpu();
    cpu_set_t one = {{0}};
    if (core < 0 || sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return;
    CPU_SET((size_t)core, &one);
    confined = sched_setaffinity(0, sizeof one, &one) == 0;
}

/* An executable's pre-initialisers run before the constructors of its libraries, and its own constructors after. */
__attribute__((used, section(".preinit_array"))) static void (*const before_libraries)(void) = confine;

__attribute__((constructor)) static void release(void) {
    if (confined)
        sched_setaffinity(0, sizeof allowed, &allowed);
}
