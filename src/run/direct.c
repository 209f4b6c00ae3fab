#include "run/direct.h"

#include "transport/dedicated.h"

void gg_run_directly(gg_engine *engine) {
    gg_context *context = gg_engine_context(engine);
    const gg_transport_context carrying = gg_engine_transport_context(engine);
    gg_engine_start(engine, (gg_engine_parts){.carrier = gg_dedicated_new(&carrying)});
    while (!context->ending.is_stopped && context->queue.count > 0)
        gg_event_fire(gg_queue_pop(&context->queue));
    if (!context->ending.is_stopped)
        gg_engine_stop_stuck(engine);
    gg_engine_close(engine);
}
