/* Computations on a platform's hosts, timed as SimGrid's CPU model times them: each uses one core at most, and those on
 * a host share its cores equally. */
#ifndef GG_SHARING_CORES_H
#define GG_SHARING_CORES_H

#include "clock/processors.h"
#include "network/network.h"

gg_processors *gg_cores_new(gg_arena *arena, const gg_network *network, gg_queue *queue);

/* From now on the node's host has this speed per core, in flop/s. The platform must have a speed profile. */
void gg_cores_set_speed(gg_processors *processors, int node, double speed);

#endif
