/* Mixing with whatever has been heard. A sender's record is its message, then 1 once there has been one. */
#include "algorithms/toolkit/aggregate.h"
#include "gossipgrid/toolkit.h"

void gg_inbox_setup(gg_setup *setup, gg_inbox *inbox, const gg_team *team, int numbers, gg_layout *layout) {
    inbox->numbers = numbers;
    layout->state_per_in = numbers + 1;
    if (!team->asynchronous && !team->lossy && !team->crashes)
        gg_setup_unused(setup, "missing");
}

static double *record_of(const gg_inbox *inbox, const gg_agent *agent, int slot) {
    return agent->in_state + (size_t)slot * (size_t)(inbox->numbers + 1);
}

void gg_inbox_store(const gg_inbox *inbox, gg_agent *agent, int slot, const double *message) {
    double *record = record_of(inbox, agent, slot);
    gg_vector_copy(inbox->numbers, message, record);
    record[inbox->numbers] = 1;
}

const double *gg_inbox_last(const gg_inbox *inbox, const gg_agent *agent, int slot) {
    return record_of(inbox, agent, slot);
}

static bool is_present(const gg_inbox *inbox, const gg_agent *agent, int slot) {
    return agent->alive[slot] && record_of(inbox, agent, slot)[inbox->numbers] != 0;
}

static bool is_usable(const gg_inbox *inbox, const gg_agent *agent, int slot) {
    return agent->fresh[slot] || (inbox->missing == GG_MISSING_LAST && is_present(inbox, agent, slot));
}

/* A missing neighbour is left out, which for clipping gives its weight to the agent itself. */
static void mix_robustly(const gg_inbox *inbox, const gg_agent *agent, const double *own, int count, double *mixed) {
    gg_aggregation *aggregation = agent->team->aggregation;
    gg_aggregation_add(aggregation, own, agent->self_weight);
    for (int slot = 0; slot < agent->in_degree; slot++)
        if (agent->in_weights[slot] != 0 && is_usable(inbox, agent, slot))
            gg_aggregation_add(aggregation, record_of(inbox, agent, slot), agent->in_weights[slot]);
    gg_aggregation_finish(aggregation, count, own, mixed);
}

void gg_inbox_mix(const gg_inbox *inbox, const gg_agent *agent, const double *own, int count, double *mixed) {
    if (agent->team->aggregation->rule != GG_AGGREGATE_MEAN) {
        mix_robustly(inbox, agent, own, count, mixed);
        return;
    }
    double to_self = 0, spread = 0;
    /* Only the senders of this round's graph have weight. */
    const int degree = agent->in_degree;
    for (int slot = 0; (slot = gg_next_flag(agent->expected, slot, degree)) < degree; slot++) {
        if (is_usable(inbox, agent, slot))
            continue;
        if (is_present(inbox, agent, slot) ? inbox->missing == GG_MISSING_RENORMALIZE : inbox->renormalizes_dead)
            spread += agent->in_weights[slot];
        else
            to_self += agent->in_weights[slot];
    }
    if (spread > 1 - 1e-9) { /* nothing is left to renormalise */
        to_self += spread;
        spread = 0;
    }
    double scale = 1 / (1 - spread);
    /* A long vector is mixed span by span, so that the sum stays in the nearest cache while the senders are added. */
    enum { SPAN = 512 };
    for (int first = 0; first < count; first += SPAN) {
        const int length = count - first < SPAN ? count - first : SPAN;
        gg_vector_scale(length, (agent->self_weight + to_self) * scale, own + first, mixed + first);
        for (int slot = 0; (slot = gg_next_flag(agent->expected, slot, degree)) < degree; slot++)
            if (agent->in_weights[slot] != 0 && is_usable(inbox, agent, slot))
                gg_vector_add(length, agent->in_weights[slot] * scale, record_of(inbox, agent, slot) + first,
                              mixed + first);
    }
}

const gg_key gg_mixer_keys[] = {
    {GG_STEP_KEY(gg_mixer)}, {GG_LOCAL_STEPS_KEY(gg_mixer)}, {GG_MISSING_KEY(gg_mixer)}, {0}};

bool gg_mixer_setup(gg_setup *setup, gg_mixer *mixer, const gg_team *team, gg_step_rule *rule, gg_layout *layout) {
    team->aggregation->is_taken = true;
    gg_inbox_setup(setup, &mixer->inbox, team, team->problem->size, layout);
    return gg_step_setup(setup, &mixer->step, team, rule, layout);
}

void gg_mixer_receive(gg_agent *agent, int slot, const double *message) {
    const gg_mixer *mixer = agent->settings;
    gg_inbox_store(&mixer->inbox, agent, slot, message);
}
