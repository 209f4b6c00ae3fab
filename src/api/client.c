/* Starting the helper, and talking to it. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "api/helper/helper.h"
#include "api/request.h"
#include "base/error.h"

static char library_path[PATH_MAX];

/* At load time, since the library may have been named relative to a folder that the caller then leaves. */
__attribute__((constructor)) static void locate_library(void) {
    Dl_info library;
    if (!dladdr(library_path, &library) || !realpath(library.dli_fname, library_path))
        library_path[0] = '\0';
}

/* Returns 0 or an errno. The helper has a process group of its own, so Ctrl-C is for the caller to handle. */
static int spawn(const char *path, int socket, pid_t *process) {
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, socket, GG_HELPER_SOCKET);
    for (int standard = STDIN_FILENO; standard <= STDERR_FILENO; standard++)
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
    int failure = posix_spawn(process, path, &files, &attributes, (char *[]){(char *)path, NULL}, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return failure;
}

static void send_request(const gg_request *request, int socket) {
    g_autoptr(GString) stream = g_string_new(NULL);
    if (request->scenario)
        g_string_append_len(stream, request->scenario->recipe->str, (gssize)request->scenario->recipe->len);
    for (guint i = 0; request->sources && i < request->sources->len; i++)
        gg_wire_pack(stream, GG_PART_SOURCE, GG_NO_RUN, (const char *[]){request->sources->pdata[i], NULL}, NULL, 0);
    if (request->options.folder)
        gg_wire_pack(stream, GG_PART_FOLDER, GG_NO_RUN, (const char *[]){request->options.folder, NULL}, NULL, 0);
    gg_wire_pack(stream, GG_PART_LAST, GG_NO_RUN, NULL, request, sizeof *request);
    gg_wire_send(socket, stream);
}

/* False if the helper ended without an outcome. */
static bool relay(int socket, gg_sink *sink, gg_error *outcome) {
    g_autoptr(GString) stream = g_string_new(NULL);
    while (gg_wire_receive(socket, stream)) {
        size_t position = 0;
        for (gg_wire_frame frame; gg_wire_unpack(stream, &position, &frame);) {
            if (frame.kind == GG_NOTICE_OUTCOME) {
                memcpy(outcome, frame.data, sizeof *outcome);
                return true;
            }
            gg_sink_emit(sink, (gg_notice)frame.kind, frame.run, NULL, frame.data, frame.size);
            if (sink->cancelled)
                shutdown(socket, SHUT_WR);
        }
        g_string_erase(stream, 0, (gssize)position);
    }
    return false;
}

bool gg_request_delegate(const gg_request *request, gg_sink *sink, gg_error *error) {
    g_autofree char *folder = g_path_get_dirname(library_path);
    g_autofree char *path = g_build_filename(folder, GG_HELPER, NULL);
    int sockets[2];
    if (!*library_path)
        return gg_fail(error, GG_FAILURE, "cannot tell where libgossipgrid lies, and so cannot find its helper");
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0)
        return gg_fail(error, GG_FAILURE, "cannot make a socket: %s", g_strerror(errno));
    pid_t process;
    int failure = spawn(path, sockets[1], &process), status = 0;
    close(sockets[1]);
    if (!failure)
        send_request(request, sockets[0]);
    bool answered = !failure && relay(sockets[0], sink, error);
    close(sockets[0]);
    if (failure)
        return gg_fail(error, GG_FAILURE, "cannot start %s: %s", path, g_strerror(failure));
    while (waitpid(process, &status, 0) < 0 && errno == EINTR)
        continue;
    if (!answered)
        return gg_fail(error, GG_FAILURE, "%s ended without an answer, %s %d", path,
                       WIFSIGNALED(status) ? "by signal" : "with status",
                       WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status));
    return error->code == GG_OK;
}
