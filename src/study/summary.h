/* summary.csv: one row per run. */
#ifndef GG_STUDY_SUMMARY_H
#define GG_STUDY_SUMMARY_H

#include "study/folder.h"

typedef struct gg_summary gg_summary;

gg_summary *gg_summary_new(int runs);
void gg_summary_free(gg_summary *summary);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gg_summary, gg_summary_free)

/* The scalars of a result as a row: their names, one a line, and then each as a CSV field; all ended by NUL. */
GString *gg_row_pack(const json_t *result);
void gg_summary_add_row(gg_summary *summary, int run, const char *packed, size_t size);

/* The value that a run gave to a swept or tuned key, or its "variant"; otherwise NULL. */
const char *gg_manifest_setting(const json_t *manifest, int run, const char *key);

/* Holds the folder, adds the runs that other commands have left there, and writes summary.csv. Then it draws the
 * report, unless the options or a cancellation rule that out, or other shards are still to come. */
bool gg_summary_conclude(gg_summary *summary, const gg_study *study, gg_folder *folder, gg_error *error);

#endif
