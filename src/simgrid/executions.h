/* Computations as SimGrid's executions, which share their host's cores and follow its speed. */
#ifndef GG_SIMGRID_EXECUTIONS_H
#define GG_SIMGRID_EXECUTIONS_H

#include "clock/processors.h"
#include "simgrid/bridge.h"

/* The bridge must be in lockstep with SimGrid. */
gg_processors *gg_executions_new(gg_arena *arena, int nodes, const gg_world *world, gg_bridge *bridge, gg_queue *queue);

#endif
