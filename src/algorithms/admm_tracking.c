/* ADMM-tracking: relaxed ADMM estimates the means y of the points and s of the gradients, with a z per neighbour.
 *   (y, s) = ((x, grad f(x)) + sum_j z_ij) / (1 + penalty degree),   x <- x + gain (y - x - step s),
 *   send m_ij = 2 penalty (y, s) - z_ij,   and on receiving, z_ij <- (1 - relaxation) z_ij + relaxation m_ji. */
#include <math.h>

#include "gossipgrid/toolkit.h"

typedef struct admm_tracking {
    gg_step step;
    double penalty, relaxation, gain;
} admm_tracking;

enum { Y, S, DIRECTION, VECTORS };

static const gg_key keys[] = {
    {GG_STEP_KEY(admm_tracking)},
    {GG_KEY(admm_tracking, penalty, REAL, "auto", "ADMM's penalty on disagreement along an edge."),
     .flags = GG_ABOVE_MIN | GG_OR_AUTO},
    {GG_KEY(admm_tracking, relaxation, REAL, "0.5", "How far a message moves its edge's variable."), .max = 1,
     .flags = GG_ABOVE_MIN | GG_BELOW_MAX},
    {GG_KEY(admm_tracking, gain, REAL, "auto", "How far a round moves x towards its target."), .max = 1,
     .flags = GG_ABOVE_MIN | GG_OR_AUTO},
    {0}};

/* With the automatic penalty ADMM averages at this rate, and x may move about as fast. */
static double averaging_rate(const gg_team *team) {
    return sqrt(fmin(1, gg_team_connectivity(team)));
}

static double guess_gain(const gg_team *team) {
    return fmin(1, 1.5 * averaging_rate(team) / (gg_team_lag(team) * gg_team_loss_caution(team)));
}

/* The descent moves by gain x step. An ill-conditioned cost gains from a longer step, up to what the averaging follows.
 */
static double rule(const gg_team *team, double condition) {
    return fmax(1, fmin(sqrt(condition) / 2, 1 / (averaging_rate(team) * gg_team_loss_caution(team))));
}

static bool setup(gg_setup *setup, void *settings, const gg_team *team, gg_layout *layout) {
    admm_tracking *s = settings;
    const double gain = guess_gain(team), mean_degree = fmax(1, (double)team->graph->arcs / team->graph->nodes);
    layout->state = VECTORS * team->problem->size;
    layout->message = layout->state_per_in = 2 * team->problem->size;
    if (!gg_step_setup(setup, &s->step, team, rule, layout))
        return false;
    if (isnan(s->gain))
        s->gain = fmin(1, gg_team_tune(team, "gain", gain, GG_SMALLER_IS_SAFER));
    if (isnan(s->penalty))
        s->penalty = gg_team_tune(team, "penalty", 1 / (averaging_rate(team) * mean_degree), GG_LARGER_IS_SAFER);
    s->step.memory_rounds = GG_TRACKER_MEMORY / s->gain;
    /* An automatic step keeps gain x step as it is when the gain changes, so that each can be tuned by itself. */
    if (s->step.automatic)
        gg_vector_scale(GG_MAX_BLOCKS, gain / s->gain, s->step.scale, s->step.scale);
    return true;
}

static double *edge(const gg_agent *agent, int slot) {
    return agent->in_state + 2 * (size_t)slot * (size_t)agent->size;
}

/* The edges begin in agreement with the starting point. */
static void start(gg_agent *agent) {
    const admm_tracking *s = agent->settings;
    for (int slot = 0; slot < agent->in_degree; slot++)
        gg_vector_scale(agent->size, s->penalty, agent->x, edge(agent, slot));
}

static void compute(gg_agent *agent) {
    const admm_tracking *s = agent->settings;
    double *means = gg_agent_vector(agent, Y), *direction = gg_agent_vector(agent, DIRECTION);
    gg_vector_copy(agent->size, agent->x, means);
    gg_agent_gradient(agent, agent->x, gg_agent_vector(agent, S));
    int degree = 0;
    for (int slot = 0; slot < agent->in_degree; slot++)
        if (agent->alive[slot]) {
            gg_vector_add(2 * agent->size, 1, edge(agent, slot), means);
            degree++;
        }
    gg_vector_scale(2 * agent->size, 1 / (1 + s->penalty * degree), means, means);
    for (int i = 0; i < agent->size; i++)
        agent->x[i] += s->gain * (means[i] - agent->x[i]);
    gg_vector_scale(agent->size, s->gain, gg_agent_vector(agent, S), direction);
    gg_step_take(&s->step, agent, direction, agent->x);
}

static void write_message(gg_agent *agent, int slot, double *message) {
    const admm_tracking *s = agent->settings;
    gg_vector_scale(2 * agent->size, 2 * s->penalty, gg_agent_vector(agent, Y), message);
    gg_vector_add(2 * agent->size, -1, edge(agent, slot), message);
}

static void receive(gg_agent *agent, int slot, const double *message) {
    const admm_tracking *s = agent->settings;
    double *z = edge(agent, slot);
    for (int i = 0; i < 2 * agent->size; i++)
        z[i] += s->relaxation * (message[i] - z[i]);
}

static void describe(const void *settings, const gg_team *team, gg_output *output) {
    const admm_tracking *s = settings;
    gg_step_describe(&s->step, team, output);
    gg_output_number(output, "penalty", s->penalty);
    gg_output_number(output, "gain", s->gain);
}

const gg_algorithm gg_algorithm_admm_tracking = {
    .name = "admm-tracking",
    .summary = "ADMM-tracking: gradient tracking over robust ADMM averaging, exact under loss and delays",
    .needs = GG_NEEDS_UNDIRECTED | GG_NEEDS_GRADIENT,
    .traits = GG_COVERS_LOSS | GG_COVERS_ASYNCHRONY,
    .keys = keys,
    .settings_size = sizeof(admm_tracking),
    .setup = setup,
    .start = start,
    .compute = compute,
    .write = write_message,
    .receive = receive,
    .describe = describe,
    .divergence_advice = "lower algorithm.gain, and then algorithm.step",
};
