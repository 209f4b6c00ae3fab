#include "engine/liveness.h"

#include <math.h>

struct gg_liveness {
    gg_context *context;
    const double *silence_s; /* per arc: the longest that is borne */
    double *heard_s;         /* per arc */
};

gg_liveness *gg_liveness_new(gg_context *context) {
    const gg_model *model = context->model;
    if (!model->timing.silence_s)
        return NULL;
    gg_liveness *liveness = GG_ARENA_NEW(context->arena, gg_liveness, 1);
    *liveness = (gg_liveness){context, model->timing.silence_s,
                              GG_ARENA_NEW(context->arena, double, model->topology.graph.arcs)};
    return liveness;
}

static void set_alive(const gg_liveness *liveness, gg_member *member, int slot, bool alive) {
    gg_agent *agent = &member->agent;
    const gg_algorithm *algorithm = liveness->context->model->algorithm;
    member->alive[slot] = alive;
    GG_NOTIFY(&liveness->context->observers, incident, alive ? GG_REJOIN : GG_SUSPECT, agent->id, agent->in[slot]);
    if (algorithm->neighbour_changed)
        algorithm->neighbour_changed(agent, slot);
}

static bool is_silent(const gg_liveness *liveness, int arc) {
    return gg_context_now_s(liveness->context) - liveness->heard_s[arc] > liveness->silence_s[arc];
}

void gg_liveness_hear(gg_liveness *liveness, gg_member *member, int slot, double arrival_s) {
    const int arc = member->agent.first_arc + slot;
    /* A restart may have set this forward, past the messages that waited in the inbox. */
    liveness->heard_s[arc] = MAX(liveness->heard_s[arc], arrival_s);
    if (G_UNLIKELY(!member->alive[slot]) && !is_silent(liveness, arc))
        set_alive(liveness, member, slot, true);
}

void gg_liveness_judge(gg_liveness *liveness, gg_member *member, int slot) {
    const int arc = member->agent.first_arc + slot;
    if (!member->alive[slot] || !is_silent(liveness, arc))
        return;
    /* An automatic limit is ours and not the user's, so it may raise no false alarm. */
    if (isnan(liveness->context->model->timing.given_dead_after_s) && !gg_context_is_cut(liveness->context, arc))
        return;
    liveness->context->is_disrupted = true;
    set_alive(liveness, member, slot, false);
}

void gg_liveness_restart(gg_liveness *liveness, const gg_member *member) {
    for (int slot = 0; slot < member->agent.in_degree; slot++)
        liveness->heard_s[member->agent.first_arc + slot] = gg_context_now_s(liveness->context);
}
