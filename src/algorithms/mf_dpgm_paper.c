/* MF-DPGM as the paper's (3.11) prints it, with ' marking the previous round:
 *
 *     x_i <- x_i - [ (g_i - g_i') / n - 2 sum_j s_ij x_j + c_i' (x_i' - x_i) + sum_j s_ij (x_j' + x_i') ] / (c_i + 2
 * sum_j s_ij)
 *
 * A missing x_j is the last one heard. The update conserves a sum, which each missing message shifts for good. */
#include <string.h>

#include "algorithms/mf_dpgm_weights.h"

/* The agent keeps x', g' and c'. For each neighbour it keeps 2 x_j - x_j', x_j and x_j'. */
static bool setup(gg_setup *context, void *settings, const gg_team *team, gg_layout *layout) {
    layout->state = 2 * team->problem->size + GG_MAX_BLOCKS;
    layout->state_per_in = 3 * team->problem->size;
    return gg_dpgm_setup(context, settings, team, layout);
}

static double *neighbour(const gg_agent *agent, int slot) {
    return agent->in_state + (size_t)slot * 3 * (size_t)agent->size;
}

static void start(gg_agent *agent) {
    const size_t bytes = (size_t)agent->size * sizeof(double);
    memcpy(agent->state, agent->x, bytes);
    for (int copy = 0; copy < 3 * agent->in_degree; copy++)
        memcpy(agent->in_state + (size_t)copy * (size_t)agent->size, agent->x, bytes);
}

static void compute(gg_agent *agent) {
    const gg_dpgm *dpgm = agent->settings;
    const int size = agent->size, *block_start = agent->problem->block_start;
    double *old_x = agent->state, *old_gradient = old_x + size, *old_c = old_gradient + size;
    double *direction = dpgm->work, *gradient = dpgm->work + dpgm->stride, degree[GG_MAX_BLOCKS];
    for (int slot = 0; slot < agent->in_degree; slot++) {
        double *ahead = neighbour(agent, slot), *heard = ahead + size, *before = heard + size;
        for (int i = 0; i < size; i++) {
            ahead[i] = 2 * heard[i] - before[i];
            before[i] = heard[i];
        }
    }
    gg_dpgm_sum(agent, 3 * size, direction, degree);
    gg_agent_gradient(agent, agent->x, gradient);
    for (int b = 0; b < dpgm->blocks; b++)
        for (int i = block_start[b]; i < block_start[b + 1]; i++) {
            direction[i] -= dpgm->share * (gradient[i] - old_gradient[i]) + old_c[b] * (old_x[i] - agent->x[i]) +
                            degree[b] * old_x[i];
            old_x[i] = agent->x[i];
            old_gradient[i] = gradient[i];
        }
    gg_dpgm_step(agent, direction, degree, old_c);
}

static void receive(gg_agent *agent, int slot, const double *message) {
    memcpy(neighbour(agent, slot) + agent->size, message, (size_t)agent->size * sizeof *message);
}

const gg_algorithm gg_algorithm_mf_dpgm_paper = {
    .name = "mf-dpgm-paper",
    .summary = "MF-DPGM as update (3.11) prints it; one lost message moves its limit",
    .needs = GG_NEEDS_UNDIRECTED | GG_NEEDS_FIXED_GRAPH,
    .traits = GG_SAME_MESSAGE,
    .keys = gg_dpgm_keys,
    .settings_size = sizeof(gg_dpgm),
    .setup = setup,
    .start = start,
    .compute = compute,
    .receive = receive,
    .measure_name = "epsilon",
    .measure = gg_dpgm_epsilon,
    .describe = gg_dpgm_describe,
    .divergence_advice = gg_dpgm_advice,
};
