#include "study/folders.h"

#include "base/error.h"
#include "process/pool.h"
#include "report/report.h"
#include "scenario/yaml.h"
#include "store/arrange.h"
#include "store/disk.h"
#include "study/difference.h"

static const char *difference_from(gg_arena *arena, const gg_store *present, const gg_manifest *manifest,
                                   const char *scenario) {
    gg_error ignored = {0};
    const gg_node *before = gg_stored_scenario(arena, present, &ignored);
    const gg_node *after = gg_yaml_parse(arena, scenario, strlen(scenario), "scenario.yaml", "/", &ignored);
    const char *difference = gg_study_difference(arena, gg_store_manifest(present), before, manifest, after);
    return *difference ? difference : "the settings changed";
}

gg_folder *gg_study_claim_folder(const gg_study *study, const gg_manifest *manifest, const char *scenario,
                                 const GPtrArray *inputs, gg_error *error) {
    g_autoptr(gg_folder) folder = gg_folder_open(study->options.folder, error);
    if (!folder)
        return NULL;
    g_autoptr(gg_arena) arena = gg_arena_new();
    bool used = gg_disk_exists(gg_arena_printf(arena, "%s/" GG_MANIFEST_FILE, study->options.folder));
    g_autoptr(gg_store) present = used ? gg_store_open(study->options.folder, error) : NULL;
    gg_arrangement arrangement = {manifest, scenario, inputs, study->options.replace,
                                  present ? difference_from(arena, present, manifest, scenario) : ""};
    bool claimed =
        !error->code && gg_folder_arrange(folder, present, &arrangement, error) && gg_folder_share(folder, error);
    gg_sink_notes(study->sink, gg_folder_notes(folder));
    return claimed ? g_steal_pointer(&folder) : NULL;
}

static bool draw(const gg_study *study, gg_store *store, gg_error *error) {
    gg_store_rank_by(store, study->options.rank_by);
    g_autoptr(GString) notes = g_string_new(NULL);
    bool drawn = !gg_sink_progress(study->sink, (gg_progress){.stage = GG_STAGE_REPORTING}) ||
                 gg_report_write(store, study->options.folder, gg_pool_jobs(study->options.jobs), notes, error);
    gg_sink_notes(study->sink, notes);
    return drawn;
}

/* Returns the number of missing runs, or -1 on failure. */
static int put_summary(const gg_study *study, gg_folder *folder, const gg_store *store, gg_summary *summary,
                       gg_error *error) {
    g_autoptr(gg_summary) fresh = summary ? NULL : gg_summary_new(gg_store_manifest(store)->runs);
    int missing = gg_summary_complete(summary ?: fresh, store);
    g_autoptr(GString) csv = gg_summary_text(summary ?: fresh, gg_store_manifest(store), error);
    bool put = csv && gg_folder_put(folder, GG_SUMMARY_FILE, csv->str, csv->len, error);
    gg_sink_notes(study->sink, gg_folder_notes(folder));
    return put ? missing : -1;
}

bool gg_study_conclude(const gg_study *study, gg_folder *folder, gg_summary *summary, gg_error *error) {
    g_autoptr(gg_store) store = gg_folder_hold(folder, error) ? gg_store_open(study->options.folder, error) : NULL;
    int missing = store ? put_summary(study, folder, store, summary, error) : -1;
    if (missing < 0)
        return false;
    int runs = gg_store_manifest(store)->runs;
    g_autofree char *runs_folder = g_build_filename(study->options.folder, "runs", NULL);
    if (gg_store_manifest(store)->packed && gg_folder_is_alone(folder) && !gg_packs_join(runs_folder, error))
        return false;
    if (missing && !study->sink->cancelled && !study->options.single)
        gg_sink_note(study->sink, "%s still lacks %d of the study's %d runs", study->options.folder, missing, runs);
    bool early = missing == runs || (missing && study->options.shards > 1);
    return study->options.no_report || study->sink->cancelled || early || draw(study, store, error);
}

bool gg_study_publish(const gg_study *study, gg_store *store, gg_error *error) {
    g_autoptr(gg_folder) folder = gg_folder_open_for_report(study->options.folder, error);
    return folder && put_summary(study, folder, store, NULL, error) >= 0 &&
           (study->options.no_report || draw(study, store, error));
}

void gg_study_announce(const gg_study *study, const gg_store *store) {
    for (int run = 0; run < gg_store_manifest(store)->runs; run++) {
        g_autoptr(json_t) result = gg_store_result(store, run, &(gg_error){0});
        const char *texts[] = {json_string_value(json_object_get(result, "status")),
                               json_string_value(json_object_get(result, "advice")) ?: "", NULL};
        if (result)
            gg_sink_emit(study->sink, GG_NOTICE_ENDED, run, texts, NULL, 0);
    }
}

bool gg_study_report(const gg_study *study, gg_error *error) {
    g_autoptr(gg_manifest) manifest = gg_manifest_read(study->options.folder, error);
    g_autoptr(gg_folder) folder = manifest ? gg_folder_open(study->options.folder, error) : NULL;
    gg_study whole = *study;
    whole.options =
        (gg_options){.folder = study->options.folder, .jobs = study->options.jobs, .rank_by = study->options.rank_by};
    return folder && gg_study_conclude(&whole, folder, NULL, error);
}
