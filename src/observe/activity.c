#include "observe/activity.h"

#include <math.h>

typedef struct {
    double spent_s[GG_PHASES]; /* in the phases that have ended */
    double since_s;
    gg_phase phase;
    int64_t timeouts, staleness_sum, staleness_count, staleness_max;
} node_activity;

struct gg_activity_log {
    const gg_context *context;
    const gg_meter *meter;
    const gg_sampler *sampler;
    node_activity *nodes;
};

static void on_phase_ended(void *context, int node, gg_phase phase, double since_s, gg_phase next) {
    gg_activity_log *self = context;
    node_activity *activity = &self->nodes[node];
    activity->since_s = gg_context_now_s(self->context);
    activity->spent_s[phase] += activity->since_s - since_s;
    activity->phase = next;
}

static void on_wait_ended(void *context, int node, const gg_wait_report *report) {
    node_activity *activity = &((gg_activity_log *)context)->nodes[node];
    activity->timeouts += report->timed_out;
    activity->staleness_sum += report->staleness_sum;
    activity->staleness_count += report->senders;
    activity->staleness_max = MAX(activity->staleness_max, report->staleness_max);
}

double gg_activity_log_spent_s(const gg_activity_log *log, int node, gg_phase phase) {
    const node_activity *activity = &log->nodes[node];
    return activity->spent_s[phase] +
           (phase == activity->phase ? gg_context_now_s(log->context) - activity->since_s : 0);
}

static double mean_staleness(const node_activity *activity) {
    return activity->staleness_count ? (double)activity->staleness_sum / (double)activity->staleness_count : 0;
}

static void write_agents(const gg_activity_log *self, GString *csv) {
    const gg_model *model = self->context->model;
    const gg_topology *topology = &model->topology;
    g_string_append(csv, "agent,label,host,rounds,computing_s,waiting_s,down_s,staleness_mean,staleness_max,timeouts,"
                         "error,latitude,longitude\n");
    for (int i = 0; i < model->agents; i++) {
        const node_activity *activity = &self->nodes[i];
        gg_csv_number(csv, i, ',');
        gg_csv_text(csv, topology->labels && topology->labels[i] ? topology->labels[i] : "", ',');
        gg_csv_text(csv, model->network.hosts[i].name, ',');
        const double fields[] = {(double)gg_sampler_rounds(self->sampler, i),
                                 activity->spent_s[GG_COMPUTING],
                                 activity->spent_s[GG_WAITING],
                                 activity->spent_s[GG_DOWN],
                                 mean_staleness(activity),
                                 (double)activity->staleness_max,
                                 (double)activity->timeouts,
                                 gg_meter_agent_error(self->meter, i),
                                 topology->latitude ? topology->latitude[i] : NAN,
                                 topology->longitude ? topology->longitude[i] : NAN};
        for (size_t k = 0; k < G_N_ELEMENTS(fields); k++)
            gg_csv_number(csv, fields[k], k + 1 < G_N_ELEMENTS(fields) ? ',' : '\n');
    }
}

/* A server's waits count towards timeouts and staleness, but its time is not an agent's. */
static node_activity sum_over_nodes(const gg_activity_log *self) {
    const gg_model *model = self->context->model;
    node_activity all = {0};
    for (int i = 0; i < model->topology.graph.nodes; i++) {
        const node_activity *activity = &self->nodes[i];
        all.timeouts += activity->timeouts;
        all.staleness_sum += activity->staleness_sum;
        all.staleness_count += activity->staleness_count;
        all.staleness_max = MAX(all.staleness_max, activity->staleness_max);
        for (int phase = 0; i < model->agents && phase < GG_PHASES; phase++)
            all.spent_s[phase] += activity->spent_s[phase];
    }
    return all;
}

static void report(void *context, gg_output *output) {
    const gg_activity_log *self = context;
    const gg_model *model = self->context->model;
    const gg_traffic *traffic = &self->context->traffic;
    const node_activity all = sum_over_nodes(self);
    gg_output_count(output, "messages", (int64_t)traffic->messages);
    gg_output_count(output, "delivered", (int64_t)traffic->delivered);
    gg_output_count(output, "dropped", (int64_t)traffic->dropped);
    gg_output_count(output, "in_flight", (int64_t)traffic->in_flight);
    gg_output_count(output, "late", (int64_t)traffic->late);
    gg_output_count(output, "skipped", (int64_t)traffic->skipped);
    gg_output_count(output, "resent", (int64_t)traffic->resent);
    gg_output_count(output, "acknowledgements", (int64_t)traffic->acknowledgements);
    gg_output_count(output, "timeouts", all.timeouts);
    gg_output_number(output, "timeout_s", model->timing.timeout_s);
    gg_output_count(output, "bytes", (int64_t)fmin(traffic->bytes, 9e18));
    gg_output_number(output, "computing_s", all.spent_s[GG_COMPUTING] / model->agents);
    gg_output_number(output, "waiting_s", all.spent_s[GG_WAITING] / model->agents);
    gg_output_number(output, "down_s", all.spent_s[GG_DOWN] / model->agents);
    gg_output_number(output, "staleness_mean", mean_staleness(&all));
    gg_output_count(output, "staleness_max", all.staleness_max);
    write_agents(self, gg_output_open(output, "agents.csv"));
}

gg_activity_log *gg_activity_log_new(gg_context *context, const gg_meter *meter, const gg_sampler *sampler) {
    gg_activity_log *self = GG_ARENA_NEW(context->arena, gg_activity_log, 1);
    *self = (gg_activity_log){context, meter, sampler,
                              GG_ARENA_NEW(context->arena, node_activity, context->model->topology.graph.nodes)};
    gg_observers_add(&context->observers,
                     (gg_observer){.phase_ended = on_phase_ended, .wait_ended = on_wait_ended, .report = report}, self);
    return self;
}
