/* Starting and ending a simulation. */
#include <cblas.h>
#include <math.h>

#include "base/error.h"
#include "sim/state.h"

enum { CACHED_NODES = 2000 }; /* that fit the processor's caches */

void gg_sim_stop(gg_sim *sim, gg_status status, const char *advice) {
    if (sim->agenda.halted)
        return;
    sim->agenda.halted = true;
    sim->status = status;
    sim->advice = advice;
}

static void stop_stuck(gg_sim *sim) {
    gg_sim_stop(sim, GG_STALLED,
                sim->up_count == 0 ? "every agent is down for good"
                                   : "agents wait for messages that will never come; give schedule.timeout a value");
}

/* After two long stretches without an update the run is stuck, unless an agent has been in one and the same computation
 * or timed wait throughout the second: that one is only slow. */
void gg_sim_count_idle_event(gg_sim *sim) {
    if (++sim->idle_events < 100000 + 100 * (uint64_t)sim->model->topology.graph.arcs)
        return;
    bool stuck = isfinite(sim->idle_since_s) && sim->recorder.armed;
    for (const gg_peer *peer = sim->peers; peer < sim->peers + sim->agents; peer++)
        stuck &= !((peer->event.place || peer->execution) && peer->since_s <= sim->idle_since_s);
    if (stuck)
        gg_sim_stop(sim, GG_STALLED,
                    "no agent finishes a round: they wait for messages that never come, which needs a "
                    "schedule.timeout, or they fail faster than they compute");
    sim->idle_events = 0;
    sim->idle_since_s = gg_now(sim);
}

/* Lets go of everything in the engine, which then runs dry unless it is someone else's. */
static void end(gg_sim *sim) {
    sim->ended = true;
    for (int i = 0; i < sim->nodes; i++) {
        gg_peer *peer = &sim->peers[i];
        gg_peer_enter(peer, peer->phase);
        g_clear_pointer(&peer->execution, gg_activity_release);
    }
    gg_transport_close(sim);
    gg_recorder_finish(sim);
    for (int i = 0; i < sim->nodes; i++)
        g_clear_pointer(&sim->peers[i].actor, gg_actor_dismiss);
    gg_outages_stop(sim);
    gg_agenda_clear(&sim->agenda);
}

static void at_rest(void *context) {
    gg_sim *sim = context;
    if (sim->agenda.halted)
        end(sim);
    else if (sim->activities == 0 && !gg_outages_await_host(sim))
        stop_stuck(sim);
}

static void reach_time_limit(void *sim, gg_event *event) {
    (void)event;
    gg_sim_stop(sim, GG_LIMIT, NULL);
}

/* No wake-up follows another event by less than the shortest computation. Batches are for runs in which nothing else
 * reads SimGrid's clock or changes the order of its actors, and that fit the caches. */
static double batch_s(const gg_sim *sim) {
    const bool has_arguments = sim->hooks.simgrid_arguments && *sim->hooks.simgrid_arguments;
    if (sim->network->flows || has_arguments || sim->nodes > CACHED_NODES)
        return 0;
    return 0.99 * sim->timing->shortest_compute_s * (1 - sim->timing->jitter);
}

/* The network's hosts must stand. */
static gg_sim *start(gg_model *model, const gg_hooks *hooks, gg_error *error) {
    if (!gg_fault_plan_resolve(model, error))
        return NULL;
    gg_timing_derive(model);
    if (!model->network.predictable && !gg_team_retune(model, error))
        return NULL;
    gg_arena *arena = gg_arena_new();
    gg_sim *sim = GG_ARENA_NEW(arena, gg_sim, 1);
    const int nodes = model->topology.graph.nodes;
    *sim = (gg_sim){.model = model,
                    .arena = arena,
                    .algorithm = model->algorithm,
                    .timing = &model->timing,
                    .network = &model->network,
                    .hooks = *hooks,
                    .nodes = nodes,
                    .agents = model->agents,
                    .up = memset(GG_ARENA_NEW(arena, bool, nodes), true, (size_t)nodes),
                    .up_count = model->agents,
                    .exact = model->timing.every_message && model->timing.kind == GG_SYNC,
                    .executes = model->network.kind == GG_PLATFORM,
                    .capped = model->timing.kind == GG_SYNC && !gg_model_has_outages(model),
                    .unfinished = model->agents,
                    .idle_since_s = INFINITY,
                    .time_limit = {reach_time_limit, gg_rank(GG_TURN_LAST, 0)}};
    gg_agenda_init(&sim->agenda, model->network.flows, at_rest, sim);
    sim->agenda.anticipate = nodes > CACHED_NODES ? gg_peer_anticipate : NULL;
    sim->agenda.batch_s = batch_s(sim);
    sim->agenda.rouse = gg_peer_rouse;
    gg_transport_create(sim);
    gg_peers_create(sim);
    sim->replay = gg_replay_new(sim);
    gg_recorder_start(sim);
    gg_outages_start(sim);
    if (isfinite(model->stop.time))
        gg_agenda_set(&sim->agenda, &sim->time_limit, model->stop.time);
    for (int i = 0; i < nodes; i++) {
        sim->peers[i].host_lost = !gg_host_is_on(model->network.hosts[i]);
        if (!sim->peers[i].host_lost)
            gg_peer_start_actor(&sim->peers[i]);
    }
    sim->beginning = (gg_event){gg_peers_begin, gg_rank(GG_TURN_ARRIVAL, 0)};
    gg_agenda_set(&sim->agenda, &sim->beginning, 0);
    gg_agenda_nudge(&sim->agenda);
    return sim;
}

bool gg_sim_ended(const gg_sim *sim) {
    return sim->ended;
}

void gg_sim_finish(gg_sim *sim, gg_output *output) {
    if (!sim->ended) {
        if (!sim->agenda.halted)
            sim->agenda.now_s = fmax(gg_now(sim), gg_agenda_engine_s(&sim->agenda));
        gg_sim_stop(sim, GG_LIMIT, "the engine stopped before the run had ended");
        end(sim);
    }
    if (output)
        gg_results_write(sim, output);
    g_string_free(sim->recorder.events, TRUE);
    gg_arena_free(sim->arena);
}

bool gg_simulate(gg_model *model, const gg_hooks *hooks, gg_output *output, gg_error *error) {
    openblas_set_num_threads(1); /* its threaded routines overflow an actor's stack */
    gg_sim *sim = gg_network_open(&model->network, hooks->simgrid_arguments, error) ? start(model, hooks, error) : NULL;
    if (!sim)
        return false;
    if (!gg_engine_run())
        return gg_fail(error, GG_FAILURE, "SimGrid failed: %s", gg_engine_complaint());
    const bool ended = sim->ended;
    gg_sim_finish(sim, ended ? output : NULL);
    return ended || gg_fail(error, GG_FAILURE, "SimGrid stopped before the run had ended");
}

gg_sim *gg_sim_attach(gg_model *model, const char *const *hosts, int host_count, const gg_hooks *hooks,
                      gg_error *error) {
    return gg_network_attach(&model->network, hosts, host_count, error) ? start(model, hooks, error) : NULL;
}

const char *gg_sim_network_model(void) {
    return gg_engine_model_in_force().network;
}
