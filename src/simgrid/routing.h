/* Asking a live engine where the nodes run and which links their messages take. */
#ifndef GG_SIMGRID_ROUTING_H
#define GG_SIMGRID_ROUTING_H

#include "simgrid/survey.h"

/* The answer can cross between processes. In order: per node its host's name, speed and cores; per link its name,
 * bandwidth, latency, and whether it is a fat pipe; the `start` and `links` of the routes, and of the routes back; and
 * per arc its latency. */
#define GG_ROUTING_TYPE "(a(aydi)a(ayddb)aiaiaiaiad)"

/* Returns a floating reference, or NULL on bad input. */
GVariant *gg_routing_find(const gg_network *network, gg_engine_choice engine, gg_error *error);

#endif
