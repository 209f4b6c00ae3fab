/* Compute times and the schedule, and the timeouts and silences that follow from them. */
#include <math.h>

#include "base/units.h"
#include "model/stages.h"
#include "network/simgrid_options.h"

typedef struct {
    const gg_node *time, *slowdown;
    double jitter;
    gg_matrix speed;
} compute_settings;

const gg_key gg_compute_keys[] = {
    {GG_KEY(compute_settings, time, NODE, "1ms",
            "Per round on a 1 Gflop/s host, and per local step where there are several; auto follows the flops of the "
            "problem's gradient. A distribution, such as {pareto: [1ms, 1.5]}, is drawn anew in every round.")},
    {GG_KEY(compute_settings, jitter, REAL, "0", "Each round's time is uniform within 1 ± this."), .max = 1},
    {GG_KEY(compute_settings, slowdown, NODE, "1",
            "Multiplies agents' times: a map such as {3: 10}, a list, or a distribution.")},
    {GG_KEY(compute_settings, speed, MATRIX, NULL, "Divides agents' times: a list, or a table with a row per agent."),
     .flags = GG_PER_AGENT},
    {0}};

typedef struct {
    int kind, late;
    int64_t staleness;
    const gg_node *timeout;
    double dead_after;
} schedule_settings;

const gg_key gg_schedule_keys[] = {
    {GG_KEY(schedule_settings, kind, CHOICE, "sync",
            "Wait for every neighbour's message of this round, never wait, or wait only for those that lag too far."),
     .choices = "sync|async|bounded"},
    {GG_KEY(schedule_settings, staleness, INT, "2", "With bounded: the rounds by which a neighbour's message may lag."),
     .max = 1e6},
    {GG_KEY(
        schedule_settings, timeout, NODE, "auto",
        "The longest wait, from the agent's own send: a time, none, worst-case (twice the slowest loss-free round), "
        "or auto, with which a lost message ends its wait when it would have arrived and only silence is timed.")},
    {GG_KEY(schedule_settings, late, CHOICE, "use",
            "With sync: what becomes of a message that missed its round, when no newer one has been used."),
     .choices = "use|discard"},
    {GG_KEY(schedule_settings, dead_after, TIME, "auto",
            "The silence after which a neighbour counts as dead. Auto is a few rounds and raises no false alarm, and "
            "is none where nothing can fail."),
     .flags = GG_ABOVE_MIN | GG_OR_AUTO | GG_OR_NONE},
    {0}};

static bool read_timeout(gg_setup *schedule, const gg_node *node, gg_timing *timing) {
    static const gg_key time = {.name = "timeout", .type = GG_KEY_TIME, .flags = GG_OR_AUTO | GG_OR_NONE};
    timing->timeout_kind = GG_TIMEOUT_WORST_CASE;
    timing->given_timeout_s = NAN;
    if (gg_node_is(node, "worst-case"))
        return true;
    if (g_ascii_isalpha(*node->text) && !gg_node_is(node, "auto") && !gg_node_is(node, "none"))
        return gg_setup_reject_at(schedule, node,
                                  "timeout is \"%.80s\"; it may be auto, worst-case, none, or a time such as 50ms",
                                  node->text);
    if (!gg_setup_read(schedule, node, &time, &timing->given_timeout_s))
        return false;
    timing->timeout_kind = isnan(timing->given_timeout_s) ? GG_TIMEOUT_AUTO : GG_TIMEOUT_GIVEN;
    return true;
}

/* Splits the time into a typical value and a factor that is drawn for each computation. */
static bool read_compute_time(gg_model *model, gg_setup *compute, const gg_node *node) {
    static const gg_key key = {.name = "time", .type = GG_KEY_TIME};
    gg_distribution time = {GG_CONSTANT, model->problem.flops / GG_REFERENCE_SPEED};
    if (gg_node_is(node, "auto") && !(time.a > 0))
        return gg_setup_reject(compute, "time", "the problem %s does not count its flops, so give a time such as 1ms",
                               model->problem.kind->name);
    if (!gg_node_is(node, "auto") && !gg_distribution_read(compute, node, &key, &time))
        return false;
    const double typical_s = gg_distribution_typical(&time);
    model->timing.compute_s = typical_s * gg_estimator_batches(&model->estimator);
    model->timing.variation = time.kind != GG_CONSTANT && typical_s > 0 ? gg_distribution_scaled(time, 1 / typical_s)
                                                                        : (gg_distribution){GG_CONSTANT, 1};
    return true;
}

/* Returns a speed per agent, from one column or row of them, or from rows of an agent's number and its speed. */
static const double *read_speeds(gg_setup *compute, gg_matrix table, int agents) {
    const bool is_numbered = table.rows == agents && table.columns == 2;
    if (!is_numbered && (MIN(table.rows, table.columns) != 1 || MAX(table.rows, table.columns) != agents)) {
        gg_setup_reject(compute, "speed",
                        "speed has %d rows of %d numbers; give one for each of the %d agents, and before it at most "
                        "the agent's name or number",
                        table.rows, table.columns, agents);
        return NULL;
    }
    double *speeds = GG_NEW(compute, double, agents);
    for (int row = 0; row < agents; row++) {
        const double *cells = table.values + (size_t)row * (1 + is_numbered);
        const double agent = is_numbered ? cells[0] : row, speed = cells[is_numbered];
        if (!(agent >= 0 && agent < agents && agent == floor(agent)) || speeds[(int)agent] > 0 || !(speed > 0)) {
            gg_setup_reject(compute, "speed",
                            "row %d gives agent %g the speed %g; each agent from 0 to %d needs one speed above 0",
                            row + 1, agent, speed, agents - 1);
            return NULL;
        }
        speeds[(int)agent] = speed;
    }
    return speeds;
}

/* Returns each agent's slowdown over its speed, or NULL. */
static const double *read_slowdowns(const gg_model *model, gg_setup *compute, const compute_settings *work) {
    static const gg_key key = {.name = "slowdown", .type = GG_KEY_REAL, .fallback = "1", .flags = GG_ABOVE_MIN};
    double *slowdown = gg_spread_over_agents(compute, work->slowdown, &key, model->agents);
    if (!slowdown || !work->speed.values)
        return slowdown;
    const double *speeds = read_speeds(compute, work->speed, model->agents);
    for (int i = 0; speeds && i < model->agents; i++)
        slowdown[i] /= speeds[i];
    return speeds ? slowdown : NULL;
}

/* A leading server decides itself whom it waits for and what is too late, and it knows who is up. */
static bool follow_server(const gg_model *model, gg_setup *schedule, schedule_settings *waits) {
    if (model->algorithm->traits & GG_COVERS_ASYNCHRONY)
        gg_setup_unused(schedule, "kind");
    else if (waits->kind == GG_ASYNC || (waits->kind == GG_BOUNDED && waits->staleness > 0))
        return gg_setup_reject(schedule, "kind",
                               "the server of %s waits for its clients until schedule.timeout; fedbuff is asynchronous",
                               model->algorithm->name);
    gg_setup_unused(schedule, "late");
    gg_setup_unused(schedule, "dead_after");
    *waits = (schedule_settings){.kind = GG_SYNC, .timeout = waits->timeout, .dead_after = INFINITY};
    return true;
}

bool gg_timing_read(gg_model *model, gg_setup *compute, gg_setup *schedule) {
    compute_settings work = {0};
    schedule_settings waits = {0};
    if (!gg_setup_bind(compute, gg_compute_keys, &work) || !gg_setup_bind(schedule, gg_schedule_keys, &waits))
        return false;
    if (!gg_setup_given(schedule, "kind") && gg_setup_given(schedule, "staleness")) {
        waits.kind = GG_BOUNDED;
        gg_setup_resolve(schedule, "kind", "bounded");
    }
    if (model->server_leads && !follow_server(model, schedule, &waits))
        return false;
    if (waits.kind != GG_BOUNDED)
        gg_setup_unused(schedule, "staleness");
    else if (waits.staleness == 0)
        waits.kind = GG_SYNC;
    if (waits.kind == GG_ASYNC)
        gg_setup_unused(schedule, "timeout");
    if (waits.kind != GG_SYNC)
        gg_setup_unused(schedule, "late");
    model->timing = (gg_timing){
        .jitter = work.jitter,
        .slowdown = read_slowdowns(model, compute, &work),
        .kind = (gg_schedule_kind)waits.kind,
        .staleness = waits.kind == GG_BOUNDED ? waits.staleness : 0,
        .discards_late = waits.kind == GG_SYNC && waits.late == 1,
        .given_dead_after_s = waits.dead_after,
    };
    return model->timing.slowdown && read_compute_time(model, compute, work.time) &&
           read_timeout(schedule, waits.timeout, &model->timing);
}

/* A server computes in no time: its slowdown is the spare 0 after the agents'. */
static double typical_compute_s(const gg_model *model, int node) {
    return model->timing.compute_s * model->timing.slowdown[node] * model->network.hosts[node].slowness;
}

static double longest_compute_s(const gg_model *model, int node) {
    const gg_timing *timing = &model->timing;
    return typical_compute_s(model, node) * (1 + timing->jitter) * gg_distribution_high(&timing->variation);
}

static double delivery_s(const gg_network *network, int arc) {
    return network->latency_s[arc] + network->transmit_s[arc] + gg_distribution_high(&network->channel.delay);
}

/* How many of the sender's rounds may pass unheard on this arc, but for a chance of 1e-9. */
static double silent_rounds(const gg_model *model, int arc, bool is_loss_heard) {
    const gg_graph *graph = &model->topology.graph;
    const int from = graph->in_from[arc];
    double missed = is_loss_heard ? 0 : gg_channel_loss_persistence(&model->network.channel, arc);
    if (model->network.has_server) /* an answer needs the question to arrive as well */
        missed = 1 - (1 - missed) * (1 - missed);
    if (model->algorithm->traits & GG_REPLIES) /* a round's message goes to one neighbour */
        missed = 1 - (1 - missed) / (graph->out_start[from + 1] - graph->out_start[from]);
    return model->topology.longest_gap * (missed < 1 ? fmax(3, ceil(log(1e-9) / log(missed))) : INFINITY);
}

/* The longest time from one message on the arc to the next. */
static double period_s(const gg_model *model, int arc, int to) {
    const gg_timing *timing = &model->timing;
    const int from = model->topology.graph.in_from[arc];
    double round_s = longest_compute_s(model, from == model->agents ? to : from);
    if (timing->kind != GG_ASYNC)
        round_s +=
            isinf(timing->timeout_s) ? timing->slowest_round_s : timing->timeout_s * (1 + model->network.has_server);
    else if (model->algorithm->traits & GG_REPLIES) /* it asks again only after a reply, or twice the time for one */
        round_s *= 2 + 2 * timing->slowest_round_s / timing->shortest_compute_s;
    /* A sender that outpaces its link is heard once per transmission, behind a queue. */
    return fmax(round_s, 2 * model->network.transmit_s[arc]);
}

static void derive_silences(gg_model *model) {
    const gg_graph *graph = &model->topology.graph;
    const gg_network *network = &model->network;
    gg_timing *timing = &model->timing;
    const bool automatic = isnan(timing->given_dead_after_s);
    const bool judged = automatic ? gg_model_has_outages(model) : isfinite(timing->given_dead_after_s);
    if (judged && !timing->silence_s)
        timing->silence_s = GG_ARENA_NEW(model->arena, double, graph->arcs);
    const double spare_s = 3 * gg_distribution_high(&network->channel.delay);
    timing->quiet_s = judged && !automatic ? timing->given_dead_after_s : 0;
    for (int to = 0; (judged || network->channel.has_loss) && to < graph->nodes; to++)
        for (int arc = graph->in_start[to]; arc < graph->in_start[to + 1]; arc++) {
            const double trip_s = (1 + network->has_server) * (delivery_s(network, arc) + spare_s);
            const double quiet_s = trip_s + silent_rounds(model, arc, false) * period_s(model, arc, to);
            if (isfinite(quiet_s))
                timing->quiet_s = fmax(timing->quiet_s, quiet_s);
            if (judged)
                timing->silence_s[arc] =
                    automatic ? trip_s + silent_rounds(model, arc, timing->announces_loss) * period_s(model, arc, to)
                              : timing->given_dead_after_s;
        }
}

void gg_timing_derive(gg_model *model) {
    const gg_network *network = &model->network;
    gg_timing *timing = &model->timing;
    double compute_s = 0, slowest_delivery_s = 0;
    timing->shortest_compute_s = INFINITY;
    for (int i = 0; i < model->agents; i++) {
        compute_s = fmax(compute_s, longest_compute_s(model, i));
        timing->shortest_compute_s = fmin(timing->shortest_compute_s, typical_compute_s(model, i));
    }
    for (int arc = 0; arc < model->topology.graph.arcs; arc++)
        slowest_delivery_s = fmax(slowest_delivery_s, delivery_s(network, arc));
    const int trips_per_step = network->has_server || model->receives_on_arrival ? 2 : 1;
    timing->slowest_round_s = compute_s + model->layout.steps * trips_per_step * slowest_delivery_s;

    const bool is_loss_final = network->channel.has_loss && !network->channel.resends;
    timing->announces_loss = is_loss_final && timing->timeout_kind == GG_TIMEOUT_AUTO && timing->kind != GG_ASYNC;
    const bool can_fall_silent = gg_model_has_outages(model) || (is_loss_final && !timing->announces_loss);
    timing->timeout_s = timing->kind == GG_ASYNC                   ? INFINITY
                        : timing->timeout_kind == GG_TIMEOUT_GIVEN ? timing->given_timeout_s
                        : can_fall_silent                          ? 2 * timing->slowest_round_s
                                                                   : INFINITY;
    const gg_topology *topology = &model->topology;
    timing->lead = (timing->staleness + 1) *
                   (topology->graph.directed || topology->changes ? (int64_t)model->agents * topology->longest_gap : 1);
    derive_silences(model);
}

bool gg_timing_check(const gg_model *model, gg_setup *compute, gg_setup *schedule) {
    const gg_timing *timing = &model->timing;
    if (!(timing->slowest_round_s < 1e12))
        return gg_setup_reject(
            compute, NULL, "a round would take %s; check compute.time, the latency, the bandwidth and the message size",
            gg_quantity_text(timing->slowest_round_s, GG_KEY_TIME).text);
    const double resolution_s = gg_simgrid_resolution_s(&model->network);
    if (model->network.uses_flows && timing->slowest_round_s < 100 * resolution_s)
        return gg_setup_reject(compute, NULL, "a round would take under %s, and SimGrid's flows resolve only %s",
                               gg_quantity_text(100 * resolution_s, GG_KEY_TIME).text,
                               gg_quantity_text(resolution_s, GG_KEY_TIME).text);
    if (timing->kind != GG_ASYNC && isinf(timing->timeout_s) && isfinite(timing->given_dead_after_s) &&
        gg_model_has_outages(model))
        return gg_setup_reject(schedule, "dead_after",
                               "silence is judged when a wait ends, so dead_after needs a timeout");
    const bool always_waits = timing->kind == GG_SYNC && timing->timeout_s > 0 && !timing->silence_s &&
                              model->topology.graph.arcs > 0 && !model->topology.changes;
    if (timing->shortest_compute_s < 1e-9 && !always_waits)
        return gg_setup_reject(compute, "time",
                               "an agent that does not always wait for a neighbour needs a compute time of at least "
                               "1ns, or its rounds would take no time");
    if (model->network.has_server && timing->timeout_s < 1e-6)
        return gg_setup_reject(schedule, "timeout",
                               "a server needs a timeout of at least 1us, or its rounds would take no time");
    if (model->problem.traits & GG_PROBLEM_JOINT) {
        if (timing->kind != GG_SYNC || gg_model_has_outages(model) || model->layout.gradients != 1)
            return gg_setup_reject(schedule, "kind",
                                   "shared rollouts need all agents together in every round: a synchronous schedule, "
                                   "no faults and no local steps. Private rollouts need none of these");
    }
    return true;
}
