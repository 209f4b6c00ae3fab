#ifndef GG_API_RESULTS_H
#define GG_API_RESULTS_H

#include "study/study.h"

/* A gg_facts is a JSON object. */

struct gg_results {
    json_t *manifest;
    char *folder;      /* absolute; NULL for results in memory */
    int runs_folder;   /* open, so that it stays this study's even if another takes over the folder */
    GHashTable *files; /* "3/trace.csv" -> its text, for results in memory */
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(gg_results, gg_results_free)

/* Empty results in memory, whose manifest the caller sets. */
gg_results *gg_results_new(void);
void gg_results_keep(gg_results *results, int run, const char *name, const char *text, size_t length);

#endif
