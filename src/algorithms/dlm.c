/* Decentralised linearised ADMM. With the disagreement s_i = sum_j (x_i - x_j) over the neighbours,
 *   x' = x - step (grad f(x) + penalty s + d),   d' = d + penalty s'. */
#include <math.h>

#include "algorithms/toolkit/penalty.h"

enum { DUAL, DISAGREEMENT, DIRECTION, VECTORS };

static const gg_key keys[] = {{GG_STEP_KEY(gg_penalised)}, {GG_PENALTY_KEY}, {0}};

/* This is EXTRA with W = I - 2 step penalty Laplacian. A product of 1 / (4 degree) keeps W's eigenvalues above 0, so
 * the limit is at least 5 / 4. The second bound is gg_rule_correction's for that W. */
static double rule(const gg_team *team, double condition) {
    return fmin(0.9, sqrt(gg_team_connectivity(team) / 2 * condition));
}

static bool setup(gg_setup *setup, void *settings, const gg_team *team, gg_layout *layout) {
    layout->state = VECTORS * team->problem->size;
    layout->state_per_in = team->problem->size;
    return gg_penalised_setup(setup, settings, team, rule, 0.25, layout);
}

/* The neighbour's latest point. */
static double *heard(const gg_agent *agent, int slot) {
    return agent->in_state + (size_t)slot * (size_t)agent->size;
}

/* All agents are known to start at the same point. */
static void start(gg_agent *agent) {
    for (int slot = 0; slot < agent->in_degree; slot++)
        gg_vector_copy(agent->size, agent->x, heard(agent, slot));
}

static void compute(gg_agent *agent) {
    const gg_penalised *s = agent->settings;
    double *direction = gg_agent_vector(agent, DIRECTION);
    gg_agent_gradient(agent, agent->x, direction);
    gg_vector_add(agent->size, 1, gg_agent_vector(agent, DUAL), direction);
    gg_penalised_add(s, agent, gg_agent_vector(agent, DISAGREEMENT), direction);
    gg_step_take(&s->step, agent, direction, agent->x);
}

static void receive(gg_agent *agent, int slot, const double *message) {
    gg_vector_copy(agent->size, message, heard(agent, slot));
}

static void finish(gg_agent *agent) {
    double *disagreement = gg_agent_vector(agent, DISAGREEMENT);
    memset(disagreement, 0, (size_t)agent->size * sizeof *disagreement);
    for (int slot = 0; slot < agent->in_degree; slot++)
        for (int i = 0; agent->alive[slot] && i < agent->size; i++)
            disagreement[i] += agent->x[i] - heard(agent, slot)[i];
    gg_penalised_add(agent->settings, agent, disagreement, gg_agent_vector(agent, DUAL));
}

const gg_algorithm gg_algorithm_dlm = {
    .name = "dlm",
    .summary = "Decentralised linearised ADMM: exact, without a mixing matrix",
    .needs = GG_NEEDS_UNDIRECTED | GG_NEEDS_FIXED_GRAPH | GG_NEEDS_GRADIENT,
    .keys = keys,
    .settings_size = sizeof(gg_penalised),
    .setup = setup,
    .start = start,
    .compute = compute,
    .receive = receive,
    .finish = finish,
    .describe = gg_penalised_describe,
    .divergence_advice = "lower algorithm.step and algorithm.penalty; with loss or delays, try lt-admm",
};
