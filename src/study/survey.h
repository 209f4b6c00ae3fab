/* Validating every run of a study, and merging what their bindings have found. */
#ifndef GG_STUDY_SURVEY_H
#define GG_STUDY_SURVEY_H

#include "study/plan.h"
#include "study/study.h"

/* Runs that report defaults for the same keys and whose cells set the same keys, with the first of them. */
typedef struct gg_likeness {
    const char *paths; /* each between line breaks; those that are set start with = */
    int run;
} gg_likeness;

/* Nothing in it depends on the number of jobs. */
typedef struct gg_survey {
    gg_arena *arena;
    const gg_plan *plan;
    GPtrArray *notes;
    GArray *defaults;     /* of gg_default; its text is NULL where runs disagree */
    GArray *likenesses;   /* of gg_likeness */
    GPtrArray *inputs;    /* the absolute paths of the input files */
    GHashTable *paths;    /* value (gg_node *) -> the absolute path of the input file that it names */
    GHashTable *labels;   /* value (gg_node *) -> that file's name, or its path where files share the name */
    gg_model *only_model; /* of a study with one run */
} gg_survey;

/* Also sends the notes to the study's sink. */
gg_survey *gg_survey_take(const gg_study *study, gg_error *error);
void gg_survey_free(gg_survey *survey);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gg_survey, gg_survey_free)

/* Adds runs, repeats, swept, cells and notes to `object`, as in study.json. */
void gg_survey_describe(const gg_survey *survey, json_t *object);

#endif
