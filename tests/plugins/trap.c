/* A plug-in for the tests: an algorithm that misbehaves while a gate file exists, and the mean of 0, ..., n - 1 as a
 * problem. The macros make broken versions of it. */
#include <gossipgrid/plugin.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#ifndef NAME
#define NAME "trap"
#endif
#ifndef COMPUTE
#define COMPUTE compute
#endif
#ifndef SETTINGS_SIZE
#define SETTINGS_SIZE sizeof(settings)
#endif
#ifdef OTHER_INTERFACE
#undef GG_PLUGIN_INTERFACE
#define GG_PLUGIN_INTERFACE OTHER_INTERFACE
#endif

enum { NOTHING, ABORT, EXIT, WAIT, HOARD };

typedef struct {
    int action;
    const char *gate;
    double step;
} settings;

static const gg_key keys[] = {
    {GG_KEY(settings, action, CHOICE, "nothing", "What to do."), .choices = "nothing|abort|exit|wait|hoard"},
    {GG_KEY(settings, gate, TEXT, "gate", "The file that sets the trap.")},
    {GG_KEY(settings, step, REAL, "0.5", "The step size."), .max = 1},
    {0}};

static void misbehave(const settings *given) {
    if (given->action == NOTHING || access(given->gate, F_OK) != 0)
        return;
    if (given->action == EXIT)
        _exit(0);
    if (given->action == ABORT) {
        fputs("the trap has sprung\n", stderr);
        abort();
    }
    static void *volatile hoard;
    while (given->action == HOARD)
        if (!(hoard = malloc(1 << 28))) {
            perror("hoard");
            abort();
        }
    FILE *gate = fopen(given->gate, "a");
    if (gate) {
        fprintf(gate, "%d\n", (int)getpid());
        fclose(gate);
    }
    while (access(given->gate, F_OK) == 0)
        usleep(5000);
}

void a_function_of_another_version(void);

__attribute__((unused)) static void compute(gg_agent *agent) {
    const settings *given = agent->settings;
    double gradient[64];
    misbehave(given);
#ifdef UNDEFINED
    a_function_of_another_version();
#endif
    gg_agent_gradient(agent, agent->x, gradient);
    for (int i = 0; i < agent->size; i++)
        agent->x[i] -= given->step * gradient[i];
}

typedef struct {
    int agents;
    double mean;
} team;

static bool setup(gg_setup *context, void *unused, gg_problem *problem) {
    (void)unused;
    team *all = problem->data = GG_NEW(context, team, 1);
    all->agents = problem->agents;
    problem->size = 1;
    return true;
}

static bool gradient(void *data, int agent, uint64_t draw, const double *x, double *out, double *largest) {
    (void)data, (void)draw, (void)largest;
    *out = *x - agent;
    return true;
}

static void curvature(void *data, int agent, const double *x, gg_curvature *out) {
    (void)data, (void)agent, (void)x;
    out->largest[0] = out->smallest[0] = 1;
}

static bool optimum(void *data, const double *weights, double *x, double *cost) {
    team *all = data;
    *x = *cost = 0;
    for (int i = 0; i < all->agents; i++)
        *x += weights[i] * i;
    for (int i = 0; i < all->agents; i++)
        *cost += weights[i] * (*x - i) * (*x - i) / 2;
    all->mean = *x;
    return true;
}

static double gap(void *data, int agent, const double *x) {
    (void)agent;
    const team *all = data;
    return (*x - all->mean) * (*x - all->mean) / 2;
}

const gg_algorithm trap = {
    .name = NAME, .summary = "Descends alone", .keys = keys, .settings_size = SETTINGS_SIZE, .compute = COMPUTE};
const gg_problem_kind midpoint = {.name = "midpoint",
                                  .summary = "The mean of the agents' numbers",
                                  .setup = setup,
                                  .gradient = gradient,
                                  .curvature = curvature,
                                  .optimum = optimum,
                                  .gap = gap};

#ifndef UNDECLARED
GG_PLUGIN_ALGORITHMS(&trap);
GG_PLUGIN_PROBLEMS(&midpoint);
#endif
