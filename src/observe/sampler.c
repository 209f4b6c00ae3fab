#include "observe/sampler.h"

#include <math.h>

/* The automatic trace has this many rows at first, and then this many more for each factor e in rounds. */
enum { DENSE_ROWS = 256 };

struct gg_sampler {
    gg_context *context;
    gg_meter *meter;
    int64_t *rounds; /* per agent: its updates */
    int updates;     /* since the latest reading */
    int64_t next_row;
    gg_reading latest;
};

static double mean_rounds(const gg_sampler *self) {
    double sum = 0;
    for (int i = 0; i < self->context->model->agents; i++)
        sum += self->context->is_up[i] ? (double)self->rounds[i] : 0;
    return sum / self->context->agents_up;
}

static void take_reading(gg_sampler *self, bool is_last) {
    const gg_context *context = self->context;
    const gg_model *model = context->model;
    gg_reading *reading = &self->latest;
    gg_sample *sample = &reading->sample;
    const int64_t every = model->record.every, index = reading->index;
    reading->is_last = is_last;
    reading->is_row = is_last || index >= self->next_row;
    if (reading->is_row)
        self->next_row = every != GG_INT_AUTO ? (index / every + 1) * every : index + MAX(1, index / DENSE_ROWS);
    sample->time_s = gg_context_now_s(context);
    sample->round = context->agents_up > 0 ? mean_rounds(self) : sample->round;
    sample->messages = context->traffic.messages;
    sample->dropped = context->traffic.dropped;
    sample->bytes = (uint64_t)context->traffic.bytes;
    reading->is_measured = gg_meter_measure(self->meter, reading->is_row || isfinite(model->stop.distance), sample);
    GG_NOTIFY(&context->observers, sampled, reading);
}

static void on_computed(void *context, int agent) {
    gg_sampler *self = context;
    self->rounds[agent]++;
    if (++self->updates < self->context->agents_up || self->context->ending.is_stopped)
        return;
    self->updates = 0;
    self->latest.index++;
    take_reading(self, false);
}

static void on_incident(void *context, gg_incident incident, int node, int peer) {
    (void)peer;
    const gg_sampler *self = context;
    if ((incident == GG_CRASH || incident == GG_RESTART) && node < self->context->model->agents)
        gg_meter_note_change(self->meter);
}

/* The trace shows what follows a scripted event. */
static void on_script_advanced(void *context) {
    ((gg_sampler *)context)->next_row = 0;
}

gg_sampler *gg_sampler_new(gg_context *context, gg_meter *meter) {
    gg_sampler *self = GG_ARENA_NEW(context->arena, gg_sampler, 1);
    *self = (gg_sampler){context, meter, GG_ARENA_NEW(context->arena, int64_t, context->model->agents)};
    gg_observers_add(
        &context->observers,
        (gg_observer){.computed = on_computed, .incident = on_incident, .script_advanced = on_script_advanced}, self);
    return self;
}

void gg_sampler_start(gg_sampler *sampler) {
    take_reading(sampler, false);
}

void gg_sampler_finish(gg_sampler *sampler) {
    take_reading(sampler, true);
}

int64_t gg_sampler_rounds(const gg_sampler *sampler, int agent) {
    return sampler->rounds[agent];
}
