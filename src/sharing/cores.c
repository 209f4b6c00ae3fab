#include "sharing/cores.h"

#include "sharing/driver.h"

/* To the solver a host is two links, which every computation on it crosses. */
typedef struct {
    int nodes;
    gg_shared_link *all_cores, *one_core; /* NULL where a computation always has a whole core of a fixed speed */
} host;

typedef struct {
    host *host;
    gg_shared_flow *flow;
    gg_event *done; /* NULL while the flow is idle */
} computation;

typedef struct {
    gg_processors base;
    const gg_network *network;
    gg_sharing_driver driver;
    computation *of_node;
} cores;

static void on_ended(void *context, void *const *ended, int count) {
    gg_queue *queue = ((cores *)context)->driver.queue;
    for (int k = 0; k < count; k++)
        gg_queue_set(queue, g_steal_pointer(&((computation *)ended[k])->done), queue->now_s);
}

static void start(gg_processors *processors, int node, double reference_s, gg_event *done) {
    cores *self = (cores *)processors;
    computation *work = &self->of_node[node];
    gg_queue *queue = self->driver.queue;
    if (!work->flow) {
        gg_queue_set(queue, done, queue->now_s + reference_s * (GG_REFERENCE_SPEED / self->network->hosts[node].speed));
        return;
    }
    gg_driver_begin_change(&self->driver);
    work->done = done;
    gg_sharing_start(self->driver.sharing, &work->flow, 1, reference_s * GG_REFERENCE_SPEED);
    gg_driver_end_change(&self->driver);
}

static void cancel(gg_processors *processors, int node) {
    cores *self = (cores *)processors;
    computation *work = &self->of_node[node];
    if (!work->done)
        return;
    gg_driver_begin_change(&self->driver); /* which may find that it has just ended */
    if (g_steal_pointer(&work->done))
        gg_sharing_stop(self->driver.sharing, work->flow);
    gg_driver_end_change_later(&self->driver);
}

void gg_cores_set_speed(gg_processors *processors, int node, double speed) {
    cores *self = (cores *)processors;
    const host *place = self->of_node[node].host;
    gg_driver_set_capacity(&self->driver, place->all_cores, speed * self->network->hosts[node].cores);
    gg_driver_set_capacity(&self->driver, place->one_core, speed);
}

static void find_hosts(cores *self, gg_arena *arena) {
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (int node = 0; node < self->network->topology->graph.nodes; node++) {
        const char *name = self->network->hosts[node].name;
        host *place = g_hash_table_lookup(by_name, name) ?: GG_ARENA_NEW(arena, host, 1);
        g_hash_table_insert(by_name, (void *)name, place);
        place->nodes++;
        self->of_node[node].host = place;
    }
}

gg_processors *gg_cores_new(gg_arena *arena, const gg_network *network, gg_queue *queue) {
    const int nodes = network->topology->graph.nodes;
    cores *self = GG_ARENA_NEW(arena, cores, 1);
    *self = (cores){{start, cancel}, network, .of_node = GG_ARENA_NEW(arena, computation, nodes)};
    gg_driver_init(&self->driver, arena, queue, GG_TURN_LINK, on_ended, self);
    gg_sharing *sharing = self->driver.sharing;
    find_hosts(self, arena);
    for (int node = 0; node < nodes; node++) {
        const gg_node_host *given = &network->hosts[node];
        computation *work = &self->of_node[node];
        host *place = work->host;
        if (place->nodes <= given->cores && !network->platform->has_speed_profiles)
            continue;
        if (!place->all_cores) {
            place->all_cores = gg_sharing_add_link(sharing, given->speed * given->cores, GG_FILL_BY_SUM);
            place->one_core = gg_sharing_add_link(sharing, given->speed, GG_FILL_BY_FASTEST);
        }
        gg_shared_link *const route[] = {place->all_cores, place->one_core};
        work->flow = gg_sharing_add_flow(sharing, route, given->cores > 1 ? 2 : 1, 1, work);
    }
    return &self->base;
}
