#include "study/conclude.h"

#include "process/pool.h"
#include "report/report.h"

static bool draw(const gg_study *study, const gg_store *store, gg_error *error) {
    g_autoptr(GString) notes = g_string_new(NULL);
    bool drawn = !gg_sink_progress(study->sink, (gg_progress){.stage = GG_STAGE_REPORTING}) ||
                 gg_report_write(store, study->options.folder, gg_pool_jobs(study->options.jobs), notes, error);
    gg_sink_notes(study->sink, notes);
    return drawn;
}

bool gg_study_conclude(const gg_study *study, gg_folder *folder, gg_summary *summary, gg_error *error) {
    g_autoptr(gg_store) store = gg_folder_hold(folder, error) ? gg_store_open(study->options.folder, error) : NULL;
    if (!store)
        return false;
    int runs = gg_store_manifest(store)->runs, missing = gg_summary_complete(summary, store);
    g_autoptr(GString) csv = gg_summary_text(summary, gg_store_manifest(store), error);
    if (!csv || !gg_folder_put(folder, GG_SUMMARY_FILE, csv->str, csv->len, error))
        return false;
    if (missing && !study->sink->cancelled && !study->options.single)
        gg_sink_note(study->sink, "%s still lacks %d of the study's %d runs", study->options.folder, missing, runs);
    bool early = missing == runs || (missing && study->options.shards > 1);
    return study->options.no_report || study->sink->cancelled || early || draw(study, store, error);
}
