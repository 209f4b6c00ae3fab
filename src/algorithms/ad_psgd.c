/* AD-PSGD: take a gradient step, and average with one random neighbour by a request and a reply.
 *
 * The reply is the amount that the neighbour took, so overlapping exchanges keep the sum of the points. A request
 * pledges half of x until it is answered. An agent that is asked meanwhile averages only its other half, which keeps
 * every point a convex combination without the locks that could deadlock on a graph with odd cycles. */
#include <math.h>

#include "gossipgrid/toolkit.h"

typedef struct ad_psgd {
    gg_step step;
    int64_t patience_rounds; /* after which a request counts as lost */
} ad_psgd;

enum { PLEDGED, TAKEN, VECTORS };

typedef struct memory {
    int64_t waiting_rounds; /* left to wait for the reply; 0 without a request under way */
} memory;

static const gg_key keys[] = {{GG_STEP_KEY(ad_psgd)}, {GG_LOCAL_STEPS_KEY(ad_psgd)}, {0}};

static double round_trip(const gg_team *team) {
    return team->asynchronous ? 2 * gg_team_lag(team) + 1 : 1;
}

/* The steps taken during one exchange add up to 1 / (2 L). */
static double rule(const gg_team *team, double condition) {
    (void)condition;
    return 0.5 / round_trip(team);
}

static bool setup(gg_setup *setup, void *settings, const gg_team *team, gg_layout *layout) {
    ad_psgd *s = settings;
    s->patience_rounds = (int64_t)ceil(round_trip(team));
    layout->state = VECTORS * team->problem->size;
    return gg_step_setup(setup, &s->step, team, rule, layout);
}

static void compute(gg_agent *agent) {
    const ad_psgd *s = agent->settings;
    memory *m = agent->memory;
    gg_step_descend(&s->step, agent, NULL, agent->x, gg_agent_vector(agent, TAKEN));
    m->waiting_rounds -= m->waiting_rounds > 0;
    int candidates = 0, chosen = -1;
    for (int slot = 0; slot < agent->out_degree; slot++)
        candidates += agent->send[slot];
    if (m->waiting_rounds == 0 && candidates > 0) {
        gg_random random = gg_agent_random(agent);
        chosen = gg_random_below(&random, candidates);
        gg_vector_copy(agent->size, agent->x, gg_agent_vector(agent, PLEDGED));
        m->waiting_rounds = s->patience_rounds;
    }
    for (int slot = 0; slot < agent->out_degree; slot++)
        agent->send[slot] = agent->send[slot] && chosen-- == 0;
}

static void write_message(gg_agent *agent, int slot, double *message) {
    (void)slot;
    gg_vector_copy(agent->size, gg_agent_vector(agent, agent->replying ? TAKEN : PLEDGED), message);
}

static void receive(gg_agent *agent, int slot, const double *message) {
    memory *m = agent->memory;
    if (agent->replying) {
        gg_vector_add(agent->size, -1, message, agent->x);
        m->waiting_rounds = 0;
        return;
    }
    double *x = agent->x, *pledged = gg_agent_vector(agent, PLEDGED), *taken = gg_agent_vector(agent, TAKEN);
    for (int i = 0; i < agent->size; i++)
        taken[i] = m->waiting_rounds > 0 ? (message[i] - (2 * x[i] - pledged[i])) / 4 : (message[i] - x[i]) / 2;
    gg_vector_add(agent->size, 1, taken, x);
    gg_agent_reply(agent, slot);
}

const gg_algorithm gg_algorithm_ad_psgd = {
    .name = "ad-psgd",
    .summary = "AD-PSGD: a gradient step, then an average with one random neighbour",
    .needs = GG_NEEDS_UNDIRECTED,
    .traits = GG_REPLIES | GG_EVERY_MESSAGE | GG_COVERS_ASYNCHRONY,
    .keys = keys,
    .settings_size = sizeof(ad_psgd),
    .memory_size = sizeof(memory),
    .setup = setup,
    .compute = compute,
    .write = write_message,
    .receive = receive,
    .describe = gg_step_describe,
    .divergence_advice = "lower algorithm.step",
};
