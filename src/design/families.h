/* The families of topologies from which a design starts, and against which it is ranked. */
#ifndef GG_DESIGN_FAMILIES_H
#define GG_DESIGN_FAMILIES_H

#include "design/judge.h"

/* Runs every family on one seed. Returns those that the scenario allows, the soonest first, in the judge's arena; NULL
 * on failure, or if none reaches the target. */
GPtrArray *gg_families_try(gg_judge *judge, int seed);

/* How many there are before any is refused. */
int gg_families_count(void);

/* The topology section of a list of edges, which are numbers of the terrain's options. */
const char *gg_edges_section(const gg_judge *judge, const GArray *edges);

#endif
