#include "study/pool.h"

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

#include "base/arena.h"
#include "base/child.h"
#include "base/error.h"

enum { MAX_JOBS = 480 /* two descriptors each, of the usual 1,024 */, TICK_MS = 100, LAST_WORDS_BYTES = 400 };
enum { EVENTS, PRINTED, CHANNELS };

typedef struct {
    pid_t process; /* 0 when the place is free */
    int task;
    double fraction;
    struct pollfd *channels;
    GString *stream, *last_words;
} worker;

typedef struct {
    const gg_pool *pool;
    worker *workers;
    int size, started, done;
    bool stopped;
} crew;

int gg_pool_jobs(int jobs) {
    cpu_set_t allowed;
    if (jobs <= 0)
        jobs = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : (int)g_get_num_processors();
    return MIN(jobs, MAX_JOBS);
}

static _Noreturn void serve(const gg_pool *pool, int task, pid_t parent, int socket, int printed) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(1);
    /* Ctrl-C reaches the whole group, and must not look like a crash. SimGrid would replace SIG_IGN. */
    sigset_t interrupt;
    sigemptyset(&interrupt);
    sigaddset(&interrupt, SIGINT);
    sigprocmask(SIG_BLOCK, &interrupt, NULL);
    signal(SIGTERM, SIG_DFL);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    dup2(printed, STDOUT_FILENO);
    dup2(printed, STDERR_FILENO);
    pool->work(pool->context, task, socket);
    gg_child_exit(0);
}

static void close_channel(struct pollfd *channel) {
    if (channel->fd >= 0)
        close(channel->fd);
    channel->fd = -1;
}

static bool start(crew *all, worker *one) {
    int sockets[2] = {-1, -1}, printed[2] = {-1, -1};
    pid_t parent = getpid();
    fflush(NULL);
    bool connected = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) == 0 && pipe2(printed, O_CLOEXEC) == 0;
    pid_t process = connected ? fork() : -1;
    if (process == 0)
        serve(all->pool, all->started, parent, sockets[1], printed[1]);
    int cause = errno;
    close_channel(&(struct pollfd){sockets[1]});
    close_channel(&(struct pollfd){printed[1]});
    one->channels[EVENTS] = (struct pollfd){sockets[0], POLLIN, 0};
    one->channels[PRINTED] = (struct pollfd){printed[0], POLLIN, 0};
    if (process < 0) {
        close_channel(&one->channels[EVENTS]);
        close_channel(&one->channels[PRINTED]);
        errno = cause;
        return false;
    }
    one->process = process;
    one->task = all->started++;
    g_string_truncate(one->stream, 0);
    g_string_truncate(one->last_words, 0);
    return true;
}

static int reap(worker *one) {
    int status = 0;
    while (waitpid(one->process, &status, 0) < 0 && errno == EINTR)
        continue;
    close_channel(&one->channels[EVENTS]);
    close_channel(&one->channels[PRINTED]);
    one->process = 0;
    one->fraction = 0;
    return status;
}

static void hear_events(crew *all, worker *one) {
    if (!gg_stream_receive(one->channels[EVENTS].fd, one->stream))
        close_channel(&one->channels[EVENTS]);
    size_t position = 0;
    for (gg_event event; gg_event_unpack(one->stream, &position, &event);)
        if (event.type == GG_EVENT_FRACTION)
            memcpy(&one->fraction, event.data, sizeof one->fraction);
        else
            all->stopped |= !all->pool->hear(all->pool->context, one->task, &event);
    g_string_erase(one->stream, 0, (gssize)position);
}

static void hear_printed(crew *all, worker *one) {
    GString *words = one->last_words;
    size_t before = words->len;
    if (!gg_stream_receive(one->channels[PRINTED].fd, words)) {
        close_channel(&one->channels[PRINTED]);
        return;
    }
    gg_event event = {GG_EVENT_LOG, GG_NO_RUN, words->str + before, words->len - before};
    all->stopped |= !all->pool->hear(all->pool->context, one->task, &event);
    if (words->len > LAST_WORDS_BYTES)
        g_string_erase(words, 0, (gssize)(words->len - LAST_WORDS_BYTES));
}

static void finish(crew *all, worker *one) {
    int status = reap(one);
    all->done++;
    if (status == 0)
        return;
    g_autoptr(GString) cause = g_string_new(NULL);
    if (!WIFSIGNALED(status))
        g_string_printf(cause, "its process ended with status %d", WEXITSTATUS(status));
    else
        g_string_printf(cause, "its process was ended by signal %d (%s)%s", WTERMSIG(status),
                        sigdescr_np(WTERMSIG(status)) ?: "unnamed",
                        WTERMSIG(status) == SIGKILL ? "; if memory ran out, use fewer jobs" : "");
    g_autofree char *words = g_strstrip(g_strdelimit(g_utf8_make_valid(one->last_words->str, -1), "\n\r\t\033", ' '));
    if (*words)
        g_string_append_printf(cause, "; it last printed: %s", words);
    all->stopped |= !all->pool->mourn(all->pool->context, one->task, cause->str);
}

static void tell_progress(const crew *all) {
    const gg_pool *pool = all->pool;
    double done = all->done;
    for (int i = 0; i < all->size; i++)
        done += all->workers[i].fraction;
    int runs_done = (int)((int64_t)pool->runs * all->done / MAX(pool->tasks, 1));
    gg_sink_progress(pool->sink,
                     (gg_progress){pool->stage, pool->runs, runs_done, pool->tasks ? done / pool->tasks : 1});
}

/* Where processes or descriptors run out, the workers that did start carry on. */
static bool fill_places(crew *all, gg_error *error) {
    for (int i = 0; i < all->size && all->started < all->pool->tasks; i++)
        if (!all->workers[i].process && !start(all, &all->workers[i]))
            return all->started > all->done ||
                   gg_fail(error, GG_FAILURE, "cannot start a process: %s", g_strerror(errno));
    return true;
}

bool gg_pool_run(const gg_pool *pool, gg_error *error) {
    crew all = {.pool = pool, .size = MIN(gg_pool_jobs(pool->jobs), pool->tasks)};
    g_autoptr(gg_arena) arena = gg_arena_new();
    worker *workers = all.workers = GG_ARENA_NEW(arena, worker, all.size);
    struct pollfd *channels = GG_ARENA_NEW(arena, struct pollfd, CHANNELS * all.size);
    for (int i = 0; i < all.size; i++) {
        workers[i] = (worker){.channels = channels + CHANNELS * i, .stream = g_string_new(NULL), g_string_new(NULL)};
        workers[i].channels[EVENTS].fd = workers[i].channels[PRINTED].fd = -1;
    }
    tell_progress(&all);
    gint64 told_us = g_get_monotonic_time();
    bool able = true;
    while (all.done < pool->tasks && !all.stopped && !pool->sink->cancelled && (able = fill_places(&all, error))) {
        int ready = poll(channels, (nfds_t)CHANNELS * all.size, TICK_MS);
        for (worker *one = workers; ready > 0 && one < workers + all.size; one++) {
            if (one->channels[EVENTS].revents)
                hear_events(&all, one);
            if (one->channels[PRINTED].revents)
                hear_printed(&all, one);
            if (one->process && one->channels[EVENTS].fd < 0 && one->channels[PRINTED].fd < 0)
                finish(&all, one);
        }
        if (ready <= 0 || all.done == pool->tasks || g_get_monotonic_time() - told_us >= TICK_MS * 1000) {
            tell_progress(&all);
            told_us = g_get_monotonic_time();
        }
    }
    for (worker *one = workers; one < workers + all.size; one++) {
        if (one->process) {
            kill(one->process, SIGKILL);
            reap(one);
        }
        g_string_free(one->stream, TRUE);
        g_string_free(one->last_words, TRUE);
    }
    return able;
}
