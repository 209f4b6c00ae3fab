#include "simgrid/monitor.h"

typedef struct {
    double time_s;
    gg_change_kind kind;
    int number;   /* of the link, or of the host's first node */
    double value; /* the new bandwidth or speed; for a state, whether it is on */
} noted_change;

struct gg_monitor {
    const gg_network *network;
    const gg_world *world;
    gg_bridge *bridge;
    gg_queue *queue;
    gg_platform_listener listener;

    gg_watch *watch;
    GPtrArray *sentinels;
    gg_timer *patience;
    GHashTable *numbers; /* the gg_link or gg_host -> its number in a noted_change, plus 1 */

    GArray *noted; /* of noted_change, in order of time; those before `told` are done with */
    guint told;
    gg_event next_change;

    bool *is_link_off, *is_route_off, *is_host_off; /* per link, arc and node, as of the queue's time */
    int hosts_off;
};

static bool has_link_off(const gg_monitor *self, gg_routes routes, int arc) {
    for (int k = routes.start[arc]; k < routes.start[arc + 1]; k++)
        if (self->is_link_off[routes.links[k]])
            return true;
    return false;
}

static void follow_route(gg_monitor *self, int arc) {
    const bool is_off =
        has_link_off(self, self->network->routes, arc) || has_link_off(self, self->network->routes_back, arc);
    if (is_off == self->is_route_off[arc])
        return;
    self->is_route_off[arc] = is_off;
    self->listener.route_changed(self->listener.context, arc, is_off);
}

static void set_host(gg_monitor *self, int node, bool is_off) {
    self->is_host_off[node] = is_off;
    self->hosts_off += is_off ? 1 : -1;
    self->listener.host_changed(self->listener.context, node, is_off);
}

/* A sentinel has stopped SimGrid's clock at this change, so the host's state there is the present one. It may have gone
 * off and come back within the instant, which is a crash all the same. */
static void follow_host(gg_monitor *self, int node) {
    if (gg_bridge_is_killed(self->bridge, node) && !self->is_host_off[node])
        set_host(self, node, true);
    if (self->is_host_off[node] && gg_host_is_on(gg_world_host(self->world, node))) {
        gg_bridge_start_actor(self->bridge, node);
        set_host(self, node, false);
    }
}

static const noted_change *first_untold(const gg_monitor *self) {
    return self->told < self->noted->len ? &g_array_index(self->noted, noted_change, self->told) : NULL;
}

static void tell_changes(void *context, gg_event *event) {
    gg_monitor *self = context;
    const gg_platform_listener *listener = &self->listener;
    const gg_graph *graph = &self->network->topology->graph;
    bool links_switched = false, hosts_switched = false;
    for (const noted_change *change; (change = first_untold(self)) && change->time_s <= self->queue->now_s;
         self->told++) {
        links_switched |= change->kind == GG_LINK_STATE;
        hosts_switched |= change->kind == GG_HOST_STATE;
        if (change->kind == GG_LINK_STATE)
            self->is_link_off[change->number] = change->value == 0;
        else if (change->kind == GG_LINK_BANDWIDTH)
            listener->bandwidth_changed(listener->context, change->number, change->value);
        else if (change->kind == GG_HOST_SPEED)
            listener->speed_changed(listener->context, change->number, change->value);
    }
    if (first_untold(self))
        gg_queue_set(self->queue, event, first_untold(self)->time_s);
    else
        g_array_set_size(self->noted, self->told = 0);
    if (!links_switched && !hosts_switched)
        return;
    g_clear_pointer(&self->patience, gg_timer_cancel);
    for (int arc = 0; links_switched && arc < graph->arcs; arc++)
        follow_route(self, arc);
    for (int node = 0; hosts_switched && node < graph->nodes; node++)
        follow_host(self, node);
    listener->changes_ended(listener->context);
}

static void note(gg_monitor *self, gg_change_kind kind, int number, double value) {
    const noted_change change = {gg_bridge_simgrid_s(self->bridge), kind, number, value};
    g_array_append_val(self->noted, change);
    if (!gg_event_is_scheduled(&self->next_change))
        gg_queue_set(self->queue, &self->next_change, change.time_s);
}

/* SimGrid calls this from inside its models, so the work is left to an event. */
static void on_change(void *context, gg_change_kind kind, const void *subject, double value) {
    gg_monitor *self = context;
    const int number = GPOINTER_TO_INT(g_hash_table_lookup(self->numbers, subject)) - 1;
    if (number < 0 || ((kind == GG_LINK_BANDWIDTH || kind == GG_HOST_SPEED) && !self->listener.speed_changed))
        return;
    for (int node = number; kind == GG_HOST_STATE && value == 0 && node < self->network->topology->graph.nodes; node++)
        if (gg_world_host(self->world, node) == subject)
            gg_bridge_note_killed(self->bridge, node);
    note(self, kind, number, value);
    gg_bridge_notify(self->bridge);
}

/* Numbers the hosts and links, and notes how they are at the start. */
static void survey(gg_monitor *self) {
    const gg_network *network = self->network;
    for (int number = 0; number < network->links.count; number++) {
        gg_link *link = gg_link_named(network->links.names[number]); /* a host's loopback may have no name */
        if (!link)
            continue;
        g_hash_table_insert(self->numbers, link, GINT_TO_POINTER(number + 1));
        note(self, GG_LINK_STATE, number, gg_link_is_on(link));
    }
    for (int node = 0; node < network->topology->graph.nodes; node++) {
        gg_host *host = gg_world_host(self->world, node);
        if (g_hash_table_contains(self->numbers, host))
            continue;
        g_hash_table_insert(self->numbers, host, GINT_TO_POINTER(node + 1));
        note(self, GG_HOST_STATE, node, gg_host_is_on(host));
        if (self->listener.speed_changed && network->platform->has_speed_profiles)
            note(self, GG_HOST_SPEED, node, gg_host_available_speed(host));
        if (network->is_attached || network->platform->has_failures)
            g_ptr_array_add(self->sentinels, gg_sentinel_start(host, !network->is_attached));
    }
}

gg_monitor *gg_monitor_start(gg_arena *arena, const gg_network *network, const gg_world *world, gg_bridge *bridge,
                             gg_queue *queue, gg_platform_listener listener) {
    const gg_graph *graph = &network->topology->graph;
    gg_monitor *self = GG_ARENA_NEW(arena, gg_monitor, 1);
    *self = (gg_monitor){
        .network = network,
        .world = world,
        .bridge = bridge,
        .queue = queue,
        .listener = listener,
        .sentinels = g_ptr_array_new_with_free_func((GDestroyNotify)gg_sentinel_stop),
        .numbers = gg_arena_keep(arena, g_hash_table_new(NULL, NULL), (GDestroyNotify)g_hash_table_unref),
        .noted = gg_arena_keep(arena, g_array_new(FALSE, FALSE, sizeof(noted_change)), (GDestroyNotify)g_array_unref),
        .next_change = {tell_changes, self, gg_rank(GG_TURN_FAULT, 0)},
        .is_link_off = GG_ARENA_NEW(arena, bool, network->links.count),
        .is_route_off = GG_ARENA_NEW(arena, bool, graph->arcs),
        .is_host_off = GG_ARENA_NEW(arena, bool, graph->nodes)};
    survey(self);
    self->watch = gg_watch_start(on_change, self);
    return self;
}

void gg_monitor_stop(gg_monitor *monitor) {
    g_clear_pointer(&monitor->watch, gg_watch_stop);
    g_clear_pointer(&monitor->patience, gg_timer_cancel);
    g_clear_pointer(&monitor->sentinels, g_ptr_array_unref);
}

static void give_up(void *context) {
    gg_monitor *self = context;
    self->patience = NULL;
    self->listener.hosts_gone(self->listener.context);
    gg_bridge_notify(self->bridge);
}

bool gg_monitor_await_hosts(gg_monitor *monitor) {
    if (monitor->hosts_off > 0 && !monitor->patience)
        monitor->patience =
            gg_timer_set(gg_simgrid_now() + monitor->network->platform->longest_absence_s, give_up, monitor);
    return monitor->hosts_off > 0;
}
