/* Serving requests. */
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <unistd.h>

#include "api/helper/helper.h"
#include "api/plugins.h"
#include "api/request.h"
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
    case GG_MERGE:
        return gg_study_merge(&study, request->sources, error);
    case GG_EXPORT:
        return gg_study_export(&study, error);
    default:
        return answer(gg_study_catalog(), sink);
    }
}

/* The caller sends nothing after its request, so a readable socket means that it has cancelled or died. */
static bool tell_caller(void *context, const gg_wire_frame *frame) {
    GString *stream = context;
    gg_wire_pack(stream, frame->kind, frame->run, NULL, frame->data, frame->size);
    return gg_wire_send(GG_HELPER_SOCKET, stream) && poll(&(struct pollfd){GG_HELPER_SOCKET, POLLIN, 0}, 1, 0) <= 0;
}

static bool receive_request(gg_request *request, gg_scenario *scenario, GPtrArray *sources, gg_error *error) {
    g_autoptr(GString) stream = g_string_new(NULL);
    const char *folder = NULL;
    gg_wire_frame frame;
    for (size_t position = 0; gg_wire_receive(GG_HELPER_SOCKET, stream);)
        while (gg_wire_unpack(stream, &position, &frame)) {
            if (frame.kind == GG_PART_LAST) {
                memcpy(request, frame.data, sizeof *request);
                request->options.folder = folder;
                request->scenario = scenario;
                request->sources = sources;
                return true;
            }
            if (frame.kind == GG_PART_FOLDER)
                folder = gg_arena_printf(scenario->arena, "%s", frame.data);
            else if (frame.kind == GG_PART_SOURCE)
                g_ptr_array_add(sources, gg_arena_printf(scenario->arena, "%s", frame.data));
            else if (!gg_scenario_follow(scenario, &frame, error))
                return false;
        }
    return false;
}

/* A study of one run is set up in this process. A worker leaves the message to its pool. */
static void on_fatal_error(const char *domain, GLogLevelFlags level, const char *message, void *helper_process) {
    if (getpid() == GPOINTER_TO_INT(helper_process) && strstr(message, GG_GLIB_OUT_OF_MEMORY)) {
        gg_sink_emit(&(gg_sink){tell_caller, g_string_new(NULL)}, GG_NOTICE_OUTCOME, GG_NO_RUN, NULL,
                     &(gg_error){GG_FAILURE, "gossipgrid " GG_OUT_OF_MEMORY}, sizeof(gg_error));
        _exit(GG_FAILURE);
    }
    g_log_default_handler(domain, level, message, NULL);
}

int gg_helper_main(void) {
    if (fcntl(GG_HELPER_SOCKET, F_SETFD, FD_CLOEXEC) != 0)
        return GG_FAILURE;
    signal(SIGXFSZ, SIG_IGN);
    g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, on_fatal_error, GINT_TO_POINTER(getpid()));
    g_autoptr(gg_scenario) scenario = gg_scenario_new();
    g_autoptr(GPtrArray) sources = g_ptr_array_new();
    g_autoptr(GString) stream = g_string_new(NULL);
    gg_sink sink = {tell_caller, stream, false};
    gg_request request;
    gg_error error = {0};
    if (!receive_request(&request, scenario, sources, &error))
        return GG_FAILURE;
    gg_request_serve(&request, &sink, &error);
    gg_sink_emit(&sink, GG_NOTICE_OUTCOME, GG_NO_RUN, NULL, &error, sizeof error);
    return GG_OK;
}
