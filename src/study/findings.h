/* What building runs has found, as a stream of events that a worker can send. */
#ifndef GG_STUDY_FINDINGS_H
#define GG_STUDY_FINDINGS_H

#include "study/events.h"
#include "study/plan.h"

/* A finding is an event whose first text is its kind and its subject, and whose second is its detail. */
enum {
    GG_FOUND_NOTE = 'n',
    GG_FOUND_DEFAULT = 'd',  /* path; text */
    GG_FOUND_LIKENESS = 'l', /* see gg_likeness */
    GG_FOUND_FILE = 'f',     /* the address of the value that names it; absolute path */
    GG_FOUND_WRITTEN = 'w',  /* a key, by where the user wrote it: "sweep.network.loss" */
    GG_FOUND_IN_FORCE = 'i', /* such a key, which nothing replaced */
    GG_FOUND_USED = 'u'      /* such a key, which affects the run */
};

/* Each distinct finding once, with the first run that made it. */
typedef struct gg_findings {
    GString *stream;
    GHashTable *seen;
} gg_findings;

gg_findings gg_findings_new(void);
void gg_findings_clear(gg_findings *findings);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(gg_findings, gg_findings_clear)

void gg_findings_add(gg_findings *findings, int run, char kind, const char *subject, const char *detail);
bool gg_findings_have(const gg_findings *findings, char kind, const char *subject);

/* Adds all that a run has found. `tree` is what its model was built from. */
void gg_findings_collect(gg_findings *findings, const gg_plan *plan, int run, const gg_node *tree,
                         const gg_binding *binding);

/* The value at a dotted path of maps, or NULL. */
const gg_node *gg_path_find(const gg_node *root, const char *path);

#endif
