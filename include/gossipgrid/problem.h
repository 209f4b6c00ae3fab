/* A problem gives each agent its local gradient. To judge the agents, it gives the optimum and the cost gap, or
 * measures of its own, or both. */
#ifndef GOSSIPGRID_PROBLEM_H
#define GOSSIPGRID_PROBLEM_H

#include "gossipgrid/settings.h"

GG_BEGIN_C

#define GG_MAX_BLOCKS 4
#define GG_MAX_MEASURES 8

enum {
    GG_PROBLEM_SAMPLED = 1 << 0,    /* gradients are noisy */
    GG_PROBLEM_DRIFT = 1 << 1,      /* the "gradient" is minus a drift, and belongs to no cost */
    GG_PROBLEM_JOINT = 1 << 2,      /* every round starts with `joint_step`, so it is a barrier */
    GG_PROBLEM_NO_OPTIMUM = 1 << 3, /* `optimum` and `gap` are never called; a kind that lacks them has this trait */
    GG_PROBLEM_LARGE_STACK = 1 << 4 /* the callbacks run on the process's main stack, since an actor's is small */
};

/* A number by which a problem judges a point, such as its accuracy on test data. Its mean over the agents that are up
 * is a result and a column of the trace, and can be a run's target. */
typedef struct gg_problem_measure {
    const char *name; /* letters, digits and _ */
    bool rising;      /* more is better */
} gg_problem_measure;

/* One call of a problem's `measure`. Bit m of a mask stands for measure m. A problem whose measures are always exact
 * only fills in `values`. */
typedef struct gg_measuring {
    double flops;       /* in: about the work that may be spent, which may be infinite */
    unsigned exact;     /* in: the measures that must be exact, whatever that takes */
    unsigned estimated; /* out: those that were taken on a sample of the data */
    double values[GG_MAX_MEASURES];
} gg_measuring;

typedef struct gg_problem_kind gg_problem_kind;

/* One run's problem. `agents` and `noise_seed` are set before `setup`, which fills in the rest. */
typedef struct gg_problem {
    const gg_problem_kind *kind;
    int agents;
    uint64_t noise_seed; /* for sampled gradients: the run's seed, even where the problem's is pinned */
    void *data;
    int size;   /* parameters per agent */
    int blocks; /* runs of parameters that differ in scale; left at 0, there is one */
    int block_start[GG_MAX_BLOCKS + 1];
    const double *start;      /* every agent's starting point; left NULL, it is zero */
    const char *const *names; /* of the parameters, for policies.csv; may be NULL */
    unsigned traits;
    double flops; /* the work in one gradient, for `compute.time: auto` */

    /* For a kind that has `measure`. The last one is the headline, by which runs without a target are ranked. */
    const gg_problem_measure *measures;
    int measure_count;
    double
        measure_flops; /* the usual work in one call of `measure`, which sets their cadence; left at 0, every round */

    /* For a kind that has `estimate_gap`: the work in one exact gap. Left at 0, gaps are never estimated. */
    double gap_flops;
    /* With GG_PROBLEM_SAMPLED, the default of stop.relative_error; left at 0, it is 0.01. */
    double relative_target;
} gg_problem;

/* Bounds on the eigenvalues of an agent's Hessian, per block. */
typedef struct gg_curvature {
    double largest[GG_MAX_BLOCKS];
    double smallest[GG_MAX_BLOCKS]; /* 0 where unknown */
} gg_curvature;

struct gg_problem_kind {
    const char *name;
    const char *summary;
    const gg_key *keys;
    size_t settings_size;

    /* Optional: the number of agents that these settings imply, or 0. It becomes the default of topology.agents. */
    int (*implied_agents)(const void *settings);

    /* `settings` stays valid for the run. */
    bool (*setup)(gg_setup *setup, void *settings, gg_problem *problem);

    /* The gradient of `agent`'s cost at x; false where that cost is infinite. `draw` counts the agent's earlier
     * gradients and addresses the noise. `largest` arrives holding each block's curvature at the start; a problem
     * whose curvature moves overwrites it with what a step from x should assume. With GG_PROBLEM_SAMPLED that
     * may be a noisy estimate: steps use an average of the earlier ones, which keeps them unbiased. */
    bool (*gradient)(void *data, int agent, uint64_t draw, const double *x, double *gradient, double *largest);

    /* For choosing steps and weights at set-up. Called at the start and at the optimum. Left NULL, the largest
     * curvature is estimated from differences of gradients. */
    void (*curvature)(void *data, int agent, const double *x, gg_curvature *curvature);

    /* The minimiser and minimum of sum_i weights[i] cost_i. The weights sum to 1, and are 0 for agents that are down.
     * `gap` and `project` then refer to this team. Returns false when there is no minimiser. A problem that has
     * `measure` may leave both this and `gap` NULL. */
    bool (*optimum)(void *data, const double *weights, double *x, double *cost);

    /* The team's cost at `agent`'s point x, less its minimum; infinite where x is not feasible. */
    double (*gap)(void *data, int agent, const double *x);

    /* The rest is optional. */

    /* Whether the cost is finite at x. Left NULL, it is finite everywhere. */
    bool (*feasible)(void *data, int agent, const double *x);

    /* Removes from a difference of two points the directions that the cost cannot see. */
    void (*project)(void *data, double *difference);

    /* With GG_PROBLEM_JOINT: what all agents do together before their gradients of this `draw`. */
    void (*joint_step)(void *data, uint64_t draw, const double *const *points);

    /* The linear part A (size x size) of an agent's drift h(x) = b - A x, for problems that have one. */
    void (*drift_matrix)(void *data, int agent, double *matrix);

    /* Sees every agent's point at each row of the trace. */
    void (*observe)(void *data, const gg_sample *sample, const double *const *points);

    /* Adds facts to `check`, and to the results of a finished run. */
    void (*describe)(void *data, gg_output *output);
    void (*report)(void *data, const double *const *points, gg_output *output);

    /* `gap` for every agent's point, where that is cheaper at once than one by one. */
    void (*gaps)(void *data, const double *const *points, double *gaps);

    /* Takes the problem's own measures at `agent`'s point x. Estimates should use other data for each agent, so that
     * their mean is closer than any one of them. */
    void (*measure)(void *data, int agent, const double *x, gg_measuring *measuring);

    /* A cheap estimate of `gap`, for the rounds in between. A target is only ever met by the exact value. */
    double (*estimate_gap)(void *data, int agent, const double *x);

    /* Runs before `implied_agents` and `setup`, to read input that decides the number of agents. */
    bool (*load)(gg_setup *setup, void *settings);

    /* For variance reduction: an agent's cost is the mean of this many fixed parts, each about a batch of its rows. */
    int (*parts)(void *data, int agent);
    void (*part_gradient)(void *data, int agent, int part, const double *x, double *gradient);
};

static inline bool gg_problem_has_optimum(const gg_problem *problem) {
    return !(problem->traits & GG_PROBLEM_NO_OPTIMUM);
}

GG_END_C

#endif
