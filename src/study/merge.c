/* `merge`: one result folder from the runs of several. */
#include "base/error.h"
#include "store/disk.h"
#include "store/finder.h"
#include "study/folders.h"
#include "study/union.h"

/* The run of a source that a run of the merged study is taken from. */
typedef struct {
    const gg_store *store; /* NULL if no source has it */
    int run;
    bool failed;
} offer;

GPtrArray *gg_stores_open(const GPtrArray *folders, gg_error *error) {
    g_autoptr(GPtrArray) stores = g_ptr_array_new_with_free_func((GDestroyNotify)gg_store_free);
    if (folders->len == 0)
        gg_fail(error, GG_BAD_INPUT, "name at least one result folder");
    for (guint i = 0; i < folders->len && !error->code; i++)
        g_ptr_array_add(stores, gg_store_open(folders->pdata[i], error));
    return error->code ? NULL : g_steal_pointer(&stores);
}

static bool are_shards(const GPtrArray *stores) {
    const gg_manifest *first = gg_store_manifest(stores->pdata[0]);
    for (guint i = 1; i < stores->len; i++) {
        const gg_manifest *other = gg_store_manifest(stores->pdata[i]);
        if (strcmp(other->fingerprint, first->fingerprint) != 0 || other->runs != first->runs)
            return false;
    }
    return true;
}

/* Checks every run of a source, and offers it for the equal runs of the merged study. A result beats a failure, and
 * otherwise the first offer stands. Shards have no `part`, since their runs keep their numbers. */
static bool add_offers(const gg_store *source, const gg_manifest *part, const gg_run_finder *finder, offer *offers,
                       gg_error *error) {
    for (int run = 0; run < gg_store_manifest(source)->runs; run++) {
        if (!gg_store_has(source, run, GG_RESULT_FILE) && !gg_store_has(source, run, GG_CHECKSUMS_FILE) &&
            !gg_store_has(source, run, "trace.csv"))
            continue;
        g_autoptr(gg_run_files) files = gg_store_load(source, run, error);
        if (!files)
            return false;
        int to = part ? gg_run_finder_first(finder, part, run) : run;
        if (to < 0)
            return gg_fail_in(error, gg_store_folder(source), 0, 0,
                              "run %d has a seed that the joint study cannot give to its cell; sweep the seeds in all "
                              "of the studies or in none",
                              run);
        for (; to >= 0; to = part ? gg_run_finder_next(finder, to) : -1)
            if (!offers[to].store || (offers[to].failed && !files->failed))
                offers[to] = (offer){source, run, files->failed};
    }
    return true;
}

/* A source's first repeat recorded a replay, which the merged study has from its own first repeat. */
static bool has_spare_replay(const gg_manifest *study, const offer *offers, int run) {
    const offer *own = &offers[run], *first = own - run % study->repeats;
    int repeats = gg_store_manifest(own->store)->repeats;
    bool always_recorded = repeats > 1 && gg_store_has(own->store, own->run + 1, "frames.csv");
    return own != first && first->store && own->run % repeats == 0 && !always_recorded;
}

static bool take_offers(const gg_study *study, gg_folder *folder, const gg_manifest *manifest, const offer *offers,
                        gg_error *error) {
    g_autoptr(gg_store) target = gg_store_open(study->options.folder, error);
    for (int run = 0; target && run < manifest->runs && !study->sink->cancelled; run++) {
        g_autoptr(json_t) present = gg_store_result(target, run, &(gg_error){0});
        bool settled =
            present && gg_store_is_complete(target, run) && (offers[run].failed || !gg_result_failed(present));
        if (!offers[run].store || settled)
            continue;
        g_autoptr(gg_run_files) files = gg_store_load(offers[run].store, offers[run].run, error);
        if (files && has_spare_replay(manifest, offers, run))
            gg_run_files_drop_replay(files);
        if (!files || !gg_folder_import(folder, manifest, run, files, error))
            return false;
    }
    return target != NULL;
}

/* Shards may come from different builds, so the runs that the folder has of this study stay in any case. */
static void fit_to_folder(const gg_study *study, const GPtrArray *stores, json_t *manifest) {
    g_autoptr(gg_manifest) present = gg_manifest_read(study->options.folder, &(gg_error){0});
    bool same =
        present && json_equal(json_object_get(present->json, "fingerprint"), json_object_get(manifest, "fingerprint"));
    bool packed = study->options.pack || (same && present->packed);
    for (guint i = 0; i < stores->len; i++)
        packed |= gg_store_manifest(stores->pdata[i])->packed;
    if (same)
        json_object_set_new(manifest, "build", json_string(present->build));
    json_object_set_new(manifest, "format", json_integer(packed ? GG_FORMAT_PACKED : GG_FORMAT_PLAIN));
}

static bool join(const gg_study *study, const GPtrArray *stores, gg_arena *arena, gg_union *joint, gg_error *error) {
    if (!are_shards(stores))
        return gg_union_of(study, stores, arena, joint, error);
    const gg_store *first = stores->pdata[0];
    *joint =
        (gg_union){gg_arena_keep(arena, json_deep_copy(gg_store_manifest(first)->json), (GDestroyNotify)json_delete),
                   gg_store_scenario(first)};
    return joint->scenario ||
           gg_fail_in(error, gg_store_folder(first), 0, 0, "has no scenario.yaml; copy the whole result folder");
}

/* Runs of version 0.1.0 had other defaults than today's keys stand for, so their union is stored without keys. */
static gg_manifest *stored_form(const gg_union *joint, const gg_manifest *first) {
    json_t *json = json_deep_copy(joint->manifest), *cell;
    size_t i;
    json_array_foreach(json_object_get(json, "cells"), i, cell) {
        if (!*first->cells[0].key)
            json_object_del(cell, "key");
    }
    return gg_manifest_new(json);
}

bool gg_study_merge(const gg_study *study, const GPtrArray *sources, gg_error *error) {
    g_autoptr(GPtrArray) stores = gg_stores_open(sources, error);
    g_autoptr(gg_arena) arena = gg_arena_new();
    gg_union joint;
    if (!stores || !join(study, stores, arena, &joint, error))
        return false;
    fit_to_folder(study, stores, joint.manifest);
    const gg_manifest *first = gg_store_manifest(stores->pdata[0]);
    g_autoptr(gg_manifest) keyed = gg_manifest_new(json_incref(joint.manifest));
    g_autoptr(gg_manifest) manifest = stored_form(&joint, first);
    g_autoptr(gg_run_finder) finder = gg_run_finder_new(keyed, false);
    offer *offers = GG_ARENA_NEW(arena, offer, manifest->runs);
    gg_study careful = *study; /* which never replaces one of its own sources */
    for (guint i = 0; i < stores->len; i++) {
        if (strcmp(gg_store_manifest(stores->pdata[i])->build, first->build) != 0)
            gg_sink_note(study->sink,
                         "%s and %s come from different builds of gossipgrid; their runs are taken as alike",
                         (char *)sources->pdata[0], (char *)sources->pdata[i]);
        careful.options.replace &= !gg_disk_is_same(sources->pdata[i], study->options.folder);
        if (!add_offers(stores->pdata[i], joint.parts ? joint.parts[i] : NULL, finder, offers, error))
            return false;
    }
    g_autoptr(gg_folder) folder = gg_study_claim_folder(&careful, manifest, joint.scenario, sources, error);
    if (!folder || !take_offers(study, folder, manifest, offers, error) ||
        !gg_study_conclude(study, folder, NULL, error))
        return false;
    g_autoptr(gg_store) merged = gg_store_open(study->options.folder, error);
    if (merged)
        gg_study_announce(study, merged);
    return merged != NULL;
}
