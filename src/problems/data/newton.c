/* The reference optimum of a linear model, by Newton's method. */
#include <cblas.h>
#include <lapacke.h>
#include <math.h>
#include <string.h>

#include "gossipgrid/vector.h"
#include "problems/data/linear.h"

enum { MOST_STEPS = 100, MOST_HALVINGS = 60, ROW_SPAN = 256 };

typedef struct newton {
    const gg_linear *model;
    const double *weights; /* per row */
    double *x, *step, *scales, *hessian, *factor;
    double *predictions, *moves, *span;
} newton;

static gg_share all_rows(const gg_linear *model) {
    return (gg_share){0, model->data.rows};
}

/* At x - length step. */
static double cost_at(const newton *n, double length) {
    const gg_linear *model = n->model;
    long double cost = 0;
    for (int r = 0; r < model->data.rows; r++)
        cost += n->weights[r] * model->loss->value(n->predictions[r] - length * n->moves[r], model->data.labels[r]);
    for (int k = 0; k < model->d; k++)
        cost += model->regularization / 2 * pow(n->x[k] - length * n->step[k], 2);
    return (double)cost;
}

/* Only the upper triangle is filled in. */
static void take_hessian(const newton *n) {
    const gg_linear *model = n->model;
    int d = model->d;
    memset(n->hessian, 0, (size_t)d * (size_t)d * sizeof *n->hessian);
    for (int first = 0; first < model->data.rows; first += ROW_SPAN) {
        int count = MIN(ROW_SPAN, model->data.rows - first);
        for (int r = first; r < first + count; r++)
            gg_vector_scale(d, sqrt(n->weights[r] * model->loss->second(n->predictions[r])), model->data.by_row + r * d,
                            n->span + (r - first) * d);
        cblas_dsyrk(CblasRowMajor, CblasUpper, CblasTrans, d, count, 1, n->span, d, 1, n->hessian, d);
    }
    for (int k = 0; k < d; k++)
        n->hessian[k * d + k] += model->regularization;
}

/* Cholesky's factor of the Hessian scaled to a unit diagonal, so that units do not pass for singularity. */
static bool factorise(const newton *n) {
    int d = n->model->d;
    for (int k = 0; k < d; k++)
        if (!isfinite(n->scales[k] = 1 / sqrt(n->hessian[k * d + k])))
            return false;
    for (int k = 0; k < d * d; k++)
        n->factor[k] = n->hessian[k] * n->scales[k / d] * n->scales[k % d];
    bool regular = LAPACKE_dpotrf(LAPACK_COL_MAJOR, 'L', d, n->factor, d) == 0;
    for (int k = 0; k < d; k++)
        regular = regular && n->factor[k * d + k] > 1e-6;
    return regular;
}

/* Finds the step, and returns the most that it moves a prediction. */
static double find_step(const newton *n) {
    const gg_linear *model = n->model;
    int d = model->d, rows = model->data.rows;
    gg_vector_copy(rows, n->predictions, n->moves);
    model->loss->slopes(rows, model->data.labels, n->moves);
    for (int r = 0; r < rows; r++)
        n->moves[r] *= n->weights[r];
    gg_vector_scale(d, model->regularization, n->x, n->step);
    cblas_dgemv(CblasColMajor, CblasTrans, rows, d, 1, model->by_column, rows, n->moves, 1, 1, n->step, 1);
    for (int k = 0; k < d; k++)
        n->step[k] *= n->scales[k];
    LAPACKE_dpotrs(LAPACK_COL_MAJOR, 'L', d, 1, n->factor, d, n->step, d);
    for (int k = 0; k < d; k++)
        n->step[k] *= n->scales[k];
    gg_linear_predict(model, all_rows(model), n->step, n->moves);
    return fabs(n->moves[cblas_idamax(rows, n->moves, 1)]);
}

/* A quadratic needs one step, and two more refine it. Otherwise the error after a step is about the square of its
 * move, and a small move needs no line search. */
static bool minimise(const newton *n) {
    const gg_linear *model = n->model;
    bool quadratic = model->loss->steepest == model->loss->flattest;
    for (int taken = 0; taken < MOST_STEPS; taken++) {
        if (taken == 0 || !quadratic) {
            take_hessian(n);
            if (!factorise(n))
                return false;
        }
        double move = find_step(n), length = 1;
        if (!quadratic && move > 0.5) {
            double cost = cost_at(n, 0);
            for (int halvings = 0; halvings < MOST_HALVINGS && !(cost_at(n, length) <= cost); halvings++)
                length /= 2;
        }
        gg_vector_add(model->d, -length, n->step, n->x);
        gg_linear_predict(model, all_rows(model), n->x, n->predictions);
        if (quadratic ? taken == 2 : move < 1e-7)
            return true;
    }
    return false;
}

/* The model keeps its last optimum where the new team has none. */
static bool solve(gg_linear *model, const double *row_weights) {
    g_autoptr(gg_arena) arena = gg_arena_new();
    int d = model->d, rows = model->data.rows;
    newton n = {.model = model,
                .weights = row_weights,
                .x = GG_ARENA_NEW(arena, double, d),
                .step = GG_ARENA_NEW(arena, double, d),
                .scales = GG_ARENA_NEW(arena, double, d),
                .hessian = GG_ARENA_NEW(arena, double, d *d),
                .factor = GG_ARENA_NEW(arena, double, d *d),
                .predictions = GG_ARENA_NEW(arena, double, rows),
                .moves = GG_ARENA_NEW(arena, double, rows),
                .span = GG_ARENA_NEW(arena, double, ROW_SPAN *d)};
    if (!minimise(&n))
        return false;
    double cost = cost_at(&n, 0);
    if (!isfinite(cost))
        return false;
    model->cost = cost;
    gg_vector_copy(d, n.x, model->optimum);
    gg_vector_copy(d * d, n.hessian, model->hessian);
    gg_vector_copy(rows, row_weights, model->row_weights);
    model->optima++;
    return true;
}

bool gg_linear_optimum(void *data, const double *weights, double *x, double *cost) {
    gg_linear *model = data;
    size_t rows = (size_t)model->data.rows;
    g_autofree double *row_weights = g_new0(double, rows);
    for (int i = 0; i < model->data.agents; i++) {
        gg_share own = gg_dataset_share(&model->data, i);
        for (int r = own.first; r < own.first + own.count; r++)
            row_weights[r] += weights[i] * model->row_share;
    }
    if (memcmp(row_weights, model->row_weights, rows * sizeof *row_weights) != 0 && !solve(model, row_weights))
        return false;
    gg_vector_copy(model->d, model->optimum, x);
    *cost = model->cost;
    return true;
}
