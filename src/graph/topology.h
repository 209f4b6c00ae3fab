/* The graph of one run: who talks to whom, and what its file says about the edges. */
#ifndef GG_GRAPH_TOPOLOGY_H
#define GG_GRAPH_TOPOLOGY_H

#include "base/catalog.h"
#include "base/setup.h"
#include "gossipgrid/algorithm.h"

typedef struct gg_changes gg_changes;

enum { GG_DEFAULT_AGENTS = 25 };

/* The network under an overlay. It can be asked only once the agents are counted and placed, and their messages sized.
 * So a topology is first built without asking, and built again if it turns out to await the underlay. */
typedef struct gg_underlay {
    bool is_ready;
    void *context;
    /* Row i, column j: the time that one vector takes from agent i to agent j on an idle network. NULL on bad input. */
    const double *(*delays_s)(void *context);
    /* Appends the gg_pair of agents that are neighbours on a map. It is NULL on other networks. */
    void (*add_neighbours)(void *context, GArray *pairs);
} gg_underlay;

/* For each quantity that a file has but that cannot be used, such as a bandwidth without a unit: the message that says
 * why. Its values are then NULL. Whoever would take them from the file must refuse the run with this message. */
typedef struct gg_file_faults {
    const char *latency, *bandwidth, *loss, *uplink, *downlink;
} gg_file_faults;

typedef struct gg_topology {
    const char *kind;
    gg_graph graph; /* connected (strongly, if directed), without loops or parallel arcs */

    int edges;            /* an undirected one counts once */
    const int *from, *to; /* per edge, in the order in which the user listed them */
    const int *arc_edge;  /* per arc */

    /* From a file; NULL otherwise. */
    const char *const *labels;
    const double *latitude, *longitude; /* per node, in degrees */
    /* Per edge, from attributes or coordinates: NaN where an edge has none, NULL where no edge has. */
    const double *latency_s, *bandwidth /* bytes per second */, *loss;
    const double *uplink, *downlink; /* Per node, likewise: the bytes per second of its own access link. */
    gg_file_faults faults;

    /* A graph that changes with time uses some of these arcs in each round. */
    const gg_changes *changes; /* NULL for a fixed graph */
    int longest_gap;           /* rounds within which every arc is all but sure to be used; 1 for a fixed graph */

    bool awaits_underlay; /* only the number of nodes is final: see gg_underlay */

    double connectivity; /* 0 until gg_topology_connectivity has found it */
    bool estimated;      /* the connectivity is not exact */
} gg_topology;

/* Adds the `topology` section: its shared keys (with `kind`), and each kind. */
void gg_topology_catalog(GArray *entries);

/* The kind of a section, which may be NULL, that names none. Edges or a file mean that graph, and never a ring. */
const char *gg_topology_implied_kind(const gg_node *section);

/* Binds the section and builds the graph. `default_agents` applies where neither key nor file gives the number.
 * `underlay` may be NULL. */
bool gg_topology_build(gg_setup *setup, int default_agents, const gg_underlay *underlay, gg_topology *topology);

/* Refuses a key that no kind of topology has. */
bool gg_topology_refuse_unknown(gg_setup *setup);

/* Agents 0, ..., agents - 1, each joined to a server, which is node `agents`. Edge i is agent i's. It replaces the
 * agents' `topology`, of which only their access links remain. */
void gg_topology_star(gg_arena *arena, int agents, gg_topology *topology);

/* Joins every pair of nodes. */
void gg_topology_complete(gg_arena *arena, int nodes, gg_topology *topology);

/* The arc from -> to, or -1. */
int gg_graph_arc(const gg_graph *graph, int from, int to);

/* See gg_team_connectivity. Near-linear in the edges on large graphs. */
double gg_topology_connectivity(gg_topology *topology);

/* For `check`: degrees, diameter, spectral gap. */
void gg_topology_describe(gg_topology *topology, gg_output *output);

/* The text of topology.graphml. Per-edge latency and bandwidth, which may be NULL, become attributes that
 * `topology.kind: file` reads back. */
void gg_topology_graphml(const gg_topology *topology, const double *latency_s, const double *bandwidth, GString *text);

#endif
