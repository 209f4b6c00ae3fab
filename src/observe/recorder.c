#include "observe/recorder.h"

#include "observe/bottlenecks.h"
#include "observe/churn.h"
#include "observe/energy.h"
#include "observe/incidents.h"
#include "observe/limit.h"
#include "observe/replay.h"
#include "observe/stall.h"

struct gg_recorder {
    const gg_context *context;
    const char *transport;
    gg_meter *meter;
    gg_sampler *sampler;
};

/* The order matters twice: those that can stop the run hear of a reading first, and facts are reported in it. */
gg_recorder *gg_recorder_start(gg_context *context, const char *transport, gg_row_listener listener) {
    gg_recorder *self = GG_ARENA_NEW(context->arena, gg_recorder, 1);
    gg_meter *meter = gg_meter_new(context);
    *self = (gg_recorder){context, transport, meter, gg_sampler_new(context, meter)};
    const gg_target *target = gg_target_new(context);
    gg_stall *stall = gg_stall_new(context, target);
    gg_limit_observe(context, target);
    gg_churn_observe(context);
    gg_stall_read_trace(stall, gg_trace_new(context, target, listener));
    gg_activity_log *log = gg_activity_log_new(context, meter, self->sampler);
    gg_replay_observe(context, meter, log);
    gg_bottlenecks_observe(context, self->sampler);
    gg_energy_observe(context, log);
    gg_incidents_observe(context);
    gg_sampler_start(self->sampler);
    return self;
}

void gg_recorder_finish(gg_recorder *recorder) {
    gg_sampler_finish(recorder->sampler);
}

/* A neural network for each agent would be most of a study's size, and take longer to print than to train. */
static bool keeps_policies(const gg_model *model) {
    enum { MOST_NUMBERS = 100000 };
    if (model->record.policies != GG_WISH_AUTO)
        return model->record.policies == GG_WISH_ALWAYS;
    return gg_problem_has_optimum(&model->problem) || (double)model->agents * model->problem.size <= MOST_NUMBERS;
}

static void write_policies(const gg_context *context, GString *csv) {
    const gg_problem *problem = &context->model->problem;
    g_string_append(csv, "agent,");
    for (int k = 0; k < problem->size; k++) {
        const char end = k + 1 < problem->size ? ',' : '\n';
        if (problem->names)
            gg_csv_text(csv, problem->names[k], end);
        else
            g_string_append_printf(csv, "x_%d%c", k, end);
    }
    for (int i = 0; i < context->model->agents; i++) {
        gg_csv_number(csv, i, ',');
        for (int k = 0; k < problem->size; k++)
            gg_csv_number(csv, context->points[i][k], k + 1 < problem->size ? ',' : '\n');
    }
}

static void write_edges(const gg_topology *topology, GString *csv) {
    g_string_append(csv, "from,to\n");
    for (int edge = 0; edge < topology->edges; edge++) {
        gg_csv_number(csv, topology->from[edge], ',');
        gg_csv_number(csv, topology->to[edge], '\n');
    }
}

void gg_recorder_report(const gg_recorder *recorder, gg_output *output) {
    const gg_context *context = recorder->context;
    const gg_model *model = context->model;
    const gg_optimum *optimum = gg_meter_optimum(recorder->meter);
    GG_NOTIFY(&context->observers, report, output);
    gg_output_text(output, "transport", recorder->transport);
    gg_output_number(output, "optimal_cost", optimum->cost);
    if (gg_problem_has_optimum(&model->problem))
        gg_output_vector(output, "optimum", optimum->point, model->problem.size);
    if (keeps_policies(model))
        write_policies(context, gg_output_open(output, "policies.csv"));
    write_edges(&model->topology, gg_output_open(output, "edges.csv"));
    gg_tuned_describe(&model->tuned, output);
    if (model->map)
        gg_network_write_map(&model->network, output);
    if (model->algorithm->describe)
        model->algorithm->describe(model->algorithm_settings, &model->team, output);
    if (model->problem.kind->report)
        model->problem.kind->report(model->problem.data, context->points, output);
}
