#include "observe/scores.h"

#include <math.h>

#include "model/measures.h"

/* The results may take this share of the work that the rounds have done, or else this many flops. */
static const double RESULT_SHARE = 0.05, RESULT_FLOPS = 2e9;
/* A loss this many times the starting one is divergence. */
static const double BLOW_UP = 1e12;

static gg_scores take(const gg_context *context, gg_measuring request) {
    const gg_problem *problem = &context->model->problem;
    gg_scores scores = {.is_taken = true};
    request.flops = context->model->record.exact ? INFINITY : request.flops;
    for (int i = 0; i < problem->agents; i++) {
        if (!context->is_measured[i])
            continue;
        gg_measuring measuring = request;
        problem->kind->measure(problem->data, i, context->points[i], &measuring);
        scores.estimated |= measuring.estimated;
        for (int m = 0; m < problem->measure_count; m++)
            scores.values[m] += measuring.values[m];
    }
    for (int m = 0; m < problem->measure_count; m++)
        scores.values[m] = context->agents_measured > 0 ? scores.values[m] / context->agents_measured : NAN;
    return scores;
}

gg_scores gg_scores_estimate(const gg_context *context) {
    return take(context, (gg_measuring){.flops = context->model->problem.measure_flops});
}

gg_scores gg_scores_settle(const gg_context *context, double rounds) {
    const gg_model *model = context->model;
    const int target = model->stop.measure_index;
    const double flops = fmax(RESULT_SHARE * rounds * gg_measures_round_flops(model), RESULT_FLOPS / model->agents);
    return take(context,
                (gg_measuring){.flops = fmax(flops, model->problem.measure_flops),
                               .exact = 1U << (model->problem.measure_count - 1) | (target >= 0 ? 1U << target : 0)});
}

bool gg_scores_have_diverged(const gg_problem *problem, const gg_scores *start, const gg_scores *now) {
    for (int m = 0; now->is_taken && m < problem->measure_count; m++) {
        const double worsening = problem->measures[m].rising ? -now->values[m] : now->values[m];
        if (isfinite(start->values[m]) && !(worsening <= BLOW_UP * fmax(fabs(start->values[m]), 1)))
            return true;
    }
    return false;
}

double gg_scores_shortfall(const gg_model *model, const gg_scores *scores) {
    const int m = model->stop.measure_index;
    if (m < 0 || !scores->is_taken)
        return NAN;
    return (model->problem.measures[m].rising ? -1 : 1) * (scores->values[m] - model->stop.value);
}

void gg_scores_report(const gg_model *model, const gg_scores *scores, gg_output *output) {
    const gg_problem *problem = &model->problem;
    if (problem->measure_count == 0)
        return;
    g_autoptr(GString) all = g_string_new(NULL);
    g_autoptr(GString) rising = g_string_new(NULL);
    for (int m = 0; m < problem->measure_count; m++) {
        const gg_problem_measure *measure = &problem->measures[m];
        gg_output_number(output, measure->name, scores->values[m]);
        g_string_append_printf(all, "%s ", measure->name);
        if (measure->rising)
            g_string_append_printf(rising, "%s ", measure->name);
    }
    gg_output_text(output, "measures", g_strchomp(all->str));
    gg_output_text(output, "rising_measures", g_strchomp(rising->str));
    gg_output_count(output, "measure_every", gg_measures_cadence(model));
}
