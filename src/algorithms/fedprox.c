/* FedProx: federated averaging in which a client descends f_i(y) + proximal |y - x|^2 / 2, and so stays near the
 * server's x. */
#include <math.h>

#include "algorithms/toolkit/federation.h"

/* An automatic weight is this share of the least steep block's curvature. */
static const double PROXIMAL_SHARE = 0.1;

static const gg_key keys[] = {
    {GG_STEP_KEY(gg_federation)},
    {GG_SEVERAL_LOCAL_STEPS_KEY(gg_federation)},
    {GG_CLIENTS_KEY},
    {GG_SERVER_STEP_KEY},
    {GG_KEY(gg_federation, proximal, REAL, "auto", "The pull towards the server's model during the local steps."),
     .max = 1e300, .flags = GG_OR_AUTO},
    {0}};

static bool setup(gg_setup *setup, void *settings, const gg_team *team, gg_layout *layout) {
    gg_federation *s = settings;
    if (!gg_federation_setup_averaging(setup, s, team, GG_FEDERATION_VECTORS, layout))
        return false;
    double curvature = INFINITY;
    for (int b = 0; b < team->problem->blocks; b++) {
        double mean = 0;
        for (int i = 0; i < team->problem->agents; i++)
            mean += team->at_optimum[i].largest[b] / team->problem->agents;
        curvature = fmin(curvature, mean);
        /* The pull adds to the curvature, so an automatic step of 1 / L becomes 1 / (L + proximal). */
        if (s->step.automatic && s->proximal > 0)
            s->step.scale[b] /= 1 + s->proximal * gg_step_size(&s->step, 1, b);
    }
    if (isnan(s->proximal))
        s->proximal = gg_team_tune(team, "proximal", PROXIMAL_SHARE * curvature, GG_SMALLER_IS_SAFER);
    return true;
}

static void describe(const void *settings, const gg_team *team, gg_output *output) {
    gg_step_describe(settings, team, output);
    gg_output_number(output, "proximal", ((const gg_federation *)settings)->proximal);
}

const gg_algorithm gg_algorithm_fedprox = {
    .name = "fedprox",
    .summary = "FedProx: federated averaging with a pull towards the server's model",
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
    .describe = describe,
    .divergence_advice = "lower algorithm.step or algorithm.server_step",
};
