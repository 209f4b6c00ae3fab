/* The logarithm of the error is followed over windows, each as long as all before it. The first is long enough for news
 * to cross the graph many times. A run has settled in one of two ways:
 *
 * - It is flat. Even if all the variation in the latest window were progress, and that pace held, the target would be
 *   out of reach of the longest run.
 * - It is stationary. It has wandered about one level for four windows, and its lowest points are not closing in on
 *   the target. */
#include "observe/stall.h"

#include <math.h>

#include "observe/trend.h"

enum { FIRST_WINDOW_ROUNDS = 200 };

/* The means of stationary windows differ by at most this share of the deviation within one. Those of a random walk,
 * which may yet drift to the target, differ by about the whole deviation. */
static const double SAME_LEVEL = 0.25;

struct gg_stall {
    gg_context *context;
    const gg_target *target;
    const GArray *rows;
    double start_s;        /* of the first window */
    double first_window_s; /* 0 until it is needed, since the graph's connectivity can be costly */
    gg_trend trend;
    bool has_settled; /* as of the latest window */
};

static bool is_window_over(gg_stall *self) {
    const gg_model *model = self->context->model;
    if (self->trend.count < MAX(FIRST_WINDOW_ROUNDS, self->trend.past_count))
        return false;
    if (self->first_window_s == 0) {
        const double rounds = fmax(FIRST_WINDOW_ROUNDS, 2 / gg_team_connectivity(&model->team));
        self->first_window_s =
            fmax(rounds * model->topology.longest_gap * model->timing.slowest_round_s, model->timing.quiet_s);
    }
    return gg_context_now_s(self->context) >= self->start_s + self->first_window_s;
}

/* `gap` is by how much the window's lowest point misses the target. */
static bool is_flat(const gg_trend *trend, double gap) {
    const gg_window *latest = &trend->past[0];
    const double windows_to_come = fmax(GG_MOST_DEFAULT_ROUNDS / (double)latest->count, 64);
    return (latest->most - latest->least) * windows_to_come < gap;
}

static bool is_stationary(const gg_trend *trend, double gap) {
    const gg_window *latest = &trend->past[0], *oldest = &trend->past[GG_TREND_WINDOWS - 1];
    /* The very first window holds the run's transient, so it cannot be one of them. */
    if (oldest->count == 0 || trend->past_count < 12 * oldest->count)
        return false;
    for (const gg_window *window = latest + 1; window <= oldest; window++)
        if (fabs(window->mean - latest->mean) > SAME_LEVEL * latest->deviation)
            return false;
    /* Longer windows find lower points. That may go on for about four times as many doublings as have been seen. */
    const double unseen = latest->deviation * sqrt(16.0 * FIRST_WINDOW_ROUNDS / (double)latest->count);
    return 4 * fmax(oldest->least - latest->least, 0) + 3 * unseen < gap;
}

static void on_sampled(void *context, const gg_reading *reading) {
    gg_stall *self = context;
    gg_context *run = self->context;
    if (reading->index == 0 || !reading->is_measured || run->ending.is_stopped || !run->is_script_over)
        return;
    gg_trend_add(&self->trend, gg_target_log_shortfall(self->target));
    if (!is_window_over(self))
        return;
    gg_trend_close(&self->trend);
    /* Without a target, the question is whether the error could still fall by a factor e. */
    const bool has_target = gg_stop_has_error_target(&run->model->stop);
    const double gap = has_target ? self->trend.past[0].least : 1;
    self->has_settled = is_flat(&self->trend, gap) || is_stationary(&self->trend, has_target ? gap : INFINITY);
    if (self->has_settled && has_target && gg_model_can_settle(run->model))
        gg_ending_stop(&run->ending, GG_STALLED,
                       "the error stopped falling short of the target; see how far in trace.csv, and then "
                       "relax the target, or lower the step, the noise or the loss");
}

/* For a run that a limit ended before the windows could tell: whether its second half changed next to nothing. */
static bool has_levelled_off(const gg_stall *self, const gg_sample *first, const gg_sample *last) {
    const gg_sample *half = first;
    while (half->time_s < (last->time_s + self->start_s) / 2)
        half++;
    const double change = fabs(half->error - last->error);
    return half->round + 10 < last->round && change < 1e-4 * last->error &&
           100 * change < fabs(first->error - last->error);
}

/* A run counts as improving unless it has shown that it is not. */
static void report(void *context, gg_output *output) {
    const gg_stall *self = context;
    const gg_sample *first = (const gg_sample *)(void *)self->rows->data, *last = first + self->rows->len - 1;
    const gg_status status = self->context->ending.status;
    const bool is_level = status != GG_CONVERGED && status != GG_DIVERGED && self->context->is_script_over &&
                          (self->has_settled || has_levelled_off(self, first, last));
    const bool is_above_rounding = last->distance > 1e-9 * fmax(first->distance, 1);
    gg_output_flag(output, "settled_away", is_level && is_above_rounding);
    gg_output_flag(output, "improving", status == GG_LIMIT && !is_level);
}

gg_stall *gg_stall_new(gg_context *context, const gg_target *target) {
    gg_stall *self = GG_ARENA_NEW(context->arena, gg_stall, 1);
    *self = (gg_stall){context, target, .start_s = fmax(context->model->fault_plan.last_s, 0)};
    gg_observers_add(&context->observers, (gg_observer){.sampled = on_sampled, .report = report}, self);
    return self;
}

void gg_stall_read_trace(gg_stall *stall, const GArray *rows) {
    stall->rows = rows;
}
