/* Overlays that may be fast. Each fixes a time for a round, and packs into it the edges that connect the agents best.
 */
#ifndef GG_DESIGN_PROPOSE_H
#define GG_DESIGN_PROPOSE_H

#include "design/terrain.h"

typedef struct gg_proposal {
    const gg_overlay *model; /* its round time is the one to begin with */
    bool is_variation;       /* most of the model's edges are kept too */
    int most_degree;
} gg_proposal;

/* Appends random edges to the empty overlay, and measures it. False if they leave the agents in several parts. */
bool gg_overlay_propose(const gg_terrain *terrain, gg_proposal wish, gg_random *random, gg_overlay *overlay);

#endif
