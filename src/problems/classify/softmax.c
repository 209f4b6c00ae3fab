/* problem.kind: softmax. */
#include "problems/classify/softmax.h"

#include <cblas.h>
#include <math.h>

#include "gossipgrid/vector.h"

enum { OPTIMUM_AUTO, OPTIMUM_TRUE, OPTIMUM_FALSE };

/* Rows x parameters up to which the optimum is found by default. That takes some hundreds of passes over them. */
static const double MOST_SOLVED_WORK = 1e7;

typedef struct settings {
    gg_classify_settings data;
    int optimum;
} settings;

static const gg_key keys[] = {
    GG_CLASSIFY_KEYS("none", "0.001"),
    {GG_KEY(settings, optimum, CHOICE, "auto",
            "Whether to solve for the optimum, and so measure the error; auto does for small regularised problems."),
     .choices = "auto|true|false"},
    {0}};

void gg_softmax_predict(const gg_softmax *model, gg_selection rows, const double *x) {
    const int classes = model->classifier.classes, width = model->width;
    gg_classifier_gather(&model->classifier, rows, width, model->inputs);
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, rows.count, classes, width, 1, model->inputs, width, x, width,
                0, model->outputs, classes);
}

void gg_softmax_accumulate(const gg_softmax *model, int rows, double factor, double keep, double *sum) {
    const int classes = model->classifier.classes, width = model->width;
    cblas_dgemm(CblasRowMajor, CblasTrans, CblasNoTrans, classes, width, rows, factor, model->outputs, classes,
                model->inputs, width, keep, sum, width);
}

/* Leaves the rows' probabilities in the model's `outputs`. */
static void score(gg_classifier *classifier, gg_selection rows, const double *x, gg_score *score) {
    const gg_softmax *model = (const gg_softmax *)classifier;
    gg_softmax_predict(model, rows, x);
    for (int place = 0; place < rows.count; place++)
        gg_classifier_normalise(classifier->classes, gg_selection_class(rows, place),
                                model->outputs + place * classifier->classes, score);
}

static bool gradient(gg_classifier *classifier, gg_selection rows, const double *x, double factor, bool adds,
                     double *gradient) {
    const gg_softmax *model = (const gg_softmax *)classifier;
    gg_score total = {0};
    score(classifier, rows, x, &total);
    for (int place = 0; place < rows.count; place++)
        model->outputs[place * classifier->classes + gg_selection_class(rows, place)] -= 1;
    gg_softmax_accumulate(model, rows.count, factor, adds, gradient);
    return isfinite(total.loss);
}

/* The largest eigenvalue of the mean of row row' over the gathered rows, by power iteration from their longest row. */
static double top_eigenvalue(const gg_softmax *model, int rows, const double *longest) {
    enum { PASSES = 12 };
    const int width = model->width;
    g_autofree double *direction = g_memdup2(longest, (size_t)width * sizeof *longest);
    double products[GG_CLASSIFY_SPAN];
    for (int pass = 0; pass < PASSES; pass++) {
        cblas_dgemv(CblasRowMajor, CblasNoTrans, rows, width, 1 / cblas_dnrm2(width, direction, 1), model->inputs,
                    width, direction, 1, 0, products, 1);
        cblas_dgemv(CblasRowMajor, CblasTrans, rows, width, 1.0 / rows, model->inputs, width, products, 1, 0, direction,
                    1);
    }
    return cblas_dnrm2(width, direction, 1);
}

/* The cross-entropy's second derivative is at most 1/2 in any direction. The rows are a sample of the agent's, which
 * errs on the steep side on average. A batch of b adds 1 / b of the way to the steepest single row. */
static void curvature(void *data, int agent, const double *x, gg_curvature *curvature) {
    (void)x;
    const gg_softmax *model = data;
    const gg_classify_settings *given = model->classifier.settings;
    const gg_selection own = gg_classifier_share(&model->classifier, agent);
    const gg_selection sample = gg_selection_part(own, 0, GG_CLASSIFY_SPAN);
    const int width = model->width;
    gg_classifier_gather(&model->classifier, sample, width, model->inputs);
    const double *longest = model->inputs;
    double steepest_row = 0;
    for (const double *row = model->inputs; row < model->inputs + sample.count * width; row += width) {
        const double square = gg_vector_dot(width, row, row);
        longest = square > steepest_row ? row : longest;
        steepest_row = fmax(steepest_row, square);
    }
    double largest = top_eigenvalue(model, sample.count, longest);
    if (given->batch < own.count)
        largest += (steepest_row - largest) / (double)given->batch;
    curvature->largest[0] =
        gg_classifier_row_weight(&model->classifier, agent) * own.count * largest / 2 + given->regularization;
    curvature->smallest[0] = given->regularization;
}

static const char *const *parameter_names(gg_setup *setup, const gg_softmax *model) {
    const gg_source *source = model->classifier.settings->source;
    gg_arena *arena = setup->binding->arena;
    const char **names = GG_NEW(setup, const char *, model->classifier.size);
    for (int k = 0; k < model->width; k++) {
        const char *feature = k == model->width - 1   ? "intercept"
                              : source->feature_names ? source->feature_names[k]
                                                      : gg_arena_printf(arena, "x_%d", k);
        for (int c = 0; c < source->classes; c++)
            names[c * model->width + k] = gg_arena_printf(arena, "%s:%s", source->class_names[c], feature);
    }
    return names;
}

static bool choose_optimum(gg_setup *setup, const settings *given, gg_softmax *model, gg_problem *problem) {
    const gg_classifier *classifier = &model->classifier;
    const double work = (double)classifier->train.count * classifier->size;
    const bool is_unique = given->data.regularization > 0;
    if (given->optimum == OPTIMUM_TRUE && !is_unique)
        return gg_setup_reject(setup, "optimum",
                               "without regularization softmax has no single optimum; raise problem.regularization");
    if (given->optimum == OPTIMUM_FALSE ||
        (given->optimum == OPTIMUM_AUTO && !(is_unique && work <= MOST_SOLVED_WORK))) {
        problem->traits |= GG_PROBLEM_NO_OPTIMUM;
        return true;
    }
    if (!gg_setup_affords(setup, sizeof(double) * 2.0 * classifier->train.from->features.rows * classifier->classes))
        return false;
    gg_softmax_prepare_optimum(setup, model);
    problem->gap_flops = gg_softmax_sampled_rows(model) < classifier->train.count ? 2 * work : 0;
    double *weights = GG_NEW(setup, double, classifier->agents), cost;
    for (int i = 0; i < classifier->agents; i++)
        weights[i] = 1.0 / classifier->agents;
    return gg_softmax_optimum(model, weights, model->offset, &cost) ||
           gg_setup_reject(setup, "regularization",
                           "the cost is too badly conditioned to find its optimum; set problem.standardize: true, "
                           "raise problem.regularization, or do without by problem.optimum: false");
}

static bool setup(gg_setup *setup, void *pointer, gg_problem *problem) {
    static const gg_classifier_model functions = {score, gradient};
    const settings *given = pointer;
    gg_softmax *model = GG_NEW(setup, gg_softmax, 1);
    gg_classifier *classifier = &model->classifier;
    if (!gg_classifier_init(setup, &given->data, &functions, problem, classifier))
        return false;
    model->width = classifier->features + 1;
    const double size = (double)model->width * classifier->classes;
    if (!gg_classifier_declare(setup, classifier, size, 4 * size, problem))
        return false;
    model->inputs = GG_NEW(setup, double, GG_CLASSIFY_SPAN * model->width);
    model->outputs = GG_NEW(setup, double, GG_CLASSIFY_SPAN * classifier->classes);
    for (int r = 1; r <= GG_CLASSIFY_SPAN; r++)
        model->inputs[r * model->width - 1] = 1;
    problem->names = parameter_names(setup, model);
    return choose_optimum(setup, given, model, problem);
}

const gg_problem_kind gg_problem_softmax = {
    .name = "softmax",
    .summary = "Linear classification into any number of classes, on synthetic data, a table or images",
    .keys = keys,
    .settings_size = sizeof(settings),
    .load = gg_classifier_load,
    .implied_agents = gg_classifier_implied_agents,
    .setup = setup,
    .gradient = gg_classifier_gradient,
    .parts = gg_classifier_parts,
    .part_gradient = gg_classifier_part_gradient,
    .curvature = curvature,
    .optimum = gg_softmax_optimum,
    .gap = gg_softmax_gap,
    .estimate_gap = gg_softmax_estimate_gap,
    .measure = gg_classifier_measure,
    .describe = gg_classifier_describe,
    .report = gg_classifier_report,
};
