/* Completing a network with what only SimGrid can tell: a platform's hosts, links and routes, and the flow model. */
#ifndef GG_SIMGRID_SURVEY_H
#define GG_SIMGRID_SURVEY_H

#include "network/network.h"

/* The engine that is asked. A process can have only one, and SimGrid aborts on some bad input. */
typedef enum gg_engine_use {
    GG_ENGINE_IN_CHILD, /* a forked child's, which leaves this process free to build further models */
    GG_ENGINE_OWN,      /* this process creates its one engine now, and will simulate on it without arguments */
    GG_ENGINE_CALLERS   /* the one that the caller made */
} gg_engine_use;

typedef struct gg_engine_choice {
    gg_engine_use use;
    /* Agent i runs on hosts[i % host_count]. With none, on the deployment's hosts, or else round-robin on all. */
    const char *const *hosts;
    int host_count;
} gg_engine_choice;

/* Places the nodes, routes the arcs, and reads the flow model. The network keeps plain copies, from the arena. */
bool gg_simgrid_survey(gg_network *network, gg_engine_choice engine, gg_arena *arena, gg_error *error);

/* Whether SimGrid takes these command-line options with the network. It tries them in a forked child. */
bool gg_simgrid_try_arguments(const gg_network *network, const char *const *arguments, gg_error *error);

#endif
