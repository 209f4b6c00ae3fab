/* Local-training ADMM, with a variable z per neighbour. A round takes K steps along
 *   grad f + penalty sum_j (x_i - z_ij),   with x_i held at its value from the start of the round,
 * and sends m_ij = 2 x_i' - z_ij. On receiving, z_ij <- (z_ij + m_ji) / 2. */
#include <math.h>

#include "algorithms/toolkit/local.h"
#include "algorithms/toolkit/penalty.h"

enum { CORRECTION, SCRATCH, VECTORS };

static const gg_key keys[] = {
    {GG_STEP_KEY(gg_penalised)}, {GG_SEVERAL_LOCAL_STEPS_KEY(gg_penalised)}, {GG_PENALTY_KEY}, {0}};

/* The gradient and the penalty share the limit 2. The second bound is where the edges settle as fast as the descent. */
static double rule(const gg_team *team, double condition) {
    return fmin(0.9, sqrt(gg_team_connectivity(team) / 2 * condition));
}

static bool setup(gg_setup *setup, void *settings, const gg_team *team, gg_layout *layout) {
    layout->state = VECTORS * team->problem->size;
    layout->state_per_in = team->problem->size;
    return gg_penalised_setup(setup, settings, team, rule, 0.5, layout);
}

static double *edge(const gg_agent *agent, int slot) {
    return agent->in_state + (size_t)slot * (size_t)agent->size;
}

/* The edges begin in agreement with the starting point. */
static void start(gg_agent *agent) {
    for (int slot = 0; slot < agent->in_degree; slot++)
        gg_vector_copy(agent->size, agent->x, edge(agent, slot));
}

static void compute(gg_agent *agent) {
    const gg_penalised *s = agent->settings;
    double *correction = gg_agent_vector(agent, CORRECTION), *disagreement = gg_agent_vector(agent, SCRATCH);
    memset(agent->state, 0, VECTORS * (size_t)agent->size * sizeof *agent->state);
    for (int slot = 0; slot < agent->in_degree; slot++)
        for (int i = 0; agent->alive[slot] && i < agent->size; i++)
            disagreement[i] += agent->x[i] - edge(agent, slot)[i];
    gg_penalised_add(s, agent, disagreement, correction);
    gg_step_descend(&s->step, agent, correction, agent->x, gg_agent_vector(agent, SCRATCH));
}

static void write_message(gg_agent *agent, int slot, double *message) {
    gg_vector_scale(agent->size, 2, agent->x, message);
    gg_vector_add(agent->size, -1, edge(agent, slot), message);
}

static void receive(gg_agent *agent, int slot, const double *message) {
    double *z = edge(agent, slot);
    for (int i = 0; i < agent->size; i++)
        z[i] = (z[i] + message[i]) / 2;
}

const gg_algorithm gg_algorithm_lt_admm = {
    .name = "lt-admm",
    .summary = "Local-training ADMM: exact, with several gradient steps per message",
    .needs = GG_NEEDS_UNDIRECTED | GG_NEEDS_GRADIENT,
    .keys = keys,
    .settings_size = sizeof(gg_penalised),
    .setup = setup,
    .start = start,
    .compute = compute,
    .write = write_message,
    .receive = receive,
    .describe = gg_penalised_describe,
    .divergence_advice = "lower algorithm.step and algorithm.penalty",
};
