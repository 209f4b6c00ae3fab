#include "tuning/pilot.h"

#include <math.h>

#include "observe/sampler.h"
#include "run/direct.h"

/* Where the run has no target, a pilot aims at this share of the starting error. */
static const double OWN_TARGET = 1e-12;
/* No run uses the seeds or the draws from these on. */
static const uint64_t FIRST_SEED = UINT64_C(1) << 62, DRAWS_PER_SEED = UINT64_C(1) << 48;

typedef struct pilot {
    gg_context *context;
    gg_stop stop; /* the run's own */
    double most_rounds, error_target;
    gg_progress progress;
} pilot;

/* Of several targets the loosest counts. Distances are squared, so that they fall as errors do. */
static double excess_of(const pilot *self, const gg_sample *sample) {
    const double by_error = isfinite(self->error_target) ? log(fmax(sample->error, 0) / self->error_target) : INFINITY;
    const double by_distance =
        isfinite(self->stop.distance) ? 2 * log(sample->distance / self->stop.distance) : INFINITY;
    return isfinite(sample->error) ? fmin(by_error, by_distance) : INFINITY;
}

static void on_sampled(void *context, const gg_reading *reading) {
    pilot *self = context;
    const gg_sample *sample = &reading->sample;
    if (reading->index == 0)
        self->error_target = gg_stop_has_target(&self->stop) ? gg_stop_error(&self->stop, sample->error)
                                                             : fmax(OWN_TARGET * sample->error, G_MINDOUBLE);
    const bool goes_on = !reading->is_measured ||
                         gg_progress_add(&self->progress, sample->round, sample->time_s, excess_of(self, sample));
    /* The count of readings ends a pilot in which faults keep the mean round from rising. */
    if (!goes_on || fmax(sample->round, (double)reading->index) >= self->most_rounds)
        gg_ending_stop(&self->context->ending, GG_LIMIT, NULL);
}

static void on_wait_ended(void *context, int node, const gg_wait_report *report) {
    (void)node;
    ((pilot *)context)->progress.result.missed_messages |= report->timed_out;
}

/* An error can stand still while news crosses the graph or a burst of losses lasts, and then fall again. */
static double patience_rounds(const gg_model *model) {
    const gg_team *team = &model->team;
    if (model->layout.diminishing)
        return INFINITY;
    const double crossing = team->changing ? 400 : 10 / sqrt(gg_team_connectivity(team));
    return team->lag_rounds * (100 + crossing) + (team->loss > 0 ? 20 * team->burst_rounds : 0);
}

/* A copy that shares all that is frozen, and has its own settings, random events and limits in `arena`. */
static gg_model *copy_model(const gg_model *model, const gg_pilot_plan *plan, gg_arena *arena) {
    gg_model *copy = GG_ARENA_NEW(arena, gg_model, 1);
    *copy = *model;
    copy->arena = arena;
    copy->algorithm_setup.binding = copy->binding = gg_binding_new(arena, &copy->error);
    copy->algorithm_settings = gg_setup_alloc(&copy->algorithm_setup, model->algorithm->settings_size, 1);
    copy->tuned.point = plan->point;
    copy->seed = FIRST_SEED + model->seed + ((uint64_t)plan->seed << 52);
    copy->first_draw = DRAWS_PER_SEED * (uint64_t)(plan->seed + 1);
    copy->stop.rounds = GG_INT_NONE;
    copy->stop.time = INFINITY;
    copy->record.every = GG_INT_NONE;

    /* The problem's and the algorithm's own measures decide nothing here, and can cost as much as a round. */
    copy->problem.measure_count = 0;
    copy->stop.measure_index = -1;
    gg_algorithm *algorithm = GG_ARENA_NEW(arena, gg_algorithm, 1);
    *algorithm = *model->algorithm;
    algorithm->measure = NULL;
    copy->algorithm = algorithm;

    /* A pilot has no hosts, so their speeds go into the agents' own. */
    double *slowdown = GG_ARENA_NEW(arena, double, model->agents + 1);
    for (int i = 0; i < model->agents; i++)
        slowdown[i] = model->timing.slowdown[i] * model->network.hosts[i].slowness;
    copy->timing.slowdown = slowdown;

    if (!plan->as_the_run_goes) {
        GArray *none = gg_arena_keep(arena, g_array_new(FALSE, FALSE, sizeof(gg_fault)), (GDestroyNotify)g_array_unref);
        copy->fault_plan = (gg_fault_plan){.faults = none, .last_s = -1};
    }
    return copy;
}

/* A crash makes the problem measure its gaps against the optimum of those who are left, so that is set back. */
static void restore_optimum(const gg_model *model, gg_arena *arena) {
    double cost;
    model->problem.kind->optimum(model->problem.data, model->optimum.weights,
                                 GG_ARENA_NEW(arena, double, model->problem.size), &cost);
}

gg_pilot_result gg_pilot_run(const gg_model *model, const gg_pilot_plan *plan) {
    const bool has_faults = plan->as_the_run_goes && model->fault_plan.faults->len > 0;
    pilot self = {.stop = model->stop,
                  .most_rounds = plan->most_rounds,
                  .progress = {plan->limit, patience_rounds(model), plan->as_the_run_goes, has_faults}};
    g_autoptr(gg_arena) arena = gg_arena_new();
    gg_model *copy = copy_model(model, plan, arena);
    if (!gg_model_set_up_algorithm(copy))
        return (gg_pilot_result){.ending = GG_PILOT_DIVERGED};

    g_autoptr(gg_engine) engine = gg_engine_new(copy);
    gg_context *context = self.context = gg_engine_context(engine);
    gg_sampler *sampler = gg_sampler_new(context, gg_meter_new(context));
    gg_observers_add(&context->observers, (gg_observer){.sampled = on_sampled, .wait_ended = on_wait_ended}, &self);
    gg_sampler_start(sampler);
    gg_run_directly(engine);
    if (has_faults)
        restore_optimum(model, arena);

    gg_pilot_result result = self.progress.result;
    result.missed_messages |= context->traffic.dropped > 0;
    if (context->ending.status == GG_DIVERGED || context->ending.status == GG_FAILED)
        result.ending = GG_PILOT_DIVERGED;
    return result;
}
