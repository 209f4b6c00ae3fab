/* What all parts of a run can see, observers included. Each part keeps the rest to itself. */
#ifndef GG_ENGINE_CONTEXT_H
#define GG_ENGINE_CONTEXT_H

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

    const double **points; /* per agent: its estimate */

    /* Only outages.c changes these. */
    bool *is_up;         /* per node */
    int agents_up;       /* a server is no agent */
    uint8_t *arc_state;  /* of gg_arc_state */
    bool is_script_over; /* the last scripted fault event is past */

    gg_observers observers;
} gg_context;

static inline double gg_context_now_s(const gg_context *context) {
    return context->queue.now_s;
}

#endif
