/* The simulator as the judge of topologies: it runs the user's scenario with each in place of its own. */
#ifndef GG_DESIGN_JUDGE_H
#define GG_DESIGN_JUDGE_H

#include "design/terrain.h"
#include "study/study.h"

typedef enum gg_verdict {
    GG_VERDICT_REACHED,
    GG_VERDICT_CUT_OFF, /* by the judge, for being far behind */
    GG_VERDICT_MISSED,  /* it diverged, stalled, failed or met the scenario's own limit */
    GG_VERDICT_REFUSED  /* the scenario, or the limit on degrees, does not allow this topology */
} gg_verdict;

typedef struct gg_trial {
    int seed; /* added to the scenario's */
    gg_verdict verdict;
    double time_s, rounds;
    int edges, most_degree;
} gg_trial;

typedef struct gg_candidate {
    const char *name;     /* of a family; NULL for a design */
    const char *topology; /* the section as YAML, without `agents`; NULL for the scenario's own */
    /* The graph of its first trial. Its `edges` are NULL before that, and for a directed or changing graph. */
    gg_overlay overlay;
    GArray *trials; /* of gg_trial */
} gg_candidate;

typedef struct gg_judge {
    const gg_study *study;
    gg_arena *arena;
    const gg_terrain *terrain;
    int most_degree;
    double limit_s;    /* the scenario's stop.time */
    int done, planned; /* runs, for showing progress */
    gg_error *error;
} gg_judge;

gg_candidate *gg_candidate_new(gg_arena *arena, const char *name, const char *topology);

/* NULL if it has not been run on that seed. */
const gg_trial *gg_candidate_trial(const gg_candidate *candidate, int seed);

/* The user's scenario with the candidate's topology, in the judge's arena. */
const gg_node *gg_judge_scenario(const gg_judge *judge, const gg_candidate *candidate);

/* Runs each candidate on `seeds` seeds from `first_seed` on, where it has not yet, for at most `cut_s` of simulated
 * time. Returns false if the study was cancelled or a run crashed. */
bool gg_judge_try(gg_judge *judge, const GPtrArray *candidates, int first_seed, int seeds, double cut_s);

#endif
