/* Telling a run that has settled from one that is slow.
 *
 * The error is averaged over windows, each at least a quarter of the run so far, and long enough for news to cross the
 * graph many times. A run has settled when a window's mean is not below either of the two before it, and not growing.
 */
#include <math.h>

#include "sim/state.h"

enum { FEWEST_ROUNDS = 200 };
static const double NO_FALL = 1 - 1e-9, NO_GROWTH = 1.5;

void gg_stall_start(gg_sim *sim) {
    sim->recorder.stall = (gg_stall){.start_s = gg_now(sim), .means = {INFINITY, INFINITY}};
}

/* The graph's connectivity can be costly, so it is asked for only once a run has lasted. */
static double shortest_window_s(const gg_sim *sim) {
    const gg_timing *timing = sim->timing;
    const double rounds = fmax(FEWEST_ROUNDS, 2 / gg_topology_connectivity(&sim->model->topology));
    return fmax(rounds * sim->model->topology.longest_gap * timing->slowest_round_s, timing->quiet_s);
}

bool gg_stall_observe(gg_sim *sim, double error) {
    gg_stall *stall = &sim->recorder.stall;
    if (!gg_model_can_settle(sim->model))
        return false;
    stall->sum += error;
    if (++stall->samples < FEWEST_ROUNDS || gg_now(sim) < stall->window_end_s)
        return false;
    if (stall->shortest_s == 0) {
        stall->shortest_s = shortest_window_s(sim);
        stall->window_end_s = stall->start_s + stall->shortest_s;
        return false;
    }
    const double mean = stall->sum / (double)stall->samples;
    const bool settled =
        mean >= NO_FALL * fmax(stall->means[0], stall->means[1]) && mean <= NO_GROWTH * stall->means[0];
    stall->settled |= settled;
    stall->means[0] = stall->means[1];
    stall->means[1] = mean;
    stall->sum = 0;
    stall->samples = 0;
    stall->window_end_s = gg_now(sim) + fmax(stall->shortest_s, (gg_now(sim) - stall->start_s) / 3);
    return settled;
}
