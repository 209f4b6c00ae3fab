/* Validating every run of a study, and merging what their bindings have found. */
#ifndef GG_STUDY_VALIDATION_H
#define GG_STUDY_VALIDATION_H

#include "study/plan.h"
#include "study/study.h"

/* Runs that report defaults for the same keys and whose cells set the same keys, with the first of them. */
typedef struct gg_run_class {
    const char *paths; /* each between line breaks; those that are set start with = */
    int run;
} gg_run_class;

/* Nothing in it depends on the number of jobs. */
typedef struct gg_validation {
    gg_arena *arena;
    const gg_plan *plan;
    GPtrArray *notes;
    GArray *defaults;        /* of gg_default; its text is NULL where runs disagree */
    GArray *classes;         /* of gg_run_class */
    GPtrArray *inputs;       /* the absolute paths of the input files */
    GHashTable *paths;       /* value (gg_node *) -> the absolute path of the input file that it names */
    GHashTable *labels;      /* value (gg_node *) -> that file's name, or its path where files share the name */
    GPtrArray *descriptions; /* per cell, a GPtrArray of the distinct texts that gg_run_describe gave for its runs */
    gg_model *only_model;    /* of a study with one run */
} gg_validation;

/* Also sends the notes to the study's sink. */
gg_validation *gg_study_validate(const gg_study *study, gg_error *error);
void gg_validation_free(gg_validation *validation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gg_validation, gg_validation_free)

/* Adds runs, repeats, swept, cells and notes to `object`, as in study.json. */
void gg_validation_describe(const gg_validation *validation, json_t *object);

#endif
