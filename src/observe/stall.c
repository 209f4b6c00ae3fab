/* The error is averaged over windows, each at least a quarter of the run so far, and long enough for news to cross the
 * graph many times. A run has settled when a window's mean is not below either of the two before it, and not growing.
 */
#include "observe/stall.h"

#include <math.h>

enum { FEWEST_ROUNDS = 200 };
static const double NO_FALL = 1 - 1e-9, NO_GROWTH = 1.5;

struct gg_stall {
    gg_context *context;
    const GArray *rows;
    double start_s, shortest_s, window_end_s, sum, start_distance, start_error;
    int64_t samples;
    double means[2]; /* of the two windows before */
    bool settled;
};

static double shortest_window_s(const gg_model *model) {
    const double rounds = fmax(FEWEST_ROUNDS, 2 / gg_team_connectivity(&model->team));
    return fmax(rounds * model->topology.longest_gap * model->timing.slowest_round_s, model->timing.quiet_s);
}

static bool has_settled(gg_stall *stall, double error) {
    const double now_s = gg_context_now_s(stall->context);
    stall->sum += error;
    if (++stall->samples < FEWEST_ROUNDS || now_s < stall->window_end_s)
        return false;
    if (stall->shortest_s == 0) {
        stall->shortest_s = shortest_window_s(stall->context->model);
        stall->window_end_s = stall->start_s + stall->shortest_s;
        return false;
    }
    const double mean = stall->sum / (double)stall->samples;
    const bool settled =
        mean >= NO_FALL * fmax(stall->means[0], stall->means[1]) && mean <= NO_GROWTH * stall->means[0];
    stall->settled |= settled;
    stall->means[0] = stall->means[1];
    stall->means[1] = mean;
    stall->sum = 0;
    stall->samples = 0;
    stall->window_end_s = now_s + fmax(stall->shortest_s, (now_s - stall->start_s) / 3);
    return settled;
}

static void on_sampled(void *context, const gg_reading *reading) {
    gg_stall *self = context;
    gg_context *run = self->context;
    if (reading->index == 0 && !reading->is_last) {
        self->start_distance = reading->sample.distance;
        self->start_error = reading->sample.error;
    }
    if (reading->index == 0 || !reading->is_measured || run->ending.is_stopped || !run->is_script_over ||
        !gg_model_can_settle(run->model))
        return;
    if (has_settled(self, reading->sample.error) && gg_stop_has_target(&run->model->stop))
        gg_ending_stop(&run->ending, GG_STALLED,
                       "the error stopped falling short of the target; see how far in trace.csv, and then "
                       "relax the target, or lower the step, the noise or the loss");
}

static bool has_settled_away(const gg_stall *self) {
    const gg_sample *rows = (const gg_sample *)(void *)self->rows->data, *last = &rows[self->rows->len - 1];
    const gg_status status = self->context->ending.status;
    if (status == GG_CONVERGED || status == GG_DIVERGED || !self->context->is_script_over ||
        !(last->distance > 1e-9 * fmax(self->start_distance, 1)))
        return false;
    guint half = 0;
    while (rows[half].time_s < (last->time_s + self->start_s) / 2)
        half++;
    const double change = fabs(rows[half].error - last->error);
    return self->settled || (rows[half].round + 10 < last->round && change < 1e-4 * last->error &&
                             100 * change < fabs(self->start_error - last->error));
}

static void report(void *context, gg_output *output) {
    gg_output_flag(output, "settled_away", has_settled_away(context));
}

gg_stall *gg_stall_new(gg_context *context) {
    gg_stall *self = GG_ARENA_NEW(context->arena, gg_stall, 1);
    *self = (gg_stall){context, .start_s = fmax(context->model->fault_plan.last_s, 0), .means = {INFINITY, INFINITY}};
    gg_observers_add(&context->observers, (gg_observer){.sampled = on_sampled, .report = report}, self);
    return self;
}

void gg_stall_read_trace(gg_stall *stall, const GArray *rows) {
    stall->rows = rows;
}
