/* What one run is. A model is built in one direction: read, place and route, size the messages, tune. After that it
 * is frozen, and all of it can be read without a running engine. */
#ifndef GG_MODEL_MODEL_H
#define GG_MODEL_MODEL_H

#include <math.h>

#include "algorithms/compression.h"
#include "algorithms/estimator.h"
#include "algorithms/toolkit/aggregate.h"
#include "graph/mixing.h"
#include "model/tuned.h"
#include "simgrid/survey.h"

typedef enum gg_schedule_kind { GG_SYNC, GG_ASYNC, GG_BOUNDED } gg_schedule_kind;

typedef enum gg_timeout_kind { GG_TIMEOUT_GIVEN, GG_TIMEOUT_AUTO, GG_TIMEOUT_WORST_CASE } gg_timeout_kind;

/* The `compute` and `schedule` sections, and the waiting times that follow from them and the network. */
typedef struct gg_timing {
    double compute_s; /* of a whole round on the reference host */
    double jitter;
    gg_distribution variation; /* a factor on each computation, whose typical value is 1 */
    const double *slowdown;    /* per node; a server's is 0 */
    gg_schedule_kind kind;
    int64_t staleness; /* rounds by which a neighbour's message may lag; 0 when synchronous */
    bool discards_late;
    gg_timeout_kind timeout_kind;
    double given_timeout_s, given_dead_after_s; /* NaN unless the user gave a time or none */

    /* These follow from the rest. */
    double slowest_round_s, shortest_compute_s;
    double timeout_s;    /* infinite for none */
    double *silence_s;   /* per arc: after which its sender counts as dead; NULL for never */
    double quiet_s;      /* the longest that losses or an unnoticed crash may keep an arc quiet */
    int64_t lead;        /* rounds by which a sender can be ahead of its receiver although nothing went missing */
    bool announces_loss; /* a message that is lost by chance ends its wait when it would have arrived */
} gg_timing;

/* The limit of `stop.rounds: auto`, and how far it may grow. */
enum { GG_DEFAULT_ROUNDS = 100000, GG_MOST_DEFAULT_ROUNDS = 64 * GG_DEFAULT_ROUNDS };

typedef struct gg_stop {
    double error, relative_error, distance, time; /* infinite when off */
    int64_t rounds;
    bool has_default_limit; /* the user has given none */
    double quorum;
    int quorum_agents; /* that must be up for a target to count */

    /* A target on one of the problem's own measures. */
    double accuracy, value;
    const char *measure;
    int measure_index; /* -1 without such a target */
} gg_stop;

/* The target for the error, which is infinite for none. Of two targets, the looser is met first. */
static inline double gg_stop_error(const gg_stop *stop, double start_error) {
    const double relative = isfinite(stop->relative_error) ? stop->relative_error * start_error : -1;
    return isfinite(stop->error) ? fmax(stop->error, relative) : relative >= 0 ? relative : INFINITY;
}

/* Whether there is a target on the error or the distance. */
static inline bool gg_stop_has_error_target(const gg_stop *stop) {
    return isfinite(stop->error) || isfinite(stop->relative_error) || isfinite(stop->distance);
}

static inline bool gg_stop_has_target(const gg_stop *stop) {
    return gg_stop_has_error_target(stop) || stop->measure_index >= 0;
}

typedef enum gg_wish { GG_WISH_AUTO, GG_WISH_ALWAYS, GG_WISH_NEVER } gg_wish;

typedef struct gg_recording {
    int64_t every;
    gg_wish replay;
    bool exact;
    gg_wish policies;
} gg_recording;

/* One source of outages: it takes the same nodes and edges down once or, with a mean time to failure, repeatedly. */
typedef struct gg_fault {
    const int *nodes, *edges;
    int node_count, edge_count;
    double from_s, until_s, mttf_s, mttr_s;
    bool blank;
    bool is_traced; /* a row of a trace, which is like a random outage in that no target waits for it */
} gg_fault;

typedef struct gg_fault_plan {
    GArray *faults;  /* of gg_fault */
    double last_s;   /* the last scripted event; -1 without one */
    bool open_ended; /* random outages go on for as long as the run */
} gg_fault_plan;

typedef enum gg_attack_kind { GG_ATTACK_NONE, GG_ATTACK_FLIP, GG_ATTACK_NOISE, GG_ATTACK_COLLUDE } gg_attack_kind;

typedef struct gg_attack {
    gg_attack_kind kind;
    double scale;
    int count;             /* of bad agents */
    const bool *is_honest; /* per node */
} gg_attack;

typedef struct gg_energy {
    double idle_watts, busy_watts, joules_per_byte;
} gg_energy;

static inline bool gg_energy_is_given(const gg_energy *energy) {
    return energy->busy_watts > 0 || energy->joules_per_byte > 0;
}

/* A minimum of the agents' weighted costs. */
typedef struct gg_optimum {
    double *weights; /* per agent */
    double *point;
    double cost;
} gg_optimum;

typedef struct gg_model_options {
    int repeat;              /* added to the scenario's seed; the first repeat also records a replay */
    gg_engine_choice engine; /* which SimGrid engine routes a platform */
} gg_model_options;

/* A run changes only the problem's `data` and the algorithm's settings, which are theirs to keep scratch in. */
typedef struct gg_model {
    gg_team team; /* first, so that a team leads back to its model */
    gg_arena *arena;
    gg_binding *binding;
    gg_error error;
    gg_model_options options;
    uint64_t seed;
    uint64_t first_draw; /* where each agent's gradient noise begins; 0 except in a pilot */

    int agents; /* a server is one more node */
    gg_topology topology;
    gg_topology agents_topology; /* as the scenario gave it; with a server, `topology` is a star in its place */
    gg_problem problem;
    gg_optimum optimum; /* of all honest agents */

    const gg_algorithm *algorithm;
    gg_setup algorithm_setup;
    void *algorithm_settings;
    const void *given_settings; /* as they were before the algorithm's set-up */
    gg_layout layout;
    gg_tuned tuned;
    bool receives_on_arrival;
    bool server_leads;
    bool has_planned_steps; /* by the algorithm, or by its traits */
    gg_weights weights;
    gg_compression compression;
    gg_estimator estimator;
    gg_attack attack;

    gg_map *map; /* NULL on other networks */
    gg_network network;
    gg_timing timing;
    gg_fault_plan fault_plan;
    gg_energy energy;
    gg_stop stop;
    gg_recording record;
} gg_model;

/* Every section's kinds and keys, as an array of gg_entry in the order of a scenario. */
GArray *gg_model_catalog(void);

/* Builds the run that `root` describes; `repeats`, `sweep` and `variants` are left to the study. The tree must outlive
 * the model. */
gg_model *gg_model_build(const gg_node *root, gg_model_options options, gg_error *error);
void gg_model_free(gg_model *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gg_model, gg_model_free)

static inline const gg_binding *gg_model_binding(const gg_model *model) {
    return model->binding;
}

static inline uint64_t gg_model_seed(const gg_model *model) {
    return model->seed;
}

/* Sets the algorithm up again, from its settings as given and for the point in `tuned`. False if it refuses them. */
bool gg_model_set_up_algorithm(gg_model *model);

/* The facts of `check`: agents, edges, optimum, optimal_cost, mixing_rate and more. */
void gg_model_describe(gg_model *model, gg_output *output);

/* Finds the optimum of the honest agents for which `counts` is true, with the algorithm's weights, and makes the
 * problem's gaps refer to it. False if they have none. `optimum` must have room. */
bool gg_model_optimise(const gg_model *model, const bool *counts, gg_optimum *optimum);

static inline bool gg_model_has_platform_failures(const gg_model *model) {
    return model->network.platform && model->network.platform->has_failures;
}

/* Whether agents or links may go down. */
static inline bool gg_model_has_outages(const gg_model *model) {
    return model->fault_plan.faults->len > 0 || gg_model_has_platform_failures(model);
}

/* With shrinking steps or ongoing failures, the error wanders for too long to tell whether it has settled.
 * Without an optimum there is no error. */
static inline bool gg_model_can_settle(const gg_model *model) {
    return gg_problem_has_optimum(&model->problem) && !model->layout.diminishing && !model->fault_plan.open_ended &&
           !gg_model_has_platform_failures(model);
}

#endif
