/* The inside of a model. */
#ifndef GG_SIM_PLAN_H
#define GG_SIM_PLAN_H

#include "algorithms/compression.h"
#include "graph/mixing.h"
#include "network/network.h"
#include "sim/model.h"

typedef enum { GG_SYNC, GG_ASYNC, GG_BOUNDED } gg_schedule_kind;

/* The `compute` and `schedule` sections, and the waiting times that follow from them and the network. */
typedef struct gg_timing {
    double compute_s, jitter;
    const double *slowdown; /* per agent */
    gg_schedule_kind kind;
    int64_t staleness; /* rounds by which a neighbour's message may lag; 0 when synchronous */
    bool discard_late;
    double given_timeout_s, given_dead_after_s; /* NaN for auto */

    /* Set by gg_timing_derive. */
    double slowest_round_s, shortest_compute_s;
    double timeout_s;   /* infinite for none */
    double *silence_s;  /* per arc: after which its sender counts as dead; NULL for never */
    double quiet_s;     /* the longest that losses or an unnoticed crash may keep an arc quiet */
    int64_t lead;       /* rounds by which a sender can be ahead of its receiver although nothing went missing */
    bool every_message; /* an agent waits for each neighbour for as long as it takes, since nothing can go missing */
} gg_timing;

typedef struct gg_stop {
    double error, relative_error, distance, time; /* infinite when off */
    int64_t rounds;
} gg_stop;

typedef struct gg_record {
    int64_t every;
    int replay; /* auto, yes, no */
} gg_record;

/* One source of outages: it takes the same nodes and edges down once or, with a mean time to failure, repeatedly. */
typedef struct gg_fault {
    const gg_node *place;
    const int *nodes, *edges;
    int node_count, edge_count;
    const char *host; /* its nodes are known once they are placed */
    double from_s, until_s, mttf_s, mttr_s;
    bool blank;
} gg_fault;

typedef struct gg_fault_plan {
    GArray *faults;  /* of gg_fault */
    double last_s;   /* the last scripted event; -1 without one */
    bool open_ended; /* random outages go on for as long as the run */
} gg_fault_plan;

struct gg_model {
    gg_team team; /* first, so that a team leads back to its model */
    gg_arena *arena;
    gg_binding *binding;
    gg_error error;
    gg_model_options options;
    uint64_t seed;

    int agents; /* a server is one more node */
    gg_topology topology;
    gg_problem problem;
    const gg_algorithm *algorithm;
    gg_setup algorithm_setup;
    void *algorithm_settings;
    const void *given_settings; /* as they were before the algorithm's set-up */
    gg_layout layout;
    gg_weights weights;
    gg_compression compression;
    gg_network network;
    gg_timing timing;
    gg_fault_plan fault_plan;
    gg_stop stop;
    gg_record record;

    double *optimum, optimal_cost; /* of the agents that are up */
    double *limit_weights;
    bool probed;
};

extern const gg_key gg_top_keys[], gg_study_keys[], gg_problem_keys[], gg_stop_keys[], gg_record_keys[];
extern const gg_key gg_compute_keys[], gg_schedule_keys[], gg_fault_keys[];

typedef struct gg_top {
    int64_t seed;
    const gg_node *faults;
} gg_top;

/* Refuses any section, or key of a section, that the catalog lacks. */
bool gg_catalog_check(gg_binding *binding, const gg_node *root);

/* Chooses the algorithm; and then, once the rest of the model stands, sets it up. */
bool gg_team_choose_algorithm(gg_model *model, gg_setup *setup);
bool gg_team_check_needs(gg_model *model, gg_setup *setup);
bool gg_team_set_up(gg_model *model, gg_setup *setup);
/* Sets the algorithm up again, once an engine has told the network's true times. */
bool gg_team_retune(gg_model *model, gg_error *error);
/* Finds the optimum of the agents that are `up`. */
bool gg_team_optimise(gg_model *model, const bool *up);

bool gg_timing_read(gg_model *model, gg_setup *compute, gg_setup *schedule);
/* Refuses times with which a run could not end or would lose accuracy. */
bool gg_timing_check(const gg_model *model, gg_setup *compute, gg_setup *schedule);
/* Needs the network's times, which on a platform come with its engine. */
void gg_timing_derive(gg_model *model);

bool gg_fault_plan_read(gg_model *model, gg_setup *top, const gg_node *list);
/* Finds the nodes of faults that name a host. On a platform they must be placed. */
bool gg_fault_plan_resolve(gg_model *model, gg_error *error);

/* Whether agents or links may go down. */
static inline bool gg_model_has_outages(const gg_model *model) {
    return model->fault_plan.faults->len > 0 || model->network.platform.has_failures;
}

/* With shrinking steps or ongoing failures, the error wanders for too long to tell whether it has settled. */
static inline bool gg_model_can_settle(const gg_model *model) {
    return !model->layout.diminishing && !model->fault_plan.open_ended && !model->network.platform.has_failures;
}

/* Free it with g_free. */
char *gg_model_host_name(const gg_model *model, int node);

#endif
