/* Adapt, then combine: x <- W (x - step grad f(x)). */
#include "gossipgrid/toolkit.h"

enum { STEPPED, SCRATCH, VECTORS };

static bool setup(gg_setup *setup, void *settings, const gg_team *team, gg_layout *layout) {
    layout->state = VECTORS * team->problem->size;
    return gg_mixer_setup(setup, settings, team, gg_rule_descent, layout);
}

static void compute(gg_agent *agent) {
    const gg_mixer *s = agent->settings;
    gg_vector_copy(agent->size, agent->x, gg_agent_vector(agent, STEPPED));
    gg_step_descend(&s->step, agent, NULL, gg_agent_vector(agent, STEPPED), gg_agent_vector(agent, SCRATCH));
}

static void write_message(gg_agent *agent, int slot, double *message) {
    (void)slot;
    gg_vector_copy(agent->size, gg_agent_vector(agent, STEPPED), message);
}

static void finish(gg_agent *agent) {
    const gg_mixer *s = agent->settings;
    gg_inbox_mix(&s->inbox, agent, gg_agent_vector(agent, STEPPED), agent->size, agent->x);
}

const gg_algorithm gg_algorithm_gossip = {
    .name = "gossip",
    .summary = "A gradient step, then an average with the neighbours",
    .needs = GG_NEEDS_DOUBLY_STOCHASTIC,
    .keys = gg_mixer_keys,
    .settings_size = sizeof(gg_mixer),
    .setup = setup,
    .compute = compute,
    .write = write_message,
    .receive = gg_mixer_receive,
    .finish = finish,
    .describe = gg_step_describe,
    .divergence_advice = "lower algorithm.step below 2 / L, where L is the largest curvature",
};
