/* A study's stored runs, for reading. Nothing outside src/store/ knows where a run's files lie. Several threads may
 * read one store at once. */
#ifndef GG_STORE_STORE_H
#define GG_STORE_STORE_H

#include "store/manifest.h"

#define GG_RESULT_FILE "result.json"

typedef struct gg_store gg_store;

/* Opens a result folder. The store never answers with the runs of another study that later takes over the folder. */
gg_store *gg_store_open(const char *folder, gg_error *error);

/* Makes a store in memory, which takes over `manifest`. gg_store_keep adds its files. */
gg_store *gg_store_new(gg_manifest *manifest);
void gg_store_keep(gg_store *store, int run, const char *name, const char *text, size_t length);

void gg_store_free(gg_store *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gg_store, gg_store_free)

const gg_manifest *gg_store_manifest(const gg_store *store);

/* Returns the folder as it was named, or NULL for a store in memory. */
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

/* Reports that a run's file is damaged, at `line` unless that is 0, and returns false. */
bool gg_store_damaged(const gg_store *store, int run, const char *name, int line, const char *cause, gg_error *error);

/* Whether a result is that of a run whose process crashed. */
bool gg_result_failed(const json_t *result);

#endif
