/* The observer of what faults have cost a run: who is left, and the error level that it holds while they go on. It ends
 * a run that has lost its quorum for good. */
#ifndef GG_OBSERVE_CHURN_H
#define GG_OBSERVE_CHURN_H

#include "observe/sampler.h"

/* Adds it to the context's observers. */
void gg_churn_observe(gg_context *context);

#endif
