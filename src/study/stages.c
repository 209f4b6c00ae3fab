/* Running a study: at once, or for `repeats: auto` in stages, each of which grows the study of the last. */
#include "base/error.h"
#include "base/node.h"
#include "report/sequential.h"
#include "store/disk.h"
#include "store/finder.h"
#include "study/folders.h"
#include "study/resolve.h"
#include "study/run.h"

/* Stands between the stages and the caller's sink. */
typedef struct {
    gg_sink *caller;
    GHashTable *notes; /* those passed on already */
    bool first_stage;
} filter;

/* Each stage renumbers the runs, so their endings are told once, after the last. */
static bool pass_on(void *context, const gg_wire_frame *frame) {
    const filter *between = context;
    bool is_note = frame->kind == GG_NOTICE_NOTE;
    bool repeated = is_note && (!g_hash_table_add(between->notes, g_strdup(frame->data)) ||
                                (!between->first_stage && strstr(frame->data, GG_ALREADY_HOLDS)));
    if (frame->kind != GG_NOTICE_ENDED && !repeated)
        gg_sink_emit(between->caller, (gg_notice)frame->kind, frame->run, NULL, frame->data, frame->size);
    return !between->caller->cancelled;
}

/* The stages have 8, 12, 18, 27, ... repeats, wherever the command joins them. */
static int next_repeats(int repeats, int most) {
    int next = GG_FIRST_AUTO_REPEATS;
    while (next <= repeats)
        next += (next + 1) / 2;
    return MIN(next, most);
}

/* Goes on at the stage that the folder has reached with the same cells. Where it holds only some of the cells, nothing
 * is replaced, since the early stages would delete runs that the later ones need. */
static bool resume(gg_study *stage, const gg_validation *validation, gg_error *error) {
    g_autoptr(gg_manifest) present = gg_manifest_read(stage->options.folder, &(gg_error){0});
    g_autoptr(gg_manifest) first = present ? gg_resolve_manifest(stage, validation, false, error) : NULL;
    if (!first || strcmp(first->build, present->build) != 0)
        return !error->code;
    g_autoptr(gg_run_finder) finder = gg_run_finder_new(first, true);
    for (int cell = 0; cell < present->cell_count; cell++)
        stage->options.replace &= gg_run_finder_first(finder, present, cell * present->repeats) < 0;
    bool same_cells = json_equal(json_object_get(present->json, "cells"), json_object_get(first->json, "cells"));
    if (same_cells && json_object_get(present->json, "sequential") &&
        present->repeats <= validation->plan->most_repeats)
        stage->repeats = present->repeats;
    return true;
}

static bool record_verdict(const gg_study *study, const gg_store *store, const char *verdict, bool clear,
                           gg_error *error) {
    g_autoptr(gg_folder) folder = gg_folder_open(study->options.folder, error);
    g_autoptr(gg_manifest) manifest = folder ? gg_manifest_read(study->options.folder, error) : NULL;
    if (!manifest)
        return false;
    if (!gg_manifest_is_same_study(manifest, gg_store_manifest(store)))
        return gg_fail(error, GG_FAILURE, "another command has put a different study into %s", study->options.folder);
    json_object_update_new(
        json_object_get(manifest->json, "sequential"),
        json_pack("{sf sb ss}", "error_rate", GG_SEQUENTIAL_ERROR_RATE, "clear", clear, "verdict", verdict));
    g_autofree char *text = gg_json_file_text(manifest->json);
    return gg_folder_put(folder, GG_MANIFEST_FILE, text, strlen(text), error);
}

/* Returns the repeats of the next stage, or 0 if this was the last. */
static int judge(const gg_study *stage, int most, gg_error *error) {
    g_autoptr(gg_store) store = gg_store_open(stage->options.folder, error);
    bool clear = false;
    g_autofree char *verdict = store ? gg_report_sequential_verdict(store, &clear, error) : NULL;
    if (verdict && !clear && stage->repeats < most)
        return next_repeats(stage->repeats, most);
    if (verdict)
        record_verdict(stage, store, verdict, clear, error);
    return 0;
}

static bool run_stages(gg_study *stage, filter *between, const gg_validation *first, gg_error *error) {
    stage->repeats = first->plan->repeats;
    if (!resume(stage, first, error))
        return false;
    while (stage->repeats && !stage->sink->cancelled) {
        g_autoptr(gg_validation) later =
            stage->repeats == first->plan->repeats ? NULL : gg_study_validate(stage, error);
        if (error->code && stage->sink->cancelled) {
            *error = (gg_error){0};
            break;
        }
        if (error->code || !gg_study_carry_out(stage, later ?: first, error))
            return false;
        between->first_stage = stage->options.replace = false;
        stage->repeats = stage->sink->cancelled ? 0 : judge(stage, first->plan->most_repeats, error);
    }
    return !error->code;
}

static bool send_files(const gg_study *study, const gg_store *store, gg_error *error) {
    gg_sink_answer(study->sink, gg_store_manifest(store)->json);
    for (int run = 0; run < gg_store_manifest(store)->runs && !error->code; run++) {
        g_autoptr(gg_run_files) files =
            gg_store_has(store, run, GG_RESULT_FILE) ? gg_store_load(store, run, error) : NULL;
        for (guint i = 0; files && i < files->ours->len; i++) {
            const gg_new_file *file = &g_array_index(files->ours, gg_new_file, i);
            gg_sink_emit(study->sink, GG_NOTICE_FILE, run, (const char *[]){file->name, NULL}, file->bytes,
                         file->length);
        }
    }
    return !error->code;
}

static bool run_in_stages(const gg_study *study, const char *folder, const gg_validation *first, gg_error *error) {
    g_autoptr(GHashTable) notes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < first->notes->len; i++)
        g_hash_table_add(notes, g_strdup(first->notes->pdata[i]));
    filter between = {study->sink, notes, true};
    gg_study stage = *study;
    stage.options.folder = folder;
    stage.options.no_report = true;
    stage.options.pack &= study->options.folder != NULL;
    stage.sink = &(gg_sink){pass_on, &between};
    g_autoptr(gg_store) store = run_stages(&stage, &between, first, error) ? gg_store_open(folder, error) : NULL;
    if (!store)
        return false;
    gg_study_announce(study, store);
    if (!study->options.folder)
        return send_files(study, store, error);
    return study->options.no_report || study->sink->cancelled || gg_study_report(study, error);
}

/* Results that are wanted in memory pass through a temporary folder, in which the stages find each other's runs. */
static bool run_until_clear(const gg_study *study, const gg_validation *first, gg_error *error) {
    if (study->options.single || study->options.shards > 1 || study->simgrid->len)
        return gg_fail_at(
            error, gg_node_get(study->root, "repeats"),
            "repeats: auto decides from all runs how many there are, so it cannot go with --run, --shard or "
            "SimGrid's logs and traces; add --set repeats=N");
    if (study->options.folder)
        return run_in_stages(study, study->options.folder, first, error);
    g_autoptr(GError) failure = NULL;
    g_autofree char *temporary = g_dir_make_tmp("gossipgrid-XXXXXX", &failure);
    if (!temporary)
        return gg_fail(error, GG_FAILURE, "%s", failure->message);
    bool done = run_in_stages(study, temporary, first, error);
    gg_disk_remove_tree(temporary);
    return done;
}

static bool check_shard(const gg_options *options, gg_error *error) {
    if (options->shards < 0 || options->shard < 0 || options->shard > options->shards)
        return gg_fail(error, GG_BAD_INPUT,
                       "there is no shard %d of %d; number N shards from 1 to N, or from 0 to N - 1", options->shard,
                       options->shards);
    return !(options->shards && options->single) || gg_fail(error, GG_BAD_INPUT, "choose one run or a shard, not both");
}

bool gg_study_run(const gg_study *study, gg_error *error) {
    g_autoptr(gg_validation) validation = check_shard(&study->options, error) ? gg_study_validate(study, error) : NULL;
    if (!validation)
        return false;
    return validation->plan->most_repeats ? run_until_clear(study, validation, error)
                                          : gg_study_carry_out(study, validation, error);
}
