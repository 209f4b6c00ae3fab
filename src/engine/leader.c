#include "engine/leader.h"

/* The server is the last node, and its slot i is agent i. */
typedef struct gg_leader {
    gg_context *context;
    const gg_agent *server;
    gg_inboxes *inboxes;
    gg_stepper *stepper;
    double *published;
    int64_t rounds;
    int64_t *asked; /* per client: the number of the server's latest step that sent to it */
} gg_leader;

static gg_leader *leader_of(const gg_agent *agent) {
    return gg_member_of(agent)->context->leader;
}

static void note_questions(void *context, int node, int count, double bytes) {
    (void)count, (void)bytes;
    const gg_leader *self = context;
    for (int slot = 0; node == self->server->id && slot < self->server->out_degree; slot++)
        if (self->server->send[slot])
            self->asked[slot] = self->context->sent_numbers[node];
}

void gg_leader_start(gg_context *context, gg_member *members, gg_inboxes *inboxes, gg_stepper *stepper) {
    const gg_model *model = context->model;
    gg_leader *self = context->leader = GG_ARENA_NEW(context->arena, gg_leader, 1);
    *self = (gg_leader){.context = context,
                        .server = &members[model->agents].agent,
                        .inboxes = inboxes,
                        .stepper = stepper,
                        .published = GG_ARENA_NEW(context->arena, double, gg_padded(model->problem.size) + GG_PADDING),
                        .asked = GG_ARENA_NEW(context->arena, int64_t, model->agents)};
    memcpy(self->published, model->problem.start, (size_t)model->problem.size * sizeof(double));
    for (int i = 0; i < model->agents; i++)
        context->points[i] = self->published;
    gg_observers_add(&context->observers, (gg_observer){.sent = note_questions}, self);
}

void gg_server_publish(gg_agent *server) {
    gg_leader *self = leader_of(server);
    gg_context *context = self->context;
    if (context->ending.is_stopped)
        return;
    memcpy(self->published, server->x, (size_t)server->size * sizeof(double));
    gg_stepper_note_progress(self->stepper);
    for (int i = 0; i < context->model->agents; i++)
        GG_NOTIFY(&context->observers, computed, i);
    if (++self->rounds == context->model->stop.rounds)
        gg_ending_stop(&context->ending, GG_LIMIT, NULL);
}

void gg_server_follow_round(gg_agent *client) {
    client->round = leader_of(client)->rounds + 1;
}

bool gg_server_reaches(const gg_agent *server, int slot) {
    return !gg_context_is_cut(gg_member_of(server)->context, server->first_arc + slot);
}

bool gg_server_awaits(const gg_agent *server, int slot) {
    const gg_leader *self = leader_of(server);
    return gg_inboxes_can_come(self->inboxes, server->first_arc + slot, self->asked[slot]);
}

bool gg_server_is_late(const gg_agent *server) {
    const gg_member *member = gg_member_of(server);
    return member->incoming_number < member->context->sent_numbers[server->id];
}
