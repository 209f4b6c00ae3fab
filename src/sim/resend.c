/* network.on_loss: resend. A sender keeps each message until it is acknowledged, and sends it again after each silent
 * round trip. It gives up when it goes down, or judges the receiver dead. */
#include <math.h>

#include "sim/state.h"

static const double SHORTEST_PATIENCE_S = 1e-3;
/* So many attempts in vain suggest an outage and not chance: from then on the wait doubles, up to a limit. */
enum { PROMPT_ATTEMPTS = 16, MOST_DOUBLINGS = 10 };

struct gg_parcel {
    gg_event timer;
    gg_message *original; /* NULL once the sender is done with it */
    bool delivered;       /* so a further copy is a duplicate */
    double sent_s;
    int holders; /* the sender, and the copies and acknowledgements on their way */
    gg_parcel *next;
};

static double patience_s(const gg_sim *sim, int number) {
    if (!isnan(sim->network->resend_after_s))
        return sim->network->resend_after_s;
    const gg_network *network = sim->network;
    const gg_arc *there = &sim->arcs[number], *back = &sim->arcs[there->back];
    /* The acknowledgement may queue behind a message. */
    return fmax(SHORTEST_PATIENCE_S, 1.25 * (there->latency_s + there->transmit_s + back->latency_s +
                                             back->transmit_s * (1 + network->ack_bytes / network->message_bytes) +
                                             2 * gg_distribution_high(&network->delay)));
}

bool gg_resend_window_is_full(const gg_sim *sim, int arc) {
    const double spacing_s = fmax(sim->timing->shortest_compute_s, sim->arcs[arc].transmit_s);
    return sim->arcs[arc].unacknowledged > 16 + 4 * patience_s(sim, arc) / spacing_s;
}

static void let_go(gg_sim *sim, gg_parcel *parcel) {
    if (--parcel->holders == 0) {
        parcel->next = sim->spare_parcels;
        sim->spare_parcels = parcel;
    }
}

void gg_resend_release(gg_sim *sim, gg_message *message) {
    if (sim->network->resend)
        let_go(sim, message->parcel);
}

static void settle(gg_sim *sim, gg_parcel *parcel) {
    if (!parcel->original)
        return;
    sim->arcs[parcel->original->arc].unacknowledged--;
    gg_agenda_cancel(&sim->agenda, &parcel->timer);
    gg_message_free(sim, g_steal_pointer(&parcel->original));
    let_go(sim, parcel);
}

static gg_message *copy_of(gg_sim *sim, const gg_message *message) {
    gg_message *copy = gg_message_new(sim, message->arc, message->label);
    copy->attempt = message->attempt;
    memcpy(copy->payload, message->payload, sim->message_bytes - sizeof(gg_message));
    return copy;
}

/* The wait starts when the link has sent what is ahead. */
static void start_timer(gg_sim *sim, gg_parcel *parcel) {
    const int arc = parcel->original->arc;
    const double start_s = sim->network->kind == GG_LINKS ? fmax(sim->arcs[arc].free_s, gg_now(sim)) : gg_now(sim);
    const int doublings = CLAMP(parcel->original->attempt - PROMPT_ATTEMPTS, 0, MOST_DOUBLINGS);
    gg_agenda_set(&sim->agenda, &parcel->timer, start_s + ldexp(patience_s(sim, arc), doublings));
}

static void send_again(void *context, gg_event *event) {
    gg_sim *sim = context;
    gg_parcel *parcel = GG_OWNER(gg_parcel, timer, event);
    gg_message *original = parcel->original;
    const int back = sim->arcs[original->arc].back;
    const gg_peer *sender = &sim->peers[sim->arcs[back].to];
    gg_sim_count_idle_event(sim);
    if (sender->phase == GG_DOWN || sender->crashed_s > parcel->sent_s ||
        !sender->alive[back - sender->agent.first_arc]) {
        settle(sim, parcel);
        return;
    }
    start_timer(sim, parcel);
    if (gg_transport_queue_exceeds(sim, original->arc, GG_ANSWER_BACKLOG / 2))
        return;
    original->attempt++;
    gg_message *copy = copy_of(sim, original);
    copy->parcel = parcel;
    parcel->holders++;
    sim->counts.resent++;
    gg_transport_transmit(sim, copy);
}

void gg_resend_keep(gg_sim *sim, gg_message *message) {
    gg_parcel *parcel = sim->spare_parcels ? sim->spare_parcels : GG_ARENA_NEW(sim->arena, gg_parcel, 1);
    sim->spare_parcels = parcel->next;
    const uint64_t order = (uint64_t)message->arc << 34 | ((uint64_t)message->label.sequence & 0x3ffffffff);
    *parcel = (gg_parcel){.timer = {send_again, gg_rank(GG_TURN_RESEND, order)},
                          .original = copy_of(sim, message),
                          .sent_s = gg_now(sim),
                          .holders = 2};
    message->parcel = parcel;
    sim->arcs[message->arc].unacknowledged++;
    start_timer(sim, parcel);
}

bool gg_resend_accept(gg_sim *sim, gg_message *message) {
    gg_parcel *parcel = message->parcel;
    const bool is_news = !message->acknowledgement && !parcel->delivered;
    const int back = sim->arcs[message->arc].back;
    if (message->acknowledgement) {
        settle(sim, parcel);
    } else {
        parcel->delivered = true;
        sim->counts.delivered += !is_news;
        sim->counts.late += !is_news;
    }
    if (!message->acknowledgement && !gg_transport_queue_exceeds(sim, back, GG_ANSWER_BACKLOG)) {
        gg_message *answer = gg_message_new(sim, back, message->label);
        answer->acknowledgement = true;
        answer->attempt = message->attempt;
        answer->parcel = parcel;
        parcel->holders++;
        sim->counts.acknowledgements++;
        gg_transport_transmit(sim, answer);
    }
    let_go(sim, parcel);
    if (!is_news)
        gg_message_free(sim, message);
    return is_news;
}
