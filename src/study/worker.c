#include "study/worker.h"

#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "run/simulate.h"
#include "store/summary.h"
#include "study/simgrid.h"

enum { SEND_EVERY_US = 50000, SEND_EVERY_SAMPLES = 256 };

typedef struct {
    int run, socket;
    GString *stream;
    GArray *samples; /* NULL when nobody wants them */
    gint64 sent_us;
} reporter;

char *gg_inputs_state(const GPtrArray *inputs) {
    GString *state = g_string_new(NULL);
    for (guint i = 0; i < inputs->len; i++) {
        struct stat status = {0};
        stat(inputs->pdata[i], &status);
        g_string_append_printf(state, "%lld %lld.%ld\n", (long long)status.st_size, (long long)status.st_mtim.tv_sec,
                               status.st_mtim.tv_nsec);
    }
    return g_string_free(state, FALSE);
}

static void pack_samples(reporter *out) {
    if (!out->samples || out->samples->len == 0)
        return;
    gg_wire_pack(out->stream, GG_WORKER_SAMPLES, out->run, NULL, out->samples->data,
                 out->samples->len * sizeof(gg_sample));
    g_array_set_size(out->samples, 0);
}

static void on_sample(void *context, const gg_sample *sample, double progress) {
    reporter *out = context;
    if (out->samples)
        g_array_append_vals(out->samples, sample, 1);
    gint64 now_us = g_get_monotonic_time();
    if (now_us - out->sent_us < SEND_EVERY_US && !(out->samples && out->samples->len >= SEND_EVERY_SAMPLES))
        return;
    out->sent_us = now_us;
    pack_samples(out);
    double fraction = progress > 0 ? MIN(progress, 1) : 0;
    gg_wire_pack(out->stream, GG_WORKER_FRACTION, out->run, NULL, &fraction, sizeof fraction);
    gg_wire_send(out->socket, out->stream);
}

void gg_result_complete(gg_output *output, int run, uint64_t seed) {
    json_t *result = json_pack("{si sI}", "run", run, "seed", (json_int_t)seed);
    json_object_update_missing_new(result, output->facts);
    output->facts = result;
    g_autofree char *text = gg_json_file_text(result);
    g_string_append(gg_output_open(output, GG_RESULT_FILE), text);
}

void gg_result_announce(const json_t *result, int run, GString *stream) {
    g_autoptr(GString) row = gg_row_pack(result);
    gg_wire_pack(stream, GG_WORKER_ROW, run, NULL, row->str, row->len);
    const char *texts[] = {json_string_value(json_object_get(result, "status")) ?: "failed",
                           json_string_value(json_object_get(result, "advice")) ?: "", NULL};
    gg_wire_pack(stream, GG_WORKER_ENDED, run, texts, NULL, 0);
}

/* In a packed study, a run that was asked for by its number or that has a trace of SimGrid's gets a folder. */
static bool store_in_folder(const gg_batch *batch, int run, const char *draft, gg_run_files *files, GString *stream,
                            gg_error *error) {
    const gg_plan *plan = batch->validation->plan;
    if (batch->packed && !draft && !batch->study->options.single && !gg_folder_has_run_folder(batch->folder, run)) {
        if (!gg_packed_run_is_whole(plan->cells, plan->repeats, run))
            gg_run_files_thin(files);
        g_autoptr(GString) record = g_string_new(NULL);
        if (gg_pack_encode(record, run, files)) {
            gg_wire_pack(stream, GG_WORKER_RECORD, run, NULL, record->str, record->len);
            return true;
        }
    }
    bool put = gg_folder_put_run(batch->folder, run, files, draft, error);
    GString *notes = gg_folder_notes(batch->folder);
    if (notes->len)
        gg_wire_pack(stream, GG_WORKER_NOTES, run, NULL, notes->str, notes->len);
    g_string_truncate(notes, 0);
    return put;
}

static bool store(const gg_batch *batch, int run, const char *draft, const gg_output *output, GString *stream,
                  gg_error *error) {
    g_autoptr(gg_run_files) files = gg_run_files_new();
    files->failed = gg_result_failed(output->facts);
    for (guint i = 0; i < output->files->len; i++) {
        const gg_output_file *file = output->files->pdata[i];
        if (batch->folder)
            g_array_append_vals(files->ours, &(gg_new_file){file->name, file->text->str, file->text->len}, 1);
        else
            gg_wire_pack(stream, GG_WORKER_FILE, run, (const char *[]){file->name, NULL}, file->text->str,
                         file->text->len);
    }
    if (batch->folder && !store_in_folder(batch, run, draft, files, stream, error))
        return false;
    gg_result_announce(output->facts, run, stream);
    return true;
}

static void give_up(const gg_error *error, GString *stream) {
    gg_wire_pack(stream, GG_WORKER_ERROR, GG_NO_RUN, NULL, error, sizeof *error);
}

void gg_worker_fail(const gg_batch *batch, int run, const char *cause, GString *stream) {
    /* An earlier attempt's result is worth more than this one's failure. */
    g_autoptr(json_t) earlier = batch->folder ? gg_store_result(batch->store, run, &(gg_error){0}) : NULL;
    if (earlier && !gg_result_failed(earlier)) {
        gg_wire_pack(stream, GG_WORKER_ENDED, run, (const char *[]){"failed", cause, NULL}, NULL, 0);
        return;
    }
    g_autoptr(gg_output) output = gg_output_new();
    gg_output_text(output, "status", "failed");
    gg_output_text(output, "advice", cause);
    /* The seed is read from the scenario, since building the model may be what crashed. */
    const gg_plan *plan = batch->validation->plan;
    gg_result_complete(output, run,
                       (uint64_t)(gg_plan_cell_seed(plan, run / plan->repeats) + gg_plan_seed_offset(plan, run)));
    gg_error error = {0};
    if (!store(batch, run, NULL, output, stream, &error))
        give_up(&error, stream);
}

/* SimGrid splits its options at spaces and commas, so a trace reaches the run's folder by way of the current one. */
static GStrv simgrid_arguments(const gg_batch *batch, const char *draft) {
    const GPtrArray *options = batch->study->simgrid;
    const char *named = gg_simgrid_trace_file(options);
    if (!gg_simgrid_traces(options) || (batch->one_run && (named || !draft)))
        return gg_simgrid_arguments(options, NULL);
    g_autofree char *name = g_path_get_basename(named ? named : "simgrid.trace");
    return gg_simgrid_arguments(options, draft && chdir(draft) == 0 ? name : "/dev/null");
}

static void simulate(const gg_batch *batch, gg_model *model, reporter *out) {
    gg_error error = {0};
    bool traces = batch->folder && gg_simgrid_traces(batch->study->simgrid);
    g_autofree char *draft = traces ? gg_folder_draft(batch->folder, out->run, &error) : NULL;
    if (error.code) {
        give_up(&error, out->stream);
        return;
    }
    g_auto(GStrv) arguments = simgrid_arguments(batch, draft);
    g_autoptr(gg_output) output = gg_output_new();
    bool simulated = gg_simulate(model, &(gg_hooks){on_sample, out, (const char *const *)arguments}, output, &error);
    pack_samples(out);
    g_autofree char *state = gg_inputs_state(batch->validation->inputs);
    if (strcmp(state, batch->inputs_state) != 0) {
        error.code = GG_OK;
        gg_fail(&error, GG_FAILURE, "an input file changed while the study was running; start it again");
        give_up(&error, out->stream);
    } else if (!simulated) {
        gg_worker_fail(batch, out->run, error.message, out->stream);
    } else {
        gg_result_complete(output, out->run, gg_model_seed(model));
        if (!store(batch, out->run, draft, output, out->stream, &error))
            give_up(&error, out->stream);
    }
}

void gg_worker_run(const gg_batch *batch, int run, int socket) {
    /* Never released: the process ends here, and freeing a large model would only copy the parent's pages. */
    static gg_arena *volatile arena;
    static gg_model *volatile model;
    static gg_error error;
    const gg_plan *plan = batch->validation->plan;
    arena = gg_arena_new();
    /* Without arguments, the engine that routes a platform can go on to simulate it. */
    const gg_engine_choice engine = {batch->study->simgrid->len ? GG_ENGINE_IN_CHILD : GG_ENGINE_OWN};
    model = batch->validation->only_model ?: gg_plan_build(plan, plan->root, run, &engine, arena, NULL, &error);
    g_autoptr(GString) stream = g_string_new(NULL);
    g_autoptr(GArray) samples = batch->study->samples ? g_array_new(FALSE, FALSE, sizeof(gg_sample)) : NULL;
    if (model)
        simulate(batch, model, &(reporter){run, socket, stream, samples, g_get_monotonic_time()});
    else
        give_up(&error, stream); /* it was built before, so an input has changed */
    gg_wire_send(socket, stream);
}
