/* A message's way along its arc: its fate, and when it arrives.
 *
 * On a dedicated link the arrival follows from first in, first out. That is the shortcut. Otherwise a SimGrid flow
 * decides. When flows are forced on dedicated links, one that ends when the shortcut says, to SimGrid's precision,
 * counts as ending exactly then; so rounding cannot reorder simultaneous events, and both ways give the same bits. */
#include <math.h>

#include "sim/state.h"

/* SimGrid merges events that are less than 1 ns apart, and a flow has two. */
static double precision_s(double time_s) {
    return 4e-9 + 1e-13 * time_s;
}

gg_message *gg_message_grow(gg_sim *sim) {
    gg_message *message = gg_arena_alloc(sim->arena, sim->message_bytes, 1);
    message->sim = sim;
    return message;
}

static gg_random random_for(const gg_sim *sim, gg_purpose purpose, const gg_message *message) {
    const uint64_t from = (uint64_t)sim->model->topology.graph.in_from[message->arc];
    return gg_random_at(sim->model->seed, purpose, from << 32 | (uint64_t)sim->arcs[message->arc].to,
                        (uint64_t)message->label.sequence, 2 * (uint64_t)message->attempt + message->acknowledgement);
}

void gg_transport_create(gg_sim *sim) {
    const gg_graph *graph = &sim->model->topology.graph;
    const gg_network *network = sim->network;
    sim->message_bytes = sizeof(gg_message) + (size_t)gg_padded(sim->model->layout.message) * sizeof(double);
    sim->follows = network->flows || network->resend || sim->algorithm->traits & GG_REPLIES;
    sim->arcs = GG_ARENA_NEW(sim->arena, gg_arc, graph->arcs);
    for (int to = 0; to < graph->nodes; to++)
        for (int number = graph->in_start[to]; number < graph->in_start[to + 1]; number++) {
            gg_arc *arc = &sim->arcs[number];
            arc->to = to;
            arc->latency_s = network->latency_s[number];
            arc->transmit_s = network->transmit_s[number];
            arc->back = network->resend ? gg_graph_arc(graph, to, graph->in_from[number]) : -1;
            if (isfinite(network->bursts.length)) {
                gg_random random = random_for(sim, GG_RANDOM_BURSTS, &(gg_message){.arc = number});
                arc->in_burst =
                    gg_random_uniform(&random) < gg_bursts_chain(&network->bursts, network->loss[number]).bad_share;
            }
        }
}

bool gg_transport_queue_exceeds(const gg_sim *sim, int number, int messages) {
    const gg_arc *arc = &sim->arcs[number];
    const bool queued = arc->free_s - gg_now(sim) > messages * arc->transmit_s;
    if (sim->network->kind == GG_LINKS)
        return queued;
    /* On shared links free_s goes by the arc's fair share, which flows may beat or miss, so their number counts too. */
    return (queued && arc->flow_count > messages) || arc->flow_count > messages + 2 + arc->latency_s / arc->transmit_s;
}

bool gg_transport_is_backlogged(const gg_sim *sim, int arc, bool answer) {
    if (sim->timing->every_message)
        return false;
    if (answer)
        return gg_transport_queue_exceeds(sim, arc, GG_ANSWER_BACKLOG);
    return gg_transport_queue_exceeds(sim, arc, 1) || (sim->network->resend && gg_resend_window_is_full(sim, arc));
}

static bool is_lost_by_chance(gg_sim *sim, const gg_message *message) {
    const gg_bursts *bursts = &sim->network->bursts;
    const double loss = sim->network->loss[message->arc];
    gg_random random = random_for(sim, GG_RANDOM_LOSS, message);
    const double chance = gg_random_uniform(&random);
    if (isinf(bursts->length) || loss == 0)
        return chance < loss;
    gg_arc *arc = &sim->arcs[message->arc];
    const gg_burst_chain chain = gg_bursts_chain(bursts, loss);
    const bool lost = chance < (arc->in_burst ? bursts->bad_loss : bursts->good_loss);
    arc->in_burst ^= gg_random_uniform(&random) < (arc->in_burst ? chain.leave : chain.enter);
    return lost;
}

static inline double delayed(const gg_sim *sim, const gg_message *message, double time_s) {
    const gg_distribution *delay = &sim->network->delay;
    if (delay->kind == GG_CONSTANT)
        return time_s + delay->a;
    gg_random random = random_for(sim, GG_RANDOM_DELAY, message);
    return time_s + gg_distribution_draw(delay, &random);
}

void gg_transport_count_loss(gg_sim *sim, int arc) {
    sim->counts.dropped++;
    if (sim->replay)
        gg_replay_loss(sim->replay, arc);
}

static void lose(gg_sim *sim, gg_message *message) {
    if (!message->lost && !message->acknowledgement)
        gg_transport_count_loss(sim, message->arc);
    message->lost = true;
}

static void follow(gg_sim *sim, gg_message *message) {
    gg_arc *arc = &sim->arcs[message->arc];
    message->previous = NULL;
    message->next = arc->followed;
    if (arc->followed)
        arc->followed->previous = message;
    arc->followed = message;
}

static void end_flow(gg_sim *sim, gg_message *message) {
    if (!message->flow)
        return;
    g_clear_pointer(&message->flow, gg_activity_release);
    sim->activities--;
    gg_arc *arc = &sim->arcs[message->arc];
    arc->flow_count--;
    if (sim->network->kind != GG_LINKS)
        arc->free_s = fmin(arc->free_s, gg_now(sim) + arc->flow_count * arc->transmit_s);
}

static void unfollow(gg_sim *sim, gg_message *message) {
    end_flow(sim, message);
    gg_agenda_cancel(&sim->agenda, &message->event);
    *(message->previous ? &message->previous->next : &sim->arcs[message->arc].followed) = message->next;
    if (message->next)
        message->next->previous = message->previous;
}

static void forget(gg_sim *sim, gg_message *message) {
    unfollow(sim, message);
    gg_resend_release(sim, message);
    gg_message_free(sim, message);
}

static void schedule(gg_sim *sim, gg_message *message, gg_turn turn, gg_fire_function *fire, double time_s) {
    const uint64_t order = ((uint64_t)message->label.sequence & 0x7ffffff) << 8 |
                           ((uint64_t)message->attempt & 0x7f) << 1 | message->acknowledgement;
    gg_agenda_cancel(&sim->agenda, &message->event);
    message->event.fire = fire;
    message->event.rank = gg_rank(turn, (uint64_t)message->arc << 35 | order);
    gg_agenda_set(&sim->agenda, &message->event, time_s);
}

static void arrive(void *context, gg_event *event) {
    gg_sim *sim = context;
    gg_message *message = GG_OWNER(gg_message, event, event);
    unfollow(sim, message);
    message->arrival_s = gg_now(sim);
    if (!sim->network->resend || gg_resend_accept(sim, message))
        gg_inbox_post(sim, message);
}

static void leave_link(gg_sim *sim, gg_message *message, double time_s) {
    schedule(sim, message, GG_TURN_ARRIVAL, arrive, delayed(sim, message, time_s));
}

/* The flow should have ended by now. Nothing else happens until SimGrid confirms that, or is clearly later. */
static void await_flow(void *context, gg_event *event) {
    gg_sim *sim = context;
    gg_message *message = GG_OWNER(gg_message, event, event);
    if (message->overdue)
        return;
    message->overdue = true;
    gg_agenda_hold(&sim->agenda, message->predicted_s + precision_s(message->predicted_s));
    gg_agenda_set(&sim->agenda, event, message->predicted_s);
}

static void flow_ended(void *context, bool completed) {
    gg_message *message = context;
    gg_sim *sim = message->sim;
    const double time_s = gg_agenda_engine_s(&sim->agenda);
    end_flow(sim, message);
    if (!completed)
        lose(sim, message);
    if (message->lost)
        forget(sim, message);
    else
        leave_link(sim, message,
                   fabs(time_s - message->predicted_s) <= precision_s(time_s) ? message->predicted_s : time_s);
    gg_agenda_nudge(&sim->agenda);
}

static void pass_latency(void *context, gg_event *event) {
    (void)context;
    gg_flow_reshare(GG_OWNER(gg_message, event, event)->flow);
}

static void start_flow(void *context, gg_event *event) {
    gg_sim *sim = context;
    gg_message *message = GG_OWNER(gg_message, event, event);
    if (isfinite(message->predicted_s) && !message->lost)
        schedule(sim, message, GG_TURN_ARRIVAL, await_flow, message->predicted_s);
    else if (!sim->network->predictable && sim->arcs[message->arc].latency_s > 0)
        schedule(sim, message, GG_TURN_LINK, pass_latency, gg_now(sim) + sim->arcs[message->arc].latency_s);
    gg_agenda_start_flow(&sim->agenda, message->flow);
}

static void send_as_flow(gg_sim *sim, gg_message *message, double bytes, double start_s, double end_s) {
    gg_arc *arc = &sim->arcs[message->arc];
    gg_host *const *hosts = sim->network->hosts;
    follow(sim, message);
    message->predicted_s = sim->network->predictable ? end_s : INFINITY;
    message->overdue = false;
    message->flow = gg_flow_new(hosts[sim->model->topology.graph.in_from[message->arc]], hosts[arc->to], bytes,
                                flow_ended, message);
    sim->activities++;
    arc->flow_count++;
    /* Flows that overlap would share the link, so on a dedicated one each starts in its turn. */
    if (sim->network->kind == GG_LINKS && start_s > gg_now(sim))
        schedule(sim, message, GG_TURN_LINK, start_flow, start_s);
    else
        start_flow(sim, &message->event);
}

static inline void transmit(gg_sim *sim, gg_message *message) {
    const gg_network *network = sim->network;
    gg_arc *arc = &sim->arcs[message->arc];
    const double bytes = message->acknowledgement ? network->ack_bytes : network->message_bytes;
    const double start_s = arc->free_s > gg_now(sim) ? arc->free_s : gg_now(sim);
    arc->free_s =
        start_s + (message->acknowledgement ? arc->transmit_s * bytes / network->message_bytes : arc->transmit_s);
    const double end_s = arc->free_s + arc->latency_s;
    sim->counts.bytes += bytes;
    sim->counts.messages += !message->acknowledgement;
    if ((network->has_loss && is_lost_by_chance(sim, message)) || arc->outages > 0 || !sim->up[arc->to])
        lose(sim, message);

    if (!sim->follows && !message->lost) {
        message->arrival_s = delayed(sim, message, end_s);
        gg_inbox_post(sim, message);
    } else if (network->flows && !arc->route_down && !sim->peers[arc->to].host_down) {
        send_as_flow(sim, message, bytes, start_s, end_s);
    } else if (message->lost) {
        gg_resend_release(sim, message);
        gg_message_free(sim, message);
    } else {
        follow(sim, message);
        leave_link(sim, message, end_s);
    }
}

void gg_transport_transmit(gg_sim *sim, gg_message *message) {
    transmit(sim, message);
}

void gg_transport_send(gg_sim *sim, gg_message *message) {
    if (sim->network->resend)
        gg_resend_keep(sim, message);
    transmit(sim, message);
}

void gg_transport_cut(gg_sim *sim, int number, bool abort) {
    gg_arc *arc = &sim->arcs[number];
    gg_inbox_discard(sim, arc, false);
    for (gg_message *message = arc->followed, *next; message; message = next) {
        next = message->next;
        lose(sim, message);
        if (abort || !message->flow)
            forget(sim, message);
        else if (message->event.fire == await_flow)
            gg_agenda_cancel(&sim->agenda, &message->event);
    }
}

void gg_transport_close(gg_sim *sim) {
    g_ptr_array_set_size(sim->agenda.flows, 0);
    for (int number = 0; number < sim->model->topology.graph.arcs; number++) {
        gg_arc *arc = &sim->arcs[number];
        gg_inbox_discard(sim, arc, true);
        for (const gg_message *message = arc->inbox; message; message = message->next)
            sim->counts.in_flight++;
        for (gg_message *message = arc->followed; message; message = message->next) {
            sim->counts.in_flight += !message->lost && !message->acknowledgement;
            end_flow(sim, message);
        }
    }
}
