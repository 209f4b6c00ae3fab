#include "problems/data/linear.h"

#include <cblas.h>
#include <math.h>

#include "gossipgrid/random.h"
#include "gossipgrid/vector.h"
#include "math/dense.h"

enum { BATCH_SPAN = 64 };

void gg_linear_predict(const gg_linear *model, gg_share rows, const double *x, double *predictions) {
    cblas_dgemv(CblasColMajor, CblasNoTrans, rows.count, model->d, 1, model->by_column + rows.first, model->data.rows,
                x, 1, 0, predictions, 1);
}

const double *gg_linear_offset(const gg_linear *model, const double *x) {
    for (int k = 0; k < model->d; k++)
        model->difference[k] = x[k] - model->optimum[k];
    return model->difference;
}

static const double *row_of(const gg_linear *model, int row) {
    return model->data.by_row + (size_t)row * (size_t)model->d;
}

void gg_linear_gram(const gg_linear *model, int agent, double *matrix) {
    gg_share own = gg_dataset_share(&model->data, agent);
    const double *rows = row_of(model, own.first);
    gg_dense_product(GG_AtB, model->d, own.count, model->d, model->row_share, rows, rows, 0, matrix);
    for (int k = 0; k < model->d; k++)
        matrix[k * model->d + k] += model->regularization;
}

/* Adds `scale` times the gradients of up to BATCH_SPAN rows. */
static void add_rows(const gg_linear *model, const int *rows, int count, double scale, const double *x,
                     double *gradient) {
    double slopes[BATCH_SPAN], labels[BATCH_SPAN];
    for (int i = 0; i < count; i++) {
        labels[i] = model->data.labels[rows[i]];
        slopes[i] = cblas_ddot(model->d, row_of(model, rows[i]), 1, x, 1);
    }
    if (count > 0)
        model->loss->slopes(count, labels, slopes);
    for (int i = 0; i < count; i++)
        cblas_daxpy(model->d, scale * slopes[i], row_of(model, rows[i]), 1, gradient, 1);
}

static void add_batch(const gg_linear *model, gg_share own, gg_random random, const double *x, double *gradient) {
    int rows[BATCH_SPAN];
    for (int64_t left = model->batch; left > 0; left -= BATCH_SPAN) {
        int count = (int)MIN(left, BATCH_SPAN);
        for (int i = 0; i < count; i++)
            rows[i] = own.first + gg_random_below(&random, own.count);
        add_rows(model, rows, count, model->row_share * own.count / (double)model->batch, x, gradient);
    }
}

int gg_linear_parts(void *data, int agent) {
    const gg_linear *model = data;
    return 1 + (int)((gg_dataset_share(&model->data, agent).count - 1) / model->batch);
}

/* The parts take the rows in turn, so that each is a cross-section even of sorted data. */
void gg_linear_part_gradient(void *data, int agent, int part, const double *x, double *gradient) {
    const gg_linear *model = data;
    const gg_share own = gg_dataset_share(&model->data, agent);
    const int parts = gg_linear_parts(data, agent);
    gg_vector_scale(model->d, model->regularization, x, gradient);
    for (int place = part; place < own.count;) {
        int rows[BATCH_SPAN], count = 0;
        for (; count < BATCH_SPAN && place < own.count; place += parts)
            rows[count++] = own.first + place;
        add_rows(model, rows, count, model->row_share * parts, x, gradient);
    }
}

bool gg_linear_gradient(void *data, int agent, uint64_t draw, const double *x, double *gradient, double *largest) {
    (void)largest;
    const gg_linear *model = data;
    gg_share own = gg_dataset_share(&model->data, agent);
    gg_vector_scale(model->d, model->regularization, x, gradient);
    if (model->batch < own.count) {
        add_batch(model, own, gg_random_at(model->seed, GG_RANDOM_GRADIENT, (uint64_t)agent, draw, 0), x, gradient);
        return true;
    }
    const double *rows = row_of(model, own.first);
    cblas_dgemv(CblasRowMajor, CblasNoTrans, own.count, model->d, 1, rows, model->d, x, 1, 0, model->per_row, 1);
    model->loss->slopes(own.count, model->data.labels + own.first, model->per_row);
    cblas_dgemv(CblasRowMajor, CblasTrans, own.count, model->d, model->row_share, rows, model->d, model->per_row, 1, 1,
                gradient, 1);
    return true;
}

void gg_linear_curvature(void *data, int agent, const double *x, gg_curvature *curvature) {
    (void)x;
    const gg_linear *model = data;
    curvature->largest[0] = model->largest[agent];
    curvature->smallest[0] = model->smallest[agent];
}

/* From the smaller of rows' rows and rows rows', which share their nonzero eigenvalues. A batch of b is as steep on
 * average as the full gradient, plus 1 / b of the way to the steepest single row. */
static bool bound_curvature(gg_linear *model, int agent) {
    gg_share own = gg_dataset_share(&model->data, agent);
    int d = model->d, order = MIN(own.count, d);
    const double *rows = row_of(model, own.first);
    double steepest_row = 0, *gram = model->hessian, *values = model->difference;
    for (int r = 0; r < own.count; r++)
        steepest_row = fmax(steepest_row, model->row_share * own.count * gg_vector_dot(d, rows + r * d, rows + r * d));
    values[0] = steepest_row;
    if (!isfinite(steepest_row))
        return false;
    if (own.count > 1) {
        gg_dense_product(own.count < d ? GG_ABt : GG_AtB, order, MAX(own.count, d), order, model->row_share, rows, rows,
                         0, gram);
        if (!gg_dense_eigen_symmetric(order, gram, values, NULL))
            return false;
    }
    double largest = values[order - 1], smallest = own.count >= d && values[0] > 1e-12 * largest ? values[0] : 0;
    if (model->batch < own.count)
        largest += (steepest_row - largest) / (double)model->batch;
    model->largest[agent] = model->loss->steepest * largest + model->regularization;
    model->smallest[agent] = model->loss->flattest * smallest + model->regularization;
    return true;
}

static bool solve_equal_team(gg_setup *setup, gg_linear *model) {
    int agents = model->data.agents;
    g_autofree double *weights = g_new(double, (size_t)agents + (size_t)model->d);
    for (int i = 0; i < agents; i++) {
        weights[i] = 1.0 / agents;
        if (!bound_curvature(model, i))
            return gg_setup_reject(setup, "path", "the features are too large to square; scale them down");
    }
    double cost, least = INFINITY, most = 0;
    if (!gg_linear_optimum(model, weights, weights + agents, &cost))
        return gg_setup_reject(setup, "regularization",
                               "the cost has no single minimum, because %s; raise problem.regularization",
                               model->loss->no_optimum);
    for (int k = 0; k < model->d; k++) {
        double diagonal = model->hessian[k * model->d + k];
        least = diagonal > model->regularization ? fmin(least, diagonal) : least;
        most = fmax(most, diagonal);
    }
    if (most > 1e4 * least)
        gg_setup_note(setup, "the features differ so much in scale that gradient steps will be slow; "
                             "problem.standardize: true evens them out");
    return true;
}

bool gg_linear_setup(gg_setup *setup, const gg_data_settings *settings, const gg_loss *loss, gg_problem *problem) {
    gg_linear *model = problem->data = GG_NEW(setup, gg_linear, 1);
    *model = (gg_linear){.loss = loss,
                         .regularization = settings->regularization,
                         .batch = settings->batch,
                         .seed = problem->noise_seed};
    if (!gg_dataset_build(setup, settings, loss->classes, problem->agents, &model->data))
        return false;
    int agents = problem->agents, rows = model->data.rows, d = model->d = model->data.features;
    int most_rows = (rows + agents - 1) / agents;
    model->row_share = fmin(1, (double)agents / rows);
    model->largest = GG_NEW(setup, double, agents);
    model->smallest = GG_NEW(setup, double, agents);
    model->per_row = GG_NEW(setup, double, rows);
    model->row_weights = GG_NEW(setup, double, rows);
    model->difference = GG_NEW(setup, double, d);
    model->optimum = GG_NEW(setup, double, d);
    model->hessian = GG_NEW(setup, double, d *d);
    model->by_column = GG_NEW(setup, double, (size_t)rows *(size_t)d);
    for (int r = 0; r < rows; r++)
        for (int k = 0; k < d; k++)
            model->by_column[(size_t)k * (size_t)rows + (size_t)r] = row_of(model, r)[k];
    problem->size = d;
    problem->names = model->data.names;
    problem->traits = model->batch < most_rows ? GG_PROBLEM_SAMPLED : 0;
    problem->flops = 4.0 * d * (double)MIN(model->batch, most_rows);
    if (model->batch != GG_INT_NONE && !problem->traits)
        gg_setup_note(setup, "no agent has more rows than problem.batch, so all gradients are exact");
    return solve_equal_team(setup, model);
}

void gg_linear_describe(void *data, gg_output *output) {
    const gg_linear *model = data;
    gg_output_count(output, "data_rows", model->data.rows);
    gg_output_count(output, "data_features", model->d);
}
