#include "algorithms/toolkit/penalty.h"

#include <math.h>

bool gg_penalised_setup(gg_setup *setup, gg_penalised *s, const gg_team *team, gg_step_rule *rule,
                        double pull_times_degree, gg_layout *layout) {
    if (!gg_step_setup(setup, &s->step, team, rule, layout))
        return false;
    double degree = 1;
    for (int i = 0; i < team->graph->nodes; i++)
        degree = fmax(degree, team->graph->in_start[i + 1] - team->graph->in_start[i]);
    if (isnan(s->penalty))
        s->pull = gg_team_tune(team, "penalty", pull_times_degree / degree, GG_SMALLER_IS_SAFER);
    return true;
}

void gg_penalised_add(const gg_penalised *s, const gg_agent *agent, const double *disagreement, double *sum) {
    if (isnan(s->penalty))
        gg_step_divide(&s->step, agent, s->pull, disagreement, sum);
    else
        gg_vector_add(agent->size, s->penalty, disagreement, sum);
}

void gg_penalised_describe(const void *settings, const gg_team *team, gg_output *output) {
    const gg_penalised *s = settings;
    double penalty[GG_MAX_BLOCKS] = {0};
    for (int b = 0; b < team->problem->blocks; b++)
        penalty[b] =
            isnan(s->penalty) ? s->pull / (gg_step_size(&s->step, 1, b) * (double)s->step.local_steps) : s->penalty;
    gg_step_describe(&s->step, team, output);
    gg_output_vector(output, "penalty_at_start", penalty, team->problem->blocks);
}
