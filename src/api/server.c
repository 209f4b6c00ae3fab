/* Serving requests. */
#include <cblas.h>
#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <poll.h>
#include <signal.h>
#include <unistd.h>

#include "api/helper/helper.h"
#include "api/plugins.h"
#include "api/request.h"
#include "base/error.h"
#include "design/design.h"
#include "process/pool.h"
#include "study/study.h"

static bool answer(json_t *facts, gg_sink *sink) {
    if (!facts)
        return false;
    gg_sink_answer(sink, facts);
    json_decref(facts);
    return true;
}

bool gg_request_serve(const gg_request *request, gg_sink *sink, gg_error *error) {
    gg_study study = {
        .options = request->options, .samples = request->samples, .sink = sink, .plugin_of = gg_plugin_of};
    if (request->verb == GG_REPORT)
        return gg_study_report(&study, error);
    if (request->verb == GG_COMPARE)
        return gg_study_compare(&study, request->sources, error);
    study.root = request->scenario->root;
    study.name = request->scenario->name;
    study.plugins = request->scenario->plugins;
    study.simgrid = request->scenario->simgrid;
    if (!gg_plugins_load(study.plugins, error))
        return false;
    switch (request->verb) {
    case GG_CHECK:
        return answer(gg_study_check(&study, error), sink);
    case GG_RUN:
        return gg_study_run(&study, error);
    case GG_DESIGN:
        return answer(gg_study_design(&study, request->design, error), sink);
    case GG_MERGE:
        return gg_study_merge(&study, request->sources, error);
    case GG_EXPORT:
        return gg_study_export(&study, error);
    default:
        return answer(gg_study_catalog(), sink);
    }
}

static int caller_socket;

/* The caller sends nothing until it has the outcome, so a readable socket means that it has cancelled or died. */
static bool tell_caller(void *context, const gg_wire_frame *frame) {
    GString *stream = context;
    gg_wire_pack(stream, frame->kind, frame->run, NULL, frame->data, frame->size);
    return gg_wire_send(caller_socket, stream) && poll(&(struct pollfd){caller_socket, POLLIN, 0}, 1, 0) <= 0;
}

static bool receive_request(gg_request *request, gg_scenario *scenario, GPtrArray *sources, gg_error *error) {
    g_autoptr(GString) stream = g_string_new(NULL);
    const char *folder = NULL, *rank_by = NULL;
    gg_wire_frame frame;
    for (size_t position = 0; gg_wire_receive(caller_socket, stream);)
        while (gg_wire_unpack(stream, &position, &frame)) {
            if (frame.kind == GG_PART_LAST) {
                memcpy(request, frame.data, sizeof *request);
                request->options.folder = folder;
                request->options.rank_by = rank_by;
                request->scenario = scenario;
                request->sources = sources;
                return true;
            }
            if (frame.kind == GG_PART_CURRENT && chdir(frame.data) != 0)
                gg_fail(error, GG_FAILURE, "cannot work in %s: %s", frame.data, g_strerror(errno));
            else if (frame.kind == GG_PART_CURRENT)
                continue;
            else if (frame.kind == GG_PART_FOLDER)
                folder = gg_arena_printf(scenario->arena, "%s", frame.data);
            else if (frame.kind == GG_PART_RANK_BY)
                rank_by = gg_arena_printf(scenario->arena, "%s", frame.data);
            else if (frame.kind == GG_PART_SOURCE)
                g_ptr_array_add(sources, gg_arena_printf(scenario->arena, "%s", frame.data));
            else if (!gg_scenario_follow(scenario, &frame, error))
                return false;
        }
    return false;
}

/* The outcome is the last frame of a request. */
static void send_outcome(const gg_error *outcome) {
    g_autoptr(GString) stream = g_string_new(NULL);
    tell_caller(stream, &(gg_wire_frame){GG_NOTICE_OUTCOME, GG_NO_RUN, (const char *)outcome, sizeof *outcome});
}

void gg_python_abort(gg_code code, const char *cause) {
    gg_pool_fail_task(cause);
    gg_error error = {0};
    gg_fail(&error, code, "%s", cause);
    send_outcome(&error);
    _exit((int)code);
}

/* A study of one run is set up in this process. */
static void on_fatal_error(const char *domain, GLogLevelFlags level, const char *message, void *unused) {
    if (strstr(message, GG_GLIB_OUT_OF_MEMORY))
        gg_python_abort(GG_FAILURE, "it " GG_OUT_OF_MEMORY);
    g_log_default_handler(domain, level, message, unused);
}

/* Runs the plug-ins that are scripts, and leaves the shared objects. */
static void load_scripts(gg_scenario *scenario, gg_script_loader load) {
    load("");
    for (guint i = 0; i < scenario->plugins->len;)
        if (gg_plugin_is_script(scenario->plugins->pdata[i]))
            load(g_ptr_array_steal_index(scenario->plugins, i));
        else
            i++;
}

/* Returns false if no request came. */
static bool serve_next(gg_script_loader load) {
    g_autoptr(gg_scenario) scenario = gg_scenario_new();
    g_autoptr(GPtrArray) sources = g_ptr_array_new();
    g_autoptr(GString) stream = g_string_new(NULL);
    gg_request request;
    gg_error error = {0};
    if (!receive_request(&request, scenario, sources, &error))
        return false;
    if (load)
        load_scripts(scenario, load);
    if (!error.code)
        gg_request_serve(&request, &(gg_sink){tell_caller, stream}, &error);
    send_outcome(&error);
    return true;
}

static bool become_helper(int socket) {
    caller_socket = socket;
    signal(SIGXFSZ, SIG_IGN);
    g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, on_fatal_error, NULL);
    return fcntl(socket, F_SETFD, FD_CLOEXEC) == 0;
}

int gg_helper_main(void) {
    if (!become_helper(GG_HELPER_SOCKET))
        return GG_FAILURE;
    /* While it waits, it holds neither the caller's folder nor the last study's memory. */
    while (serve_next(NULL) && chdir("/") == 0)
        malloc_trim(0);
    return GG_OK;
}

int gg_python_serve(int socket, gg_script_loader prepare) {
    /* Python is not linked with process/startup/one_thread.c, and has loaded OpenBLAS already. */
    openblas_set_num_threads(1);
    return become_helper(socket) && serve_next(prepare) ? GG_OK : GG_FAILURE;
}
