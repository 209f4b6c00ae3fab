/* The observer that keeps events.csv. */
#ifndef GG_OBSERVE_INCIDENTS_H
#define GG_OBSERVE_INCIDENTS_H

#include "engine/context.h"

/* Adds it to the context's observers. */
void gg_incidents_observe(gg_context *context);

#endif
