/* Federated averaging: the server sends x to a sample of the clients, each takes K steps from it to y_i, and
 *   x <- x + server_step mean_i (y_i - x),   over those that answer before the deadline. */
#include "algorithms/toolkit/federation.h"

static const gg_key keys[] = {{GG_STEP_KEY(gg_federation)},
                              {GG_SEVERAL_LOCAL_STEPS_KEY(gg_federation)},
                              {GG_CLIENTS_KEY},
                              {GG_SERVER_STEP_KEY},
                              {0}};

static bool setup(gg_setup *setup, void *settings, const gg_team *team, gg_layout *layout) {
    return gg_federation_setup_averaging(setup, settings, team, GG_FEDERATION_VECTORS, layout);
}

const gg_algorithm gg_algorithm_fedavg = {
    .name = "fedavg",
    .summary = "Federated averaging, with sampled clients and a deadline",
    .traits = GG_SERVER_LEADS | GG_SAME_MESSAGE | GG_COVERS_LOSS,
    .keys = keys,
    .settings_size = sizeof(gg_federation),
    .memory_size = sizeof(gg_federation_memory),
    .setup = setup,
    .plan_step = gg_federation_plan,
    .compute = gg_federation_compute,
    .write = gg_federation_write,
    .receive = gg_federation_receive,
    .finish = gg_federation_finish,
    .describe = gg_step_describe,
    .divergence_advice = "lower algorithm.step or algorithm.server_step",
};
