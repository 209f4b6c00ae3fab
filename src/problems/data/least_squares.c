/* Least squares: the loss is (prediction - label)^2 / 2. */
#include <cblas.h>

#include "gossipgrid/vector.h"
#include "problems/data/linear.h"

static const gg_key keys[] = {
    GG_DATA_KEYS,
    {GG_DATA_KEY(regularization, REAL, "0", "Every cost gains this times |x|^2 / 2."), .max = 1e100},
    {0}};

static double value(double prediction, double label) {
    return (prediction - label) * (prediction - label) / 2;
}

static double second(double prediction) {
    (void)prediction;
    return 1;
}

static void slopes(int count, const double *labels, double *predictions) {
    gg_vector_add(count, -1, labels, predictions);
}

static const gg_loss squared = {
    .steepest = 1,
    .flattest = 1,
    .value = value,
    .second = second,
    .slopes = slopes,
    .no_optimum = "the features are linearly dependent or outnumber the rows",
};

static void drift_matrix(void *data, int agent, double *matrix) {
    gg_linear_gram(data, agent, matrix);
}

/* With more rows than features, an agent's exact gradient is cheaper as H x + (the gradient at 0). The model's `own`
 * holds these two for each agent, after a vector of scratch. */
static double *normal_equations(const gg_linear *model, int agent) {
    return (double *)model->own + model->d + (size_t)agent * (size_t)(model->d * (model->d + 1));
}

static bool is_tall(const gg_linear *model) {
    return model->batch == GG_INT_NONE && model->data.rows / model->data.agents >= model->d;
}

static bool setup(gg_setup *setup, void *settings, gg_problem *problem) {
    if (!gg_linear_setup(setup, settings, &squared, problem))
        return false;
    gg_linear *model = problem->data;
    size_t d = (size_t)model->d;
    int prepared = is_tall(model) ? problem->agents : 0;
    const double *zero = model->own = GG_NEW(setup, double, d + (size_t)prepared * d * (d + 1));
    for (int i = 0; i < prepared; i++) {
        gg_linear_gram(model, i, normal_equations(model, i));
        gg_linear_gradient(model, i, 0, zero, normal_equations(model, i) + d * d, NULL);
    }
    return true;
}

static bool gradient(void *data, int agent, uint64_t draw, const double *x, double *gradient, double *largest) {
    const gg_linear *model = data;
    if (!is_tall(model))
        return gg_linear_gradient(data, agent, draw, x, gradient, largest);
    int d = model->d;
    const double *hessian = normal_equations(model, agent);
    gg_vector_copy(d, hessian + d * d, gradient);
    cblas_dgemv(CblasColMajor, CblasNoTrans, d, d, 1, hessian, d, x, 1, 1, gradient, 1);
    return true;
}

/* (x - optimum)' H (x - optimum) / 2. */
static double gap(void *data, int agent, const double *x) {
    (void)agent;
    const gg_linear *model = data;
    const double *offset = gg_linear_offset(model, x);
    cblas_dsymv(CblasRowMajor, CblasUpper, model->d, 0.5, model->hessian, model->d, offset, 1, 0, model->own, 1);
    return gg_vector_dot(model->d, offset, model->own);
}

const gg_problem_kind gg_problem_least_squares = {
    .name = "least-squares",
    .summary = "Linear regression on synthetic data or a file",
    .keys = keys,
    .settings_size = sizeof(gg_data_settings),
    .setup = setup,
    .gradient = gradient,
    .parts = gg_linear_parts,
    .part_gradient = gg_linear_part_gradient,
    .curvature = gg_linear_curvature,
    .optimum = gg_linear_optimum,
    .gap = gap,
    .drift_matrix = drift_matrix,
    .describe = gg_linear_describe,
};
