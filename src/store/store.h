/* A study's stored runs, for reading. Nothing outside src/store/ knows where a run's files lie. Several threads may
 * read one store at once. */
#ifndef GG_STORE_STORE_H
#define GG_STORE_STORE_H

#include "store/manifest.h"
#include "store/pack.h"

typedef struct gg_store gg_store;

/* Opens a result folder. The store never answers with the runs of another study that later takes over the folder. */
gg_store *gg_store_open(const char *folder, gg_error *error);

/* Makes a store in memory, which takes over `manifest`. gg_store_keep adds its files. */
gg_store *gg_store_new(gg_manifest *manifest);
void gg_store_keep(gg_store *store, int run, const char *name, const char *text, size_t length);

/* Where a cell of a view comes from. */
typedef struct gg_cell_origin {
    const gg_store *store;
    int cell;
} gg_cell_origin;

/* Makes a store whose cells are those of other stores. It takes over `manifest`, and copies `origins`, one per cell,
 * and `scenario`. It keeps a reference to `stores`, which owns the others. */
gg_store *gg_store_view(gg_manifest *manifest, GPtrArray *stores, const gg_cell_origin *origins, const char *scenario);

void gg_store_free(gg_store *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gg_store, gg_store_free)

const gg_manifest *gg_store_manifest(const gg_store *store);

/* Asks reports of this store to rank by a field of the results, through "rank_by" in its manifest in memory. NULL asks
 * for nothing. */
void gg_store_rank_by(gg_store *store, const char *field);

/* Returns the folder as it was named, or NULL for a store in memory or a view. */
const char *gg_store_folder(const gg_store *store);

/* Returns the text of scenario.yaml, which lives as long as the store, or NULL if there is none. */
const char *gg_store_scenario(const gg_store *store);

/* Whether the run has this file. A run is there if it has GG_RESULT_FILE. */
bool gg_store_has(const gg_store *store, int run, const char *name);

/* Returns the bytes of a run's file, followed by a NUL; release them with g_free. `length` may be NULL. An absent file
 * gives NULL and no error, and one that cannot be read gives NULL and an error. */
char *gg_store_read(const gg_store *store, int run, const char *name, size_t *length, gg_error *error);

/* Returns a run's result.json. A missing run gives NULL and no error, and a damaged one NULL and an error. */
json_t *gg_store_result(const gg_store *store, int run, gg_error *error);

/* Whether every file that the run wrote is still there. */
bool gg_store_is_complete(const gg_store *store, int run);

/* Returns all files of a run in a folder's store. One that is missing, or differs from what we wrote, is bad input. */
gg_run_files *gg_store_load(const gg_store *store, int run, gg_error *error);

/* Returns the run's record if the run lies in a pack, and otherwise NULL. */
const gg_pack_record *gg_store_record(const gg_store *store, int run);

/* Reports that a run's file is damaged, at `line` unless that is 0, and returns false. */
bool gg_store_damaged(const gg_store *store, int run, const char *name, int line, const char *cause, gg_error *error);

/* Whether a result is that of a run whose process crashed. */
bool gg_result_failed(const json_t *result);

#endif
