/* The stages of building a model, which build.c calls in order. Only src/model/ includes this. */
#ifndef GG_MODEL_STAGES_H
#define GG_MODEL_STAGES_H

#include "model/model.h"

extern const gg_key gg_top_keys[], gg_study_keys[], gg_problem_keys[], gg_stop_keys[], gg_record_keys[];
extern const gg_key gg_compute_keys[], gg_schedule_keys[], gg_fault_keys[], gg_attack_keys[], gg_energy_keys[];

typedef struct gg_top {
    int64_t seed;
    const gg_node *faults;
} gg_top;

/* Refuses any section, or key of a section, that the catalog lacks. */
bool gg_catalog_check(gg_binding *binding, const gg_node *root);

/* The network as an overlay sees it. Set `is_ready` once the agents are placed and the problem stands. */
gg_underlay gg_model_underlay(gg_model *model, const gg_setup *network, const gg_setup *algorithm);

/* Reads the algorithm's kind and keys. */
bool gg_team_choose_algorithm(gg_model *model, gg_setup *setup);
/* Refuses a graph or a problem on which the algorithm is undefined, and builds its mixing matrix and compression. */
bool gg_team_check_needs(gg_model *model, gg_setup *setup);
/* Reads the keys for gradients and averages that all algorithms share. */
bool gg_options_read(gg_model *model, gg_setup *setup);
/* Refuses those of them that the algorithm, now set up, does not take. */
bool gg_options_check(const gg_model *model, gg_setup *setup);
/* Finds the optimum with equal weights, and each agent's curvature there and at the start. */
bool gg_team_study_problem(gg_model *model, gg_setup *problem);
/* Sizes the messages, derives the times, and sets the algorithm up for them. */
bool gg_team_set_up(gg_model *model, gg_setup *setup);

/* The problem must have been built, since the default target depends on it. */
bool gg_stop_read(gg_model *model, gg_setup *setup);
/* Refuses a run that might never end. */
bool gg_stop_check(const gg_model *model, gg_setup *setup);

bool gg_timing_read(gg_model *model, gg_setup *compute, gg_setup *schedule);
/* Works out timeouts and silences from the layout and the network's times. */
void gg_timing_derive(gg_model *model);
/* Refuses times with which a run could not end or would lose accuracy. */
bool gg_timing_check(const gg_model *model, gg_setup *compute, gg_setup *schedule);

/* The nodes must have been placed, since a fault may name a host. */
bool gg_fault_plan_read(gg_model *model, gg_setup *top, const gg_node *list);
/* Reads an agent, a list of them, `server` or `all` into the fault's nodes. */
bool gg_fault_read_nodes(const gg_model *model, gg_setup *setup, const gg_node *node, gg_fault *fault);
/* Adds the outages of a table to the fault plan. `unit`, which may be NULL, is that of bare numbers. */
bool gg_fault_trace_read(gg_model *model, gg_setup *setup, const char *path, const gg_node *unit, bool blank);

bool gg_energy_read(gg_model *model, gg_setup *setup);

bool gg_attack_read(gg_model *model, gg_setup *setup);
/* Adds the facts `bad_agents` and `attack_scale`, where there is an attack. */
void gg_attack_describe(const gg_model *model, gg_output *output);

#endif
