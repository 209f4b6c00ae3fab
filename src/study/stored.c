/* Work on stored results: `report` and `merge`. */
#include "base/error.h"
#include "base/file.h"
#include "base/limits.h"
#include "store/disk.h"
#include "study/conclude.h"

bool gg_study_report(const gg_study *study, gg_error *error) {
    g_autoptr(gg_folder) folder = gg_folder_reopen(study->options.folder, error);
    g_autoptr(gg_manifest) manifest = folder ? gg_manifest_read(study->options.folder, error) : NULL;
    if (!manifest)
        return false;
    g_autoptr(gg_summary) summary = gg_summary_new(manifest->runs);
    gg_study whole = *study;
    whole.options = (gg_options){.folder = study->options.folder, .jobs = study->options.jobs};
    return gg_study_conclude(&whole, folder, summary, error);
}

static bool copy_run(const char *source, const gg_folder *folder, int run, gg_error *error) {
    g_autofree char *from = g_strdup_printf("%s/runs/%d", source, run);
    g_autofree char *draft = gg_folder_draft(folder, run, error);
    g_autoptr(GError) failure = NULL;
    g_autoptr(GDir) files = draft ? g_dir_open(from, 0, &failure) : NULL;
    for (const char *name; files && !failure && (name = g_dir_read_name(files));) {
        g_autofree char *path = g_build_filename(from, name, NULL);
        g_autofree char *text = NULL;
        gsize length;
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR) && g_file_get_contents(path, &text, &length, &failure) &&
            !gg_disk_write(draft, name, text, length, error))
            return false;
    }
    if (failure)
        return gg_fail(error, GG_FAILURE, "%s", failure->message);
    return draft && gg_folder_publish(folder, draft, run, error);
}

/* Takes the run from the first source that has it. A result replaces a failure, and nothing else is replaced. */
static bool merge_run(const gg_study *study, const GPtrArray *sources, const gg_store *target, const gg_folder *folder,
                      int run, gg_error *error) {
    g_autoptr(json_t) best = gg_store_result(target, run, &(gg_error){0});
    for (guint i = 0; i < sources->len && (!best || gg_result_failed(best)); i++) {
        g_autoptr(json_t) offered = gg_store_result(sources->pdata[i], run, &(gg_error){0});
        if (!offered || (best && gg_result_failed(offered)))
            continue;
        if (!copy_run(gg_store_folder(sources->pdata[i]), folder, run, error))
            return false;
        json_decref(best);
        best = g_steal_pointer(&offered);
    }
    if (best)
        gg_sink_emit(study->sink, GG_NOTICE_ENDED, run,
                     (const char *[]){json_string_value(json_object_get(best, "status")),
                                      json_string_value(json_object_get(best, "advice")) ?: "", NULL},
                     NULL, 0);
    return true;
}

bool gg_study_merge(const gg_study *study, const GPtrArray *sources, gg_error *error) {
    if (sources->len == 0)
        return gg_fail(error, GG_BAD_INPUT, "name the result folders to merge");
    const char *first = sources->pdata[0];
    g_autoptr(gg_manifest) manifest = gg_manifest_read(first, error);
    for (guint i = 1; i < sources->len && !error->code; i++) {
        g_autoptr(gg_manifest) other = gg_manifest_read(sources->pdata[i], error);
        if (other && strcmp(other->fingerprint, manifest->fingerprint) != 0)
            gg_fail_in(error, sources->pdata[i], 0, 0,
                       "holds another study than %s; shards need the same settings, input files, plug-ins and version",
                       first);
    }
    /* Shards may come from different builds, so the runs that the folder has of this study stay in any case. */
    g_autoptr(gg_manifest) present = gg_manifest_read(study->options.folder, &(gg_error){0});
    bool same = present && manifest && strcmp(present->fingerprint, manifest->fingerprint) == 0;
    g_autofree char *path = g_build_filename(first, "scenario.yaml", NULL);
    g_autofree char *yaml = error->code ? NULL : gg_file_read(path, GG_MAX_FILE_BYTES, NULL, error);
    g_autoptr(GString) notes = g_string_new(NULL);
    g_autoptr(gg_folder) folder = yaml ? gg_folder_open(study->options.folder, (same ? present : manifest)->json, yaml,
                                                        NULL, study->options.replace, notes, error)
                                       : NULL;
    gg_sink_notes(study->sink, notes);
    g_autoptr(gg_store) target = folder ? gg_store_open(study->options.folder, error) : NULL;
    g_autoptr(GPtrArray) stores = g_ptr_array_new_with_free_func((GDestroyNotify)gg_store_free);
    for (guint i = 0; target && i < sources->len; i++)
        g_ptr_array_add(stores, gg_store_open(sources->pdata[i], error));
    if (error->code)
        return false;
    for (int run = 0; run < manifest->runs && !study->sink->cancelled; run++)
        if (!merge_run(study, stores, target, folder, run, error))
            return false;
    g_autoptr(gg_summary) summary = gg_summary_new(manifest->runs);
    return gg_study_conclude(study, folder, summary, error);
}
