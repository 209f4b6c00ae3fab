#include "study/survey.h"

#include "base/error.h"
#include "study/findings.h"
#include "study/pool.h"
#include "study/simgrid.h"

enum { MAX_NOTES = 20, BATCHES_PER_JOB = 4 };

/* Consecutive runs are built in batches, whose findings are then read in the runs' order. */
typedef struct {
    const gg_plan *plan;
    const char *const *simgrid;
    gg_sink *sink;
    int batches;
    GString **streams;
    bool *finished;
    int first_open; /* the first batch that has not finished */
    gg_error *errors;
} surveyor;

static int first_run_of(const surveyor *all, int batch) {
    return (int)((int64_t)all->plan->runs * batch / all->batches);
}

static gg_model *inspect(const surveyor *all, int run, gg_arena *arena, gg_findings *findings, gg_error *error) {
    const gg_node *tree;
    g_autoptr(gg_model) model = gg_plan_build(all->plan, all->plan->root, run, false, arena, &tree, error);
    if (!model || (run % all->plan->repeats == 0 && !gg_model_probe(model, all->simgrid, error))) {
        gg_plan_blame(all->plan, run, error);
        return NULL;
    }
    gg_findings_collect(findings, all->plan, run, tree, gg_model_binding(model));
    return g_steal_pointer(&model);
}

static void inspect_batch(void *context, int batch, int socket) {
    const surveyor *all = context;
    g_auto(gg_findings) findings = gg_findings_new();
    gg_error error = {0};
    for (int run = first_run_of(all, batch); run < first_run_of(all, batch + 1) && !error.code; run++) {
        g_autoptr(gg_arena) arena = gg_arena_new();
        gg_model *model = inspect(all, run, arena, &findings, &error);
        if (model)
            gg_model_free(model);
    }
    gg_event_pack(findings.stream, GG_EVENT_OUTCOME, GG_NO_RUN, NULL, &error, sizeof error);
    gg_stream_send(socket, findings.stream);
}

/* False once the error of the earliest bad run is known. */
static bool finish_batch(surveyor *all, int batch) {
    all->finished[batch] = true;
    for (; all->first_open < all->batches && all->finished[all->first_open]; all->first_open++)
        if (all->errors[all->first_open].code)
            return false;
    return true;
}

static bool hear(void *context, int batch, const gg_event *event) {
    surveyor *all = context;
    if (event->type == GG_EVENT_ANSWER)
        gg_event_pack(all->streams[batch], event->type, event->run, NULL, event->data, event->size);
    if (event->type != GG_EVENT_OUTCOME)
        return true;
    memcpy(&all->errors[batch], event->data, sizeof(gg_error));
    return finish_batch(all, batch);
}

static bool mourn(void *context, int batch, const char *cause) {
    surveyor *all = context;
    gg_fail(&all->errors[batch], GG_FAILURE, "the set-up of a run from %d to %d crashed: %s", first_run_of(all, batch),
            first_run_of(all, batch + 1) - 1, cause);
    all->first_open = MIN(all->first_open, batch);
    return finish_batch(all, batch);
}

static void free_stream(void *stream) {
    g_string_free(stream, TRUE);
}

static bool inspect_all(surveyor *all, int jobs, gg_findings *findings, gg_error *error) {
    g_autoptr(gg_arena) arena = gg_arena_new();
    all->batches = MIN(all->plan->runs, BATCHES_PER_JOB * gg_pool_jobs(jobs));
    all->streams = GG_ARENA_NEW(arena, GString *, all->batches);
    all->finished = GG_ARENA_NEW(arena, bool, all->batches);
    all->errors = GG_ARENA_NEW(arena, gg_error, all->batches);
    for (int batch = 0; batch < all->batches; batch++)
        all->streams[batch] = gg_arena_keep(arena, g_string_new(NULL), free_stream);
    gg_pool pool = {all->batches, jobs, GG_STAGE_CHECKING, all->plan->runs, all->sink, all, inspect_batch, hear, mourn};
    if (!gg_pool_run(&pool, error))
        return false;
    if (all->sink->cancelled)
        return gg_fail(error, GG_FAILURE, "cancelled before any run started");
    for (int batch = 0; batch < all->batches; batch++) {
        if (all->errors[batch].code)
            return gg_fail(error, all->errors[batch].code, "%s", all->errors[batch].message);
        if (!all->finished[batch])
            return gg_fail(error, GG_FAILURE, "the set-up of a run ended its process");
        gg_event event;
        for (size_t position = 0; gg_event_unpack(all->streams[batch], &position, &event);)
            gg_findings_add(findings, event.run, *event.data, event.data + 1, gg_event_next(event.data));
    }
    return true;
}

static void add_default(gg_survey *survey, const char *path, const char *text) {
    for (guint i = 0; i < survey->defaults->len; i++) {
        gg_default *earlier = &g_array_index(survey->defaults, gg_default, i);
        if (strcmp(earlier->path, path) == 0) {
            earlier->text = NULL;
            return;
        }
    }
    g_array_append_vals(survey->defaults, &(gg_default){path, text}, 1);
}

/* Addresses come from other processes, so only those of the scenario's own values are believed. */
static void find_paths(gg_survey *survey, const gg_node *node, GHashTable *by_address, GHashTable *namesakes) {
    const char *path = g_hash_table_lookup(by_address, node);
    if (path) {
        const char *name = strrchr(path, '/') + 1;
        g_hash_table_insert(survey->paths, (void *)node, (void *)path);
        g_hash_table_insert(survey->labels, (void *)node, (void *)(g_hash_table_lookup(namesakes, name) ? path : name));
    }
    for (int i = 0; i < node->count; i++)
        find_paths(survey, node->items[i], by_address, namesakes);
}

static void read_files(gg_survey *survey, const GString *stream) {
    g_autoptr(GHashTable) by_address = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) namesakes = g_hash_table_new(g_str_hash, g_str_equal); /* name -> whether it is shared */
    gg_event event;
    for (size_t position = 0; gg_event_unpack(stream, &position, &event);) {
        if (*event.data != GG_FOUND_FILE)
            continue;
        char *path = (char *)gg_event_next(event.data), *name = strrchr(path, '/') + 1;
        g_hash_table_insert(by_address, (void *)(uintptr_t)g_ascii_strtoull(event.data + 1, NULL, 16), path);
        if (g_hash_table_add(known, path)) {
            g_ptr_array_add(survey->inputs, path);
            g_hash_table_insert(namesakes, name, GINT_TO_POINTER(g_hash_table_contains(namesakes, name)));
        }
    }
    if (survey->inputs->len)
        find_paths(survey, survey->plan->root, by_address, namesakes);
}

static int by_text(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static void read_findings(gg_survey *survey, const gg_findings *findings) {
    gg_arena *arena = survey->arena;
    GString *stream =
        gg_arena_keep(arena, g_string_new_len(findings->stream->str, (gssize)findings->stream->len), free_stream);
    g_autoptr(GPtrArray) unused = g_ptr_array_new();
    int notes = 0;
    gg_event event;
    for (size_t position = 0; gg_event_unpack(stream, &position, &event);) {
        const char *subject = event.data + 1;
        if (*event.data == GG_FOUND_NOTE && notes++ < MAX_NOTES)
            g_ptr_array_add(survey->notes, (void *)subject);
        else if (*event.data == GG_FOUND_DEFAULT)
            add_default(survey, subject, gg_event_next(subject));
        else if (*event.data == GG_FOUND_LIKENESS)
            g_array_append_vals(survey->likenesses, &(gg_likeness){subject, event.run}, 1);
        else if (*event.data == GG_FOUND_WRITTEN && !gg_findings_have(findings, GG_FOUND_USED, subject))
            g_ptr_array_add(unused, gg_arena_printf(arena, "no run uses %s%s", subject,
                                                    gg_findings_have(findings, GG_FOUND_IN_FORCE, subject)
                                                        ? ""
                                                        : ", since the sweep or the variants always replace it"));
    }
    if (notes > MAX_NOTES)
        g_ptr_array_add(survey->notes, gg_arena_printf(arena, "%d more notes are left out", notes - MAX_NOTES));
    g_ptr_array_sort(unused, by_text);
    g_ptr_array_extend(survey->notes, unused, NULL, NULL);
    read_files(survey, stream);
}

gg_survey *gg_survey_take(const gg_study *study, gg_error *error) {
    gg_arena *arena = gg_arena_new();
    g_autoptr(gg_survey) survey = GG_ARENA_NEW(arena, gg_survey, 1);
    *survey = (gg_survey){.arena = arena,
                          .notes = g_ptr_array_new(),
                          .defaults = g_array_new(FALSE, FALSE, sizeof(gg_default)),
                          .likenesses = g_array_new(FALSE, FALSE, sizeof(gg_likeness)),
                          .inputs = g_ptr_array_new(),
                          .paths = g_hash_table_new(NULL, NULL),
                          .labels = g_hash_table_new(NULL, NULL)};
    survey->plan = gg_plan_read(survey->arena, study->root, error);
    if (!survey->plan || (study->options.single && !gg_plan_has_run(survey->plan, study->options.run, error)))
        return NULL;
    g_auto(GStrv) simgrid = gg_simgrid_arguments(study->simgrid, NULL);
    g_auto(gg_findings) findings = gg_findings_new();
    surveyor all = {survey->plan, (const char *const *)simgrid, study->sink};
    if (survey->plan->runs == 1)
        survey->only_model = inspect(&all, 0, survey->arena, &findings, error);
    if (survey->plan->runs == 1 ? !survey->only_model : !inspect_all(&all, study->options.jobs, &findings, error))
        return NULL;
    read_findings(survey, &findings);
    for (guint i = 0; i < survey->notes->len; i++)
        gg_sink_note(study->sink, "%s", (const char *)survey->notes->pdata[i]);
    return g_steal_pointer(&survey);
}

void gg_survey_free(gg_survey *survey) {
    if (survey->only_model)
        gg_model_free(survey->only_model);
    g_ptr_array_unref(survey->notes);
    g_array_unref(survey->defaults);
    g_array_unref(survey->likenesses);
    g_ptr_array_unref(survey->inputs);
    g_hash_table_unref(survey->paths);
    g_hash_table_unref(survey->labels);
    gg_arena_free(survey->arena);
}

void gg_survey_describe(const gg_survey *survey, json_t *object) {
    gg_plan_describe(survey->plan, survey->labels, object);
    json_t *notes = json_array();
    for (guint i = 0; i < survey->notes->len; i++) {
        g_autofree char *note = g_utf8_make_valid(survey->notes->pdata[i], -1);
        json_array_append_new(notes, json_string(note));
    }
    json_object_set_new(object, "notes", notes);
}
