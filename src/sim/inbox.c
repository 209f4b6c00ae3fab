/* What an agent waits for, and what it takes in.
 *
 * A message may be posted before it arrives. The end of a wait is a function of arrival times alone, so it is the same
 * whether they become known early (the shortcut) or on arrival (flows). */
#include <math.h>

#include "sim/state.h"

static const double NOT_AWAITED = -1;

/* A later message satisfies a wait, unless the awaited one is sure to come. */
static inline bool satisfies(const gg_peer *peer, int64_t number) {
    return number == peer->needed || (number > peer->needed && !peer->sim->exact);
}

static inline void schedule_end(gg_peer *peer) {
    const double end_s = peer->missing == 0 && peer->latest_s < peer->deadline_s ? peer->latest_s : peer->deadline_s;
    if (end_s < INFINITY)
        gg_agenda_set(&peer->sim->agenda, &peer->event, end_s);
    else
        gg_agenda_cancel(&peer->sim->agenda, &peer->event);
}

static inline double ready_at(const gg_peer *peer, const gg_arc *arc) {
    if (arc->heard >= peer->needed && !peer->sim->exact)
        return NOT_AWAITED;
    for (const gg_message *message = arc->inbox; message; message = message->next)
        if (satisfies(peer, message->label.number))
            return message->arrival_s;
    return INFINITY;
}

void gg_inbox_plan(gg_peer *peer) {
    const gg_agent *agent = &peer->agent;
    const gg_sim *sim = peer->sim;
    gg_arc *arcs = &sim->arcs[agent->first_arc];
    int missing = 0;
    double latest_s = 0;
    if (peer->for_anyone) {
        latest_s = INFINITY;
        for (int slot = 0; slot < agent->in_degree; slot++)
            if (arcs[slot].inbox)
                latest_s = fmin(latest_s, arcs[slot].inbox->arrival_s);
    } else if (sim->timing->kind != GG_ASYNC) {
        const bool *awaited = sim->algorithm->traits & GG_REPLIES ? agent->send : agent->expected;
        for (int slot = 0; slot < agent->in_degree; slot++) {
            const double ready_s = awaited[slot] && agent->alive[slot] ? ready_at(peer, &arcs[slot]) : NOT_AWAITED;
            arcs[slot].ready_s = ready_s;
            missing += ready_s == INFINITY;
            latest_s = ready_s > latest_s && ready_s < INFINITY ? ready_s : latest_s;
        }
    }
    peer->missing = missing;
    peer->latest_s = latest_s;
    schedule_end(peer);
}

void gg_inbox_wait(gg_peer *peer) {
    const gg_sim *sim = peer->sim;
    /* An agent outwaits its server, whose answer may come only after a timeout of its own. */
    const double timeout_s = sim->timing->timeout_s * (sim->network->has_server && !peer->agent.is_server ? 2 : 1);
    peer->needed = peer->agent.is_server ? peer->next_number : peer->number - sim->timing->staleness;
    /* A server computes in no time, so it must always wait for someone. */
    peer->for_anyone = peer->agent.is_server &&
                       (sim->timing->kind != GG_SYNC || !memchr(peer->alive, true, (size_t)peer->agent.in_degree));
    peer->deadline_s = peer->for_anyone ? INFINITY : gg_now(sim) + timeout_s;
    peer->listening = sim->timing->kind != GG_ASYNC || peer->agent.is_server;
    peer->event.fire = gg_peer_end_wait;
    peer->event.rank = gg_rank(GG_TURN_WAIT, (uint64_t)peer->agent.id);
    gg_inbox_plan(peer);
}

static inline void offer(gg_peer *peer, gg_arc *arc, int64_t number, double arrival_s) {
    if (G_UNLIKELY(peer->for_anyone)) {
        peer->latest_s = fmin(peer->latest_s, arrival_s);
        schedule_end(peer);
    } else if (arrival_s < arc->ready_s && satisfies(peer, number)) {
        if (G_UNLIKELY(arc->ready_s < INFINITY)) { /* it overtakes the one that was counted on */
            gg_inbox_plan(peer);
            return;
        }
        arc->ready_s = arrival_s;
        peer->latest_s = arrival_s > peer->latest_s ? arrival_s : peer->latest_s;
        if (--peer->missing == 0)
            schedule_end(peer);
    }
}

static void set_alive(gg_peer *peer, int slot, bool alive) {
    peer->alive[slot] = alive;
    gg_recorder_log(peer->sim, alive ? "rejoin" : "suspect", peer->agent.id, peer->agent.in[slot]);
    if (peer->sim->algorithm->neighbour_changed)
        peer->sim->algorithm->neighbour_changed(&peer->agent, slot);
}

static inline void hear(gg_peer *peer, int slot, gg_arc *arc, const gg_message *message) {
    /* A restart has set the clock forward, past what waited in the inbox. */
    arc->heard_s = message->arrival_s > arc->heard_s ? message->arrival_s : arc->heard_s;
    if (G_UNLIKELY(!peer->alive[slot]) && peer->sim->timing->silence_s &&
        gg_now(peer->sim) - arc->heard_s <= peer->sim->timing->silence_s[message->arc])
        set_alive(peer, slot, true);
}

static inline void apply(gg_sim *sim, gg_peer *peer, int slot, gg_arc *arc, gg_message *message, bool too_late) {
    const bool overtaken = message->label.sequence < arc->used;
    sim->counts.delivered++;
    if (too_late || (overtaken && !(sim->algorithm->traits & GG_EVERY_MESSAGE))) {
        sim->counts.late++;
    } else {
        if (!overtaken) {
            arc->used = message->label.sequence;
            arc->stamp = message->label.stamp;
        }
        peer->fresh[slot] = true;
        if (sim->algorithm->receive)
            sim->algorithm->receive(&peer->agent, slot, message->payload);
    }
    gg_message_free(sim, message);
}

static void react(gg_sim *sim, gg_peer *peer, gg_arc *arc, gg_message *message) {
    const int slot = message->arc - peer->agent.first_arc;
    const gg_label label = message->label;
    hear(peer, slot, arc, message);
    peer->agent.replying = label.reply;
    peer->answering = label.number;
    apply(sim, peer, slot, arc, message, false);
    peer->agent.replying = false;
    if (!label.reply)
        return;
    arc->heard = MAX(arc->heard, label.number);
    if (peer->listening)
        offer(peer, arc, label.number, gg_now(sim));
}

void gg_inbox_post(gg_sim *sim, gg_message *message) {
    gg_arc *arc = &sim->arcs[message->arc];
    gg_peer *peer = &sim->peers[arc->to];
    if (G_UNLIKELY(sim->algorithm->traits & GG_REPLIES)) {
        react(sim, peer, arc, message);
        return;
    }
    gg_message **link = &arc->inbox;
    if (*link && arc->inbox_last->arrival_s <= message->arrival_s)
        link = &arc->inbox_last->next;
    while (*link && (*link)->arrival_s <= message->arrival_s)
        link = &(*link)->next;
    message->next = *link;
    *link = message;
    if (!message->next)
        arc->inbox_last = message;
    if (peer->listening)
        offer(peer, arc, message->label.number, message->arrival_s);
}

int64_t gg_inbox_collect(gg_peer *peer) {
    gg_sim *sim = peer->sim;
    const gg_agent *agent = &peer->agent;
    const gg_timing *timing = sim->timing;
    const double now = gg_now(sim);
    /* In a synchronous run a message waits until its receiver has sent its own of that round. */
    const int64_t current = agent->is_server ? peer->next_number : peer->number;
    const int64_t newest = timing->kind == GG_SYNC ? current : INT64_MAX, oldest = timing->discard_late ? current : 0;
    int64_t heard = 0, staleness_sum = 0, staleness_max = peer->staleness_max, counted = 0;
    peer->timeouts += peer->listening && (peer->missing > 0 || peer->latest_s > now);
    peer->listening = false;

    for (int slot = 0; slot < agent->in_degree; slot++) {
        gg_arc *arc = &sim->arcs[agent->first_arc + slot];
        gg_message **link = &arc->inbox, *message, *kept = NULL;
        while ((message = *link) && message->arrival_s <= now) {
            const int64_t number = message->label.number;
            arc->heard = MAX(arc->heard, number);
            hear(peer, slot, arc, message);
            if (number > newest) {
                kept = message;
                link = &message->next;
                continue;
            }
            if (!(*link = message->next))
                arc->inbox_last = kept;
            apply(sim, peer, slot, arc, message, number < oldest);
        }
        if (timing->silence_s && peer->alive[slot] && now - arc->heard_s > timing->silence_s[agent->first_arc + slot])
            set_alive(peer, slot, false);
        if (peer->alive[slot] && agent->expected[slot]) {
            const int64_t staleness = MAX(current - arc->stamp, 0);
            staleness_sum += staleness;
            staleness_max = MAX(staleness_max, staleness);
            counted++;
        }
        heard = MAX(heard, arc->heard);
    }
    peer->staleness_sum += staleness_sum;
    peer->staleness_count += counted;
    peer->staleness_max = staleness_max;
    return heard;
}

void gg_inbox_trim(gg_sim *sim, gg_arc *arc) {
    if (sim->timing->every_message || sim->algorithm->traits & GG_EVERY_MESSAGE)
        return;
    int arrived = 0;
    for (const gg_message *message = arc->inbox; message && message->arrival_s <= gg_now(sim); message = message->next)
        arrived++;
    for (gg_message *oldest; arrived > GG_INBOX_LENGTH && (oldest = arc->inbox); arrived--) {
        arc->inbox = oldest->next;
        sim->counts.delivered++;
        sim->counts.late++;
        gg_message_free(sim, oldest);
    }
}

/* Discards either the messages that have arrived, unread, or those that are still on their way, which are lost. */
void gg_inbox_discard(gg_sim *sim, gg_arc *arc, bool arrived) {
    arc->inbox_last = NULL;
    for (gg_message **link = &arc->inbox, *message; (message = *link);) {
        if ((message->arrival_s <= gg_now(sim)) != arrived) {
            arc->inbox_last = message;
            link = &message->next;
            continue;
        }
        *link = message->next;
        if (arrived)
            sim->counts.delivered++;
        else
            gg_transport_count_loss(sim, message->arc);
        gg_message_free(sim, message);
    }
}
