/* The public functions that make a request, and the way from its notices to the caller's observer. */
#include <stdatomic.h>

#include "api/request.h"
#include "api/results.h"
#include "base/error.h"
#include "study/study.h"

static atomic_bool may_fork;

void gg_allow_fork(void) {
    may_fork = true;
}

typedef struct {
    gg_observer observer;
    bool cancelled;
    json_t *answer;
    gg_store **store; /* for a run without a folder: its answer is the manifest, and its files follow */
} listener;

static bool show_samples(const gg_observer *observer, const gg_wire_frame *frame) {
    gg_sample sample;
    for (size_t at = 0; at < frame->size; at += sizeof sample)
        if (!observer->on_sample(observer->context, frame->run, memcpy(&sample, frame->data + at, sizeof sample)))
            return false;
    return true;
}

static bool show(const gg_observer *observer, const gg_wire_frame *frame) {
    gg_progress progress;
    if (frame->kind == GG_NOTICE_SAMPLES && observer->on_sample)
        return show_samples(observer, frame);
    if (frame->kind == GG_NOTICE_ENDED && observer->on_run)
        return observer->on_run(observer->context, frame->run, frame->data, gg_wire_next(frame->data));
    if (frame->kind == GG_NOTICE_PROGRESS && observer->on_progress)
        return observer->on_progress(observer->context, memcpy(&progress, frame->data, sizeof progress));
    if (frame->kind == GG_NOTICE_NOTE && observer->on_note)
        observer->on_note(observer->context, frame->data);
    if (frame->kind == GG_NOTICE_LOG && observer->on_log)
        observer->on_log(observer->context, frame->run, frame->data);
    return true;
}

static bool take(void *context, const gg_wire_frame *frame) {
    listener *caller = context;
    if (frame->kind == GG_NOTICE_ANSWER && caller->store) {
        *caller->store = gg_store_new(gg_manifest_new(json_loadb(frame->data, frame->size, 0, NULL)));
    } else if (frame->kind == GG_NOTICE_ANSWER) {
        caller->answer = json_loadb(frame->data, frame->size, 0, NULL);
    } else if (frame->kind == GG_NOTICE_FILE) {
        const char *text = gg_wire_next(frame->data);
        gg_store_keep(*caller->store, frame->run, frame->data, text, gg_wire_rest(frame, text));
    } else if (!caller->cancelled) {
        caller->cancelled = !show(&caller->observer, frame);
    }
    return !caller->cancelled;
}

/* `answer` receives the request's facts, if it has any and succeeds. */
static bool ask(gg_request request, const gg_options *options, gg_store **store, json_t **answer, gg_error *error) {
    if (options)
        request.options = *options;
    request.samples = request.options.observer.on_sample != NULL;
    bool needs_folder =
        request.verb == GG_EXPORT || request.verb == GG_REPORT || request.verb == GG_MERGE || request.verb == GG_DESIGN;
    bool needs_scenario = request.verb != GG_REPORT && request.verb != GG_COMPARE;
    if ((needs_scenario && !gg_given(request.scenario, "the scenario", error)) ||
        (needs_folder && !gg_given(request.options.folder, "the folder", error)))
        return false;
    if (request.options.folder && !*request.options.folder)
        return gg_fail(error, GG_BAD_INPUT, "the folder's name is empty; write . for the current folder");
    if (request.options.jobs < 0)
        return gg_fail(error, GG_BAD_INPUT, "jobs is %d; it must be at least 1, or 0 for one per core",
                       request.options.jobs);
    listener caller = {.observer = request.options.observer, .store = store};
    gg_sink sink = {take, &caller, false};
    bool served = may_fork && !gg_request_needs_python(&request) ? gg_request_serve(&request, &sink, error)
                                                                 : gg_request_delegate(&request, &sink, error);
    if (served && answer)
        *answer = caller.answer;
    else
        json_decref(caller.answer);
    return served;
}

gg_facts *gg_check(const gg_scenario *scenario, const gg_options *options, gg_error *error) {
    GG_FRESH(error);
    json_t *facts = NULL;
    ask((gg_request){GG_CHECK, .scenario = scenario}, options, NULL, &facts, error);
    return (gg_facts *)facts;
}

gg_facts *gg_catalog(const gg_scenario *scenario, gg_error *error) {
    GG_FRESH(error);
    json_t *facts = NULL;
    ask((gg_request){GG_CATALOG, .scenario = scenario}, NULL, NULL, &facts, error);
    return (gg_facts *)facts;
}

gg_results *gg_run(const gg_scenario *scenario, const gg_options *options, gg_error *error) {
    GG_FRESH(error);
    g_autoptr(gg_store) store = NULL;
    if (!ask((gg_request){GG_RUN, .scenario = scenario}, options, &store, NULL, error))
        return NULL;
    return options && options->folder ? gg_results_open(options->folder, error)
                                      : gg_results_of_store(g_steal_pointer(&store));
}

bool gg_export(const gg_scenario *scenario, const gg_options *options, gg_error *error) {
    GG_FRESH(error);
    return ask((gg_request){GG_EXPORT, .scenario = scenario}, options, NULL, NULL, error);
}

gg_facts *gg_design(const gg_scenario *scenario, const gg_options *options, const gg_design_options *design,
                    gg_error *error) {
    GG_FRESH(error);
    json_t *facts = NULL;
    ask((gg_request){GG_DESIGN, .design = design ? *design : (gg_design_options){0}, .scenario = scenario}, options,
        NULL, &facts, error);
    return (gg_facts *)facts;
}

bool gg_report(const gg_options *options, gg_error *error) {
    GG_FRESH(error);
    return ask((gg_request){GG_REPORT}, options, NULL, NULL, error);
}

static GPtrArray *array_of(const char *const *folders) {
    GPtrArray *array = g_ptr_array_new();
    for (; folders && *folders; folders++)
        g_ptr_array_add(array, (void *)*folders);
    return array;
}

gg_results *gg_merge_with(const gg_scenario *plugins, const char *const *folders, const gg_options *options,
                          gg_error *error) {
    GG_FRESH(error);
    g_autoptr(GPtrArray) sources = array_of(folders);
    bool merged = ask((gg_request){GG_MERGE, .scenario = plugins, .sources = sources}, options, NULL, NULL, error);
    return merged && options ? gg_results_open(options->folder, error) : NULL;
}

gg_results *gg_merge(const char *const *folders, const gg_options *options, gg_error *error) {
    g_autoptr(gg_scenario) empty = gg_scenario_parse("", NULL, error);
    return gg_merge_with(empty, folders, options, error);
}

gg_results *gg_compare(const char *const *folders, const gg_options *options, gg_error *error) {
    GG_FRESH(error);
    g_autoptr(GPtrArray) sources = array_of(folders);
    if (options && options->folder && !ask((gg_request){GG_COMPARE, .sources = sources}, options, NULL, NULL, error))
        return NULL;
    gg_store *store = gg_comparison_open(sources, error);
    if (store && options)
        gg_store_rank_by(store, options->rank_by);
    return gg_results_of_store(store);
}
