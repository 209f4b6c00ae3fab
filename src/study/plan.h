/* The runs of a scenario. A cell is one combination of the sweep, one variant and one combination of its tuning, in
 * that order with the last key changing fastest. Run number = cell x repeats + repeat. */
#ifndef GG_STUDY_PLAN_H
#define GG_STUDY_PLAN_H

#include <jansson.h>

#include "model/model.h"
#include "study/axis.h"

/* With fewer seeds, no winner of `repeats: auto` could be clear. */
enum { GG_FIRST_AUTO_REPEATS = 8 };

typedef struct gg_variant {
    const char *name;        /* NULL when the scenario has no variants */
    GArray *settings, *tune; /* of gg_sweep_axis; a setting has one value */
    int first_cell;          /* within one combination of the sweep */
} gg_variant;

typedef struct gg_plan {
    const gg_node *root;
    GArray *sweep;    /* of gg_sweep_axis */
    GArray *variants; /* of gg_variant; at least one */
    int cells_per_combination, cells, repeats, runs;
    const int *seed_offsets; /* per repeat, what it adds to its cell's seed; NULL for 0, 1, 2, ... */
    int most_repeats;        /* the cap of `repeats: auto`; 0 where their number is fixed */
} gg_plan;

/* One value that a cell puts into the scenario. */
typedef struct gg_edit {
    const gg_sweep_axis *axis;
    const gg_node *value;
} gg_edit;

typedef struct gg_plan_cell {
    const gg_variant *variant;
    int count;
    gg_edit *edits; /* the sweep's, the tuning's and then the variant's */
} gg_plan_cell;

/* With `repeats: auto`, the plan has the repeats of the first stage. */
gg_plan *gg_plan_read(gg_arena *arena, const gg_node *root, gg_error *error);
gg_plan_cell gg_plan_cell_at(const gg_plan *plan, int cell, gg_arena *arena);

/* Returns the seed of a cell, to which its repeats add their offsets. */
int64_t gg_plan_cell_seed(const gg_plan *plan, int cell);
int gg_plan_seed_offset(const gg_plan *plan, int run);

/* Whether the sweep or a variant sets the seed. */
bool gg_plan_sets_seeds(const gg_plan *plan);

/* Returns the scalar values of the scenario in the order of its text. Their positions name them across processes. */
GPtrArray *gg_plan_values(const gg_plan *plan);

/* Refuses a number that is none of the plan's runs. */
bool gg_plan_has_run(const gg_plan *plan, int run, gg_error *error);

/* Builds a run from `root`, which is the plan's or a completion of it. The arena must outlive the model. A cell's
 * shorter keys are set first, so that a whole section can be combined with one of its keys. `tree` may be NULL. */
gg_model *gg_plan_build(const gg_plan *plan, const gg_node *root, int run, const gg_engine_choice *engine,
                        gg_arena *arena, const gg_node **tree, gg_error *error);

/* Says in the error's message which run it is about, unless the study has only one. */
void gg_plan_blame(const gg_plan *plan, int run, gg_error *error);

/* Adds runs, repeats, swept and cells to `object`, as in study.json. `labels` maps values to other texts for them. */
void gg_plan_describe(const gg_plan *plan, GHashTable *labels, json_t *object);

/* Sets runs, repeats, seed_offsets and each cell's seed in such an object. */
void gg_plan_describe_seeds(const gg_plan *plan, json_t *object);

/* Whether the dotted `path` is `outer` or lies inside it, ignoring letter case. */
bool gg_path_within(const char *path, const char *outer);

/* Whether this top-level key is repeats, sweep or variants. */
bool gg_plan_owns(const char *path);

#endif
