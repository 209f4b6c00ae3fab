/* A network's hosts and links inside SimGrid's engine, of which a process can have only one. */
#ifndef GG_SIMGRID_WORLD_H
#define GG_SIMGRID_WORLD_H

#include "network/network.h"
#include "simgrid/shim.h"

/* Creates the engine, and loads the network's platform or generates its hosts and links. `arguments` are SimGrid's
 * --cfg= and --log= options, NULL-terminated, or NULL. A second call for the same network does nothing. */
bool gg_world_load(const gg_network *network, const char *const *arguments, gg_error *error);

/* Whether SimGrid's flows carry the messages. They do whenever SimGrid traces or has a plug-in, since it sees
 * nothing else. */
bool gg_world_uses_flows(const gg_network *network, const char *const *arguments);

/* Whether the engine's network model is ours: CM02, without factors, cross traffic or a TCP window. */
bool gg_world_model_is_plain(void);

typedef struct gg_world gg_world;

/* Finds the hosts of a placed network in the engine, whether we loaded it or the caller did. */
gg_world *gg_world_new(gg_arena *arena, const gg_network *network);

gg_host *gg_world_host(const gg_world *world, int node);

#endif
