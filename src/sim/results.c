/* The facts and tables of a run that has ended. */
#include <math.h>

#include "sim/state.h"

static void write_trace(const gg_sim *sim, GString *csv) {
    const char *extra = sim->algorithm->measure ? sim->algorithm->measure_name : NULL;
    g_string_append(csv, "time_s,round,error,cost_gap,consensus,distance,messages,dropped,bytes");
    g_string_append_c(csv, extra ? ',' : '\n');
    if (extra)
        gg_csv_text(csv, extra, '\n');
    for (guint i = 0; i < sim->recorder.trace->len; i++) {
        const gg_sample *row = &g_array_index(sim->recorder.trace, gg_sample, i);
        const double fields[] = {row->time_s,
                                 row->round,
                                 row->error,
                                 row->cost_gap,
                                 row->consensus,
                                 row->distance,
                                 (double)row->messages,
                                 (double)row->dropped,
                                 (double)row->bytes,
                                 row->extra};
        const size_t count = G_N_ELEMENTS(fields) - !extra;
        for (size_t k = 0; k < count; k++)
            gg_csv_number(csv, fields[k], k + 1 < count ? ',' : '\n');
    }
}

static void write_policies(const gg_sim *sim, GString *csv) {
    const gg_problem *problem = &sim->model->problem;
    g_string_append(csv, "agent,");
    for (int k = 0; k < problem->size; k++) {
        const char end = k + 1 < problem->size ? ',' : '\n';
        if (problem->names)
            gg_csv_text(csv, problem->names[k], end);
        else
            g_string_append_printf(csv, "x_%d%c", k, end);
    }
    for (int i = 0; i < sim->agents; i++) {
        gg_csv_number(csv, i, ',');
        for (int k = 0; k < problem->size; k++)
            gg_csv_number(csv, sim->recorder.points[i][k], k + 1 < problem->size ? ',' : '\n');
    }
}

static void write_edges(const gg_topology *topology, GString *csv) {
    g_string_append(csv, "from,to\n");
    for (int edge = 0; edge < topology->edges; edge++) {
        gg_csv_number(csv, topology->from[edge], ',');
        gg_csv_number(csv, topology->to[edge], '\n');
    }
}

static double mean_staleness(int64_t sum, int64_t count) {
    return count ? (double)sum / (double)count : 0;
}

static void write_agents(const gg_sim *sim, GString *csv) {
    const gg_topology *topology = &sim->model->topology;
    g_string_append(csv, "agent,label,host,rounds,computing_s,waiting_s,down_s,staleness_mean,staleness_max,timeouts,"
                         "error,latitude,longitude\n");
    for (int i = 0; i < sim->agents; i++) {
        const gg_peer *peer = &sim->peers[i];
        gg_csv_number(csv, i, ',');
        gg_csv_text(csv, topology->labels && topology->labels[i] ? topology->labels[i] : "", ',');
        gg_csv_text(csv, gg_host_name(sim->network->hosts[i]), ',');
        const double fields[] = {(double)peer->rounds,
                                 peer->spent_s[GG_COMPUTING],
                                 peer->spent_s[GG_WAITING],
                                 peer->spent_s[GG_DOWN],
                                 mean_staleness(peer->staleness_sum, peer->staleness_count),
                                 (double)peer->staleness_max,
                                 (double)peer->timeouts,
                                 gg_recorder_agent_error(sim, i),
                                 topology->latitude ? topology->latitude[i] : NAN,
                                 topology->longitude ? topology->longitude[i] : NAN};
        for (size_t k = 0; k < G_N_ELEMENTS(fields); k++)
            gg_csv_number(csv, fields[k], k + 1 < G_N_ELEMENTS(fields) ? ',' : '\n');
    }
}

/* The error has levelled off, or wanders about a level, well above what rounding explains. */
static bool has_settled_away(const gg_sim *sim) {
    const gg_recorder *recorder = &sim->recorder;
    const gg_sample *rows = (const gg_sample *)(void *)recorder->trace->data, *last = &recorder->latest;
    if (sim->status == GG_CONVERGED || sim->status == GG_DIVERGED || !recorder->armed ||
        !(last->distance > 1e-9 * fmax(recorder->start_distance, 1)))
        return false;
    guint half = 0;
    while (rows[half].time_s < (last->time_s + recorder->stall.start_s) / 2)
        half++;
    const double change = fabs(rows[half].error - last->error);
    return recorder->stall.settled || (rows[half].round + 10 < last->round && change < 1e-4 * last->error &&
                                       100 * change < fabs(recorder->start_error - last->error));
}

static void write_outcome(const gg_sim *sim, gg_output *output) {
    static const char *const statuses[] = {"", "converged", "limit", "diverged", "stalled"};
    const gg_model *model = sim->model;
    const gg_recorder *recorder = &sim->recorder;
    const gg_sample *last = &recorder->latest;
    gg_output_text(output, "status", statuses[sim->status]);
    if (sim->status == GG_DIVERGED) {
        const char *cure = sim->algorithm->divergence_advice;
        g_autofree char *advice =
            g_strconcat("the agents' cost grew without bound; ", cure ? cure : "lower the step", NULL);
        gg_output_text(output, "advice", advice);
    } else if (sim->advice) {
        gg_output_text(output, "advice", sim->advice);
    }
    gg_output_text(output, "algorithm", sim->algorithm->name);
    gg_output_text(output, "problem", model->problem.kind->name);
    gg_output_count(output, "agents", sim->agents);
    gg_output_count(output, "edges", model->topology.edges);
    gg_output_flag(output, "directed", model->topology.graph.directed);
    gg_output_number(output, "time_s", last->time_s);
    gg_output_number(output, "rounds", last->round);
    gg_output_number(output, "error", last->error);
    gg_output_number(output, "cost_gap", last->cost_gap);
    gg_output_number(output, "consensus", last->consensus);
    gg_output_number(output, "distance", last->distance);
    if (sim->algorithm->measure)
        gg_output_number(output, sim->algorithm->measure_name, last->extra);
    gg_output_number(output, "start_error", recorder->start_error);
    const bool by_error = isfinite(recorder->error_target);
    gg_output_text(output, "target", by_error ? "error" : isfinite(model->stop.distance) ? "distance" : "none");
    gg_output_number(output, "target_value", by_error ? recorder->error_target : model->stop.distance);
    gg_output_flag(output, "settled_away", has_settled_away(sim));
}

static void write_traffic(const gg_sim *sim, gg_output *output) {
    const gg_counts *counts = &sim->counts;
    gg_peer all = {0};
    for (int i = 0; i < sim->nodes; i++) {
        const gg_peer *peer = &sim->peers[i];
        all.timeouts += peer->timeouts;
        all.staleness_sum += peer->staleness_sum;
        all.staleness_count += peer->staleness_count;
        all.staleness_max = MAX(all.staleness_max, peer->staleness_max);
        for (int phase = 0; i < sim->agents && phase < GG_PHASES; phase++)
            all.spent_s[phase] += peer->spent_s[phase];
    }
    gg_output_count(output, "messages", (int64_t)counts->messages);
    gg_output_count(output, "delivered", (int64_t)counts->delivered);
    gg_output_count(output, "dropped", (int64_t)counts->dropped);
    gg_output_count(output, "in_flight", (int64_t)counts->in_flight);
    gg_output_count(output, "late", (int64_t)counts->late);
    gg_output_count(output, "skipped", (int64_t)counts->skipped);
    gg_output_count(output, "resent", (int64_t)counts->resent);
    gg_output_count(output, "acknowledgements", (int64_t)counts->acknowledgements);
    gg_output_count(output, "timeouts", all.timeouts);
    gg_output_number(output, "timeout_s", sim->timing->timeout_s);
    gg_output_count(output, "bytes", (int64_t)fmin(counts->bytes, 9e18));
    gg_output_number(output, "computing_s", all.spent_s[GG_COMPUTING] / sim->agents);
    gg_output_number(output, "waiting_s", all.spent_s[GG_WAITING] / sim->agents);
    gg_output_number(output, "down_s", all.spent_s[GG_DOWN] / sim->agents);
    gg_output_number(output, "staleness_mean", mean_staleness(all.staleness_sum, all.staleness_count));
    gg_output_count(output, "staleness_max", all.staleness_max);
    gg_output_count(output, "events", sim->recorder.event_count);
}

void gg_results_write(const gg_sim *sim, gg_output *output) {
    const gg_model *model = sim->model;
    write_outcome(sim, output);
    write_traffic(sim, output);
    gg_output_text(output, "transport", sim->network->flows ? "flows" : "shortcut");
    gg_output_number(output, "optimal_cost", model->optimal_cost);
    gg_output_vector(output, "optimum", model->optimum, model->problem.size);
    write_trace(sim, gg_output_open(output, "trace.csv"));
    write_policies(sim, gg_output_open(output, "policies.csv"));
    write_edges(&model->topology, gg_output_open(output, "edges.csv"));
    write_agents(sim, gg_output_open(output, "agents.csv"));
    g_string_append(gg_output_open(output, "events.csv"), sim->recorder.events->str);
    if (sim->replay)
        gg_replay_write(sim->replay, output);
    if (sim->algorithm->describe)
        sim->algorithm->describe(model->algorithm_settings, &model->team, output);
    if (model->problem.kind->report)
        model->problem.kind->report(model->problem.data, sim->recorder.points, output);
}
