/* MF-DPGM with its edge variables kept, so that a lost message changes nothing. Agent i holds one z_ij per neighbour:
 *
 *     x_i <- (c_i x_i - grad J_i(x_i) / n + sum_j z_ij) / (c_i + 2 sum_j s_ij)
 *     send to j:  p_ij = 4 s_ij x_i - z_ij              on receiving p_ji:  z_ij <- (z_ij + p_ji) / 2
 *
 * z and p are stored and sent divided by 2 s_ij, which puts them on the scale of x. */
#include <string.h>

#include "algorithms/mf_dpgm_weights.h"
#include "math/simd.h"

static bool setup(gg_setup *context, void *settings, const gg_team *team, gg_layout *layout) {
    layout->state_per_in = gg_padded(team->problem->size);
    return gg_dpgm_setup(context, settings, team, layout);
}

static double *edge_variable(const gg_agent *agent, int slot) {
    return agent->in_state + (size_t)slot * (size_t)gg_padded(agent->size);
}

static void start(gg_agent *agent) {
    for (int slot = 0; slot < agent->in_degree; slot++)
        memcpy(edge_variable(agent, slot), agent->x, (size_t)agent->size * sizeof(double));
}

GG_VECTORISED static void compute(gg_agent *agent) {
    const gg_dpgm *dpgm = agent->settings;
    const int *block_start = agent->problem->block_start;
    double *restrict direction = dpgm->work, *restrict gradient = dpgm->work + dpgm->stride;
    double degree[GG_MAX_BLOCKS], c[GG_MAX_BLOCKS];
    gg_dpgm_sum(agent, dpgm->stride, direction, degree);
    gg_agent_gradient(agent, agent->x, gradient);
    for (int b = 0; b < dpgm->blocks; b++)
        for (int i = block_start[b]; i < block_start[b + 1]; i++)
            direction[i] = 2 * (direction[i] - degree[b] * agent->x[i]) - dpgm->share * gradient[i];
    gg_dpgm_step(agent, direction, degree, c);
}

GG_VECTORISED static void write(gg_agent *agent, int slot, double *restrict message) {
    const double *x = agent->x, *z = edge_variable(agent, slot);
    for (int at = 0; at < agent->size; at += GG_PADDING)
        for (int l = 0; l < GG_PADDING; l++)
            message[at + l] = 2 * x[at + l] - z[at + l];
}

GG_VECTORISED static void receive(gg_agent *agent, int slot, const double *restrict message) {
    double *z = edge_variable(agent, slot);
    for (int at = 0; at < agent->size; at += GG_PADDING)
        for (int l = 0; l < GG_PADDING; l++)
            z[at + l] = (z[at + l] + message[at + l]) / 2;
}

const gg_algorithm gg_algorithm_mf_dpgm = {
    .name = "mf-dpgm",
    .summary = "MF-DPGM in edge form, which survives loss, asynchrony and crashes (our form, not the paper's)",
    .needs = GG_NEEDS_UNDIRECTED,
    .traits = GG_COVERS_LOSS | GG_COVERS_ASYNCHRONY,
    .keys = gg_dpgm_keys,
    .settings_size = sizeof(gg_dpgm),
    .setup = setup,
    .start = start,
    .compute = compute,
    .write = write,
    .receive = receive,
    .measure_name = "epsilon",
    .measure = gg_dpgm_epsilon,
    .describe = gg_dpgm_describe,
    .divergence_advice = gg_dpgm_advice,
};
