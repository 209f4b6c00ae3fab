/* Push-Pull: x' = W (x - step y),   y' = C y + grad f(x') - grad f(x), for a row-stochastic W and push-sum's C.
 * Local steps are the same update with W = C = I. */
#include "gossipgrid/toolkit.h"

typedef struct push_pull {
    gg_step step;
    gg_inbox inbox;
    double pace;
} push_pull;

enum { STEPPED, PUSHED, Y, GRADIENT, VECTORS };

static const gg_key keys[] = {
    {GG_STEP_KEY(push_pull)}, {GG_LOCAL_STEPS_KEY(push_pull)}, {GG_MISSING_KEY(push_pull)}, {0}};

static bool setup(gg_setup *setup, void *settings, const gg_team *team, gg_layout *layout) {
    push_pull *s = settings;
    s->pace = gg_push_pace(team);
    layout->state = VECTORS * team->problem->size;
    layout->message = 2 * team->problem->size;
    gg_inbox_setup(setup, &s->inbox, team, team->problem->size, layout);
    s->step.tracks = true;
    return gg_step_setup(setup, &s->step, team, gg_rule_mixed_tracking, layout);
}

static void compute(gg_agent *agent) {
    const push_pull *s = agent->settings;
    double *x = gg_agent_vector(agent, STEPPED), *y = gg_agent_vector(agent, Y);
    gg_vector_copy(agent->size, agent->x, x);
    for (int64_t taken = 0; taken < s->step.local_steps; taken++) {
        gg_agent_track(agent, x, gg_agent_vector(agent, GRADIENT), y);
        gg_step_take(&s->step, agent, y, x);
    }
    gg_shares shares = gg_push_shares(agent, s->pace);
    gg_vector_scale(agent->size, shares.each, y, gg_agent_vector(agent, PUSHED));
    gg_vector_scale(agent->size, shares.kept, y, y);
}

static void write_message(gg_agent *agent, int slot, double *message) {
    gg_vector_copy(agent->size, gg_agent_vector(agent, STEPPED), message);
    gg_vector_scale(agent->size, gg_push_reaches(agent, slot) ? 1 : 0, gg_agent_vector(agent, PUSHED),
                    message + agent->size);
}

static void receive(gg_agent *agent, int slot, const double *message) {
    const push_pull *s = agent->settings;
    gg_inbox_store(&s->inbox, agent, slot, message);
    gg_vector_add(agent->size, 1, message + agent->size, gg_agent_vector(agent, Y));
}

static void finish(gg_agent *agent) {
    const push_pull *s = agent->settings;
    gg_inbox_mix(&s->inbox, agent, gg_agent_vector(agent, STEPPED), agent->size, agent->x);
}

const gg_algorithm gg_algorithm_push_pull = {
    .name = "push-pull",
    .summary = "Push-Pull: gradient tracking for directed graphs",
    .needs = GG_NEEDS_MIXING,
    .traits = GG_EVERY_MESSAGE,
    .keys = keys,
    .settings_size = sizeof(push_pull),
    .setup = setup,
    .compute = compute,
    .write = write_message,
    .receive = receive,
    .finish = finish,
    .describe = gg_step_describe,
    .divergence_advice = "lower algorithm.step; with loss, try asy-sonata",
};
