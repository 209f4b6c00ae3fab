#include "base/child.h"

#include <errno.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

void gg_child_exit(int status) {
    fflush(NULL);
#ifdef __SANITIZE_ADDRESS__
    if (__lsan_do_recoverable_leak_check() != 0)
        status = 1;
#endif
    _exit(status);
}

static void take_contents(int file, GString *text) {
    char chunk[1 << 14];
    ssize_t count;
    for (off_t at = 0; text && (count = pread(file, chunk, sizeof chunk, at)) > 0; at += count)
        g_string_append_len(text, chunk, count);
    close(file);
}

static _Noreturn void serve(bool (*work)(void *, GString *), void *context, int answer_file) {
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    GString *answer = g_string_new(NULL);
    bool done = work(context, answer);
    done &= write(answer_file, answer->str, answer->len) == (ssize_t)answer->len;
    g_string_free(answer, TRUE);
    gg_child_exit(!done);
}

bool gg_child_ask(bool (*work)(void *context, GString *answer), void *context, GString *answer, GString *complaints) {
    int answer_file = memfd_create("answer", MFD_CLOEXEC), complaint_file = memfd_create("complaints", MFD_CLOEXEC);
    fflush(NULL);
    pid_t child = answer_file < 0 || complaint_file < 0 ? -1 : fork();
    if (child == 0) {
        if (complaints)
            dup2(complaint_file, STDERR_FILENO);
        serve(work, context, answer_file);
    }
    int status = -1;
    if (child < 0 && complaints)
        g_string_append_printf(complaints, "cannot start a process: %s\n", g_strerror(errno));
    while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    take_contents(answer_file, answer);
    take_contents(complaint_file, complaints);
    return status == 0;
}
