/* EXTRA: x' = (I + W) x - (I + W) x_old / 2 - step (grad f(x) - grad f(x_old)). Summed over the rounds, that is
 *   x <- W x - step (grad f(x) + d),   d <- d + (x - W x) / (2 step). */
#include <math.h>

#include "gossipgrid/toolkit.h"

enum { DIRECTION, DUAL, MIXED, VECTORS };

static const gg_key keys[] = {{GG_STEP_KEY(gg_mixer)}, {GG_MISSING_KEY(gg_mixer)}, {0}};

/* At most three quarters of the limit (5 + 3 lambda_min) / 4. */
static double rule(const gg_team *team, double condition) {
    return fmin(0.75 * (5 + 3 * gg_team_spectrum(team).smallest) / 4, gg_rule_correction(team, condition));
}

static bool setup(gg_setup *setup, void *settings, const gg_team *team, gg_layout *layout) {
    layout->state = VECTORS * team->problem->size;
    return gg_mixer_setup(setup, settings, team, rule, layout);
}

static void compute(gg_agent *agent) {
    gg_agent_gradient(agent, agent->x, gg_agent_vector(agent, DIRECTION));
    gg_vector_add(agent->size, 1, gg_agent_vector(agent, DUAL), gg_agent_vector(agent, DIRECTION));
}

static void finish(gg_agent *agent) {
    const gg_mixer *s = agent->settings;
    double *mixed = gg_agent_vector(agent, MIXED);
    gg_inbox_mix(&s->inbox, agent, agent->x, agent->size, mixed);
    gg_vector_add(agent->size, -1, mixed, agent->x);
    gg_step_divide(&s->step, agent, 0.5, agent->x, gg_agent_vector(agent, DUAL));
    gg_vector_copy(agent->size, mixed, agent->x);
    gg_step_take(&s->step, agent, gg_agent_vector(agent, DIRECTION), agent->x);
}

const gg_algorithm gg_algorithm_extra = {
    .name = "extra",
    .summary = "EXTRA: DGD with a correction that makes a constant step exact",
    .needs = GG_NEEDS_UNDIRECTED | GG_NEEDS_SYMMETRIC | GG_NEEDS_FIXED_GRAPH | GG_NEEDS_GRADIENT,
    .traits = GG_SAME_MESSAGE,
    .keys = keys,
    .settings_size = sizeof(gg_mixer),
    .setup = setup,
    .compute = compute,
    .receive = gg_mixer_receive,
    .finish = finish,
    .describe = gg_step_describe,
    .divergence_advice = "lower algorithm.step; with loss, delays or compression no step may do, so try "
                         "admm-tracking or choco-sgd",
};
