/* What all parts of a run can see, observers included. Each part keeps the rest to itself. */
#ifndef GG_ENGINE_CONTEXT_H
#define GG_ENGINE_CONTEXT_H

#include "engine/critical.h"
#include "engine/ending.h"
#include "engine/observer.h"
#include "model/model.h"
#include "transport/transport.h"

typedef struct gg_context {
    const gg_model *model;
    gg_arena *arena; /* lives as long as the run */
    gg_queue queue;
    gg_ending ending;
    gg_traffic traffic;
    gg_message_pool pool;
    gg_critical_paths paths;

    const double **points; /* per agent: its estimate */

    int64_t *sent_numbers; /* per node: the number of its latest step that has sent */

    /* Something has gone missing in silence, a wait has timed out, or an agent was judged dead. Until then every agent
     * gets every message that it waits for, so the rules for agents that fall behind or run ahead do not apply. */
    bool is_disrupted;

    /* Only outages.c changes these. */
    bool *is_up;       /* per node */
    int agents_up;     /* a server is no agent */
    bool *is_measured; /* per node: up and honest */
    int agents_measured;
    bool *is_present; /* per node: up, or to be repaired */
    int agents_present;
    uint8_t *arc_state;  /* of gg_arc_state */
    bool is_script_over; /* the last scripted fault event is past */

    struct gg_leader *leader;       /* NULL unless a server leads */
    struct gg_attackers *attackers; /* NULL where every agent is honest */

    gg_observers observers;
} gg_context;

/* Whether nothing can travel along the arc, or its sender is down. */
static inline bool gg_context_is_cut(const gg_context *context, int arc) {
    return context->arc_state[arc] != GG_ARC_UP || !context->is_up[context->model->topology.graph.in_from[arc]];
}

/* Whether a sender may outpace its receivers, so that queues and inboxes need a bound. */
static inline bool gg_context_can_outpace(const gg_context *context) {
    return context->model->timing.kind == GG_ASYNC || context->is_disrupted;
}

static inline double gg_context_now_s(const gg_context *context) {
    return context->queue.now_s;
}

#endif
