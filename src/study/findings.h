/* What building runs has found, as a stream of frames that a worker can send. */
#ifndef GG_STUDY_FINDINGS_H
#define GG_STUDY_FINDINGS_H

#include "process/wire.h"
#include "study/plan.h"

/* A finding is a frame of one of these kinds, with two texts: its subject and its detail. */
typedef enum gg_finding {
    GG_FOUND_NOTE,     /* the note */
    GG_FOUND_DEFAULT,  /* the key's path; its value */
    GG_FOUND_CLASS,    /* see gg_run_class */
    GG_FOUND_FILE,     /* the position in gg_plan_values of the value that names it, or -1; its absolute path */
    GG_FOUND_WRITTEN,  /* a key, by where the user wrote it: "sweep.network.loss" */
    GG_FOUND_IN_FORCE, /* such a key, which nothing replaced */
    GG_FOUND_USED,     /* such a key, which affects the run */
    GG_FOUND_IDENTITY, /* the cell's number; the run's description by gg_run_describe */
    GG_FOUND_VERDICT   /* not a finding, but the gg_error that ends a worker's stream */
} gg_finding;

/* Each distinct finding once, with the first run that made it. */
typedef struct gg_findings {
    GString *stream;
    GHashTable *seen;
    GHashTable *positions; /* value (gg_node *) -> 1 + its position in gg_plan_values; made when first needed */
} gg_findings;

gg_findings gg_findings_new(void);
void gg_findings_clear(gg_findings *findings);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(gg_findings, gg_findings_clear)

void gg_findings_add(gg_findings *findings, int run, gg_finding kind, const char *subject, const char *detail);
/* Whether there is a finding with this subject and no detail. */
bool gg_findings_have(const gg_findings *findings, gg_finding kind, const char *subject);

/* Adds all that a run has found. `tree` is what its model was built from. */
void gg_findings_collect(gg_findings *findings, const gg_plan *plan, int run, const gg_node *tree,
                         const gg_binding *binding);

/* Returns the value at a dotted path of maps, or NULL. */
const gg_node *gg_path_find(const gg_node *root, const char *path);

#endif
