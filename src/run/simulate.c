#include "run/simulate.h"

#include "base/error.h"
#include "engine/engine.h"
#include "observe/recorder.h"
#include "sharing/cores.h"
#include "simgrid/executions.h"
#include "simgrid/monitor.h"
#include "transport/dedicated.h"
#include "transport/flows.h"
#include "transport/shared.h"
#include "tuning/tuning.h"

enum { NEAR_NODES = 200, CACHED_NODES = 2000 }; /* that fit a core's own caches, and the processor's shared one */

struct gg_simulation {
    gg_engine *engine;
    gg_context *context;
    gg_recorder *recorder;
    gg_bridge *bridge;
    gg_engine_parts parts;
    gg_monitor *monitor; /* NULL where the platform does not change */
    bool has_ended;
    double joules; /* by SimGrid's count, at the end */
};

/* Lets go of everything in SimGrid's engine, which then runs dry unless it is someone else's. */
static void end(gg_simulation *self) {
    self->has_ended = true;
    if (self->context->model->network.meters_energy)
        self->joules = gg_simgrid_joules();
    gg_engine_close(self->engine);
    gg_recorder_finish(self->recorder);
    if (self->monitor)
        gg_monitor_stop(self->monitor);
    gg_bridge_stop(self->bridge);
}

static void on_rest(void *context) {
    gg_simulation *self = context;
    if (self->context->ending.is_stopped)
        end(self);
    else if (!gg_bridge_has_activities(self->bridge) && !(self->monitor && gg_monitor_await_hosts(self->monitor)))
        gg_engine_stop_stuck(self->engine);
}

static void prefetch(void *context, const gg_event *event, bool is_next) {
    gg_engine_prefetch(((gg_simulation *)context)->engine, event, is_next);
}

/* Batches are for runs that fit the caches, and in which nothing else reads SimGrid's clock. A planned step may cost
 * less than any round does. */
static double batch_s(const gg_model *model, const gg_hooks *hooks, bool is_lockstep) {
    const bool has_arguments = hooks->simgrid_arguments && *hooks->simgrid_arguments;
    if (is_lockstep || has_arguments || model->topology.graph.nodes > CACHED_NODES || model->algorithm->plan_step)
        return 0;
    return 0.99 * model->timing.shortest_compute_s * (1 - model->timing.jitter);
}

static bool needs_large_stack(const gg_model *model) {
    return model->algorithm->traits & GG_LARGE_STACK || model->problem.traits & GG_PROBLEM_LARGE_STACK;
}

static void on_route_changed(void *context, int arc, bool is_off) {
    gg_outages_switch_route(gg_engine_outages(((gg_simulation *)context)->engine), arc, is_off);
}

static void on_host_changed(void *context, int node, bool is_off) {
    gg_outages_switch_host(gg_engine_outages(((gg_simulation *)context)->engine), node, is_off);
}

static void on_changes_ended(void *context) {
    gg_outages_end_changes(gg_engine_outages(((gg_simulation *)context)->engine));
}

static void on_hosts_gone(void *context) {
    gg_ending_stop(&((gg_simulation *)context)->context->ending, GG_STALLED,
                   "the hosts that the run depends on went off and did not come back");
}

static void on_bandwidth_changed(void *context, int link, double bandwidth) {
    gg_shared_set_bandwidth(((gg_simulation *)context)->parts.carrier, link, bandwidth);
}

static void on_speed_changed(void *context, int node, double speed) {
    gg_cores_set_speed(((gg_simulation *)context)->parts.processors, node, speed);
}

static gg_engine_parts own_parts(gg_engine *engine) {
    const gg_transport_context carrying = gg_engine_transport_context(engine);
    const gg_network *network = carrying.network;
    return (gg_engine_parts){.carrier = network->is_dedicated ? gg_dedicated_new(&carrying) : gg_shared_new(&carrying),
                             .processors =
                                 network->platform ? gg_cores_new(carrying.arena, network, carrying.queue) : NULL};
}

/* The parts that leave the timing of messages, and of computations on a platform, to SimGrid's models. */
static gg_engine_parts simgrid_parts(gg_engine *engine, const gg_world *world, gg_bridge *bridge) {
    const gg_transport_context carrying = gg_engine_transport_context(engine);
    gg_engine_parts parts = {.carrier = gg_flows_new(&carrying, world, bridge), .carrier_needs_holding = true};
    if (carrying.network->platform)
        parts.processors =
            gg_executions_new(carrying.arena, carrying.network->topology->graph.nodes, world, bridge, carrying.queue);
    return parts;
}

/* Whether the run must hear of the platform's changes. SimGrid's own models follow speeds and bandwidths themselves. */
static bool needs_monitor(const gg_network *network, bool uses_flows) {
    const gg_platform *platform = network->platform;
    return network->is_attached ||
           (platform && (platform->has_failures ||
                         (!uses_flows && (platform->has_speed_profiles || platform->has_bandwidth_profiles))));
}

/* SimGrid's engine must have the network's hosts. */
static gg_simulation *start(gg_model *model, const gg_hooks *hooks) {
    gg_tuning_choose(model);
    const gg_network *network = &model->network;
    const int nodes = model->topology.graph.nodes;
    const bool uses_flows = gg_world_uses_flows(network, hooks->simgrid_arguments);
    const bool is_lockstep = uses_flows || needs_monitor(network, uses_flows);
    gg_engine *engine = gg_engine_new(model);
    gg_context *context = gg_engine_context(engine);
    gg_arena *arena = context->arena;
    gg_queue *queue = &context->queue;
    gg_simulation *self = GG_ARENA_NEW(arena, gg_simulation, 1);
    const gg_world *world = gg_world_new(arena, network);
    gg_bridge *bridge = gg_bridge_new(arena, (gg_bridge_options){.network = network,
                                                                 .world = world,
                                                                 .queue = queue,
                                                                 .is_stopped = &context->ending.is_stopped,
                                                                 .is_lockstep = is_lockstep,
                                                                 .batch_s = batch_s(model, hooks, is_lockstep),
                                                                 .on_rest = on_rest,
                                                                 .uses_main_stack = needs_large_stack(model),
                                                                 .prefetch = nodes > NEAR_NODES ? prefetch : NULL,
                                                                 .context = self});
    *self = (gg_simulation){.engine = engine, .context = context, .bridge = bridge};
    self->recorder = gg_recorder_start(context,
                                       uses_flows              ? "flows"
                                       : network->is_dedicated ? "shortcut"
                                                               : "shared",
                                       (gg_row_listener){hooks->on_sample, hooks->context});

    self->parts = uses_flows ? simgrid_parts(engine, world, bridge) : own_parts(engine);
    gg_engine_start(engine, self->parts);
    if (needs_monitor(network, uses_flows))
        self->monitor = gg_monitor_start(arena, network, world, bridge, queue,
                                         (gg_platform_listener){on_route_changed, on_host_changed, on_changes_ended,
                                                                on_hosts_gone, uses_flows ? NULL : on_bandwidth_changed,
                                                                uses_flows ? NULL : on_speed_changed, self});
    gg_bridge_start(bridge);
    return self;
}

bool gg_simulation_has_ended(const gg_simulation *simulation) {
    return simulation->has_ended;
}

void gg_simulation_finish(gg_simulation *self, gg_output *output) {
    if (!self->has_ended) {
        if (!self->context->ending.is_stopped) {
            gg_queue_skip_to(&self->context->queue, gg_bridge_simgrid_s(self->bridge));
            self->context->ending =
                (gg_ending){true, GG_LIMIT, "the engine stopped before the run had ended", .is_from_outside = true};
        }
        end(self);
    }
    if (output)
        gg_recorder_report(self->recorder, output);
    if (output && self->context->model->network.meters_energy)
        gg_output_number(output, "energy_j", self->joules);
    gg_engine_free(self->engine);
}

bool gg_simulate(gg_model *model, const gg_hooks *hooks, gg_output *output, gg_error *error) {
    if (!gg_world_load(&model->network, hooks->simgrid_arguments, error))
        return false;
    gg_simulation *self = start(model, hooks);
    if (!gg_simgrid_run())
        return gg_fail(error, GG_FAILURE, "SimGrid failed: %s", gg_simgrid_error());
    const gg_ending *ending = &self->context->ending;
    const bool succeeded = self->has_ended && ending->status != GG_FAILED;
    if (!succeeded)
        gg_fail(error, GG_FAILURE, "%s", self->has_ended ? ending->advice : "SimGrid stopped before the run had ended");
    gg_simulation_finish(self, succeeded ? output : NULL);
    return succeeded;
}

gg_simulation *gg_simulation_attach(gg_model *model, const gg_hooks *hooks) {
    return start(model, hooks);
}

const char *gg_simulation_network_model(void) {
    return gg_simgrid_model_in_force().network;
}
