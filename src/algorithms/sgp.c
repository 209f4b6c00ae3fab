/* Stochastic gradient push: u <- C (u - step grad f(x)),   w <- C w,   x = u / w, for push-sum's matrix C. */
#include "gossipgrid/toolkit.h"

typedef struct sgp {
    gg_step step;
    double pace;
    double lightest; /* an automatic step treats a smaller weight as this */
} sgp;

/* The state is a gradient, then the mass (u, w) that is held, then the mass that each recipient gets. */
static double *held(const gg_agent *agent) {
    return gg_agent_vector(agent, 1);
}

static double *pushed(const gg_agent *agent) {
    return held(agent) + agent->size + 1;
}

static const gg_key keys[] = {{GG_STEP_KEY(sgp)}, {GG_LOCAL_STEPS_KEY(sgp)}, {0}};

/* On a changing graph an agent may hear nothing for many rounds, so its weight has no lower bound. */
static const double LIGHTEST_WHEN_CHANGING = 1.0 / 16;

/* An agent's x moves by step / w, so the lightest agent sets the limit. */
static double rule(const gg_team *team, double condition) {
    (void)condition;
    double least, most;
    gg_push_extremes(team, &least, &most);
    return least * gg_push_pace(team) * (team->changing ? LIGHTEST_WHEN_CHANGING : 0.5);
}

static bool setup(gg_setup *setup, void *settings, const gg_team *team, gg_layout *layout) {
    sgp *s = settings;
    s->pace = gg_push_pace(team);
    layout->message = team->problem->size + 1;
    layout->state = team->problem->size + 2 * layout->message;
    bool ready = gg_step_setup(setup, &s->step, team, rule, layout);
    s->lightest = s->step.automatic && team->changing ? LIGHTEST_WHEN_CHANGING : 0;
    return ready;
}

static void start(gg_agent *agent) {
    gg_vector_copy(agent->size, agent->x, held(agent));
    held(agent)[agent->size] = 1;
}

static void compute(gg_agent *agent) {
    const sgp *s = agent->settings;
    double *u = held(agent), w = u[agent->size], *x = pushed(agent), *gradient = agent->state;
    gg_vector_copy(agent->size, agent->x, x);
    for (int64_t taken = 0; taken < s->step.local_steps; taken++) {
        gg_agent_gradient(agent, x, gradient);
        gg_vector_scale(agent->size, 1 / (w > s->lightest ? w : s->lightest), gradient, gradient);
        gg_step_take(&s->step, agent, gradient, x);
    }
    gg_vector_scale(agent->size, w, x, u);
    gg_shares shares = gg_push_shares(agent, s->pace);
    gg_vector_scale(agent->size + 1, shares.each, u, pushed(agent));
    gg_vector_scale(agent->size + 1, shares.kept, u, u);
}

static void write_message(gg_agent *agent, int slot, double *message) {
    gg_vector_scale(agent->size + 1, gg_push_reaches(agent, slot) ? 1 : 0, pushed(agent), message);
}

static void receive(gg_agent *agent, int slot, const double *message) {
    (void)slot;
    gg_vector_add(agent->size + 1, 1, message, held(agent));
}

static void finish(gg_agent *agent) {
    gg_vector_scale(agent->size, 1 / held(agent)[agent->size], held(agent), agent->x);
}

const gg_algorithm gg_algorithm_sgp = {
    .name = "sgp",
    .summary = "Stochastic gradient push: gradient steps over push-sum, for directed graphs",
    .traits = GG_EVERY_MESSAGE,
    .keys = keys,
    .settings_size = sizeof(sgp),
    .setup = setup,
    .start = start,
    .compute = compute,
    .write = write_message,
    .receive = receive,
    .finish = finish,
    .describe = gg_step_describe,
    .divergence_advice = "lower algorithm.step; a lost message takes push-sum's weight with it, so the effective step "
                         "grows without bound: with loss, try asy-sonata",
};
