#include "engine/outbox.h"

#include <math.h>

struct gg_outbox {
    gg_context *context;
    const gg_model *model;
    gg_inboxes *inboxes;
    gg_transport *transport;
    bool is_same_for_all;  /* one stored message serves all recipients of a step */
    bool compresses;       /* the algorithm leaves that to us */
    int64_t *sequences;    /* beside the graph's out_arc: the messages sent on that arc */
    int64_t *sent_numbers; /* per node: the number of its latest step that has sent */
    gg_message **dispatch; /* room for the most recipients of any node */
};

static inline int place_of(const gg_outbox *self, const gg_agent *agent, int slot) {
    return (int)(agent->out - self->model->topology.graph.out_to) + slot;
}

static inline int arc_of(const gg_outbox *self, const gg_agent *agent, int slot) {
    return self->model->topology.graph.out_arc[place_of(self, agent, slot)];
}

/* Asynchronous agents have no common count, so there staleness counts from the receiver's step at this moment. */
static inline gg_label next_label(gg_outbox *self, const gg_agent *agent, int slot, int64_t number) {
    const int64_t sequence = ++self->sequences[place_of(self, agent, slot)];
    if (G_UNLIKELY(sequence % GG_INBOX_LENGTH == 0))
        gg_inboxes_trim(self->inboxes, arc_of(self, agent, slot));
    const bool is_async = self->model->timing.kind == GG_ASYNC;
    return (gg_label){sequence, number, is_async ? self->sent_numbers[agent->out[slot]] : number};
}

/* Every message's numbers pass through here on their way out. */
static inline gg_message *write_message(gg_outbox *self, gg_member *member, int slot, gg_label label) {
    const gg_model *model = self->model;
    gg_agent *agent = &member->agent;
    gg_message *message = gg_message_new(&self->context->pool, arc_of(self, agent, slot), label);
    if (model->algorithm->write)
        model->algorithm->write(agent, slot, message->numbers);
    else
        memcpy(message->numbers, agent->x, (size_t)agent->size * sizeof(double));
    for (int at = 0; self->compresses && at + agent->size <= model->layout.message; at += agent->size)
        gg_member_compress(member, at, message->numbers + at);
    return message;
}

static void dispatch(gg_outbox *self, int node, gg_message *const *messages, int count, double bytes) {
    gg_context *context = self->context;
    context->traffic.messages += (uint64_t)count;
    context->traffic.bytes += count * bytes;
    GG_NOTIFY(&context->observers, sent, node, count, bytes);
    gg_transport_send(self->transport,
                      &(gg_dispatch){messages, count, bytes, .is_full = bytes == self->model->network.message_bytes});
}

/* A notice has no bytes, so it arrives one latency after what is ahead of it has left. */
static void notify(gg_outbox *self, const gg_agent *agent, int slot, int64_t number) {
    const int arc = arc_of(self, agent, slot);
    if (self->context->arc_state[arc] != GG_ARC_UP)
        return;
    gg_message *notice = gg_message_share(&self->context->pool, NULL, arc, next_label(self, agent, slot, number));
    notice->is_notice = true;
    notice->arrival_s = gg_transport_estimate_start_s(self->transport, arc) + self->model->network.latency_s[arc];
    gg_inboxes_post_notice(self->inboxes, notice);
}

void gg_outbox_send(gg_outbox *self, gg_member *member, int64_t number) {
    gg_agent *agent = &member->agent;
    const gg_step_plan *plan = &member->plan;
    gg_message **messages = self->dispatch;
    int count = 0;
    self->sent_numbers[agent->id] = number;
    for (int slot = 0; slot < agent->out_degree; slot++) {
        if (!agent->send[slot]) {
            if (plan->notifies && member->due[slot])
                notify(self, agent, slot, number);
            continue;
        }
        const int64_t own_or_theirs = plan->answers ? gg_inboxes_heard(self->inboxes, agent->first_arc + slot) : number;
        const gg_label label = next_label(self, agent, slot, own_or_theirs);
        messages[count] = self->is_same_for_all && count > 0
                              ? gg_message_share(&self->context->pool, messages[0], arc_of(self, agent, slot), label)
                              : write_message(self, member, slot, label);
        count++;
    }
    if (count > 0)
        dispatch(self, agent->id, messages, count, plan->bytes);
}

void gg_outbox_skip_backlogged(gg_outbox *self, gg_member *member) {
    gg_agent *agent = &member->agent;
    if (self->model->timing.awaits_every_message)
        return;
    for (int slot = 0; slot < agent->out_degree; slot++) {
        if (!self->model->topology.changes)
            member->due[slot] = true;
        if (agent->send[slot] &&
            gg_transport_is_backlogged(self->transport, arc_of(self, agent, slot), GG_BACKLOG_ROUND)) {
            agent->send[slot] = member->due[slot] = false;
            self->context->traffic.skipped++;
        }
    }
}

void gg_agent_reply(gg_agent *agent, int slot) {
    gg_member *member = gg_member_of(agent);
    gg_outbox *self = member->outbox;
    if (!self->model->timing.awaits_every_message &&
        gg_transport_is_backlogged(self->transport, arc_of(self, agent, slot), GG_BACKLOG_ANSWER)) {
        self->context->traffic.skipped++;
        return;
    }
    const bool was_replying = agent->replying;
    agent->replying = true;
    gg_message *reply = write_message(self, member, slot, next_label(self, agent, slot, member->incoming_number));
    reply->is_reply = true;
    agent->replying = was_replying;
    dispatch(self, agent->id, &reply, 1, self->model->network.message_bytes);
}

gg_outbox *gg_outbox_new(gg_context *context, gg_member *members, gg_inboxes *inboxes, gg_transport *transport) {
    const gg_model *model = context->model;
    const gg_algorithm *algorithm = model->algorithm;
    const gg_graph *graph = &model->topology.graph;
    gg_outbox *self = GG_ARENA_NEW(context->arena, gg_outbox, 1);
    int most_recipients = 0;
    for (int node = 0; node < graph->nodes; node++) {
        members[node].outbox = self;
        most_recipients = MAX(most_recipients, members[node].agent.out_degree);
    }
    *self = (gg_outbox){.context = context,
                        .model = model,
                        .inboxes = inboxes,
                        .transport = transport,
                        .is_same_for_all = !algorithm->write || algorithm->traits & GG_SAME_MESSAGE,
                        .compresses = model->compression.active && !(algorithm->traits & GG_COMPRESSES),
                        .sequences = GG_ARENA_NEW(context->arena, int64_t, graph->arcs),
                        .sent_numbers = GG_ARENA_NEW(context->arena, int64_t, graph->nodes),
                        .dispatch = GG_ARENA_NEW(context->arena, gg_message *, most_recipients)};
    return self;
}
