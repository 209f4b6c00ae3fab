/* The reference optimum of softmax regression, and the gap to it.
 *
 * Newton's method finds it, with conjugate gradients for each step, so no Hessian is ever stored. */
#include <float.h>
#include <string.h>

#include "gossipgrid/vector.h"
#include "math/exp.h"
#include "math/simd.h"
#include "problems/classify/softmax.h"

enum { MOST_STEPS = 200, MOST_HALVINGS = 60, PASSES_PER_PARAMETER = 10 };
/* A step whose predicted gain is below the first is taken whole, since rounding could hide that gain. After one whose
 * gain is below the second, the optimum is as close as rounding allows. */
static const double SURE_GAIN = 1e-12, LAST_GAIN = 1e-22;

typedef struct newton {
    const gg_softmax *model;
    const double *row_weights;
    double *probabilities; /* per row and class, at the point that was last evaluated */
    double *x, *gradient, *diagonal, *step;
    double *residual, *scaled, *direction, *product; /* of conjugate gradients */
} newton;

/* Returns the cost at x, and fills in the probabilities, the gradient and the Hessian's diagonal there. */
static double evaluate(const newton *n, const double *x) {
    const gg_softmax *model = n->model;
    const gg_classifier *classifier = &model->classifier;
    const int classes = classifier->classes, size = classifier->size;
    const double regularization = classifier->settings->regularization;
    long double cost = regularization * gg_vector_dot(size, x, x) / 2;
    gg_vector_scale(size, regularization, x, n->gradient);
    for (int k = 0; k < size; k++)
        n->diagonal[k] = regularization;
    for (int first = 0; first < classifier->train.count; first += GG_CLASSIFY_SPAN) {
        const gg_selection rows = gg_selection_part(classifier->train, first, GG_CLASSIFY_SPAN);
        gg_softmax_predict(model, rows, x);
        for (int place = 0; place < rows.count; place++) {
            double *p = model->outputs + place * classes, weight = n->row_weights[rows.rows[place]];
            gg_score score = {0};
            gg_classifier_normalise(classes, gg_selection_class(rows, place), p, &score);
            cost += weight * score.loss;
            gg_vector_copy(classes, p, n->probabilities + (size_t)rows.rows[place] * (size_t)classes);
            const double *input = model->inputs + place * model->width;
            for (int c = 0; c < classes; c++)
                for (int k = 0; k < model->width; k++)
                    n->diagonal[c * model->width + k] += weight * p[c] * (1 - p[c]) * input[k] * input[k];
            p[gg_selection_class(rows, place)] -= 1;
            gg_vector_scale(classes, weight, p, p);
        }
        gg_softmax_accumulate(model, rows.count, 1, 1, n->gradient);
    }
    return (double)cost;
}

/* product = the Hessian x direction. A row whose outputs move by t changes its probabilities by p (t - p.t). */
static void apply_hessian(const newton *n) {
    const gg_softmax *model = n->model;
    const gg_classifier *classifier = &model->classifier;
    const int classes = classifier->classes;
    gg_vector_scale(classifier->size, classifier->settings->regularization, n->direction, n->product);
    for (int first = 0; first < classifier->train.count; first += GG_CLASSIFY_SPAN) {
        const gg_selection rows = gg_selection_part(classifier->train, first, GG_CLASSIFY_SPAN);
        gg_softmax_predict(model, rows, n->direction);
        for (int place = 0; place < rows.count; place++) {
            const double *p = n->probabilities + (size_t)rows.rows[place] * (size_t)classes;
            double *t = model->outputs + place * classes;
            const double mean = gg_vector_dot(classes, p, t), weight = n->row_weights[rows.rows[place]];
            for (int c = 0; c < classes; c++)
                t[c] = weight * p[c] * (t[c] - mean);
        }
        gg_softmax_accumulate(model, rows.count, 1, 1, n->product);
    }
}

/* scaled = residual / diagonal, less each feature's mean over the classes. Adding the same to every class changes no
 * probability, so the optimum has no such part, and the search need not look there. Returns residual.scaled. */
static double precondition(const newton *n) {
    const int classes = n->model->classifier.classes, width = n->model->width;
    for (int k = 0; k < width; k++) {
        double mean = 0;
        for (int c = 0; c < classes; c++)
            mean += (n->scaled[c * width + k] = n->residual[c * width + k] / n->diagonal[c * width + k]) / classes;
        for (int c = 0; c < classes; c++)
            n->scaled[c * width + k] -= mean;
    }
    return gg_vector_dot(classes * width, n->residual, n->scaled);
}

/* Solves Hessian x step = gradient, the more closely the smaller the gradient is. */
static void find_step(const newton *n) {
    const int size = n->model->classifier.size;
    memset(n->step, 0, (size_t)size * sizeof *n->step);
    gg_vector_copy(size, n->gradient, n->residual);
    double square = precondition(n);
    const double enough = square * CLAMP(sqrt(square), 1e-8, 0.1);
    gg_vector_copy(size, n->scaled, n->direction);
    for (int pass = 0; square > enough && pass < PASSES_PER_PARAMETER * size; pass++) {
        apply_hessian(n);
        const double length = square / gg_vector_dot(size, n->direction, n->product), before = square;
        gg_vector_add(size, length, n->direction, n->step);
        gg_vector_add(size, -length, n->product, n->residual);
        square = precondition(n);
        for (int k = 0; k < size; k++)
            n->direction[k] = n->scaled[k] + square / before * n->direction[k];
    }
}

/* Moves x to the minimum and returns the cost there, or NaN where it is not found. */
static double minimise(const newton *n) {
    const int size = n->model->classifier.size;
    double cost = evaluate(n, n->x);
    for (int taken = 0; taken < MOST_STEPS && isfinite(cost); taken++) {
        find_step(n);
        const double gain = gg_vector_dot(size, n->gradient, n->step), before = cost;
        gg_vector_add(size, -1, n->step, n->x);
        cost = evaluate(n, n->x);
        for (int halvings = 1; gain > SURE_GAIN && !(cost < before) && halvings <= MOST_HALVINGS; halvings++) {
            gg_vector_add(size, ldexp(1, -halvings), n->step, n->x);
            cost = evaluate(n, n->x);
        }
        if (gain < LAST_GAIN)
            return cost;
    }
    return NAN;
}

void gg_softmax_prepare_optimum(gg_setup *setup, gg_softmax *model) {
    const gg_classifier *classifier = &model->classifier;
    const size_t rows = (size_t)classifier->train.from->features.rows;
    model->row_weights = GG_NEW(setup, double, rows);
    model->probabilities = GG_NEW(setup, double, rows *(size_t)classifier->classes);
    model->optimum = GG_NEW(setup, double, classifier->size);
    model->offset = GG_NEW(setup, double, classifier->size);
}

/* The search starts from the last optimum, which the model keeps where the new one is not found. */
static bool solve(gg_softmax *model, const double *row_weights) {
    g_autoptr(gg_arena) arena = gg_arena_new();
    const int size = model->classifier.size, rows = model->classifier.train.from->features.rows;
    const size_t probabilities = (size_t)rows * (size_t)model->classifier.classes;
    newton n = {model, row_weights, GG_ARENA_NEW(arena, double, probabilities)};
    double **vectors[] = {&n.x, &n.gradient, &n.diagonal, &n.step, &n.residual, &n.scaled, &n.direction, &n.product};
    for (size_t v = 0; v < G_N_ELEMENTS(vectors); v++)
        *vectors[v] = GG_ARENA_NEW(arena, double, size);
    gg_vector_copy(size, model->optimum, n.x);
    const double cost = minimise(&n);
    if (!isfinite(cost))
        return false;
    model->cost = cost;
    gg_vector_copy(size, n.x, model->optimum);
    gg_vector_copy(rows, row_weights, model->row_weights);
    memcpy(model->probabilities, n.probabilities, probabilities * sizeof(double));
    return true;
}

bool gg_softmax_optimum(void *data, const double *weights, double *x, double *cost) {
    gg_softmax *model = data;
    const gg_classifier *classifier = &model->classifier;
    const size_t rows = (size_t)classifier->train.from->features.rows;
    g_autofree double *row_weights = g_new0(double, rows);
    for (int i = 0; i < classifier->agents; i++) {
        const gg_selection own = gg_classifier_share(classifier, i);
        for (int place = 0; place < own.count; place++)
            row_weights[own.rows[place]] = weights[i] * gg_classifier_row_weight(classifier, i);
    }
    if (memcmp(row_weights, model->row_weights, rows * sizeof *row_weights) != 0 && !solve(model, row_weights))
        return false;
    gg_vector_copy(classifier->size, model->optimum, x);
    *cost = model->cost;
    return true;
}

/* Replaces each u by e^u - 1 - u. That cancels for small u, so there it is the series, whose rest is below 1e-13 of it.
 */
GG_VECTORISED static void exceed_tangent(int count, double *restrict values) {
    static const double SERIES_REACH = 0.02;
    for (int k = 0; k < count; k++) {
        const double u = values[k], is_near = (1 + copysign(1, SERIES_REACH - fabs(u))) / 2, v = is_near * u;
        const double series = 1.0 / 2 + v * (1.0 / 6 + v * (1.0 / 24 + v * (1.0 / 120 + v * (1.0 / 720 + v / 5040))));
        values[k] = v * v * series + (1 - is_near) * (exp(u) - 1 - u);
    }
}

/* When a row's outputs move by t from the optimum's, its loss rises above the tangent by log(sum_c p_c e^u_c), where
 * u = t - p.t. Returns the weighted sum of that over the rows, for the move in the model's `offset`. */
static double sum_excesses(const gg_softmax *model, gg_selection rows) {
    static const double LARGEST_EXPONENT = 500;
    const int classes = model->classifier.classes;
    double sum = 0;
    gg_softmax_predict(model, rows, model->offset);
    for (int place = 0; place < rows.count; place++) {
        const double *p = model->probabilities + (size_t)rows.rows[place] * (size_t)classes;
        double *u = model->outputs + place * classes, top = 0;
        const double mean = gg_vector_dot(classes, p, u);
        for (int c = 0; c < classes; c++) {
            u[c] -= mean;
            top = MAX(top, u[c]);
        }
        if (top <= LARGEST_EXPONENT)
            continue;
        /* The exponentials would overflow, so this row is summed here and then counts as unmoved. */
        double scaled = 0;
        for (int c = 0; c < classes; c++) {
            scaled += MAX(p[c], DBL_MIN) * exp(u[c] - top);
            u[c] = 0;
        }
        sum += model->row_weights[rows.rows[place]] * (top + log(scaled));
    }
    exceed_tangent(rows.count * classes, model->outputs);
    for (int place = 0; place < rows.count; place++) {
        const double *p = model->probabilities + (size_t)rows.rows[place] * (size_t)classes;
        sum +=
            model->row_weights[rows.rows[place]] * log1p(gg_vector_dot(classes, p, model->outputs + place * classes));
    }
    return sum;
}

/* The tangents sum to zero at the optimum, so a gap is the sum of the excesses, each of which is positive. They are
 * taken on the agent's tour of `count` rows. */
static double gap_on(const gg_softmax *model, int agent, int count, const double *x) {
    const gg_classifier *classifier = &model->classifier;
    for (int k = 0; k < classifier->size; k++)
        model->offset[k] = x[k] - model->optimum[k];
    double sum = 0;
    for (gg_tour tour = gg_tour_begin(classifier->train, agent, count); gg_tour_next(&tour);)
        sum += sum_excesses(model, tour.part);
    return sum * classifier->train.count / count +
           classifier->settings->regularization * gg_vector_dot(classifier->size, model->offset, model->offset) / 2;
}

double gg_softmax_gap(void *data, int agent, const double *x) {
    const gg_softmax *model = data;
    return gap_on(model, agent, model->classifier.train.count, x);
}

/* Together the agents see every row, up to a limit. */
int gg_softmax_sampled_rows(const gg_softmax *model) {
    enum { MOST_TOGETHER = 4000, FEWEST_EACH = 16 };
    const int rows = model->classifier.train.count, agents = model->classifier.agents;
    return MIN(rows, MAX(FEWEST_EACH, (MIN(rows, MOST_TOGETHER) + agents - 1) / agents));
}

double gg_softmax_estimate_gap(void *data, int agent, const double *x) {
    return gap_on(data, agent, gg_softmax_sampled_rows(data), x);
}
