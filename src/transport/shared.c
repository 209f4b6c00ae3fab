/* SimGrid's rules, which this follows:
 *  - A message first waits for its route's latency, and only then uses the links.
 *  - Its weight there is 1 / latency, where no latency counts as 1 s.
 *  - Its rate never passes the least bandwidth that its route had when it was sent. */
#include "transport/shared.h"

#include <math.h>

#include "sharing/driver.h"
#include "transport/backlog.h"

typedef enum { IDLE, IN_LATENCY, ABORTED_IN_LATENCY, RUNNING } transfer_state;

/* A transfer belongs to one arc for good, and serves one message after another. */
typedef struct transfer {
    gg_message *message;   /* NULL once it is lost: the transfer then only uses the links */
    gg_shared_flow *flow;  /* NULL on a route without links */
    struct transfer *next; /* in its departure, or among its arc's idle ones */
    int arc;
    transfer_state state;
    gg_shared_link *limit;    /* a link of its own that bounds its rate; NULL where the route's links do that */
    struct transfer *sibling; /* the next of all that its arc has */
} transfer;

/* Transfers whose latency ends at the same time: one event starts them all. */
typedef struct departure {
    gg_event event;
    transfer *first;
    double bytes;
    struct departure *next_free;
} departure;

typedef struct {
    gg_arc_load load;
    transfer *idle, *all;
} arc_transfers;

typedef struct {
    gg_transport base;
    gg_transport_context context;
    gg_sharing_driver driver;
    arc_transfers *arcs;
    gg_shared_link **links; /* per link of the network; NULL until it is used */
    double *bandwidth;      /* per link, as it is now */
    bool bandwidth_varies;
    departure *free_departures;
    uint64_t departures;        /* so far; it orders simultaneous ones */
    gg_shared_flow **departing; /* room for the flows of any departure */
} shared;

static gg_shared_link *link_numbered(shared *self, int number) {
    const bool *is_fat_pipe = self->context.network->links.is_fat_pipe;
    if (!self->links[number])
        self->links[number] =
            gg_sharing_add_link(self->driver.sharing, self->bandwidth[number],
                                is_fat_pipe && is_fat_pipe[number] ? GG_FILL_BY_FASTEST : GG_FILL_BY_SUM);
    return self->links[number];
}

static double penalty_of(const shared *self, int arc) {
    const double latency_s = self->arcs[arc].load.link.latency_s;
    return latency_s > 0 ? latency_s : 1;
}

/* Returns the bound on the rate of a message that is sent on the arc now, and sets whether it needs a link of its own.
 *
 * A flow that reaches a fat pipe's bandwidth fills the pipe, unless its bound stops it first. The two are then equal,
 * and SimGrid decides by how they round. Where the bound wins there, it is made a little lower here. */
static double bound_of(const shared *self, int arc, bool *needs_link) {
    const gg_network *network = self->context.network;
    const double penalty = penalty_of(self, arc);
    double bound = INFINITY;
    bool has_fat_pipe = false;
    for (int k = network->routes.start[arc]; k < network->routes.start[arc + 1]; k++) {
        const int link = network->routes.links[k];
        bound = MIN(bound, self->bandwidth[link]);
        has_fat_pipe |= network->links.is_fat_pipe && network->links.is_fat_pipe[link];
    }
    const bool bound_wins = has_fat_pipe && bound * penalty < bound / (1 / penalty);
    *needs_link = bound_wins || self->bandwidth_varies;
    return bound_wins ? bound * (1 - 1e-10) : bound;
}

static transfer *add_transfer(shared *self, int arc) {
    const gg_routes *routes = &self->context.network->routes;
    transfer *added = GG_ARENA_NEW(self->context.arena, transfer, 1);
    *added = (transfer){.arc = arc, .sibling = self->arcs[arc].all};
    self->arcs[arc].all = added;
    int hops = routes->start[arc + 1] - routes->start[arc];
    if (hops == 0)
        return added;
    g_autofree gg_shared_link **route = g_new(gg_shared_link *, (size_t)hops + 1);
    for (int k = 0; k < hops; k++)
        route[k] = link_numbered(self, routes->links[routes->start[arc] + k]);
    bool needs_link;
    const double bound = bound_of(self, arc, &needs_link);
    if (needs_link)
        route[hops++] = added->limit = gg_sharing_add_link(self->driver.sharing, bound, GG_FILL_BY_SUM);
    added->flow = gg_sharing_add_flow(self->driver.sharing, route, hops, 1 / penalty_of(self, arc), added);
    return added;
}

static inline void make_idle(shared *self, transfer *done) {
    done->state = IDLE;
    done->next = self->arcs[done->arc].idle;
    self->arcs[done->arc].idle = done;
}

static inline void arrive(shared *self, transfer *done) {
    gg_message *message = g_steal_pointer(&done->message);
    gg_arc_load_end_flow(&self->arcs[done->arc].load, self->context.queue->now_s);
    make_idle(self, done);
    if (message) {
        message->arrival_s = self->context.queue->now_s;
        gg_transport_deliver(&self->base, message);
    }
}

static void on_flows_ended(void *context, void *const *ended, int count) {
    for (int k = 0; k < count; k++)
        arrive(context, ended[k]);
}

static void depart(void *context, gg_event *event) {
    shared *self = context;
    departure *leaving = GG_OWNER(departure, event, event);
    int count = 0;
    gg_driver_begin_change(&self->driver);
    for (transfer *member = leaving->first, *next; member; member = next) {
        next = member->next;
        if (G_UNLIKELY(member->state == ABORTED_IN_LATENCY)) {
            make_idle(self, member);
        } else if (G_UNLIKELY(!member->flow)) {
            arrive(self, member);
        } else {
            member->state = RUNNING;
            self->departing[count++] = member->flow;
        }
    }
    gg_sharing_start(self->driver.sharing, self->departing, count, leaving->bytes);
    leaving->next_free = self->free_departures;
    self->free_departures = leaving;
    /* Of several departures at one instant, only the last works out the rates. */
    const gg_queue_entry *following = gg_queue_first(self->context.queue);
    if (!following || following->time_s > self->context.queue->now_s || following->event->fire != depart)
        gg_driver_end_change(&self->driver);
}

/* Schedules a departure, and returns where its first transfer goes. */
static transfer **add_departure(shared *self, double latency_s, double bytes) {
    departure *added = self->free_departures ?: GG_ARENA_NEW(self->context.arena, departure, 1);
    self->free_departures = added->next_free;
    *added = (departure){{depart, self, gg_rank(GG_TURN_LINK, ++self->departures)}, .bytes = bytes};
    gg_queue_set(self->context.queue, &added->event, self->context.queue->now_s + latency_s);
    return &added->first;
}

static void renew_bound(shared *self, const transfer *sent) {
    bool needs_link;
    gg_driver_set_capacity(&self->driver, sent->limit, bound_of(self, sent->arc, &needs_link));
}

static void send(gg_transport *transport, const gg_dispatch *dispatch) {
    shared *self = (shared *)transport;
    const double now_s = self->context.queue->now_s;
    transfer **tail = NULL; /* of the latest departure */
    double tail_latency_s = 0;
    for (int i = 0; i < dispatch->count; i++) {
        gg_message *message = dispatch->messages[i];
        arc_transfers *arc = &self->arcs[message->arc];
        gg_fifo_link *link = &arc->load.link;
        gg_fifo_push(link, now_s, gg_dispatch_time_s(dispatch, self->context.network, link->transmit_s));
        if (G_UNLIKELY(self->context.arc_state[message->arc] == GG_ARC_SEVERED)) {
            gg_transport_lose(transport, message);
            continue;
        }
        transfer *sent = arc->idle ?: add_transfer(self, message->arc);
        arc->idle = sent->next;
        arc->load.flows++;
        sent->state = IN_LATENCY;
        sent->next = NULL;
        if (!tail || link->latency_s != tail_latency_s)
            tail = add_departure(self, tail_latency_s = link->latency_s, dispatch->bytes);
        *tail = sent;
        tail = &sent->next;
        if (G_UNLIKELY(self->bandwidth_varies) && sent->limit)
            renew_bound(self, sent);
        if (message->is_lost)
            gg_transport_lose(transport, message);
        else
            sent->message = message;
    }
}

static void abort_transfer(shared *self, transfer *aborted) {
    gg_arc_load_end_flow(&self->arcs[aborted->arc].load, self->context.queue->now_s);
    if (aborted->state == IN_LATENCY) {
        aborted->state = ABORTED_IN_LATENCY;
        return;
    }
    gg_sharing_stop(self->driver.sharing, aborted->flow);
    make_idle(self, aborted);
}

static void cancel(gg_transport *transport, int arc, bool abort) {
    shared *self = (shared *)transport;
    for (transfer *cut = self->arcs[arc].all; cut; cut = cut->sibling)
        if (cut->message)
            gg_transport_lose(transport, g_steal_pointer(&cut->message));
    if (!abort || self->arcs[arc].load.flows == 0)
        return;
    gg_driver_begin_change(&self->driver);
    for (transfer *cut = self->arcs[arc].all; cut; cut = cut->sibling)
        if (cut->state == IN_LATENCY || cut->state == RUNNING)
            abort_transfer(self, cut);
    gg_driver_end_change_later(&self->driver);
}

static bool is_backlogged(const gg_transport *transport, int arc, gg_backlog allowed) {
    const shared *self = (const shared *)transport;
    return gg_arc_load_is_backlogged(&self->arcs[arc].load, self->context.queue->now_s, allowed);
}

static double estimate_start_s(const gg_transport *transport, int arc) {
    (void)arc;
    return ((const shared *)transport)->context.queue->now_s;
}

static uint64_t close_links(gg_transport *transport) {
    const shared *self = (const shared *)transport;
    uint64_t in_flight = 0;
    for (int arc = 0; arc < self->context.network->topology->graph.arcs; arc++)
        for (const transfer *left = self->arcs[arc].all; left; left = left->sibling)
            in_flight += left->message && gg_message_is_counted(left->message);
    return in_flight;
}

void gg_shared_set_bandwidth(gg_transport *transport, int link, double bandwidth) {
    shared *self = (shared *)transport;
    self->bandwidth[link] = bandwidth;
    if (self->links[link])
        gg_driver_set_capacity(&self->driver, self->links[link], bandwidth);
}

gg_transport *gg_shared_new(const gg_transport_context *context) {
    static const gg_transport_ops ops = {send, cancel, is_backlogged, estimate_start_s, close_links};
    const gg_network *network = context->network;
    const gg_graph *graph = &network->topology->graph;
    gg_arena *arena = context->arena;
    shared *self = GG_ARENA_NEW(arena, shared, 1);
    *self = (shared){.base = {&ops},
                     .context = *context,
                     .arcs = GG_ARENA_NEW(arena, arc_transfers, graph->arcs),
                     .links = GG_ARENA_NEW(arena, gg_shared_link *, network->links.count),
                     .bandwidth = GG_ARENA_NEW(arena, double, network->links.count),
                     .bandwidth_varies = network->platform && network->platform->has_bandwidth_profiles,
                     .departing = GG_ARENA_NEW(arena, gg_shared_flow *, graph->nodes)};
    for (int link = 0; link < network->links.count; link++)
        self->bandwidth[link] = network->links.bandwidth[link];
    for (int arc = 0; arc < graph->arcs; arc++)
        self->arcs[arc].load.link = (gg_fifo_link){network->latency_s[arc], network->transmit_s[arc]};
    gg_driver_init(&self->driver, arena, context->queue, GG_TURN_ARRIVAL, on_flows_ended, self);
    return &self->base;
}
