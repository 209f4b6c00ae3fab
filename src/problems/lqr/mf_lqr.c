/* problem.kind: mf-lqr. Reads and checks a system, given or random. */
#include <math.h>

#include "base/limits.h"
#include "math/dense.h"
#include "problems/lqr/reinforce.h"

typedef struct {
    gg_gradient_settings gradients;
    double discount, radius, heterogeneity;
    int64_t states, inputs;
    gg_matrix A, B, A_mean, Q, Q_mean, R, noise_cov, initial_cov, initial_mean, cost_scales;
} settings;

static const gg_key keys[] = {
    {GG_KEY(settings, discount, REAL, "0.9", "The discount g."), .max = 1, .flags = GG_ABOVE_MIN | GG_BELOW_MAX},
    {GG_KEY(settings, states, INT, "3", "The dimension d of an agent's state."), .min = 1, .max = GG_MAX_DIMENSION},
    {GG_KEY(settings, inputs, INT, NULL, "The dimension m of its input; as many as the states unless set."), .min = 1,
     .max = GG_MAX_DIMENSION},
    {GG_KEY(settings, radius, REAL, "0.7",
            "A random system is scaled down until A and A + A_mean have at most this spectral radius."),
     .flags = GG_ABOVE_MIN | GG_OR_NONE},
    {GG_KEY(settings, A, MATRIX, NULL, "States x states. Give all of A, B, A_mean, Q, Q_mean and R, or none.")},
    {GG_KEY(settings, B, MATRIX, NULL, "States x inputs.")},
    {GG_KEY(settings, A_mean, MATRIX, NULL, "How the mean state moves each agent's.")},
    {GG_KEY(settings, Q, MATRIX, NULL, "The cost of the state; positive semidefinite.")},
    {GG_KEY(settings, Q_mean, MATRIX, NULL, "The cost of the mean state; Q + Q_mean is positive semidefinite.")},
    {GG_KEY(settings, R, MATRIX, NULL, "The cost of the input; positive semidefinite.")},
    {GG_KEY(settings, noise_cov, MATRIX, "1", "The process noise's covariance; a number means that multiple of I.")},
    {GG_KEY(settings, initial_cov, MATRIX, "1", "The initial state's covariance, likewise.")},
    {GG_KEY(settings, initial_mean, MATRIX, "0", "The initial state's mean; a number stands for every entry.")},
    {GG_KEY(settings, heterogeneity, REAL, "0.5",
            "Each agent's cost scales q and r are uniform within 1 ± this; 0 is the paper's setting."),
     .max = 1, .flags = GG_BELOW_MAX},
    {GG_KEY(settings, cost_scales, MATRIX, NULL, "A row [q, r] per agent, in place of heterogeneity."),
     .flags = GG_ABOVE_MIN | GG_PER_AGENT},
    GG_GRADIENT_KEYS,
    {0}};

static bool check_shape(gg_setup *setup, const char *key, const gg_matrix *matrix, int rows, int columns) {
    return (matrix->rows == rows && matrix->columns == columns) ||
           gg_setup_reject(setup, key, "%s is %d x %d, but this system needs %d x %d", key, matrix->rows,
                           matrix->columns, rows, columns);
}

static bool check_symmetric(gg_setup *setup, const char *key, gg_matrix *matrix, int n) {
    if (!check_shape(setup, key, matrix, n, n))
        return false;
    double *a = matrix->values;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < i; j++) {
            double lower = a[i * n + j], upper = a[j * n + i];
            if (fabs(lower - upper) > 1e-9 * (fabs(a[i * n + i]) + fabs(a[j * n + j]) + fabs(lower)))
                return gg_setup_reject(setup, key, "%s is not symmetric: entries (%d, %d) and (%d, %d) differ", key,
                                       i + 1, j + 1, j + 1, i + 1);
            a[i * n + j] = a[j * n + i] = (lower + upper) / 2;
        }
    return true;
}

/* Checks that `matrix`, with `addend` if there is one, is symmetric and positive semidefinite. */
static bool check_semidefinite(gg_setup *setup, const char *key, gg_matrix *matrix, const gg_matrix *addend, int n) {
    if (!check_symmetric(setup, key, matrix, n))
        return false;
    double *sum = GG_NEW(setup, double, n *n), *values = GG_NEW(setup, double, n), scale = 0;
    for (int i = 0; i < n * n; i++) {
        sum[i] = matrix->values[i] + (addend ? addend->values[i] : 0);
        scale = fmax(scale, fabs(matrix->values[i]));
    }
    return (gg_dense_eigen_symmetric(n, sum, values, NULL) && values[0] >= -1e-12 * n * scale) ||
           gg_setup_reject(setup, key, "%s%s is not positive semidefinite: it has a negative eigenvalue",
                           addend ? "Q + " : "", key);
}

static bool read_covariance(gg_setup *setup, const char *key, gg_matrix *matrix, int d) {
    if (matrix->rows == 1 && matrix->columns == 1) {
        double variance = matrix->values[0];
        *matrix = (gg_matrix){d, d, GG_NEW(setup, double, d *d)};
        for (int i = 0; i < d; i++)
            matrix->values[i * d + i] = variance;
    }
    return check_semidefinite(setup, key, matrix, NULL, d);
}

static bool read_start(gg_setup *setup, settings *given, gg_lqr_system *system) {
    const int d = system->states, count = given->initial_mean.rows * given->initial_mean.columns;
    if (!read_covariance(setup, "noise_cov", &given->noise_cov, d) ||
        !read_covariance(setup, "initial_cov", &given->initial_cov, d))
        return false;
    if (count != 1 && count != d)
        return gg_setup_reject(setup, "initial_mean", "initial_mean has %d entries, but there are %d states", count, d);
    double *mean = GG_NEW(setup, double, d);
    for (int i = 0; i < d; i++)
        mean[i] = given->initial_mean.values[i % count];
    system->noise_cov = given->noise_cov.values;
    system->initial_cov = given->initial_cov.values;
    system->initial_mean = mean;
    return true;
}

static bool agree(gg_setup *setup, const char *key, int64_t stated, int actual) {
    gg_setup_resolve(setup, key, "%d", actual);
    if (actual > GG_MAX_DIMENSION)
        return gg_setup_reject(setup, "B", "the system has %d %s; the limit is %d", actual, key, GG_MAX_DIMENSION);
    return !gg_setup_given(setup, key) || stated == actual ||
           gg_setup_reject(setup, key, "%s is %d, but the matrices have %d", key, (int)stated, actual);
}

static bool read_matrices(gg_setup *setup, settings *given, gg_lqr_system *system) {
    static const char *const names[] = {"A", "B", "A_mean", "Q", "Q_mean", "R"};
    const char *present = NULL, *absent = NULL;
    for (size_t i = G_N_ELEMENTS(names); i-- > 0;)
        *(gg_setup_given(setup, names[i]) ? &present : &absent) = names[i];
    if (!present) {
        system->states = (int)given->states;
        system->inputs = (int)(given->inputs ? given->inputs : given->states);
        gg_setup_resolve(setup, "inputs", "%d", system->inputs);
        gg_lqr_draw(setup, given->radius, system);
        return true;
    }
    if (absent)
        return gg_setup_reject(setup, present,
                               "%s is given but %s is not; give all of A, B, A_mean, Q, Q_mean and R, or none for a "
                               "random system",
                               present, absent);
    gg_setup_unused(setup, "radius");
    const int d = system->states = given->A.rows, m = system->inputs = given->B.columns;
    system->A = given->A.values;
    system->B = given->B.values;
    system->A_mean = given->A_mean.values;
    system->Q = given->Q.values;
    system->Q_mean = given->Q_mean.values;
    system->R = given->R.values;
    return check_shape(setup, "A", &given->A, d, d) && check_shape(setup, "B", &given->B, d, m) &&
           agree(setup, "states", given->states, d) && agree(setup, "inputs", given->inputs, m) &&
           check_shape(setup, "A_mean", &given->A_mean, d, d) && check_semidefinite(setup, "Q", &given->Q, NULL, d) &&
           check_semidefinite(setup, "Q_mean", &given->Q_mean, &given->Q, d) &&
           check_semidefinite(setup, "R", &given->R, NULL, m);
}

static bool read_scales(gg_setup *setup, const settings *given, gg_lqr_system *system) {
    if (given->cost_scales.values) {
        gg_setup_unused(setup, "heterogeneity");
        system->scales = given->cost_scales.values;
        if (given->cost_scales.rows != system->agents || given->cost_scales.columns != 2)
            return gg_setup_reject(setup, "cost_scales", "cost_scales is %d x %d, but %d agents need a row [q, r] each",
                                   given->cost_scales.rows, given->cost_scales.columns, system->agents);
        return true;
    }
    system->scales = gg_lqr_draw_scales(setup, system->agents, given->heterogeneity);
    return true;
}

static int implied_agents(const void *given) {
    return ((const settings *)given)->cost_scales.rows;
}

static bool setup_problem(gg_setup *setup, void *pointer, gg_problem *problem) {
    settings *given = pointer;
    gg_lqr_system system = {.agents = problem->agents, .discount = given->discount};
    return read_matrices(setup, given, &system) && read_start(setup, given, &system) &&
           read_scales(setup, given, &system) &&
           gg_learner_init(setup, &system, &given->gradients, GG_NEW(setup, gg_learner, 1), problem);
}

const gg_problem_kind gg_problem_mf_lqr = {
    .name = "mf-lqr",
    .summary = "Mean-field linear-quadratic control, on a given or a random system",
    .keys = keys,
    .settings_size = sizeof(settings),
    .implied_agents = implied_agents,
    .setup = setup_problem,
    .gradient = gg_learner_gradient,
    .curvature = gg_learner_curvature,
    .optimum = gg_lqr_optimum,
    .gap = gg_lqr_gap,
    .feasible = gg_lqr_feasible,
    .project = gg_lqr_project,
    .joint_step = gg_learner_joint_step,
};
