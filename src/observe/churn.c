#include "observe/churn.h"

#include <math.h>

/* Errors below this are rounding, and zero would have no logarithm. */
static const double LEAST_ERROR = 1e-30;

typedef struct {
    double time_s, integral; /* of the error's logarithm, from the start */
} checkpoint;

typedef struct {
    gg_context *context;
    checkpoint latest;
    double log_error; /* since then */
    GArray *checkpoints;
} churn;

static bool has_lost_quorum(const gg_context *context) {
    return context->agents_present < context->model->stop.quorum_agents;
}

static void on_team_changed(void *context) {
    gg_context *run = ((churn *)context)->context;
    /* In the caller's own engine, a host that is off may be switched on again. */
    if (has_lost_quorum(run) && gg_stop_has_target(&run->model->stop) && !run->model->network.is_attached)
        gg_ending_stop(&run->ending, GG_STALLED,
                       "so many agents are down for good that no target can count; see stop.quorum");
}

/* A checkpoint is kept whenever the time has grown by 2%, so one is always close to the middle of the run. */
static void on_sampled(void *context, const gg_reading *reading) {
    churn *self = context;
    self->latest.integral += self->log_error * (reading->sample.time_s - self->latest.time_s);
    self->latest.time_s = reading->sample.time_s;
    if (reading->is_measured)
        self->log_error = log(fmax(reading->sample.error, LEAST_ERROR));
    GArray *kept = self->checkpoints;
    if (kept->len == 0 || self->latest.time_s > 1.02 * g_array_index(kept, checkpoint, kept->len - 1).time_s)
        g_array_append_val(kept, self->latest);
}

/* The geometric mean of the error over the second half of the run's time. */
static double held_error(const churn *self) {
    const gg_context *context = self->context;
    if (self->checkpoints->len == 0 || has_lost_quorum(context) || context->ending.status != GG_LIMIT ||
        !gg_problem_has_optimum(&context->model->problem))
        return NAN;
    const checkpoint *half = &g_array_index(self->checkpoints, checkpoint, self->checkpoints->len - 1);
    while (half->time_s > self->latest.time_s / 2)
        half--;
    return exp((self->latest.integral - half->integral) / (self->latest.time_s - half->time_s));
}

static void report(void *context, gg_output *output) {
    const churn *self = context;
    gg_output_count(output, "agents_up", self->context->agents_up);
    gg_output_count(output, "agents_left", self->context->agents_present);
    gg_output_flag(output, "quorum_lost", has_lost_quorum(self->context));
    gg_output_number(output, "held_error", held_error(self));
}

void gg_churn_observe(gg_context *context) {
    const bool has_churn = context->model->fault_plan.open_ended || gg_model_has_platform_failures(context->model);
    churn *self = GG_ARENA_NEW(context->arena, churn, 1);
    GArray *checkpoints = g_array_new(FALSE, FALSE, sizeof(checkpoint));
    *self = (churn){context, .checkpoints = gg_arena_keep(context->arena, checkpoints, (GDestroyNotify)g_array_unref)};
    gg_observers_add(
        &context->observers,
        (gg_observer){.team_changed = on_team_changed, .sampled = has_churn ? on_sampled : NULL, .report = report},
        self);
}
