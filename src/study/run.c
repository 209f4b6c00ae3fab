#include "study/run.h"

#include <malloc.h>

#include "base/error.h"
#include "process/pool.h"
#include "study/folders.h"
#include "study/resolve.h"
#include "study/worker.h"

typedef struct {
    gg_batch batch;
    gg_summary *summary;
    GArray *due;           /* of int: the run of each task */
    bool *ended;           /* per task */
    int done;              /* tasks */
    GHashTable *fractions; /* task under way -> the share of it that is done (double *) */
    bool afresh;           /* do even the runs that the folder has */
    gg_error *error;
} runner;

static bool take(runner *all, const gg_wire_frame *frame) {
    gg_sink *sink = all->batch.study->sink;
    switch ((gg_worker_frame)frame->kind) {
    case GG_WORKER_ERROR: {
        gg_error cause;
        memcpy(&cause, frame->data, sizeof cause);
        return gg_fail(all->error, cause.code, "%s", cause.message);
    }
    case GG_WORKER_RECORD:
        return gg_folder_put_records(all->batch.folder, frame->data, frame->size, all->error);
    case GG_WORKER_ROW:
        if (all->batch.folder)
            gg_summary_add_row(all->summary, frame->run, frame->data, frame->size);
        return true;
    case GG_WORKER_NOTES:
        gg_sink_notes(sink, g_string_append(gg_folder_notes(all->batch.folder), frame->data));
        return true;
    default: {
        gg_notice notice = frame->kind == GG_WORKER_SAMPLES ? GG_NOTICE_SAMPLES
                           : frame->kind == GG_WORKER_FILE  ? GG_NOTICE_FILE
                                                            : GG_NOTICE_ENDED;
        gg_sink_emit(sink, notice, frame->run, NULL, frame->data, frame->size);
        return true;
    }
    }
}

static bool take_all(runner *all, const GString *stream) {
    gg_wire_frame frame;
    for (size_t position = 0; gg_wire_unpack(stream, &position, &frame);)
        if (!take(all, &frame))
            return false;
    return true;
}

/* Announces the run if the folder has it. One that failed or has lost a file is done again. */
static bool find_stored(const runner *all, int run, GString *stream) {
    g_autoptr(json_t) result = all->afresh ? NULL : gg_store_result(all->batch.store, run, &(gg_error){0});
    bool found = result && !gg_result_failed(result) && gg_store_is_complete(all->batch.store, run);
    if (found)
        gg_result_announce(result, run, stream);
    return found;
}

static void work(void *context, int task, int socket) {
    const runner *all = context;
    int run = g_array_index(all->due, int, task);
    g_autoptr(GString) stream = g_string_new(NULL);
    if (find_stored(all, run, stream)) /* another command has done it meanwhile */
        gg_wire_send(socket, stream);
    else
        gg_worker_run(&all->batch, run, socket);
}

static bool take_frame(void *context, int task, const gg_wire_frame *frame) {
    runner *all = context;
    if (all->error->code)
        return false;
    all->ended[task] |= frame->kind == GG_WORKER_ENDED;
    if (frame->kind == GG_WORKER_FRACTION)
        g_hash_table_insert(all->fractions, GINT_TO_POINTER(task), g_memdup2(frame->data, sizeof(double)));
    else if (!take(all, frame))
        return false;
    return !all->batch.study->sink->cancelled;
}

static bool take_print(void *context, int task, const char *text, size_t length) {
    const runner *all = context;
    gg_sink_emit(all->batch.study->sink, GG_NOTICE_LOG, g_array_index(all->due, int, task), NULL, text, length);
    return !all->batch.study->sink->cancelled;
}

static bool show_progress(void *context) {
    const runner *all = context;
    double done = all->done;
    GHashTableIter under_way;
    g_hash_table_iter_init(&under_way, all->fractions);
    for (void *fraction; g_hash_table_iter_next(&under_way, NULL, &fraction);)
        done += *(double *)fraction;
    int tasks = (int)all->due->len;
    return gg_sink_progress(all->batch.study->sink,
                            (gg_progress){GG_STAGE_RUNNING, tasks, all->done, tasks ? done / tasks : 1});
}

/* A run whose process died, or ended early, is stored as failed. */
static bool take_exit(void *context, int task, const char *failure) {
    runner *all = context;
    all->done++;
    g_hash_table_remove(all->fractions, GINT_TO_POINTER(task));
    if (!failure && all->ended[task])
        return true;
    if (all->error->code)
        return false;
    g_autoptr(GString) stream = g_string_new(NULL);
    gg_worker_fail(&all->batch, g_array_index(all->due, int, task), failure ?: "its process ended before the run did",
                   stream);
    return take_all(all, stream);
}

static bool is_selected(const gg_options *options, int run) {
    return options->single ? run == options->run
                           : options->shards == 0 || run % options->shards == options->shard % options->shards;
}

static bool run_all(runner *all) {
    const gg_study *study = all->batch.study;
    g_autoptr(GArray) due = all->due = g_array_new(FALSE, FALSE, sizeof(int));
    int selected = 0;
    for (int run = 0; run < all->batch.validation->plan->runs; run++) {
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
        gg_sink_note(study->sink, "%s " GG_ALREADY_HOLDS " %d of these %d runs", study->options.folder,
                     selected - tasks, selected);
    g_autofree bool *ended = all->ended = g_new0(bool, tasks);
    all->batch.one_run = selected == 1;
    g_autoptr(GHashTable) fractions = all->fractions = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    gg_pool pool = {tasks, study->options.jobs, all, work, take_frame, take_print, take_exit, show_progress};
    return gg_pool_run(&pool, all->error) && !all->error->code;
}

/* A packed folder stays packed, since going on without the option would do all of its runs again. */
static bool wants_packing(const gg_options *options) {
    g_autoptr(gg_manifest) present = options->folder && !options->pack && !options->replace
                                         ? gg_manifest_read(options->folder, &(gg_error){0})
                                         : NULL;
    return options->folder && (options->pack || (present && present->packed));
}

bool gg_study_carry_out(const gg_study *study, const gg_validation *validation, gg_error *error) {
    g_autofree char *inputs_state = gg_inputs_state(validation->inputs);
    bool packed = wants_packing(&study->options);
    g_autoptr(gg_manifest) manifest = gg_resolve_manifest(study, validation, packed, error);
    if (!manifest)
        return false;
    g_autoptr(gg_folder) folder = NULL;
    g_autoptr(gg_store) store = NULL;
    if (study->options.folder) {
        const char *scenario = gg_resolve_scenario(validation, error);
        folder = scenario ? gg_study_claim_folder(study, manifest, scenario, validation->inputs, error) : NULL;
        if (!folder || !(store = gg_store_open(study->options.folder, error)))
            return false;
    } else {
        gg_sink_answer(study->sink, manifest->json);
    }
    /* Each fork costs in proportion to the memory in use. */
    g_clear_pointer(&manifest, gg_manifest_free);
    malloc_trim(0);

    g_autoptr(gg_summary) summary = gg_summary_new(validation->plan->runs);
    /* SimGrid's options ask for logs or traces, which a stored run would not give. */
    runner all = {.batch = {study, validation, folder, store, inputs_state, packed},
                  .summary = summary,
                  .afresh = !folder || study->options.single || study->simgrid->len > 0,
                  .error = error};
    return run_all(&all) && (!folder || gg_study_conclude(study, folder, summary, error));
}
