/* The observer that ends a run for which going on would not help. */
#ifndef GG_OBSERVE_STALL_H
#define GG_OBSERVE_STALL_H

#include "observe/target.h"

typedef struct gg_stall gg_stall;

/* Adds itself to the context's observers, after the target. */
gg_stall *gg_stall_new(gg_context *context, const gg_target *target);

/* Gives it the trace's rows, from which it reports `settled_away` and `improving`. */
void gg_stall_read_trace(gg_stall *stall, const GArray *rows);

#endif
