/* A problem without a known optimum, as a plug-in. Agent i's cost is the double well (x^2 - 1)^2 / 4 + tilt_i x, and
 * the tilts sum to zero.
 *
 *     cc -shared -fPIC wells.c $(pkg-config --cflags gossipgrid) -o wells.so
 *     gossipgrid run wells.yaml --plugin wells.so */
#include <gossipgrid/plugin.h>

enum { SLOPE, COST, MEASURES };

static bool setup(gg_setup *setup, void *settings, gg_problem *problem) {
    (void)settings;
    static const gg_problem_measure measures[MEASURES] = {{"slope", .rising = false}, {"cost", .rising = false}};
    static const double start[] = {2};
    double *tilts = GG_NEW(setup, double, problem->agents);
    for (int i = 0; i < problem->agents; i++)
        tilts[i] = (i - (problem->agents - 1) / 2.0) / problem->agents;
    problem->data = tilts;
    problem->size = 1;
    problem->start = start;
    problem->measures = measures;
    problem->measure_count = MEASURES;
    return true;
}

static bool gradient(void *data, int agent, uint64_t draw, const double *x, double *gradient, double *largest) {
    (void)draw, (void)largest;
    const double *tilts = data;
    gradient[0] = x[0] * (x[0] * x[0] - 1) + tilts[agent];
    return true;
}

/* The team's cost, and the size of its slope, at one agent's point. */
static void measure(void *data, int agent, const double *x, gg_measuring *measuring) {
    (void)data, (void)agent;
    const double depth = x[0] * x[0] - 1, slope = x[0] * depth;
    measuring->values[SLOPE] = slope < 0 ? -slope : slope;
    measuring->values[COST] = depth * depth / 4;
}

static const gg_problem_kind wells = {
    .name = "wells",
    .summary = "A double well, tilted differently for each agent",
    .setup = setup,
    .gradient = gradient,
    .measure = measure,
};

GG_PLUGIN_PROBLEMS(&wells);
