/* Carrying out a study's runs. */
#include <malloc.h>

#include "base/error.h"
#include "study/pool.h"
#include "study/resolve.h"
#include "study/summary.h"
#include "study/worker.h"

typedef struct {
    gg_batch batch;
    gg_summary *summary;
    GArray *due; /* of int: the run of each task */
    bool *ended; /* per task */
    bool afresh; /* do even the runs that the folder has */
    gg_error *error;
} campaign;

static bool take(campaign *all, const gg_event *event) {
    if (event->type == GG_EVENT_OUTCOME) {
        gg_error cause;
        memcpy(&cause, event->data, sizeof cause);
        return gg_fail(all->error, cause.code, "%s", cause.message);
    }
    if (event->type != GG_EVENT_ROW)
        gg_sink_emit(all->batch.study->sink, event->type, event->run, NULL, event->data, event->size);
    else if (all->batch.folder)
        gg_summary_add_row(all->summary, event->run, event->data, event->size);
    return true;
}

static bool take_all(campaign *all, const GString *stream) {
    gg_event event;
    for (size_t position = 0; gg_event_unpack(stream, &position, &event);)
        if (!take(all, &event))
            return false;
    return true;
}

/* Announces the run if the folder has it. A failed run is tried again. */
static bool find_stored(const campaign *all, int run, GString *stream) {
    g_autoptr(json_t) result = all->afresh ? NULL : gg_run_read(all->batch.study->options.folder, run);
    bool found = result && !gg_run_failed(result);
    if (found)
        gg_result_announce(result, run, stream);
    return found;
}

static void work(void *context, int task, int socket) {
    const campaign *all = context;
    int run = g_array_index(all->due, int, task);
    g_autoptr(GString) stream = g_string_new(NULL);
    if (find_stored(all, run, stream)) /* another command has done it meanwhile */
        gg_stream_send(socket, stream);
    else
        gg_worker_run(&all->batch, run, socket);
}

static bool hear(void *context, int task, const gg_event *event) {
    campaign *all = context;
    all->ended[task] |= event->type == GG_EVENT_ENDED;
    return take(all, &(gg_event){event->type, g_array_index(all->due, int, task), event->data, event->size});
}

static bool mourn(void *context, int task, const char *cause) {
    campaign *all = context;
    if (all->error->code)
        return false;
    all->ended[task] = true;
    g_autoptr(GString) stream = g_string_new(NULL);
    gg_worker_fail(&all->batch, g_array_index(all->due, int, task), cause, stream);
    return take_all(all, stream);
}

static bool is_selected(const gg_options *options, int run) {
    return options->single ? run == options->run
                           : options->shards == 0 || run % options->shards == options->shard % options->shards;
}

static bool run_all(campaign *all) {
    const gg_study *study = all->batch.study;
    g_autoptr(GArray) due = all->due = g_array_new(FALSE, FALSE, sizeof(int));
    int selected = 0;
    for (int run = 0; run < all->batch.survey->plan->runs; run++) {
        if (!is_selected(&study->options, run))
            continue;
        selected++;
        g_autoptr(GString) stream = g_string_new(NULL);
        if (find_stored(all, run, stream))
            take_all(all, stream);
        else
            g_array_append_val(due, run);
    }
    int tasks = (int)due->len;
    if (tasks < selected)
        gg_sink_note(study->sink, "%s already holds %d of these %d runs", study->options.folder, selected - tasks,
                     selected);
    g_autofree bool *ended = all->ended = g_new0(bool, tasks);
    all->batch.one_run = selected == 1;
    gg_pool pool = {tasks, study->options.jobs, GG_STAGE_RUNNING, tasks, study->sink, all, work, hear, mourn};
    if (!gg_pool_run(&pool, all->error))
        return false;
    for (int task = 0; task < tasks && !all->error->code && !study->sink->cancelled; task++)
        if (!ended[task])
            mourn(all, task, "its process ended before the run did");
    return !all->error->code;
}

static bool check_shard(const gg_options *options, gg_error *error) {
    if (options->shards < 0 || options->shard < 0 || options->shard > options->shards)
        return gg_fail(error, GG_BAD_INPUT,
                       "there is no shard %d of %d; number N shards from 1 to N, or from 0 to N - 1", options->shard,
                       options->shards);
    return !(options->shards && options->single) || gg_fail(error, GG_BAD_INPUT, "choose one run or a shard, not both");
}

/* A resolved scenario keeps the name of the study that it repeats. */
static char *name_of(const gg_study *study, const char *fingerprint) {
    g_autoptr(json_t) beside =
        strcmp(study->name, "scenario") == 0 ? gg_manifest_read(study->root->folder, &(gg_error){0}) : NULL;
    const char *name = json_string_value(json_object_get(beside, "name"));
    bool repeats = name && g_strcmp0(json_string_value(json_object_get(beside, "fingerprint")), fingerprint) == 0;
    return g_utf8_make_valid(repeats ? name : study->name, -1);
}

bool gg_study_run(const gg_study *study, gg_error *error) {
    g_autoptr(gg_survey) survey = check_shard(&study->options, error) ? gg_survey_take(study, error) : NULL;
    if (!survey)
        return false;
    g_autofree char *inputs_state = gg_inputs_state(survey->inputs);
    gg_resolved resolved;
    if (!gg_resolve(study, survey, &resolved, error))
        return false;
    g_autofree char *name = name_of(study, resolved.fingerprint);
    g_autofree char *build = gg_build_identity();
    g_autoptr(json_t) manifest = json_pack("{si ss ss ss ss}", "format", GG_FOLDER_FORMAT, "gossipgrid", GG_VERSION,
                                           "build", build, "name", name, "fingerprint", resolved.fingerprint);
    gg_survey_describe(survey, manifest);

    g_autoptr(gg_folder) folder = NULL;
    if (!study->options.folder) {
        g_autofree char *json = json_dumps(manifest, JSON_COMPACT);
        gg_sink_emit(study->sink, GG_EVENT_ANSWER, GG_NO_RUN, NULL, json, strlen(json));
    } else if (!(folder = gg_folder_open(study, manifest, resolved.yaml, survey->inputs, error))) {
        return false;
    }
    /* Each fork costs in proportion to the memory in use. */
    g_clear_pointer(&manifest, json_decref);
    malloc_trim(0);

    g_autoptr(gg_summary) summary = gg_summary_new(survey->plan->runs);
    /* SimGrid's options ask for logs or traces, which a stored run would not give. */
    campaign all = {.batch = {study, survey, folder, inputs_state},
                    .summary = summary,
                    .afresh = !folder || study->options.single || study->simgrid->len > 0,
                    .error = error};
    return run_all(&all) && (!folder || gg_summary_conclude(summary, study, folder, error));
}
