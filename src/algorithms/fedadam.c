/* Adam at the server. With the clients' mean move D, and coordinate by coordinate,
 *   m <- beta1 m + (1 - beta1) D,   v <- beta2 v + (1 - beta2) D^2,   x <- x + server_step m / (sqrt(v) + epsilon). */
#include <math.h>

#include "algorithms/toolkit/federation.h"

/* Once the moves are far below epsilon, the server multiplies them by server_step / epsilon. This much is stable. */
static const double SETTLED_GAIN = 10;

typedef struct fedadam {
    gg_federation federation;
    double beta1, beta2, epsilon;
} fedadam;

enum { M = GG_FEDERATION_VECTORS, V, VECTORS };

static const gg_key keys[] = {
    {GG_STEP_KEY(gg_federation)},
    {GG_SEVERAL_LOCAL_STEPS_KEY(gg_federation)},
    {GG_CLIENTS_KEY},
    {GG_KEY(gg_federation, server_step, REAL, "auto", "About the most that a round moves each coordinate."),
     .flags = GG_ABOVE_MIN | GG_OR_AUTO},
    {GG_KEY(fedadam, beta1, REAL, "0.9", "The share of the mean move that a round keeps."), .max = 1,
     .flags = GG_BELOW_MAX},
    {GG_KEY(fedadam, beta2, REAL, "0.99", "The share of the mean square that a round keeps."), .max = 1,
     .flags = GG_BELOW_MAX},
    {GG_KEY(fedadam, epsilon, REAL, "0.001", "Moves well below this are not scaled up any further."),
     .flags = GG_ABOVE_MIN},
    {0}};

static bool setup(gg_setup *setup, void *settings, const gg_team *team, gg_layout *layout) {
    fedadam *s = settings;
    if (isnan(s->federation.server_step))
        s->federation.server_step = gg_team_tune(team, "server_step", SETTLED_GAIN * s->epsilon, GG_SMALLER_IS_SAFER);
    return gg_federation_setup_averaging(setup, &s->federation, team, VECTORS, layout);
}

static void finish(gg_agent *agent) {
    const fedadam *s = agent->settings;
    if (!agent->is_server)
        return;
    if (gg_federation_average(agent, 1)) {
        const double *move = gg_agent_vector(agent, GG_FEDERATION_MOVE);
        double *m = gg_agent_vector(agent, M), *v = gg_agent_vector(agent, V);
        for (int i = 0; i < agent->size; i++) {
            m[i] = s->beta1 * m[i] + (1 - s->beta1) * move[i];
            v[i] = s->beta2 * v[i] + (1 - s->beta2) * move[i] * move[i];
            agent->x[i] += s->federation.server_step * m[i] / (sqrt(v[i]) + s->epsilon);
        }
    }
    gg_federation_close(agent);
}

static void describe(const void *settings, const gg_team *team, gg_output *output) {
    gg_step_describe(settings, team, output);
    gg_output_number(output, "server_step", ((const gg_federation *)settings)->server_step);
}

const gg_algorithm gg_algorithm_fedadam = {
    .name = "fedadam",
    .summary = "Federated averaging with Adam at the server",
    .traits = GG_SERVER_LEADS | GG_SAME_MESSAGE | GG_COVERS_LOSS,
    .keys = keys,
    .settings_size = sizeof(fedadam),
    .memory_size = sizeof(gg_federation_memory),
    .setup = setup,
    .plan_step = gg_federation_plan,
    .compute = gg_federation_compute,
    .write = gg_federation_write,
    .receive = gg_federation_receive,
    .finish = finish,
    .describe = describe,
    .divergence_advice = "lower algorithm.step or algorithm.server_step",
};
