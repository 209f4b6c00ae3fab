/* Running an engine straight from its queue, without SimGrid. A process can do that any number of times, which suits
 * pilot runs and tests. */
#ifndef GG_RUN_DIRECT_H
#define GG_RUN_DIRECT_H

#include "engine/engine.h"

/* Starts the engine, fires its events until it stops, and closes it. Add observers first.
 *
 * On dedicated links the times are exactly those of gg_simulate. Elsewhere they are an estimate: every arc has its fair
 * share of the links to itself, and a platform's hosts and profiles play no part. */
void gg_run_directly(gg_engine *engine);

#endif
