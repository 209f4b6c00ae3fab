/* What an edge between any two agents would cost, and from that a first guess at any overlay's speed. The guess only
 * chooses which overlays are worth simulating. */
#ifndef GG_DESIGN_TERRAIN_H
#define GG_DESIGN_TERRAIN_H

#include "graph/arcs.h"
#include "model/model.h"

/* An edge that an overlay could have. */
typedef struct gg_option {
    gg_pair ends;
    double wait_s;    /* its ends' mean compute time and its mean latency */
    double alone_s;   /* of one message on its slowest link */
    double use_s;     /* of one message on each link that it may share, summed over both directions */
    double delivered; /* the share of its messages that arrive */
    int link_count;
    const int *links; /* that it may share, in both directions */
} gg_option;

typedef struct gg_terrain {
    const gg_topology *complete; /* option k is its edge k */
    int agents, option_count, link_count;
    gg_option *options;
    double *transmit_s; /* per link: of one message */
    double compute_s;   /* of the slowest agent */
} gg_terrain;

/* The model must have the complete graph, and outlive the terrain. */
gg_terrain gg_terrain_of(const gg_model *complete, gg_arena *arena);

/* The links' loads under the edges that have been added so far. */
typedef struct gg_loads {
    const gg_terrain *terrain;
    /* 1 assumes that a link starts on its messages when the last has reached it, and 0 that it is never idle. */
    double lateness;
    double round_s;
    double *busy_s, *wait_s; /* per link: the time for all its messages, and the longest wait of their edges */
} gg_loads;

gg_loads gg_loads_new(const gg_terrain *terrain, double lateness, gg_arena *arena);
/* The time that a round would take on the option's own links, if it were added. */
double gg_loads_try(const gg_loads *loads, const gg_option *option);
void gg_loads_add(gg_loads *loads, const gg_option *option);

/* Logarithms of measures of an overlay, on which its time to the target mostly depends. */
typedef enum gg_trait {
    GG_TRAIT_ROUND,      /* the time of a round */
    GG_TRAIT_BUSY_ROUND, /* that without idle links, as a share of the first */
    GG_TRAIT_MEAN_EDGE,  /* the mean time of an edge, likewise */
    GG_TRAIT_WALK,       /* 1 / the spectral gap of a random walk */
    GG_TRAIT_METROPOLIS, /* 1 / that of Metropolis' weights */
    GG_TRAIT_MEAN_DEGREE,
    GG_TRAIT_HIGH_DEGREE, /* the largest degree over the mean */
    GG_TRAIT_LOW_DEGREE,  /* the mean degree over the least */
    GG_TRAITS
} gg_trait;

/* A connected, undirected graph on the agents. */
typedef struct gg_overlay {
    GArray *edges; /* of int: numbers of options, ascending */
    double traits[GG_TRAITS];
} gg_overlay;

/* Sorts the overlay's edges and works out its traits. */
void gg_overlay_measure(const gg_terrain *terrain, gg_overlay *overlay);

bool gg_overlay_equals(const gg_overlay *one, const gg_overlay *other);

#endif
