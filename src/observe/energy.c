#include "observe/energy.h"

typedef struct {
    const gg_context *context;
    const gg_activity_log *log;
} energy_meter;

static void report(void *context, gg_output *output) {
    const energy_meter *self = context;
    const gg_model *model = self->context->model;
    double joules = model->energy.joules_per_byte * self->context->traffic.bytes;
    for (int node = 0; node < model->topology.graph.nodes; node++)
        joules += model->energy.idle_watts * gg_activity_log_spent_s(self->log, node, GG_WAITING) +
                  model->energy.busy_watts * gg_activity_log_spent_s(self->log, node, GG_COMPUTING);
    gg_output_number(output, "energy_j", joules);
}

void gg_energy_observe(gg_context *context, const gg_activity_log *log) {
    if (!gg_energy_is_given(&context->model->energy))
        return;
    energy_meter *self = GG_ARENA_NEW(context->arena, energy_meter, 1);
    *self = (energy_meter){context, log};
    gg_observers_add(&context->observers, (gg_observer){.report = report}, self);
}
