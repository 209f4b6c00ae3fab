/* Starting the helper, and talking to it. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "api/helper/helper.h"
#include "api/plugins.h"
#include "api/request.h"
#include "base/error.h"

enum { TICK_MS = 100, PATIENCE_TICKS = 10 };

typedef struct {
    pid_t process; /* 0 for none */
    int socket;
    pid_t parent;
    char *environment; /* that it was started with */
} helper;

static char library_path[PATH_MAX];

/* The helper that waits for the next call, if gg_keep_helper asks for one. */
static GMutex idle_lock;
static helper idle;
static bool keeps_helper;

void gg_keep_helper(void) {
    g_mutex_lock(&idle_lock);
    keeps_helper = true;
    g_mutex_unlock(&idle_lock);
}

/* At load time, since the library may have been named relative to a folder that the caller then leaves. */
__attribute__((constructor)) static void locate_library(void) {
    Dl_info library;
    if (!dladdr(library_path, &library) || !realpath(library.dli_fname, library_path))
        library_path[0] = '\0';
}

/* Returns 0 or an errno. The helper has a process group of its own, so Ctrl-C is for the caller to handle. */
static int spawn(const char *const *arguments, bool may_complain, int socket, pid_t *process) {
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, socket, GG_HELPER_SOCKET);
    for (int standard = STDIN_FILENO; standard <= (may_complain ? STDOUT_FILENO : STDERR_FILENO); standard++)
        posix_spawn_file_actions_addopen(&files, standard, "/dev/null", O_RDWR, 0);
    posix_spawn_file_actions_addclosefrom_np(&files, GG_HELPER_SOCKET + 1);
    posix_spawnattr_t attributes;
    sigset_t none, all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETPGROUP);
    int failure = posix_spawnp(process, arguments[0], &files, &attributes, (char *const *)arguments, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return failure;
}

static void send_request(const gg_request *request, const char *current, int socket) {
    g_autoptr(GString) stream = g_string_new(NULL);
    if (current)
        gg_wire_pack(stream, GG_PART_CURRENT, GG_NO_RUN, (const char *[]){current, NULL}, NULL, 0);
    if (request->scenario)
        g_string_append_len(stream, request->scenario->recipe->str, (gssize)request->scenario->recipe->len);
    for (guint i = 0; request->sources && i < request->sources->len; i++)
        gg_wire_pack(stream, GG_PART_SOURCE, GG_NO_RUN, (const char *[]){request->sources->pdata[i], NULL}, NULL, 0);
    if (request->options.folder)
        gg_wire_pack(stream, GG_PART_FOLDER, GG_NO_RUN, (const char *[]){request->options.folder, NULL}, NULL, 0);
    if (request->options.rank_by)
        gg_wire_pack(stream, GG_PART_RANK_BY, GG_NO_RUN, (const char *[]){request->options.rank_by, NULL}, NULL, 0);
    gg_wire_pack(stream, GG_PART_LAST, GG_NO_RUN, NULL, request, sizeof *request);
    gg_wire_send(socket, stream);
}

/* Waits until the helper has something to say. A set-up can be silent for long, so its progress is repeated meanwhile,
 * which lets the caller cancel. Returns false if a cancelled set-up does not end. */
static bool await_helper(int socket, gg_sink *sink, gg_progress progress) {
    for (int ticks = 0;
         progress.stage == GG_STAGE_CHECKING && poll(&(struct pollfd){socket, POLLIN, 0}, 1, TICK_MS) <= 0;) {
        if (gg_sink_progress(sink, progress))
            continue;
        shutdown(socket, SHUT_WR);
        if (++ticks == PATIENCE_TICKS)
            return false;
    }
    return true;
}

/* Returns false if the helper gave no outcome. */
static bool relay(int socket, gg_sink *sink, gg_error *outcome) {
    g_autoptr(GString) stream = g_string_new(NULL);
    gg_progress progress = {GG_STAGE_CHECKING};
    while (await_helper(socket, sink, progress) && gg_wire_receive(socket, stream)) {
        size_t position = 0;
        for (gg_wire_frame frame; gg_wire_unpack(stream, &position, &frame);) {
            if (frame.kind == GG_NOTICE_OUTCOME) {
                memcpy(outcome, frame.data, sizeof *outcome);
                return true;
            }
            if (frame.kind == GG_NOTICE_PROGRESS)
                memcpy(&progress, frame.data, sizeof progress);
            gg_sink_emit(sink, (gg_notice)frame.kind, frame.run, NULL, frame.data, frame.size);
            if (sink->cancelled)
                shutdown(socket, SHUT_WR);
        }
        g_string_erase(stream, 0, (gssize)position);
    }
    return false;
}

bool gg_request_needs_python(const gg_request *request) {
    for (guint i = 0; request->scenario && i < request->scenario->plugins->len; i++)
        if (gg_plugin_is_script(request->scenario->plugins->pdata[i]))
            return true;
    return request->scenario && request->scenario->start_helper;
}

/* Python's complaints about starting, such as a missing NumPy, go to the caller's standard error. */
static bool start_helper(const gg_request *request, helper *started, gg_error *error) {
    if (!*library_path)
        return gg_fail(error, GG_FAILURE, "cannot tell where libgossipgrid lies, and so cannot find its helper");
    int sockets[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0)
        return gg_fail(error, GG_FAILURE, "cannot make a socket: %s", g_strerror(errno));
    bool python = gg_request_needs_python(request);
    g_autofree char *folder = g_path_get_dirname(library_path);
    g_autofree char *path = g_build_filename(folder, GG_HELPER_FOLDER, python ? "python" : "helper", NULL);
    const char *arguments[] = {python ? g_getenv("GOSSIPGRID_PYTHON") ?: "python3" : path, python ? path : NULL, NULL};
    int failure;
    if (request->scenario && request->scenario->start_helper) {
        started->process = request->scenario->start_helper(sockets[1], sockets[0]);
        failure = started->process > 0 ? 0 : -started->process ?: ECHILD;
    } else {
        failure = spawn(arguments, python, sockets[1], &started->process);
    }
    close(sockets[1]);
    started->socket = sockets[0];
    started->parent = getpid();
    if (failure)
        close(sockets[0]);
    return !failure || gg_fail(error, GG_FAILURE, "cannot start %s: %s", arguments[0], g_strerror(failure));
}

/* Returns the helper's status. One that was inherited through a fork is left to its parent. */
static int dismiss(helper *one, bool by_force) {
    int status = 0;
    bool is_ours = one->parent == getpid();
    if (is_ours)
        shutdown(one->socket, SHUT_RDWR);
    if (is_ours && by_force)
        kill(one->process, SIGKILL);
    close(one->socket);
    while (is_ours && waitpid(one->process, &status, 0) < 0 && errno == EINTR)
        continue;
    g_free(one->environment);
    *one = (helper){0};
    return status;
}

/* Puts `offered` in the place of the idle helper if helpers are kept, and returns the one that is left over. */
static helper exchange_idle(helper offered) {
    g_mutex_lock(&idle_lock);
    helper left = keeps_helper ? idle : offered;
    if (keeps_helper)
        idle = offered;
    g_mutex_unlock(&idle_lock);
    return left;
}

bool gg_request_delegate(const gg_request *request, gg_sink *sink, gg_error *error) {
    g_autofree char *current = getcwd(NULL, 0), *environment = environ ? g_strjoinv("\n", environ) : NULL;
    /* Plug-ins stay loaded for good, so a helper that has any serves only once. */
    bool reusable =
        current && !(request->scenario && (request->scenario->plugins->len || request->scenario->start_helper));
    helper one = reusable ? exchange_idle((helper){0}) : (helper){0};
    if (one.process && (one.parent != getpid() || g_strcmp0(one.environment, environment) != 0 ||
                        poll(&(struct pollfd){one.socket, POLLIN, 0}, 1, 0) != 0))
        dismiss(&one, false);
    bool is_new = !one.process;
    if (is_new && !start_helper(request, &one, error))
        return false;
    if (is_new)
        one.environment = g_steal_pointer(&environment);
    send_request(request, is_new ? NULL : current, one.socket);
    bool answered = relay(one.socket, sink, error);
    if (answered && reusable && !sink->cancelled && error->code != GG_FAILURE)
        one = exchange_idle(one);
    int status = one.process ? dismiss(&one, !answered && sink->cancelled) : 0;
    if (!answered && sink->cancelled)
        return gg_fail(error, GG_FAILURE, "cancelled before any run started");
    if (!answered)
        return gg_fail(error, GG_FAILURE, "the helper process of gossipgrid ended without an answer, %s %d",
                       WIFSIGNALED(status) ? "by signal" : "with status",
                       WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status));
    return error->code == GG_OK;
}
