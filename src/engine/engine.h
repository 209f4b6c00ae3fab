/* One run's nodes, wired together. The engine only schedules events on its queue: its caller fires them, with SimGrid
 * or without. */
#ifndef GG_ENGINE_ENGINE_H
#define GG_ENGINE_ENGINE_H

#include "engine/outages.h"

typedef struct gg_engine gg_engine;

/* Puts every agent at its start. Add observers to the context before gg_engine_start. */
gg_engine *gg_engine_new(const gg_model *model);
void gg_engine_free(gg_engine *engine);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gg_engine, gg_engine_free)

gg_context *gg_engine_context(gg_engine *engine);

/* What to make the carrier with. */
gg_transport_context gg_engine_transport_context(gg_engine *engine);

typedef struct gg_engine_parts {
    gg_transport *carrier;      /* the engine wraps it in the layers that the model asks for */
    bool carrier_needs_holding; /* it hands messages back at moments when no algorithm may run */
    gg_processors *processors;  /* NULL where a computation takes just its own time */
} gg_engine_parts;

/* Schedules the first steps, the faults and the time limit. */
void gg_engine_start(gg_engine *engine, gg_engine_parts parts);

/* For reporting a platform's failures. */
gg_outages *gg_engine_outages(const gg_engine *engine);

/* Stops a run that has no event left, and says why. */
void gg_engine_stop_stuck(gg_engine *engine);

/* After the run has stopped: ends all transfers and computations, and completes the counts. */
void gg_engine_close(gg_engine *engine);

/* See gg_stepper_prefetch. */
void gg_engine_prefetch(const gg_engine *engine, const gg_event *event, bool is_next);

#endif
