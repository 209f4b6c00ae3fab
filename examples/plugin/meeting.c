/* A problem as a plug-in: where to meet, when agent i's cost is reluctance_i |x - home_i|^2 / 2.
 *
 *     cc -shared -fPIC meeting.c $(pkg-config --cflags gossipgrid) -o meeting.so
 *     gossipgrid run meeting.yaml --plugin meeting.so */
#include <gossipgrid/plugin.h>
#include <gossipgrid/vector.h>

enum { SIZE = 2, RELUCTANCE = 2, COLUMNS = 3 };

typedef struct {
    gg_matrix homes;
    double best[SIZE], team_reluctance; /* of the agents that are up */
} meeting;

static const gg_key keys[] = {
    {GG_KEY(meeting, homes, MATRIX, NULL, "A row per agent: east, north, and its reluctance to travel.")},
    {0},
};

static const double *home_of(const meeting *m, int agent) {
    return m->homes.values + agent * COLUMNS;
}

static int implied_agents(const void *settings) {
    return ((const meeting *)settings)->homes.rows;
}

static bool setup(gg_setup *setup, void *settings, gg_problem *problem) {
    static const char *const names[] = {"east", "north"};
    meeting *m = settings;
    if (m->homes.rows != problem->agents || m->homes.columns != COLUMNS)
        return gg_setup_reject(setup, "homes", "homes needs %d rows of east, north and reluctance", problem->agents);
    for (int i = 0; i < problem->agents; i++)
        if (home_of(m, i)[RELUCTANCE] <= 0)
            return gg_setup_reject(setup, "homes", "the reluctance of agent %d must be above 0", i);
    problem->data = m;
    problem->size = SIZE;
    problem->names = names;
    return true;
}

static bool gradient(void *data, int agent, uint64_t draw, const double *x, double *gradient, double *largest) {
    (void)draw, (void)largest;
    const double *home = home_of(data, agent);
    for (int k = 0; k < SIZE; k++)
        gradient[k] = home[RELUCTANCE] * (x[k] - home[k]);
    return true;
}

static void curvature(void *data, int agent, const double *x, gg_curvature *curvature) {
    (void)x;
    curvature->largest[0] = curvature->smallest[0] = home_of(data, agent)[RELUCTANCE];
}

/* Called again whenever an agent crashes or comes back. */
static bool optimum(void *data, const double *weights, double *x, double *cost) {
    meeting *m = data;
    m->team_reluctance = m->best[0] = m->best[1] = *cost = 0;
    for (int i = 0; i < m->homes.rows; i++) {
        m->team_reluctance += weights[i] * home_of(m, i)[RELUCTANCE];
        gg_vector_add(SIZE, weights[i] * home_of(m, i)[RELUCTANCE], home_of(m, i), m->best);
    }
    gg_vector_scale(SIZE, 1 / m->team_reluctance, m->best, m->best);
    gg_vector_copy(SIZE, m->best, x);
    for (int i = 0; i < m->homes.rows; i++)
        *cost += weights[i] * home_of(m, i)[RELUCTANCE] * gg_vector_distance_squared(SIZE, x, home_of(m, i)) / 2;
    return true;
}

static double gap(void *data, int agent, const double *x) {
    (void)agent;
    const meeting *m = data;
    return m->team_reluctance * gg_vector_distance_squared(SIZE, x, m->best) / 2;
}

static const gg_problem_kind kind = {
    .name = "meeting",
    .summary = "The point that suits all agents' homes best",
    .keys = keys,
    .settings_size = sizeof(meeting),
    .implied_agents = implied_agents,
    .setup = setup,
    .gradient = gradient,
    .curvature = curvature,
    .optimum = optimum,
    .gap = gap,
};
GG_PLUGIN_PROBLEMS(&kind);
