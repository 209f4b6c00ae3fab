/* On dedicated links under our own model, the end of each flow can be predicted. A flow that ends within SimGrid's
 * precision of that time counts as ending exactly then. Rounding therefore cannot reorder simultaneous events, and
 * this carrier gives the same bits as the dedicated one. */
#include "transport/flows.h"

#include <math.h>

#include "transport/backlog.h"

typedef struct flows flows;

typedef struct flow {
    gg_event event; /* its start, the end of its latency, or its predicted end */
    struct flow *previous, *next;
    flows *carrier;
    gg_activity *activity;
    gg_message *message; /* NULL once it is lost: the flow then only uses the links */
    int arc;
    uint64_t tiebreak;
    double predicted_s; /* infinite where the end cannot be predicted */
    bool is_overdue;
} flow;

typedef struct {
    gg_arc_load load; /* on a dedicated link it is exact, and its flows are not counted */
    flow *flows;
} arc_flows;

struct flows {
    gg_transport base;
    gg_transport_context context;
    const gg_world *world;
    gg_bridge *bridge;
    arc_flows *arcs;
    flow *free_list;
};

/* SimGrid merges events that are less than 1 ns apart, and a flow has two. */
static double precision_s(double time_s) {
    return 4e-9 + 1e-13 * time_s;
}

static void schedule(flows *self, flow *transfer, gg_turn turn, gg_fire_function *fire, double time_s) {
    gg_queue_cancel(self->context.queue, &transfer->event);
    transfer->event = (gg_event){fire, self, gg_rank(turn, transfer->tiebreak)};
    gg_queue_set(self->context.queue, &transfer->event, time_s);
}

/* Stops the flow if it is under way, and returns its message, or NULL. */
static gg_message *remove_flow(flows *self, flow *transfer) {
    arc_flows *arc = &self->arcs[transfer->arc];
    gg_bridge_release(self->bridge, transfer->activity);
    gg_queue_cancel(self->context.queue, &transfer->event);
    *(transfer->previous ? &transfer->previous->next : &arc->flows) = transfer->next;
    if (transfer->next)
        transfer->next->previous = transfer->previous;
    if (!self->context.network->is_dedicated)
        gg_arc_load_end_flow(&arc->load, gg_bridge_simgrid_s(self->bridge));
    transfer->next = self->free_list;
    self->free_list = transfer;
    return transfer->message;
}

static void on_flow_ended(void *context, bool completed) {
    flow *transfer = context;
    flows *self = transfer->carrier;
    const double time_s = gg_bridge_simgrid_s(self->bridge), predicted_s = transfer->predicted_s;
    gg_message *message = remove_flow(self, transfer);
    if (message && completed) {
        message->arrival_s = fabs(time_s - predicted_s) <= precision_s(time_s) ? predicted_s : time_s;
        gg_transport_deliver(&self->base, message);
    } else if (message) {
        gg_transport_lose(&self->base, message);
    }
    gg_bridge_notify(self->bridge);
}

/* The flow should have ended by now. Nothing else happens until SimGrid confirms that, or is clearly later. */
static void await_end(void *context, gg_event *event) {
    const flows *self = context;
    flow *transfer = GG_OWNER(flow, event, event);
    if (transfer->is_overdue)
        return;
    transfer->is_overdue = true;
    gg_bridge_hold(self->bridge, transfer->predicted_s + precision_s(transfer->predicted_s));
    gg_queue_set(self->context.queue, event, transfer->predicted_s);
}

static void end_latency(void *context, gg_event *event) {
    (void)context;
    gg_flow_reshare(GG_OWNER(flow, event, event)->activity);
}

static void start_flow(void *context, gg_event *event) {
    flows *self = context;
    flow *transfer = GG_OWNER(flow, event, event);
    const double latency_s = self->arcs[transfer->arc].load.link.latency_s;
    if (isfinite(transfer->predicted_s) && transfer->message)
        schedule(self, transfer, GG_TURN_ARRIVAL, await_end, transfer->predicted_s);
    else if (isinf(transfer->predicted_s) && latency_s > 0)
        schedule(self, transfer, GG_TURN_LINK, end_latency, self->context.queue->now_s + latency_s);
    gg_bridge_start_flow(self->bridge, transfer->activity);
}

static flow *add_flow(flows *self, gg_message *message, double bytes, double end_s) {
    const gg_network *network = self->context.network;
    arc_flows *arc = &self->arcs[message->arc];
    flow *transfer = self->free_list ? self->free_list : GG_ARENA_NEW(self->context.arena, flow, 1);
    self->free_list = transfer->next;
    *transfer = (flow){.next = arc->flows,
                       .carrier = self,
                       .message = message->is_lost ? NULL : message,
                       .arc = message->arc,
                       .tiebreak = gg_message_tiebreak(message),
                       .predicted_s = gg_network_is_predictable(network) ? end_s : INFINITY};
    gg_host *from = gg_world_host(self->world, network->topology->graph.in_from[message->arc]);
    gg_host *to = gg_world_host(self->world, network->receiver[message->arc]);
    transfer->activity = gg_bridge_track(self->bridge, gg_flow_new(from, to, bytes, on_flow_ended, transfer));
    if (arc->flows)
        arc->flows->previous = transfer;
    arc->flows = transfer;
    arc->load.flows += !network->is_dedicated;
    return transfer;
}

static void send(gg_transport *transport, const gg_dispatch *dispatch) {
    flows *self = (flows *)transport;
    const gg_network *network = self->context.network;
    const double now_s = self->context.queue->now_s;
    for (int i = 0; i < dispatch->count; i++) {
        gg_message *message = dispatch->messages[i];
        gg_fifo_link *link = &self->arcs[message->arc].load.link;
        const double start_s = gg_fifo_start_s(link, now_s);
        const double end_s = gg_fifo_push(link, now_s, gg_dispatch_time_s(dispatch, network, link->transmit_s));
        const bool is_severed = self->context.arc_state[message->arc] == GG_ARC_SEVERED;
        if (!is_severed) {
            flow *transfer = add_flow(self, message, dispatch->bytes, end_s);
            /* Flows that overlap would share the link, so on a dedicated one each starts in its turn. */
            if (network->is_dedicated && start_s > now_s)
                schedule(self, transfer, GG_TURN_LINK, start_flow, start_s);
            else
                start_flow(self, &transfer->event);
        }
        if (is_severed || message->is_lost)
            gg_transport_lose(transport, message);
    }
}

static void cancel(gg_transport *transport, int arc, bool abort) {
    flows *self = (flows *)transport;
    for (flow *transfer = self->arcs[arc].flows, *next; transfer; transfer = next) {
        next = transfer->next;
        if (transfer->message)
            gg_transport_lose(transport, g_steal_pointer(&transfer->message));
        if (abort)
            remove_flow(self, transfer);
        else if (transfer->event.fire == await_end)
            gg_queue_cancel(self->context.queue, &transfer->event);
    }
}

static bool is_backlogged(const gg_transport *transport, int arc, gg_backlog allowed) {
    const flows *self = (const flows *)transport;
    const gg_arc_load *load = &self->arcs[arc].load;
    const double now_s = self->context.queue->now_s;
    return self->context.network->is_dedicated ? gg_fifo_is_backlogged(&load->link, now_s, allowed)
                                               : gg_arc_load_is_backlogged(load, now_s, allowed);
}

static double estimate_start_s(const gg_transport *transport, int arc) {
    const flows *self = (const flows *)transport;
    const double now_s = self->context.queue->now_s;
    return self->context.network->is_dedicated ? gg_fifo_start_s(&self->arcs[arc].load.link, now_s) : now_s;
}

static uint64_t close_flows(gg_transport *transport) {
    flows *self = (flows *)transport;
    uint64_t in_flight = 0;
    for (int arc = 0; arc < self->context.network->topology->graph.arcs; arc++)
        while (self->arcs[arc].flows) {
            const gg_message *message = remove_flow(self, self->arcs[arc].flows);
            in_flight += message && gg_message_is_counted(message);
        }
    return in_flight;
}

gg_transport *gg_flows_new(const gg_transport_context *context, const gg_world *world, gg_bridge *bridge) {
    static const gg_transport_ops ops = {send, cancel, is_backlogged, estimate_start_s, close_flows};
    const gg_network *network = context->network;
    const int arcs = network->topology->graph.arcs;
    flows *self = GG_ARENA_NEW(context->arena, flows, 1);
    *self = (flows){{&ops}, *context, world, bridge, GG_ARENA_NEW(context->arena, arc_flows, arcs)};
    for (int arc = 0; arc < arcs; arc++)
        self->arcs[arc].load.link = (gg_fifo_link){network->latency_s[arc], network->transmit_s[arc]};
    return &self->base;
}
