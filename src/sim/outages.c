/* Agents and edges going down and coming back: from the scenario's faults, and from the platform's own states.
 *
 * The scenario's faults leave SimGrid's hosts and links on, since a lost message uses the network like any other, and
 * since they may belong to someone else's simulation. */
#include <math.h>

#include "sim/state.h"

typedef struct {
    gg_event event;
    const gg_fault *fault;
    gg_random random;
    bool down;
} source;

struct gg_outages {
    gg_event last_scripted, platform_changed;
    gg_watch *watch;
    GPtrArray *sentinels;
    gg_timer *patience;
    int hosts_down;
};

static void cut(gg_sim *sim, int arc, bool abort) {
    gg_peer *receiver = &sim->peers[sim->arcs[arc].to];
    gg_transport_cut(sim, arc, abort);
    if (receiver->listening)
        gg_inbox_plan(receiver);
}

static void cut_all_arcs(gg_peer *peer, bool abort) {
    for (int slot = 0; slot < peer->agent.in_degree; slot++)
        cut(peer->sim, peer->agent.first_arc + slot, abort);
    for (int slot = 0; slot < peer->agent.out_degree; slot++)
        cut(peer->sim, peer->out_arc[slot], abort);
}

static void change_node(gg_peer *peer, bool down, bool blank) {
    gg_sim *sim = peer->sim;
    const int id = peer->agent.id, change = down ? -1 : 1;
    peer->blank |= down && blank;
    peer->outages -= change;
    if (peer->outages != down) /* other outages overlap this one */
        return;
    sim->up[id] = !down;
    gg_recorder_log(sim, down ? "crash" : "restart", id, -1);
    if (!peer->agent.is_server) {
        sim->up_count += change;
        sim->unfinished += peer->closed < sim->model->stop.rounds ? change : 0;
        sim->recorder.optimum_stale = true;
    }
    if (!down) {
        gg_peer_restart(peer);
        return;
    }
    gg_peer_crash(peer);
    cut_all_arcs(peer, false);
}

static void change_arc(gg_sim *sim, int arc, bool down) {
    const gg_graph *graph = &sim->model->topology.graph;
    const int from = graph->in_from[arc], to = sim->arcs[arc].to;
    sim->arcs[arc].outages += down ? 1 : -1;
    if (sim->arcs[arc].outages != down)
        return;
    if (graph->directed || from < to)
        gg_recorder_log(sim, down ? "link_down" : "link_up", from, to);
    if (down)
        cut(sim, arc, false);
}

static void change_edge(gg_sim *sim, int edge, bool down) {
    const gg_topology *topology = &sim->model->topology;
    change_arc(sim, gg_graph_arc(&topology->graph, topology->from[edge], topology->to[edge]), down);
    if (!topology->graph.directed)
        change_arc(sim, gg_graph_arc(&topology->graph, topology->to[edge], topology->from[edge]), down);
}

static void stop_if_the_rest_have_finished(gg_sim *sim) {
    if (sim->unfinished == 0 && sim->up_count > 0)
        gg_sim_stop(sim, GG_LIMIT, NULL);
}

static void schedule_next(gg_sim *sim, source *outage) {
    const gg_fault *fault = outage->fault;
    double time_s = outage->down ? fault->until_s : fault->from_s;
    if (isfinite(fault->mttf_s)) {
        const double mean_s = outage->down ? fault->mttr_s : fault->mttf_s;
        time_s = fmax(gg_now(sim), fault->from_s) - mean_s * log(gg_random_uniform(&outage->random));
        if (time_s >= fault->until_s)
            time_s = outage->down ? fault->until_s : INFINITY;
    }
    if (isfinite(time_s))
        gg_agenda_set(&sim->agenda, &outage->event, time_s);
}

static void toggle(void *context, gg_event *event) {
    gg_sim *sim = context;
    source *outage = GG_OWNER(source, event, event);
    const gg_fault *fault = outage->fault;
    outage->down = !outage->down;
    for (int i = 0; i < fault->node_count; i++)
        change_node(&sim->peers[fault->nodes[i]], outage->down, fault->blank);
    for (int i = 0; i < fault->edge_count; i++)
        change_edge(sim, fault->edges[i], outage->down);
    if (isinf(fault->mttf_s))
        sim->recorder.next_row = 0; /* the trace shows what follows a scripted event */
    if (outage->down || isfinite(fault->mttf_s))
        schedule_next(sim, outage);
    gg_sim_count_idle_event(sim);
    stop_if_the_rest_have_finished(sim);
}

static void pass_last_scripted(void *context, gg_event *event) {
    (void)event;
    gg_sim *sim = context;
    sim->recorder.armed = true;
    gg_stall_start(sim);
}

static void follow_host(gg_peer *peer) {
    gg_sim *sim = peer->sim;
    if (peer->host_lost && !peer->host_down) {
        peer->host_down = true;
        sim->outages->hosts_down++;
        change_node(peer, true, sim->network->restart_blank);
        cut_all_arcs(peer, true);
        g_clear_pointer(&peer->actor, gg_actor_dismiss);
    }
    peer->host_lost = !gg_host_is_on(sim->network->hosts[peer->agent.id]);
    if (peer->host_down && !peer->host_lost) {
        peer->host_down = false;
        sim->outages->hosts_down--;
        gg_peer_start_actor(peer);
        change_node(peer, false, false);
    }
}

static void follow_route(gg_sim *sim, int arc) {
    const gg_network *network = sim->network;
    bool down = false;
    for (int k = network->route_start[arc]; k < network->route_start[arc + 1]; k++)
        down |= !gg_link_is_on(network->links[k]);
    if (down == sim->arcs[arc].route_down)
        return;
    sim->arcs[arc].route_down = down;
    change_arc(sim, arc, down);
    if (down)
        cut(sim, arc, true);
}

static void follow_platform(void *context, gg_event *event) {
    (void)event;
    gg_sim *sim = context;
    g_clear_pointer(&sim->outages->patience, gg_timer_cancel);
    for (int arc = 0; arc < sim->model->topology.graph.arcs; arc++)
        follow_route(sim, arc);
    for (int i = 0; i < sim->nodes; i++)
        follow_host(&sim->peers[i]);
    gg_sim_count_idle_event(sim);
    stop_if_the_rest_have_finished(sim);
}

/* SimGrid has already killed the actors of a host that went off. */
static void on_platform_change(void *context, const gg_host *host) {
    gg_sim *sim = context;
    for (int i = 0; host && !gg_host_is_on(host) && i < sim->nodes; i++)
        if (sim->network->hosts[i] == host) {
            sim->peers[i].host_lost = true;
            sim->agenda.actor_running &= sim->running != &sim->peers[i];
        }
    if (!sim->outages->platform_changed.place)
        gg_agenda_set(&sim->agenda, &sim->outages->platform_changed, gg_agenda_engine_s(&sim->agenda));
    gg_agenda_nudge(&sim->agenda);
}

static void watch_platform(gg_sim *sim) {
    gg_outages *outages = sim->outages;
    g_autoptr(GHashTable) guarded = g_hash_table_new(NULL, NULL);
    outages->sentinels = g_ptr_array_new_with_free_func((GDestroyNotify)gg_sentinel_stop);
    for (int i = 0; i < sim->nodes; i++)
        if (g_hash_table_add(guarded, sim->network->hosts[i]))
            g_ptr_array_add(outages->sentinels, gg_sentinel_start(sim->network->hosts[i], !sim->network->attached));
    outages->watch = gg_watch_start(on_platform_change, sim);
    outages->platform_changed = (gg_event){follow_platform, gg_rank(GG_TURN_FAULT, 0)};
    gg_agenda_set(&sim->agenda, &outages->platform_changed, 0);
}

void gg_outages_start(gg_sim *sim) {
    const gg_fault_plan *plan = &sim->model->fault_plan;
    sim->outages = GG_ARENA_NEW(sim->arena, gg_outages, 1);
    source *sources = GG_ARENA_NEW(sim->arena, source, plan->faults->len);
    for (guint i = 0; i < plan->faults->len; i++) {
        sources[i] = (source){{toggle, gg_rank(GG_TURN_FAULT, i + 1)},
                              &g_array_index(plan->faults, gg_fault, i),
                              gg_random_at(sim->model->seed, GG_RANDOM_FAULTS, i, 0, 0)};
        schedule_next(sim, &sources[i]);
    }
    if (plan->last_s >= 0) {
        sim->outages->last_scripted = (gg_event){pass_last_scripted, gg_rank(GG_TURN_FAULT, plan->faults->len + 1)};
        gg_agenda_set(&sim->agenda, &sim->outages->last_scripted, plan->last_s);
    }
    if (sim->network->attached || sim->network->platform.has_failures)
        watch_platform(sim);
}

void gg_outages_stop(gg_sim *sim) {
    g_clear_pointer(&sim->outages->watch, gg_watch_stop);
    g_clear_pointer(&sim->outages->patience, gg_timer_cancel);
    g_clear_pointer(&sim->outages->sentinels, g_ptr_array_unref);
}

static void give_up(void *context) {
    gg_sim *sim = context;
    sim->outages->patience = NULL;
    gg_sim_stop(sim, GG_STALLED, "the hosts that the run depends on went off and did not come back");
    gg_agenda_nudge(&sim->agenda);
}

bool gg_outages_await_host(gg_sim *sim) {
    if (sim->outages->hosts_down > 0 && !sim->outages->patience)
        sim->outages->patience = gg_timer_set(gg_engine_now() + sim->network->platform.longest_absence_s, give_up, sim);
    return sim->outages->hosts_down > 0;
}
