/* The observer that keeps trace.csv. */
#ifndef GG_OBSERVE_TRACE_H
#define GG_OBSERVE_TRACE_H

#include "observe/target.h"

/* Is told of each row as it is added. `progress` estimates the share of the run that is done. */
typedef struct gg_row_listener {
    void (*on_row)(void *context, const gg_sample *sample, double progress); /* may be NULL */
    void *context;
} gg_row_listener;

/* Adds itself to the context's observers, after those that can stop the run. Returns its rows, of gg_sample. */
const GArray *gg_trace_new(gg_context *context, const gg_target *target, gg_row_listener listener);

#endif
