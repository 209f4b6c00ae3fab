/* Logistic regression: the loss is log(1 + exp(-label prediction)), for labels -1 and 1. */
#include <cblas.h>

#include "gossipgrid/vector.h"
#include "math/exp.h"
#include "math/simd.h"
#include "problems/data/linear.h"

static const gg_key keys[] = {
    GG_DATA_KEYS,
    {GG_DATA_KEY(positive, TEXT, NULL, "The class to tell from the rest; by default the larger of two.")},
    {GG_DATA_KEY(regularization, REAL, "0.01", "Every cost gains this times |x|^2 / 2."), .max = 1e100},
    {0}};

enum { GROUP = 32, SPAN = 256 }; /* the points and the rows that are measured together */

/* An exact gap reads every row, so the agents' gaps together cost agents x rows. Beyond one GROUP of agents and this
 * many readings, each agent's is estimated on a part of the rows, and all agents together read each row a few times. */
static const double MOST_EXACT_READINGS = 1e5;
enum { READINGS_PER_ROW = 4, FEWEST_SAMPLED_ROWS = 64 };

/* Per row, at the optimum: the probability of its less likely class, and 1 or -1 for which class that is. */
typedef struct odds {
    int optima;
    double *unlikely, *side;
    double *offsets, *moves; /* scratch, for each point of a group */
} odds;

static double value(double prediction, double label) {
    return fmax(-label * prediction, 0) + log1p(exp(-fabs(prediction)));
}

static double second(double prediction) {
    double tail = exp(-fabs(prediction));
    return tail / ((1 + tail) * (1 + tail));
}

GG_VECTORISED static void slopes(int count, const double *restrict labels, double *restrict predictions) {
    for (int r = 0; r < count; r++)
        predictions[r] = -labels[r] / (1 + exp(labels[r] * predictions[r]));
}

static const gg_loss logistic = {
    .classes = true,
    .steepest = 0.25,
    .value = value,
    .second = second,
    .slopes = slopes,
    .no_optimum = "a plane separates the classes or the features are linearly dependent",
};

/* The number of parts into which estimates divide the rows. */
static int sampled_parts(const gg_linear *model) {
    return MAX(1, MIN(model->data.agents / READINGS_PER_ROW, model->data.rows / FEWEST_SAMPLED_ROWS));
}

static bool setup(gg_setup *setup, void *settings, gg_problem *problem) {
    if (!gg_linear_setup(setup, settings, &logistic, problem))
        return false;
    gg_linear *model = problem->data;
    odds *at_optimum = model->own = GG_NEW(setup, odds, 1);
    at_optimum->unlikely = GG_NEW(setup, double, model->data.rows);
    at_optimum->side = GG_NEW(setup, double, model->data.rows);
    at_optimum->offsets = GG_NEW(setup, double, GROUP * model->d);
    at_optimum->moves = GG_NEW(setup, double, GROUP *SPAN);
    if (problem->agents > GROUP && (double)problem->agents * model->data.rows > MOST_EXACT_READINGS &&
        sampled_parts(model) > 1)
        problem->gap_flops = 2.0 * model->data.rows * model->d;
    return true;
}

static void take_odds(const gg_linear *model, odds *at_optimum) {
    gg_linear_predict(model, (gg_share){0, model->data.rows}, model->optimum, model->per_row);
    for (int r = 0; r < model->data.rows; r++) {
        at_optimum->side[r] = model->per_row[r] > 0 ? -1 : 1;
        at_optimum->unlikely[r] = 1 / (1 + exp(fmin(fabs(model->per_row[r]), 700)));
    }
    at_optimum->optima = model->optima;
}

/* When a prediction moves by t, its loss rises above the tangent by log(1 - p + p e^t) - p t. That cancels for small t,
 * so there we sum its series, whose coefficients are the cumulants of a coin; the rest is below 2e-11 of the sum. */
static const double SERIES_REACH = 0.125;

GG_VECTORISED static bool is_near(int count, const double *moves) {
    int64_t beyond = 0;
    for (int r = 0; r < count; r++)
        beyond |= fabs(moves[r]) > SERIES_REACH;
    return !beyond;
}

GG_INLINE double excess_near(double p, double t) {
    double v = p * (1 - p), skew = (1 - 2 * p) * t, t2 = t * t;
    double even = (1 - v * (126 - v * (1680 - 5040 * v))) * (1.0 / 40320);
    even = even * t2 + (1 - v * (30 - 120 * v)) * (1.0 / 720);
    even = even * t2 + (1 - 6 * v) * (1.0 / 24);
    double odd = (1 - v * (60 - 360 * v)) * (1.0 / 5040) * t2 + (1 - 12 * v) * (1.0 / 120);
    return v * t2 * (0.5 + even * t2 + skew * (1.0 / 6 + odd * t2));
}

GG_VECTORISED static void excesses_near(int count, const double *restrict p, const double *restrict side,
                                        double *restrict moves) {
    for (int r = 0; r < count; r++)
        moves[r] = excess_near(p[r], side[r] * moves[r]);
}

/* Some row has moved by SERIES_REACH, so rounding errors of 1e-16 do not matter. */
GG_VECTORISED static void excesses_far(int count, const double *restrict p, const double *restrict side,
                                       double *restrict moves) {
    for (int r = 0; r < count; r++) {
        double t = side[r] * moves[r], rise = (t + fabs(t)) / 2, up = (1 + copysign(1, t)) / 2;
        double staying = up * p[r] + (1 - up) * (1 - p[r]), shrinking = up * (1 - p[r]) + (1 - up) * p[r];
        moves[r] = rise + log(staying + shrinking * exp(-fabs(t))) - p[r] * t;
    }
}

/* The tangents sum to zero at the optimum, so a gap is the sum of the excesses, each of which is positive. They are
 * taken on one of `parts` runs of the rows. One pass over those serves up to GROUP points. */
static void measure_group(const gg_linear *model, int part, int parts, int count, const double *const *points,
                          double *gaps) {
    odds *at_optimum = model->own;
    if (at_optimum->optima != model->optima)
        take_odds(model, at_optimum);
    const int d = model->d, rows = model->data.rows, end = (int)((part + 1L) * rows / parts);
    for (int i = 0; i < count; i++) {
        gg_vector_copy(d, gg_linear_offset(model, points[i]), at_optimum->offsets + i * d);
        gaps[i] = model->regularization / 2 * gg_vector_dot(d, model->difference, model->difference);
    }
    for (int first = (int)((int64_t)part * rows / parts); first < end; first += SPAN) {
        const int span = MIN(SPAN, end - first);
        if (count == 1)
            gg_linear_predict(model, (gg_share){first, span}, at_optimum->offsets, at_optimum->moves);
        else
            cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, count, span, d, 1, at_optimum->offsets, d,
                        model->by_column + first, rows, 0, at_optimum->moves, SPAN);
        for (int i = 0; i < count; i++) {
            double *moves = at_optimum->moves + i * SPAN;
            (is_near(span, moves) ? excesses_near : excesses_far)(span, at_optimum->unlikely + first,
                                                                  at_optimum->side + first, moves);
            gaps[i] += parts * cblas_ddot(span, model->row_weights + first, 1, moves, 1);
        }
    }
}

static double gap(void *data, int agent, const double *x) {
    (void)agent;
    double own;
    measure_group(data, 0, 1, 1, &x, &own);
    return own;
}

static double estimate_gap(void *data, int agent, const double *x) {
    const int parts = sampled_parts(data);
    double own;
    measure_group(data, agent % parts, parts, 1, &x, &own);
    return own;
}

static void gaps(void *data, const double *const *points, double *gaps) {
    const gg_linear *model = data;
    for (int first = 0; first < model->data.agents; first += GROUP)
        measure_group(model, 0, 1, MIN(GROUP, model->data.agents - first), points + first, gaps + first);
}

const gg_problem_kind gg_problem_logistic = {
    .name = "logistic",
    .summary = "Logistic regression on synthetic data or a file",
    .keys = keys,
    .settings_size = sizeof(gg_data_settings),
    .setup = setup,
    .gradient = gg_linear_gradient,
    .parts = gg_linear_parts,
    .part_gradient = gg_linear_part_gradient,
    .curvature = gg_linear_curvature,
    .optimum = gg_linear_optimum,
    .gap = gap,
    .gaps = gaps,
    .estimate_gap = estimate_gap,
    .describe = gg_linear_describe,
};
