/* How a run ends. */
#ifndef GG_ENGINE_ENDING_H
#define GG_ENGINE_ENDING_H

#include <stdbool.h>

typedef enum gg_status { GG_RUNNING, GG_CONVERGED, GG_LIMIT, GG_DIVERGED, GG_STALLED, GG_FAILED } gg_status;

typedef struct gg_ending {
    bool is_stopped;
    gg_status status;
    const char *advice;   /* what to change, or the cause of a failure; may be NULL */
    bool is_from_outside; /* the caller's own engine stopped before the run had ended */
} gg_ending;

/* Stops the run once the event under way is over. The first reason stays. */
static inline void gg_ending_stop(gg_ending *ending, gg_status status, const char *advice) {
    if (!ending->is_stopped)
        *ending = (gg_ending){true, status, advice};
}

#endif
