/* What can be done with a scenario. All of it may fork, so it runs in the command or in the library's helper. */
#ifndef GG_STUDY_STUDY_H
#define GG_STUDY_STUDY_H

#include "gossipgrid/settings.h"
#include "store/store.h"
#include "study/sink.h"

typedef struct gg_study {
    const gg_node *root;
    const char *name;
    const GPtrArray *plugins; /* paths; they are loaded already */
    const GPtrArray *simgrid; /* --cfg= and --log= options that leave results alone */
    gg_options options;       /* its observer is not used */
    bool samples;             /* whether the sink wants the traces' rows */
    gg_sink *sink;
    /* Returns the path of the plug-in that provides a kind of a section, or NULL for a built-in one. Code that lies in
     * no file of its own has "=HASH/NAME" for a path. The function may be NULL. */
    const char *(*plugin_of)(const char *section, const char *kind);
    int repeats; /* for `repeats: auto`, the number to take now; 0 is that of its first stage */
} gg_study;

/* These do what their namesakes in gossipgrid.h say. Without a folder, a run's files go to the sink. */
json_t *gg_study_check(const gg_study *study, gg_error *error);
bool gg_study_run(const gg_study *study, gg_error *error);
bool gg_study_export(const gg_study *study, gg_error *error);
bool gg_study_report(const gg_study *study, gg_error *error);
bool gg_study_merge(const gg_study *study, const GPtrArray *sources, gg_error *error);
bool gg_study_compare(const gg_study *study, const GPtrArray *sources, gg_error *error);
json_t *gg_study_catalog(void);

/* These two do not fork. The first opens result folders, as an array that owns their stores. The second opens them as
 * one study whose variants are the folders; a single folder stays as it is. */
GPtrArray *gg_stores_open(const GPtrArray *folders, gg_error *error);
gg_store *gg_comparison_open(const GPtrArray *folders, gg_error *error);

#endif
