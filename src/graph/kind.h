/* What the kinds of topology share. */
#ifndef GG_GRAPH_KIND_H
#define GG_GRAPH_KIND_H

#include "graph/arcs.h"

/* The keys of all kinds. Each kind binds its own. */
typedef struct gg_graph_settings {
    const char *kind, *among, *path;
    int64_t agents, seed, columns, degree, attach, bridge;
    double probability, rewire, radius, budget;
    bool directed, round_trip;
    const gg_node *edges, *graphs, *attributes;
    int format, component, unit, header, match, exchange;
} gg_graph_settings;

#define GG_DIRECTED_KEY \
    GG_KEY(gg_graph_settings, directed, BOOL, "false", "Whether each edge carries messages one way only.")

/* One graph under construction. */
typedef struct gg_draft {
    gg_setup *setup;
    gg_graph_settings settings;
    int nodes; /* `agents` or its default, which a list or a file replaces */
    gg_topology *topology;
    const gg_underlay *underlay; /* may be NULL */
} gg_draft;

typedef struct gg_graph_kind {
    const char *name, *summary;
    const gg_key *keys;
    bool (*build)(gg_draft *draft); /* fills in the topology */
    bool random;
} gg_graph_kind;

/* Each ends with {0}. */
extern const gg_graph_kind gg_fixed_kinds[], gg_random_kinds[], gg_listed_kinds[], gg_overlay_kinds[],
    gg_changing_kinds[];

/* Binds and builds the kind that `key` names. With `fixed_only`, kinds that change with time are unknown. */
bool gg_draft_build(gg_draft *draft, const char *key, const char *fallback, bool fixed_only);

/* Refuses a graph of more edges than the limit. */
bool gg_draft_fits(gg_draft *draft, double edges);

/* Makes `pairs` the topology. Returns true. */
bool gg_draft_assemble(gg_draft *draft, bool directed, const GArray *pairs);

/* Adds the pairs of the exponential graph that lie `hop` apart. */
void gg_pairs_add_shift(GArray *pairs, int nodes, int hop);

/* Appends a list such as [[0, 1], [1, 2]]. Unless `agents` is given, draft->nodes grows to hold them. */
bool gg_draft_read_pairs(gg_draft *draft, const gg_node *list, GArray *pairs);

/* Refuses the assembled topology, pointing at `key`, unless it is connected. */
bool gg_draft_require_connected(gg_draft *draft, const char *key, const char *advice);

/* Makes a periodic graph, whose phase k is the pairs from ends[k - 1] up to ends[k]. */
bool gg_draft_assemble_phases(gg_draft *draft, bool directed, const GArray *pairs, const guint *ends, int period);

/* Whether the underlay cannot be asked yet. The topology then gets a stand-in graph. */
bool gg_draft_awaits_underlay(gg_draft *draft);
/* The matrix of the pairs' delays, each the mean of its two directions; release it with g_free. NULL on bad input. */
double *gg_draft_mean_delays(gg_draft *draft);

bool gg_draft_build_matcha(gg_draft *draft);

extern const gg_key gg_file_keys[];
bool gg_draft_read_file(gg_draft *draft);

#endif
