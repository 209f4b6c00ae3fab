/* The limit starts at GG_DEFAULT_ROUNDS after the last scripted fault. Each time that it is reached, it doubles if the
 * run would meet its target within GG_MOST_DEFAULT_ROUNDS. */
#include "observe/limit.h"

#include <math.h>

#include "observe/trend.h"

/* The forecast errs on the side of going on. */
static const double OPTIMISM = 2;

typedef struct {
    gg_context *context;
    const gg_target *target;
    gg_trend trend;
} default_limit;

/* With linear convergence, the logarithm of the error falls twice as far in each window as in the one before. With a
 * power law it falls equally far. The forecast continues whichever the last three windows show. */
static bool is_within_reach(const gg_trend *trend) {
    const double earlier_fall = trend->past[2].mean - trend->past[1].mean;
    double fall = trend->past[1].mean - trend->past[0].mean, forecast = 0;
    const double growth = earlier_fall > 0 ? CLAMP(fall / earlier_fall, 1, 2) : 1;
    for (int64_t rounds = trend->past_count; rounds < GG_MOST_DEFAULT_ROUNDS; rounds *= 2)
        forecast += fall *= growth;
    return OPTIMISM * forecast >= trend->past[0].least;
}

static void on_sampled(void *context, const gg_reading *reading) {
    default_limit *self = context;
    gg_trend *trend = &self->trend;
    if (reading->index >= GG_MOST_DEFAULT_ROUNDS)
        gg_ending_stop(&self->context->ending, GG_LIMIT, NULL);
    if (reading->index == 0 || !self->context->is_script_over)
        return;
    gg_trend_add(trend, gg_target_log_shortfall(self->target));
    if (trend->count < MAX(GG_DEFAULT_ROUNDS / 8, trend->past_count))
        return;
    gg_trend_close(trend);
    if (trend->past_count >= GG_DEFAULT_ROUNDS && !is_within_reach(trend))
        gg_ending_stop(&self->context->ending, GG_LIMIT, NULL);
}

void gg_limit_observe(gg_context *context, const gg_target *target) {
    const gg_stop *stop = &context->model->stop;
    if (!stop->has_default_limit || stop->rounds != GG_INT_NONE)
        return;
    default_limit *self = GG_ARENA_NEW(context->arena, default_limit, 1);
    *self = (default_limit){context, target};
    gg_observers_add(&context->observers, (gg_observer){.sampled = on_sampled}, self);
}
