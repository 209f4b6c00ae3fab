/* The study that holds the runs of several others. */
#ifndef GG_STUDY_UNION_H
#define GG_STUDY_UNION_H

#include "store/store.h"
#include "study/study.h"

/* All of it lives in the arena that it was made with. */
typedef struct gg_union {
    json_t *manifest;
    const char *scenario;      /* the text of its scenario.yaml */
    const gg_manifest **parts; /* per source, a manifest whose keys and seeds compare with the union's */
} gg_union;

/* Joins the seeds, the swept values and the variants of the `sources` (gg_store *). Where their cells differ, it
 * validates the joint scenario, and so needs its input files and plug-ins. Sources that differ in any other setting, or
 * in an input, are bad input. */
bool gg_union_of(const gg_study *study, const GPtrArray *sources, gg_arena *arena, gg_union *joint, gg_error *error);

#endif
