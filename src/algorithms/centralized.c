/* Gradient descent through a server: x <- x + mean_i (-step grad f_i(x)). With local steps it is federated averaging.
 * The server keeps each agent's latest move, so a lost message or a slow agent does not change whose costs count. */
#include "gossipgrid/toolkit.h"

typedef struct centralized {
    gg_step step;
    bool asynchronous;
} centralized;

/* An agent's vectors; the server keeps the sum of the moves in MOVE, and its counts after the vectors. */
enum { MOVE, SCRATCH, VECTORS };
enum { COUNTED, ARRIVED, DEAD, COUNTS };

static const gg_key keys[] = {{GG_STEP_KEY(centralized)}, {GG_LOCAL_STEPS_KEY(centralized)}, {0}};

/* Half of the limit 2 / L, and less where moves may be out of date. */
static double rule(const gg_team *team, double condition) {
    (void)condition;
    return (team->asynchronous ? 0.5 : 1) * (team->lossy ? 0.5 : 1) / gg_team_lag(team);
}

static bool setup(gg_setup *setup, void *settings, const gg_team *team, gg_layout *layout) {
    centralized *s = settings;
    s->asynchronous = team->asynchronous;
    layout->state = VECTORS * team->problem->size + COUNTS;
    layout->state_per_in = team->problem->size + 1; /* the latest move, and 1 while it is in the sum */
    return gg_step_setup(setup, &s->step, team, rule, layout);
}

/* Puts an agent's latest move into the server's sum (1), or takes it out (0). */
static double *count_move(gg_agent *server, int slot, double counted) {
    double *move = server->in_state + (size_t)slot * (size_t)(server->size + 1), change = counted - move[server->size];
    gg_vector_add(server->size, change, move, gg_agent_vector(server, MOVE));
    gg_agent_vector(server, VECTORS)[COUNTED] += change;
    move[server->size] = counted;
    return move;
}

/* One full step for every time that all living agents could have reported. */
static void serve(gg_agent *server, const centralized *s) {
    double *counts = gg_agent_vector(server, VECTORS), living = server->in_degree - counts[DEAD];
    if (counts[COUNTED] > 0) {
        double share = counts[ARRIVED] < living ? counts[ARRIVED] / living : 1;
        gg_vector_add(server->size, share / counts[COUNTED], gg_agent_vector(server, MOVE), server->x);
    }
    counts[ARRIVED] = 0;
    for (int slot = 0; s->asynchronous && slot < server->out_degree; slot++)
        server->send[slot] &= server->fresh[slot];
}

static void compute(gg_agent *agent) {
    const centralized *s = agent->settings;
    if (agent->is_server) {
        serve(agent, s);
        return;
    }
    double *move = gg_agent_vector(agent, MOVE);
    gg_vector_copy(agent->size, agent->x, move);
    gg_step_descend(&s->step, agent, NULL, move, gg_agent_vector(agent, SCRATCH));
    gg_vector_add(agent->size, -1, agent->x, move);
}

static void compose(gg_agent *agent, int slot, double *message) {
    (void)slot;
    gg_vector_copy(agent->size, agent->is_server ? agent->x : gg_agent_vector(agent, MOVE), message);
}

static void receive(gg_agent *agent, int slot, const double *message) {
    gg_vector_copy(agent->size, message, agent->is_server ? count_move(agent, slot, 0) : agent->x);
    if (agent->is_server) {
        count_move(agent, slot, 1);
        gg_agent_vector(agent, VECTORS)[ARRIVED]++;
    }
}

/* The round counts once the server's answer is in. */
static void finish(gg_agent *agent) {
    (void)agent;
}

static void neighbour_changed(gg_agent *agent, int slot) {
    if (agent->is_server && !agent->alive[slot])
        count_move(agent, slot, 0);
    gg_agent_vector(agent, VECTORS)[DEAD] += agent->alive[slot] ? -1 : 1;
}

const gg_algorithm gg_algorithm_centralized = {
    .name = "centralized",
    .summary = "Gradient descent on the team's cost through a server",
    .traits = GG_SERVER | GG_COVERS_LOSS | GG_COVERS_ASYNCHRONY,
    .keys = keys,
    .settings_size = sizeof(centralized),
    .setup = setup,
    .compute = compute,
    .write = compose,
    .receive = receive,
    .finish = finish,
    .neighbour_changed = neighbour_changed,
    .describe = gg_step_describe,
    .divergence_advice = "lower algorithm.step below 2 / L, where L is the largest curvature, and further with delays",
};
