/* Adapt, then combine: x <- W (x - step v), where v <- momentum v + grad f(x). Each agent keeps its v to itself. */
#include "gossipgrid/toolkit.h"

enum { STEPPED, VELOCITY };

typedef struct gossip {
    gg_mixer mixer;
    double momentum;
    double *gradient; /* scratch that all agents share, so that a long one stays in the cache */
} gossip;

static const gg_key keys[] = {
    {GG_STEP_KEY(gg_mixer)},
    {GG_LOCAL_STEPS_KEY(gg_mixer)},
    {GG_MISSING_KEY(gg_mixer)},
    {GG_KEY(gossip, momentum, REAL, "0", "Heavy-ball momentum: the share of its last direction that a step keeps."),
     .max = 1, .flags = GG_BELOW_MAX},
    {0}};

static bool setup(gg_setup *setup, void *settings, const gg_team *team, gg_layout *layout) {
    gossip *s = settings;
    gg_step *step = &s->mixer.step;
    layout->state = (s->momentum > 0 ? 2 : 1) * team->problem->size;
    s->gradient = GG_NEW(setup, double, gg_padded(team->problem->size));
    if (!gg_mixer_setup(setup, &s->mixer, team, gg_rule_descent, layout))
        return false;
    /* A steady gradient builds up a velocity of 1 / (1 - momentum) times itself. */
    if (step->automatic)
        gg_vector_scale(team->problem->blocks, 1 - s->momentum, step->scale, step->scale);
    return true;
}

static void compute(gg_agent *agent) {
    const gossip *s = agent->settings;
    double *stepped = gg_agent_vector(agent, STEPPED);
    gg_vector_copy(agent->size, agent->x, stepped);
    if (s->momentum == 0) {
        gg_step_descend(&s->mixer.step, agent, NULL, stepped, s->gradient);
        return;
    }
    double *velocity = gg_agent_vector(agent, VELOCITY);
    for (int64_t taken = 0; taken < s->mixer.step.local_steps; taken++) {
        gg_agent_gradient(agent, stepped, s->gradient);
        for (int k = 0; k < agent->size; k++)
            velocity[k] = s->momentum * velocity[k] + s->gradient[k];
        gg_step_take(&s->mixer.step, agent, velocity, stepped);
    }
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
    .traits = GG_SAME_MESSAGE,
    .keys = keys,
    .settings_size = sizeof(gossip),
    .setup = setup,
    .compute = compute,
    .write = write_message,
    .receive = gg_mixer_receive,
    .finish = finish,
    .describe = gg_step_describe,
    .divergence_advice = "lower algorithm.step below 2 / L, where L is the largest curvature",
};
