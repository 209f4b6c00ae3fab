/* The observer behind `stop.rounds: auto`. It lets a run with a target go on for as long as that is within reach. */
#ifndef GG_OBSERVE_LIMIT_H
#define GG_OBSERVE_LIMIT_H

#include "observe/target.h"

/* Adds it to the context's observers, after the target, if the run has no limit of the user's. */
void gg_limit_observe(gg_context *context, const gg_target *target);

#endif
