/* summary.csv: one row per run. */
#ifndef GG_STORE_SUMMARY_H
#define GG_STORE_SUMMARY_H

#include "store/store.h"

#define GG_SUMMARY_FILE "summary.csv"

typedef struct gg_summary gg_summary;

gg_summary *gg_summary_new(int runs);
void gg_summary_free(gg_summary *summary);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gg_summary, gg_summary_free)

/* Packs the scalars of a result as a row: their names, one a line, and then each as a CSV field; all ended by NUL. */
GString *gg_row_pack(const json_t *result);
void gg_summary_add_row(gg_summary *summary, int run, const char *packed, size_t size);

/* Adds the store's runs that have no row yet. Returns the number of runs that are still missing. */
int gg_summary_complete(gg_summary *summary, const gg_store *store);

/* Returns the text of summary.csv. Call it once. */
GString *gg_summary_text(const gg_summary *summary, const gg_manifest *manifest, gg_error *error);

#endif
