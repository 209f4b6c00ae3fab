/* The penalty on disagreement of the linearised ADMM methods. */
#ifndef GG_ALGORITHMS_TOOLKIT_PENALTY_H
#define GG_ALGORITHMS_TOOLKIT_PENALTY_H

#include "gossipgrid/toolkit.h"

/* Settings of a method with a step and a penalty. What keeps it stable is their product, so an automatic penalty
 * follows the step through blocks and rounds. */
typedef struct gg_penalised {
    gg_step step;
    double penalty; /* NaN for auto */
    double pull;    /* with auto: penalty x step x local steps */
} gg_penalised;

#define GG_PENALTY_KEY                                                                                            \
    GG_KEY(gg_penalised, penalty, REAL, "auto", "The force with which a unit of disagreement on an edge pulls."), \
        .flags = GG_ABOVE_MIN | GG_OR_AUTO

/* Sets the step up. An automatic pull is tuned from `pull_times_degree` over the graph's largest degree. */
bool gg_penalised_setup(gg_setup *setup, gg_penalised *s, const gg_team *team, gg_step_rule *rule,
                        double pull_times_degree, gg_layout *layout);
/* sum <- sum + penalty * disagreement. */
void gg_penalised_add(const gg_penalised *s, const gg_agent *agent, const double *disagreement, double *sum);
/* A `describe` that adds the penalty of the first round, per block. */
void gg_penalised_describe(const void *settings, const gg_team *team, gg_output *output);

#endif
