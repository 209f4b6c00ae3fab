#include "observe/target.h"

#include <math.h>

/* An error this many times the starting one is divergence. */
static const double BLOW_UP = 1e12;

struct gg_target {
    gg_context *context;
    gg_sample start, latest;
    gg_scores start_scores, scores; /* the latest that were taken */
    bool is_error_estimated;
    double first_met_s; /* NaN until then */
    double error;       /* the target for the error; infinite for none */
};

static bool has_diverged(const gg_target *self, const gg_reading *reading) {
    return (reading->is_measured && !(reading->sample.error <= BLOW_UP * fmax(self->start.error, 1))) ||
           (self->context->agents_up > 0 &&
            gg_scores_have_diverged(&self->context->model->problem, &self->start_scores, &reading->scores));
}

/* Only an exact value meets a target. */
static bool is_met(const gg_target *self, const gg_reading *reading) {
    const gg_model *model = self->context->model;
    const gg_sample *sample = &reading->sample;
    return (isfinite(self->error) && sample->error <= self->error && !reading->is_error_estimated) ||
           (isfinite(model->stop.distance) && sample->distance <= model->stop.distance) ||
           (gg_scores_shortfall(model, &reading->scores) <= 0 &&
            !(reading->scores.estimated >> model->stop.measure_index & 1));
}

static gg_status judge(gg_target *self, const gg_reading *reading) {
    if (has_diverged(self, reading))
        return GG_DIVERGED;
    if (self->context->agents_up < self->context->model->stop.quorum_agents || !is_met(self, reading))
        return GG_RUNNING;
    self->first_met_s = fmin(self->first_met_s, reading->sample.time_s);
    return self->context->is_script_over ? GG_CONVERGED : GG_RUNNING;
}

/* What the last reading shows outranks whatever stopped the run, but for a divergence or a failure. */
static void judge_end(gg_target *self, gg_status status) {
    gg_ending *ending = &self->context->ending;
    if (status != GG_RUNNING && ending->status != GG_DIVERGED && ending->status != GG_FAILED)
        *ending = (gg_ending){true, status};
    if (ending->status == GG_LIMIT && !self->context->is_script_over && !ending->advice &&
        gg_stop_has_target(&self->context->model->stop))
        ending->advice = "the run ended before its last scripted fault event, so its recovery was never tested";
}

static void on_sampled(void *context, const gg_reading *reading) {
    gg_target *self = context;
    self->latest = reading->sample;
    self->is_error_estimated = reading->is_error_estimated;
    if (reading->scores.is_taken)
        self->scores = reading->scores;
    if (reading->index == 0 && !reading->is_last) {
        self->start = reading->sample;
        self->start_scores = reading->scores;
        self->error = gg_stop_error(&self->context->model->stop, self->start.error);
    }
    const gg_status status = judge(self, reading);
    if (reading->is_last)
        judge_end(self, status);
    else if (status != GG_RUNNING)
        gg_ending_stop(&self->context->ending, status, NULL);
}

static void report_status(const gg_context *context, gg_output *output) {
    static const char *const names[] = {[GG_CONVERGED] = "converged",
                                        [GG_LIMIT] = "limit",
                                        [GG_DIVERGED] = "diverged",
                                        [GG_STALLED] = "stalled",
                                        [GG_FAILED] = "failed"};
    const gg_ending *ending = &context->ending;
    gg_output_text(output, "status", names[ending->status]);
    if (ending->status == GG_DIVERGED) {
        const char *cure = context->model->algorithm->divergence_advice ?: "lower the step";
        g_autofree char *advice = g_strconcat("the agents' cost grew without bound; ", cure, NULL);
        gg_output_text(output, "advice", advice);
    } else if (ending->advice) {
        gg_output_text(output, "advice", ending->advice);
    }
}

static const char *limit_that_ended(const gg_target *self) {
    const gg_stop *stop = &self->context->model->stop;
    return self->context->ending.is_from_outside ? "the engine"
           : self->latest.time_s >= stop->time   ? "stop.time"
           : stop->has_default_limit             ? "default limit"
                                                 : "stop.rounds";
}

static void report_times(const gg_target *self, gg_output *output) {
    const gg_status status = self->context->ending.status;
    const double last_s = self->context->model->fault_plan.last_s, last_fault_s = last_s < 0 ? NAN : last_s;
    gg_output_number(output, "first_target_s", self->first_met_s);
    gg_output_number(output, "last_fault_s", last_fault_s);
    gg_output_number(output, "recovery_s", status == GG_CONVERGED ? self->latest.time_s - last_fault_s : NAN);
    if (status == GG_LIMIT)
        gg_output_text(output, "ended_by", limit_that_ended(self));
}

/* Lists the results that are only estimates. */
static void report_estimates(const gg_target *self, gg_output *output) {
    const gg_model *model = self->context->model;
    g_autoptr(GString) names = g_string_new(self->is_error_estimated ? "error cost_gap " : "");
    /* An algorithm's measure may remember the estimates of earlier rounds. */
    if (model->algorithm->measure && model->problem.gap_flops > 0 && !model->record.exact)
        g_string_append_printf(names, "%s ", model->algorithm->measure_name);
    for (int m = 0; m < model->problem.measure_count; m++)
        if (self->scores.estimated >> m & 1)
            g_string_append_printf(names, "%s ", model->problem.measures[m].name);
    if (names->len > 0)
        gg_output_text(output, "estimated", g_strchomp(names->str));
}

static void report(void *context, gg_output *output) {
    const gg_target *self = context;
    const gg_model *model = self->context->model;
    const gg_sample *last = &self->latest;
    report_status(self->context, output);
    gg_output_text(output, "algorithm", model->algorithm->name);
    gg_output_text(output, "problem", model->problem.kind->name);
    gg_output_count(output, "agents", model->agents);
    gg_output_count(output, "edges", model->topology.edges);
    gg_output_flag(output, "directed", model->topology.graph.directed);
    gg_output_number(output, "time_s", last->time_s);
    gg_output_number(output, "rounds", last->round);
    gg_output_number(output, "error", last->error);
    gg_output_number(output, "cost_gap", last->cost_gap);
    gg_output_number(output, "consensus", last->consensus);
    gg_output_number(output, "distance", last->distance);
    if (model->algorithm->measure)
        gg_output_number(output, model->algorithm->measure_name, last->extra);
    gg_output_number(output, "start_error", self->start.error);
    gg_scores_report(model, &self->scores, output);
    report_estimates(self, output);
    const gg_stop *stop = &model->stop;
    const bool by_error = isfinite(self->error), by_measure = stop->measure_index >= 0;
    gg_output_text(output, "target",
                   by_measure                 ? model->problem.measures[stop->measure_index].name
                   : by_error                 ? "error"
                   : isfinite(stop->distance) ? "distance"
                                              : "none");
    gg_output_number(output, "target_value", by_measure ? stop->value : by_error ? self->error : stop->distance);
    report_times(self, output);
}

gg_target *gg_target_new(gg_context *context) {
    gg_target *self = GG_ARENA_NEW(context->arena, gg_target, 1);
    *self = (gg_target){context, .first_met_s = NAN};
    gg_observers_add(&context->observers, (gg_observer){.sampled = on_sampled, .report = report}, self);
    return self;
}

double gg_target_log_shortfall(const gg_target *self) {
    const double distance = self->context->model->stop.distance, ratio = self->latest.distance / distance;
    double shortfall = isfinite(self->error) ? self->latest.error / self->error
                       : isfinite(distance)  ? INFINITY
                                             : self->latest.error;
    if (isfinite(distance))
        shortfall = MIN(shortfall, ratio * ratio);
    return log(shortfall < G_MINDOUBLE ? G_MINDOUBLE : shortfall);
}

/* On a logarithmic scale, on which linear convergence advances evenly. */
static double share_of_the_way(double start, double now, double target) {
    return isfinite(target) && start > target && now > 0 ? log(start / now) / log(start / target) : 0;
}

double gg_target_progress(const gg_target *self) {
    const gg_stop *stop = &self->context->model->stop;
    const gg_sample *sample = &self->latest;
    double share = fmax(sample->round / (double)stop->rounds, sample->time_s / stop->time);
    if (self->context->is_script_over)
        share = fmax(share, fmax(share_of_the_way(self->start.error, sample->error, self->error),
                                 share_of_the_way(self->start.distance, sample->distance, stop->distance)));
    return isnan(share) ? 0 : CLAMP(share, 0, 1);
}
