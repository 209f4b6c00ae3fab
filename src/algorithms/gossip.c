/* Adapt, then combine: x <- W (x - step grad f(x)). */
#include "algorithms/toolkit/aggregate.h"
#include "gossipgrid/toolkit.h"

enum { STEPPED };

typedef struct gossip {
    gg_mixer mixer;
    double *gradient;   /* scratch that all agents share, so that a long one stays in the cache */
    bool mixes_at_once; /* messages are added to x as they are read, and never stored */
} gossip;

typedef struct mixing {
    bool has_begun; /* x holds a part of this round's average */
} mixing;

/* From this many parameters on, storing the neighbours' vectors takes longer than many a gradient. */
enum { LONG_VECTOR = 1024 };

static bool setup(gg_setup *setup, void *settings, const gg_team *team, gg_layout *layout) {
    gossip *s = settings;
    layout->state = team->problem->size;
    s->gradient = GG_NEW(setup, double, gg_padded(team->problem->size));
    if (!gg_mixer_setup(setup, &s->mixer, team, gg_rule_descent, layout))
        return false;
    /* A stored message is needed only to stand in for a later one that is missing, or for a robust rule. */
    s->mixes_at_once = team->problem->size >= LONG_VECTOR && !team->asynchronous && !team->lossy && !team->crashes &&
                       team->aggregation->rule == GG_AGGREGATE_MEAN;
    return true;
}

static void compute(gg_agent *agent) {
    const gossip *s = agent->settings;
    double *stepped = gg_agent_vector(agent, STEPPED);
    gg_vector_copy(agent->size, agent->x, stepped);
    gg_step_descend(&s->mixer.step, agent, NULL, stepped, s->gradient);
}

static void write_message(gg_agent *agent, int slot, double *message) {
    (void)slot;
    gg_vector_copy(agent->size, gg_agent_vector(agent, STEPPED), message);
}

static void receive(gg_agent *agent, int slot, const double *message) {
    const gossip *s = agent->settings;
    mixing *mix = agent->memory;
    const double *stepped = gg_agent_vector(agent, STEPPED), own = agent->self_weight, weight = agent->in_weights[slot];
    double *x = agent->x;
    if (!s->mixes_at_once)
        gg_inbox_store(&s->mixer.inbox, agent, slot, message);
    else if (mix->has_begun)
        gg_vector_add(agent->size, weight, message, x);
    else
        for (int k = 0; k < agent->size; k++)
            x[k] = own * stepped[k] + weight * message[k];
    mix->has_begun = s->mixes_at_once;
}

static void finish(gg_agent *agent) {
    const gossip *s = agent->settings;
    mixing *mix = agent->memory;
    const double *stepped = gg_agent_vector(agent, STEPPED);
    if (!mix->has_begun)
        gg_inbox_mix(&s->mixer.inbox, agent, stepped, agent->size, agent->x);
    for (int slot = 0; mix->has_begun && slot < agent->in_degree; slot++)
        if (!agent->fresh[slot] && agent->in_weights[slot] != 0)
            gg_vector_add(agent->size, agent->in_weights[slot], stepped, agent->x);
    mix->has_begun = false;
}

const gg_algorithm gg_algorithm_gossip = {
    .name = "gossip",
    .summary = "A gradient step, then an average with the neighbours",
    .needs = GG_NEEDS_DOUBLY_STOCHASTIC,
    .traits = GG_SAME_MESSAGE,
    .keys = gg_mixer_keys,
    .settings_size = sizeof(gossip),
    .memory_size = sizeof(mixing),
    .setup = setup,
    .compute = compute,
    .write = write_message,
    .receive = receive,
    .finish = finish,
    .describe = gg_step_describe,
    .divergence_advice = "lower algorithm.step below 2 / L, where L is the largest curvature",
};
