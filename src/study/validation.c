#include "study/validation.h"

#include "base/error.h"
#include "process/pool.h"
#include "study/findings.h"
#include "study/identity.h"
#include "study/preload.h"
#include "study/simgrid.h"

enum { MAX_NOTES = 20, BATCHES_PER_JOB = 4 };

/* Consecutive runs are built in batches, whose findings are then read in the runs' order. */
typedef struct {
    const gg_study *study;
    const gg_plan *plan;
    const char *const *simgrid;
    int batches, batches_done;
    GString **streams;
    bool *finished;
    int first_open; /* the first batch that has not finished */
    gg_error *errors;
} validator;

static int first_run_of(const validator *all, int batch) {
    return (int)((int64_t)all->plan->runs * batch / all->batches);
}

static gg_model *inspect(const validator *all, int run, gg_arena *arena, gg_findings *findings, gg_error *error) {
    const gg_node *tree;
    g_autoptr(gg_model) model = gg_plan_build(all->plan, all->plan->root, run, NULL, arena, &tree, error);
    if (!model || (run % all->plan->repeats == 0 && all->simgrid &&
                   !gg_simgrid_try_arguments(&model->network, all->simgrid, error))) {
        gg_plan_blame(all->plan, run, error);
        return NULL;
    }
    gg_findings_collect(findings, all->plan, run, tree, gg_model_binding(model));
    g_autofree char *cell = g_strdup_printf("%d", run / all->plan->repeats);
    g_autofree char *description = gg_run_describe(all->study, tree, gg_model_binding(model));
    gg_findings_add(findings, run, GG_FOUND_IDENTITY, cell, description);
    return g_steal_pointer(&model);
}

static void inspect_batch(void *context, int batch, int socket) {
    const validator *all = context;
    g_auto(gg_findings) findings = gg_findings_new();
    gg_error error = {0};
    for (int run = first_run_of(all, batch); run < first_run_of(all, batch + 1) && !error.code; run++) {
        g_autoptr(gg_arena) arena = gg_arena_new();
        gg_model *model = inspect(all, run, arena, &findings, &error);
        if (model)
            gg_model_free(model);
    }
    gg_wire_pack(findings.stream, GG_FOUND_VERDICT, GG_NO_RUN, NULL, &error, sizeof error);
    gg_wire_send(socket, findings.stream);
}

/* False once the error of the earliest bad run is known. */
static bool finish_batch(validator *all, int batch) {
    all->finished[batch] = true;
    for (; all->first_open < all->batches && all->finished[all->first_open]; all->first_open++)
        if (all->errors[all->first_open].code)
            return false;
    return true;
}

static bool take_finding(void *context, int batch, const gg_wire_frame *frame) {
    validator *all = context;
    if (frame->kind == GG_FOUND_VERDICT) {
        memcpy(&all->errors[batch], frame->data, sizeof(gg_error));
        return finish_batch(all, batch);
    }
    gg_wire_pack(all->streams[batch], frame->kind, frame->run, NULL, frame->data, frame->size);
    return true;
}

/* The runs print the same again when they are carried out. */
static bool ignore_print(void *context, int batch, const char *text, size_t length) {
    (void)context, (void)batch, (void)text, (void)length;
    return true;
}

static bool take_exit(void *context, int batch, const char *failure) {
    validator *all = context;
    all->batches_done++;
    if (!failure)
        return true;
    gg_fail(&all->errors[batch], GG_FAILURE, "the set-up of a run from %d to %d failed: %s", first_run_of(all, batch),
            first_run_of(all, batch + 1) - 1, failure);
    all->first_open = MIN(all->first_open, batch);
    return finish_batch(all, batch);
}

static bool show_progress(void *context) {
    const validator *all = context;
    return gg_sink_progress(all->study->sink,
                            (gg_progress){GG_STAGE_CHECKING, all->plan->runs, first_run_of(all, all->batches_done),
                                          (double)all->batches_done / all->batches});
}

static void free_stream(void *stream) {
    g_string_free(stream, TRUE);
}

static bool inspect_all(validator *all, int jobs, gg_findings *findings, gg_error *error) {
    g_autoptr(gg_arena) arena = gg_arena_new();
    all->batches = MIN(all->plan->runs, BATCHES_PER_JOB * gg_pool_jobs(jobs));
    all->streams = GG_ARENA_NEW(arena, GString *, all->batches);
    all->finished = GG_ARENA_NEW(arena, bool, all->batches);
    all->errors = GG_ARENA_NEW(arena, gg_error, all->batches);
    for (int batch = 0; batch < all->batches; batch++)
        all->streams[batch] = gg_arena_keep(arena, g_string_new(NULL), free_stream);
    gg_pool pool = {all->batches, jobs, all, inspect_batch, take_finding, ignore_print, take_exit, show_progress};
    if (!gg_pool_run(&pool, error))
        return false;
    if (all->study->sink->cancelled)
        return gg_fail(error, GG_FAILURE, "cancelled before any run started");
    for (int batch = 0; batch < all->batches; batch++) {
        if (all->errors[batch].code)
            return gg_fail(error, all->errors[batch].code, "%s", all->errors[batch].message);
        if (!all->finished[batch])
            return gg_fail(error, GG_FAILURE, "the set-up of a run ended its process");
        gg_wire_frame frame;
        for (size_t position = 0; gg_wire_unpack(all->streams[batch], &position, &frame);)
            gg_findings_add(findings, frame.run, (gg_finding)frame.kind, frame.data, gg_wire_next(frame.data));
    }
    return true;
}

static void add_default(gg_validation *validation, const char *path, const char *text) {
    for (guint i = 0; i < validation->defaults->len; i++) {
        gg_default *earlier = &g_array_index(validation->defaults, gg_default, i);
        if (strcmp(earlier->path, path) == 0) {
            earlier->text = NULL;
            return;
        }
    }
    g_array_append_vals(validation->defaults, &(gg_default){path, text}, 1);
}

/* A file's label is its name, or its whole path where several files have that name. */
static void read_files(gg_validation *validation, const GString *stream) {
    g_autoptr(GPtrArray) values = NULL;
    g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) name_is_shared = g_hash_table_new(g_str_hash, g_str_equal);
    gg_wire_frame frame;
    for (size_t position = 0; gg_wire_unpack(stream, &position, &frame);) {
        if (frame.kind != GG_FOUND_FILE)
            continue;
        char *path = (char *)gg_wire_next(frame.data), *name = strrchr(path, '/') + 1;
        gint64 value = g_ascii_strtoll(frame.data, NULL, 10);
        values = values ?: gg_plan_values(validation->plan);
        if (value >= 0)
            g_hash_table_insert(validation->paths, values->pdata[value], path);
        if (g_hash_table_add(known, path)) {
            g_ptr_array_add(validation->inputs, path);
            g_hash_table_insert(name_is_shared, name, GINT_TO_POINTER(g_hash_table_contains(name_is_shared, name)));
        }
    }
    GHashTableIter files;
    g_hash_table_iter_init(&files, validation->paths);
    for (void *value, *path; g_hash_table_iter_next(&files, &value, &path);) {
        char *name = strrchr(path, '/') + 1;
        g_hash_table_insert(validation->labels, value, g_hash_table_lookup(name_is_shared, name) ? path : name);
    }
}

static int by_text(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static void read_findings(gg_validation *validation, const gg_findings *findings) {
    gg_arena *arena = validation->arena;
    GString *stream =
        gg_arena_keep(arena, g_string_new_len(findings->stream->str, (gssize)findings->stream->len), free_stream);
    g_autoptr(GPtrArray) unused = g_ptr_array_new();
    int notes = 0;
    for (int c = 0; c < validation->plan->cells; c++)
        g_ptr_array_add(validation->descriptions, g_ptr_array_new());
    gg_wire_frame frame;
    for (size_t position = 0; gg_wire_unpack(stream, &position, &frame);) {
        const char *subject = frame.data;
        if (frame.kind == GG_FOUND_NOTE && notes++ < MAX_NOTES)
            g_ptr_array_add(validation->notes, (void *)subject);
        else if (frame.kind == GG_FOUND_DEFAULT)
            add_default(validation, subject, gg_wire_next(subject));
        else if (frame.kind == GG_FOUND_IDENTITY)
            g_ptr_array_add(validation->descriptions->pdata[frame.run / validation->plan->repeats],
                            (void *)gg_wire_next(subject));
        else if (frame.kind == GG_FOUND_CLASS)
            g_array_append_vals(validation->classes, &(gg_run_class){subject, frame.run}, 1);
        else if (frame.kind == GG_FOUND_WRITTEN && !gg_findings_have(findings, GG_FOUND_USED, subject))
            g_ptr_array_add(unused, gg_arena_printf(arena, "no run uses %s%s", subject,
                                                    gg_findings_have(findings, GG_FOUND_IN_FORCE, subject)
                                                        ? ""
                                                        : ", since the sweep or the variants always replace it"));
    }
    if (notes > MAX_NOTES)
        g_ptr_array_add(validation->notes, gg_arena_printf(arena, "%d more notes are left out", notes - MAX_NOTES));
    g_ptr_array_sort(unused, by_text);
    g_ptr_array_extend(validation->notes, unused, NULL, NULL);
    read_files(validation, stream);
}

gg_validation *gg_study_validate(const gg_study *study, gg_error *error) {
    gg_arena *arena = gg_arena_new();
    g_autoptr(gg_validation) validation = GG_ARENA_NEW(arena, gg_validation, 1);
    *validation = (gg_validation){.arena = arena,
                                  .notes = g_ptr_array_new(),
                                  .defaults = g_array_new(FALSE, FALSE, sizeof(gg_default)),
                                  .classes = g_array_new(FALSE, FALSE, sizeof(gg_run_class)),
                                  .inputs = g_ptr_array_new(),
                                  .descriptions = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref),
                                  .paths = g_hash_table_new(NULL, NULL),
                                  .labels = g_hash_table_new(NULL, NULL)};
    gg_plan *plan = gg_plan_read(validation->arena, study->root, error);
    if (plan && study->repeats) {
        plan->repeats = study->repeats;
        plan->runs = plan->cells * plan->repeats;
    }
    validation->plan = plan;
    if (!validation->plan || (study->options.single && !gg_plan_has_run(validation->plan, study->options.run, error)))
        return NULL;
    gg_plan_preload(validation->plan, validation->arena);
    g_auto(GStrv) simgrid = gg_simgrid_arguments(study->simgrid, NULL);
    g_auto(gg_findings) findings = gg_findings_new();
    validator all = {study, validation->plan, (const char *const *)simgrid};
    if (validation->plan->runs == 1)
        validation->only_model = inspect(&all, 0, validation->arena, &findings, error);
    if (validation->plan->runs == 1 ? !validation->only_model
                                    : !inspect_all(&all, study->options.jobs, &findings, error))
        return NULL;
    read_findings(validation, &findings);
    for (guint i = 0; i < validation->notes->len; i++)
        gg_sink_note(study->sink, "%s", (const char *)validation->notes->pdata[i]);
    return g_steal_pointer(&validation);
}

void gg_validation_free(gg_validation *validation) {
    if (validation->only_model)
        gg_model_free(validation->only_model);
    g_ptr_array_unref(validation->notes);
    g_array_unref(validation->defaults);
    g_array_unref(validation->classes);
    g_ptr_array_unref(validation->inputs);
    g_ptr_array_unref(validation->descriptions);
    g_hash_table_unref(validation->paths);
    g_hash_table_unref(validation->labels);
    gg_arena_free(validation->arena);
}

void gg_validation_describe(const gg_validation *validation, json_t *object) {
    gg_plan_describe(validation->plan, validation->labels, object);
    gg_plan_describe_seeds(validation->plan, object);
    if (validation->plan->most_repeats)
        json_object_set_new(object, "sequential", json_pack("{si}", "most", validation->plan->most_repeats));
    json_t *notes = json_array();
    for (guint i = 0; i < validation->notes->len; i++) {
        g_autofree char *note = g_utf8_make_valid(validation->notes->pdata[i], -1);
        json_array_append_new(notes, json_string(note));
    }
    json_object_set_new(object, "notes", notes);
}
