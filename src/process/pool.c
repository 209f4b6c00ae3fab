#include "process/pool.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

#include "base/arena.h"
#include "base/error.h"

/* Each job takes two descriptors, of the usual limit of 1,024. */
enum { MAX_JOBS = 480, TICK_MS = 100, LAST_OUTPUT_BYTES = 400 };
enum { FRAMES, PRINTED, CHANNELS };

/* The kind of the frame that gg_pool_fail_task sends. The kinds of the pool's users count from 0. */
enum { FAILURE_FRAME = -1 };

/* In a child, where its frames go. */
static int parent_socket = -1;

typedef struct {
    pid_t process; /* 0 when the slot is free */
    int task;
    struct pollfd *channels;
    GString *stream, *last_output;
    char *failure; /* as the child has told it, or NULL */
    bool out_of_memory;
} slot;

typedef struct {
    const gg_pool *pool;
    slot *slots;
    int size, started, done;
    bool stopped;
} pool_state;

int gg_pool_jobs(int jobs) {
    cpu_set_t allowed;
    if (jobs <= 0)
        jobs = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : (int)g_get_num_processors();
    return MIN(jobs, MAX_JOBS);
}

/* Leaves without running the parent's exit handlers. Sanitised builds check for leaks first. */
static _Noreturn void exit_child(void) {
    fflush(NULL);
#ifdef __SANITIZE_ADDRESS__
    if (__lsan_do_recoverable_leak_check() != 0)
        _exit(1);
#endif
    _exit(0);
}

static _Noreturn void run_child(const gg_pool *pool, int task, pid_t parent, int socket, int printed) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(1);
    /* Ctrl-C reaches the whole process group, and must not look like a crash. The signal is blocked and not ignored,
     * because SimGrid installs a handler of its own. */
    sigset_t interrupt;
    sigemptyset(&interrupt);
    sigaddset(&interrupt, SIGINT);
    sigprocmask(SIG_BLOCK, &interrupt, NULL);
    signal(SIGTERM, SIG_DFL);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    if (printed >= 0) {
        dup2(printed, STDOUT_FILENO);
        dup2(printed, STDERR_FILENO);
    }
    parent_socket = socket;
    pool->work(pool->context, task, socket);
    exit_child();
}

void gg_pool_fail_task(const char *failure) {
    if (parent_socket < 0)
        return;
    g_autoptr(GString) stream = g_string_new(NULL);
    gg_wire_pack(stream, FAILURE_FRAME, GG_NO_RUN, NULL, failure, strlen(failure));
    gg_wire_send(parent_socket, stream);
    _exit(1);
}

static void close_channel(struct pollfd *channel) {
    if (channel->fd >= 0)
        close(channel->fd);
    channel->fd = -1;
}

static bool start_child(pool_state *state, slot *child) {
    int sockets[2] = {-1, -1}, printed[2] = {-1, -1};
    pid_t parent = getpid();
    fflush(NULL);
    bool connected = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) == 0 &&
                     (!state->pool->on_print || pipe2(printed, O_CLOEXEC) == 0);
    pid_t process = connected ? fork() : -1;
    if (process == 0)
        run_child(state->pool, state->started, parent, sockets[1], printed[1]);
    int cause = errno;
    close_channel(&(struct pollfd){sockets[1]});
    close_channel(&(struct pollfd){printed[1]});
    child->channels[FRAMES] = (struct pollfd){sockets[0], POLLIN, 0};
    child->channels[PRINTED] = (struct pollfd){printed[0], POLLIN, 0};
    if (process < 0) {
        close_channel(&child->channels[FRAMES]);
        close_channel(&child->channels[PRINTED]);
        errno = cause;
        return false;
    }
    child->process = process;
    child->task = state->started++;
    child->out_of_memory = false;
    g_string_truncate(child->stream, 0);
    g_string_truncate(child->last_output, 0);
    return true;
}

/* Waits for the child, frees its slot and returns its status. */
static int wait_for(slot *child) {
    int status = 0;
    while (waitpid(child->process, &status, 0) < 0 && errno == EINTR)
        continue;
    close_channel(&child->channels[FRAMES]);
    close_channel(&child->channels[PRINTED]);
    child->process = 0;
    return status;
}

static void read_frames(pool_state *state, slot *child) {
    const gg_pool *pool = state->pool;
    if (!gg_wire_receive(child->channels[FRAMES].fd, child->stream))
        close_channel(&child->channels[FRAMES]);
    size_t position = 0;
    for (gg_wire_frame frame; gg_wire_unpack(child->stream, &position, &frame);)
        if (frame.kind == FAILURE_FRAME)
            child->failure = g_strdup(frame.data);
        else
            state->stopped |= pool->on_frame && !pool->on_frame(pool->context, child->task, &frame);
    g_string_erase(child->stream, 0, (gssize)position);
}

/* GLib, the C++ runtime, SimGrid, OpenBLAS and the C library each abort with a phrase of their own. */
static bool reports_lack_of_memory(const char *text) {
    static const char *const phrases[] = {GG_GLIB_OUT_OF_MEMORY, "bad_alloc", "emory allocation", "allocate memory"};
    for (size_t i = 0; i < G_N_ELEMENTS(phrases); i++)
        if (strstr(text, phrases[i]))
            return true;
    return false;
}

static void read_printed(pool_state *state, slot *child) {
    GString *output = child->last_output;
    size_t before = output->len;
    if (!gg_wire_receive(child->channels[PRINTED].fd, output)) {
        close_channel(&child->channels[PRINTED]);
        return;
    }
    state->stopped |=
        !state->pool->on_print(state->pool->context, child->task, output->str + before, output->len - before);
    child->out_of_memory |= reports_lack_of_memory(output->str);
    if (output->len > LAST_OUTPUT_BYTES)
        g_string_erase(output, 0, (gssize)(output->len - LAST_OUTPUT_BYTES));
}

static char *describe_failure(const slot *child, int status) {
    if (child->out_of_memory)
        return g_strdup("it " GG_OUT_OF_MEMORY);
    GString *cause = g_string_new(NULL);
    if (!WIFSIGNALED(status))
        g_string_printf(cause, "its process ended with status %d", WEXITSTATUS(status));
    else
        g_string_printf(cause, "its process was ended by signal %d (%s)%s", WTERMSIG(status),
                        sigdescr_np(WTERMSIG(status)) ?: "unnamed",
                        WTERMSIG(status) == SIGKILL ? "; if memory ran out, use fewer jobs" : "");
    g_autofree char *last = g_strstrip(g_strdelimit(g_utf8_make_valid(child->last_output->str, -1), "\n\r\t\033", ' '));
    if (*last)
        g_string_append_printf(cause, "; it last printed: %s", last);
    return g_string_free(cause, FALSE);
}

static void finish_child(pool_state *state, slot *child) {
    const gg_pool *pool = state->pool;
    int status = wait_for(child);
    state->done++;
    g_autofree char *failure = child->failure ? g_steal_pointer(&child->failure)
                               : status == 0  ? NULL
                                              : describe_failure(child, status);
    state->stopped |= pool->on_exit && !pool->on_exit(pool->context, child->task, failure);
}

static void tick(pool_state *state) {
    state->stopped |= state->pool->on_tick && !state->pool->on_tick(state->pool->context);
}

/* Where processes or descriptors run out, the children that did start carry on. */
static bool fill_slots(pool_state *state, gg_error *error) {
    for (int i = 0; i < state->size && state->started < state->pool->tasks; i++)
        if (!state->slots[i].process && !start_child(state, &state->slots[i]))
            return state->started > state->done ||
                   gg_fail(error, GG_FAILURE, "cannot start a process: %s", g_strerror(errno));
    return true;
}

bool gg_pool_run(const gg_pool *pool, gg_error *error) {
    pool_state state = {.pool = pool, .size = MIN(gg_pool_jobs(pool->jobs), pool->tasks)};
    g_autoptr(gg_arena) arena = gg_arena_new();
    slot *slots = state.slots = GG_ARENA_NEW(arena, slot, state.size);
    struct pollfd *channels = GG_ARENA_NEW(arena, struct pollfd, CHANNELS * state.size);
    for (int i = 0; i < state.size; i++) {
        slots[i] = (slot){.channels = channels + CHANNELS * i, .stream = g_string_new(NULL), g_string_new(NULL)};
        slots[i].channels[FRAMES].fd = slots[i].channels[PRINTED].fd = -1;
    }
    tick(&state);
    gint64 ticked_us = g_get_monotonic_time();
    bool able = true;
    while (state.done < pool->tasks && !state.stopped && (able = fill_slots(&state, error))) {
        int ready = poll(channels, (nfds_t)CHANNELS * state.size, TICK_MS);
        for (slot *child = slots; ready > 0 && child < slots + state.size; child++) {
            if (child->channels[FRAMES].revents)
                read_frames(&state, child);
            if (child->channels[PRINTED].revents)
                read_printed(&state, child);
            if (child->process && child->channels[FRAMES].fd < 0 && child->channels[PRINTED].fd < 0)
                finish_child(&state, child);
        }
        if (ready <= 0 || state.done == pool->tasks || g_get_monotonic_time() - ticked_us >= TICK_MS * 1000) {
            tick(&state);
            ticked_us = g_get_monotonic_time();
        }
    }
    for (slot *child = slots; child < slots + state.size; child++) {
        if (child->process) {
            kill(child->process, SIGKILL);
            wait_for(child);
        }
        g_free(child->failure);
        g_string_free(child->stream, TRUE);
        g_string_free(child->last_output, TRUE);
    }
    return able;
}
