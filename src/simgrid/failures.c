#include "simgrid/failures.h"

struct gg_failures {
    const gg_network *network;
    const gg_world *world;
    gg_bridge *bridge;
    gg_queue *queue;
    gg_failure_listener listener;

    gg_watch *watch;
    GPtrArray *sentinels;
    gg_timer *patience;
    gg_event changed;

    gg_link **links;
    bool *is_route_off, *is_host_off; /* per arc and per node, as the listener knows them */
    int hosts_off;
};

static bool has_link_off(const gg_failures *self, gg_routes routes, int arc) {
    for (int k = routes.start[arc]; k < routes.start[arc + 1]; k++)
        if (self->links[routes.links[k]] && !gg_link_is_on(self->links[routes.links[k]]))
            return true;
    return false;
}

static void follow_route(gg_failures *self, int arc) {
    const bool is_off =
        has_link_off(self, self->network->routes, arc) || has_link_off(self, self->network->routes_back, arc);
    if (is_off == self->is_route_off[arc])
        return;
    self->is_route_off[arc] = is_off;
    self->listener.route_changed(self->listener.context, arc, is_off);
}

static void set_host(gg_failures *self, int node, bool is_off) {
    self->is_host_off[node] = is_off;
    self->hosts_off += is_off ? 1 : -1;
    self->listener.host_changed(self->listener.context, node, is_off);
}

/* A host may have gone off and come back within one instant, which is a crash all the same. */
static void follow_host(gg_failures *self, int node) {
    if (gg_bridge_is_killed(self->bridge, node) && !self->is_host_off[node])
        set_host(self, node, true);
    if (self->is_host_off[node] && gg_host_is_on(gg_world_host(self->world, node))) {
        gg_bridge_start_actor(self->bridge, node);
        set_host(self, node, false);
    }
}

static void follow_platform(void *context, gg_event *event) {
    (void)event;
    gg_failures *self = context;
    const gg_graph *graph = &self->network->topology->graph;
    g_clear_pointer(&self->patience, gg_timer_cancel);
    for (int arc = 0; arc < graph->arcs; arc++)
        follow_route(self, arc);
    for (int node = 0; node < graph->nodes; node++)
        follow_host(self, node);
    self->listener.changes_ended(self->listener.context);
}

/* SimGrid calls this from inside its models, so the work is left to an event. `host` is NULL for a link. */
static void on_change(void *context, const gg_host *host) {
    gg_failures *self = context;
    for (int node = 0; host && !gg_host_is_on(host) && node < self->network->topology->graph.nodes; node++)
        if (gg_world_host(self->world, node) == host)
            gg_bridge_note_killed(self->bridge, node);
    if (!gg_event_is_scheduled(&self->changed))
        gg_queue_set(self->queue, &self->changed, gg_bridge_simgrid_s(self->bridge));
    gg_bridge_notify(self->bridge);
}

static void post_sentinels(gg_failures *self) {
    g_autoptr(GHashTable) guarded = g_hash_table_new(NULL, NULL);
    self->sentinels = g_ptr_array_new_with_free_func((GDestroyNotify)gg_sentinel_stop);
    for (int node = 0; node < self->network->topology->graph.nodes; node++) {
        gg_host *host = gg_world_host(self->world, node);
        if (g_hash_table_add(guarded, host))
            g_ptr_array_add(self->sentinels, gg_sentinel_start(host, !self->network->is_attached));
    }
}

gg_failures *gg_failures_watch(gg_arena *arena, const gg_network *network, const gg_world *world, gg_bridge *bridge,
                               gg_queue *queue, gg_failure_listener listener) {
    const gg_graph *graph = &network->topology->graph;
    gg_failures *self = GG_ARENA_NEW(arena, gg_failures, 1);
    *self = (gg_failures){.network = network,
                          .world = world,
                          .bridge = bridge,
                          .queue = queue,
                          .listener = listener,
                          .changed = {follow_platform, self, gg_rank(GG_TURN_FAULT, 0)},
                          .links = GG_ARENA_NEW(arena, gg_link *, network->links.count),
                          .is_route_off = GG_ARENA_NEW(arena, bool, graph->arcs),
                          .is_host_off = GG_ARENA_NEW(arena, bool, graph->nodes)};
    for (int link = 0; link < network->links.count; link++)
        self->links[link] = gg_link_named(network->links.names[link]); /* a host's loopback may have no name */
    post_sentinels(self);
    self->watch = gg_watch_start(on_change, self);
    gg_queue_set(queue, &self->changed, 0);
    return self;
}

void gg_failures_stop(gg_failures *failures) {
    g_clear_pointer(&failures->watch, gg_watch_stop);
    g_clear_pointer(&failures->patience, gg_timer_cancel);
    g_clear_pointer(&failures->sentinels, g_ptr_array_unref);
}

static void give_up(void *context) {
    gg_failures *self = context;
    self->patience = NULL;
    self->listener.hosts_gone(self->listener.context);
    gg_bridge_notify(self->bridge);
}

bool gg_failures_await_hosts(gg_failures *failures) {
    if (failures->hosts_off > 0 && !failures->patience)
        failures->patience =
            gg_timer_set(gg_simgrid_now() + failures->network->platform->longest_absence_s, give_up, failures);
    return failures->hosts_off > 0;
}
