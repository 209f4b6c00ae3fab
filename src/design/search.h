/* The search for a fast overlay, and its confirmation. docs/design.md describes the method for users. */
#ifndef GG_DESIGN_SEARCH_H
#define GG_DESIGN_SEARCH_H

#include "design/standing.h"

/* The confirmation has the scenario's own seed and those after it. The search has seeds far beyond them. */
enum { GG_CONFIRMING_SEEDS = 10, GG_FIRST_SEARCH_SEED = 1000000 };

/* The confirmation cuts a family off at this many times the time of the search's winner. */
enum { GG_CONFIRMING_CUT = 10 };

typedef struct gg_finding {
    gg_candidate *design;      /* the best that the search made; NULL if it made none */
    gg_candidate *best_family; /* on the confirming seeds */
    GPtrArray *families;       /* each was run on one or more of those seeds */
} gg_finding;

/* Spends about `budget` runs, besides those of the families and the confirmation. */
bool gg_design_search(gg_judge *judge, int budget, uint64_t seed, gg_finding *finding);

#endif
