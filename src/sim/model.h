/* One run's scenario, validated and built: everything short of a SimGrid engine. */
#ifndef GG_SIM_MODEL_H
#define GG_SIM_MODEL_H

#include "base/catalog.h"
#include "base/setup.h"

typedef struct gg_model gg_model;

/* Every section's kinds and keys, as an array of gg_entry in the order of a scenario. */
GArray *gg_model_catalog(void);

typedef struct gg_model_options {
    int repeat;    /* added to the scenario's seed; the first repeat also records a replay */
    bool attached; /* the hosts and routes will be those of the caller's own engine */
} gg_model_options;

/* Builds the run that `root` describes; `repeats`, `sweep` and `variants` are left to the study. The tree must outlive
 * the model. A model can be simulated once per process, so a forked child may simulate its parent's. */
gg_model *gg_model_build(const gg_node *root, gg_model_options options, gg_error *error);
void gg_model_free(gg_model *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gg_model, gg_model_free)

const gg_binding *gg_model_binding(const gg_model *model);
uint64_t gg_model_seed(const gg_model *model);

/* Completes the validation where only SimGrid can: loads a platform file, or tries SimGrid's options, in a forked
 * child. Returns at once when there are neither. `simgrid_arguments` is NULL or NULL-terminated. */
bool gg_model_probe(gg_model *model, const char *const *simgrid_arguments, gg_error *error);

/* The facts of `check`: agents, edges, optimum, optimal_cost, mixing_rate and more. */
void gg_model_describe(gg_model *model, gg_output *output);

/* Adds platform.xml, deployment.xml and topology.graphml, and any profiles that the platform names. May fork. */
bool gg_model_export(gg_model *model, gg_output *output, gg_error *error);

#endif
