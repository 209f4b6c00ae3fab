/* Graphs that follow from the number of agents. */
#include <math.h>

#include "base/limits.h"
#include "graph/kind.h"
#include "graph/library.h"

static bool generate(gg_draft *draft, gg_recipe recipe) {
    g_autoptr(GArray) pairs = gg_pairs_new();
    recipe.nodes = draft->nodes;
    return (draft->nodes == 1 || gg_library_generate(recipe, pairs, draft->setup->binding->error)) &&
           gg_draft_assemble(draft, recipe.directed, pairs);
}

static bool build_complete(gg_draft *draft) {
    return gg_draft_fits(draft, 0.5 * draft->nodes * (draft->nodes - 1)) &&
           generate(draft, (gg_recipe){GG_FAMILY_COMPLETE});
}

static bool build_ring(gg_draft *draft) {
    return generate(draft, (gg_recipe){GG_FAMILY_RING});
}

static bool build_cycle(gg_draft *draft) {
    return generate(draft, (gg_recipe){GG_FAMILY_RING, .directed = true});
}

static bool build_path(gg_draft *draft) {
    return generate(draft, (gg_recipe){GG_FAMILY_PATH});
}

static bool build_star(gg_draft *draft) {
    return generate(draft, (gg_recipe){GG_FAMILY_STAR});
}

static bool build_grid(gg_draft *draft) {
    int n = draft->nodes;
    int columns = draft->settings.columns == GG_INT_AUTO ? (int)ceil(sqrt(n)) : (int)draft->settings.columns;
    g_autoptr(GArray) pairs = gg_pairs_new();
    for (int i = 0; i < n; i++) {
        if ((i + 1) % columns != 0 && i + 1 < n)
            gg_pairs_add(pairs, i, i + 1);
        if (i + columns < n)
            gg_pairs_add(pairs, i, i + columns);
    }
    return gg_draft_assemble(draft, false, pairs);
}

static bool build_torus(gg_draft *draft) {
    int n = draft->nodes, columns = (int)ceil(sqrt(n));
    if (draft->settings.columns != GG_INT_AUTO) {
        columns = (int)draft->settings.columns;
        if (n % columns != 0)
            return gg_setup_reject(draft->setup, "columns",
                                   "a torus needs full rows, but %d columns do not divide %d agents", columns, n);
    }
    while (n % columns != 0)
        columns++;
    if (columns == n && n > 3)
        gg_setup_note(draft->setup, "the torus of %d agents has a single row, so it is a ring", n);
    return generate(draft, (gg_recipe){GG_FAMILY_TORUS, .count = columns});
}

static bool build_hypercube(gg_draft *draft) {
    int n = draft->nodes;
    if (!gg_draft_fits(draft, 0.5 * n * log2(n)))
        return false;
    if (n & (n - 1))
        gg_setup_note(draft->setup, "%d agents are not a power of two, so the hypercube lacks its last corners", n);
    g_autoptr(GArray) pairs = gg_pairs_new();
    for (int i = 0; i < n; i++)
        for (int bit = 1; i + bit < n; bit *= 2)
            if (!(i & bit))
                gg_pairs_add(pairs, i, i + bit);
    return gg_draft_assemble(draft, false, pairs);
}

void gg_pairs_add_shift(GArray *pairs, int nodes, int hop) {
    for (int i = 0; i < nodes; i++)
        gg_pairs_add(pairs, i, (i + hop) % nodes);
}

static bool build_exponential(gg_draft *draft) {
    if (!gg_draft_fits(draft, draft->nodes * ceil(log2(draft->nodes))))
        return false;
    g_autoptr(GArray) pairs = gg_pairs_new();
    for (int hop = 1; hop < draft->nodes; hop *= 2)
        gg_pairs_add_shift(pairs, draft->nodes, hop);
    return gg_draft_assemble(draft, draft->settings.directed, pairs);
}

static bool build_barbell(gg_draft *draft) {
    int n = draft->nodes, bridge = (int)draft->settings.bridge;
    if (bridge > MAX(n - 2, 0))
        return gg_setup_reject(draft->setup, "bridge", "bridge is %d, but %d agents leave room for at most %d", bridge,
                               n, MAX(n - 2, 0));
    int left = (n - bridge + 1) / 2, right_start = left + bridge;
    if (!gg_draft_fits(draft, (double)left * left))
        return false;
    g_autoptr(GArray) pairs = gg_pairs_new();
    for (int i = 0; i < n; i++) {
        int last = i < left - 1 ? left - 1 : i < right_start ? i + 1 : n - 1;
        for (int j = i + 1; j <= last && j < n; j++)
            gg_pairs_add(pairs, i, j);
    }
    return gg_draft_assemble(draft, false, pairs);
}

static const gg_key lattice_keys[] = {
    {GG_KEY(gg_graph_settings, columns, INT, "auto", "Agents in a row; auto is as near a square as can be."), .min = 1,
     .max = GG_MAX_AGENTS, .flags = GG_OR_AUTO},
    {0},
};
static const gg_key exponential_keys[] = {{GG_DIRECTED_KEY}, {0}};
static const gg_key barbell_keys[] = {
    {GG_KEY(gg_graph_settings, bridge, INT, "0", "Agents on the path between the two cliques."), .max = GG_MAX_AGENTS},
    {0},
};

const gg_graph_kind gg_fixed_kinds[] = {
    {"ring", "Each agent is joined to the one before and the one after", NULL, build_ring},
    {"circle", "Another name for ring", NULL, build_ring},
    {"complete", "Every pair of agents is joined", NULL, build_complete},
    {"grid", "Rows and columns; the last row may be short", lattice_keys, build_grid},
    {"torus", "A grid whose rows and columns wrap around", lattice_keys, build_torus},
    {"path", "A line", NULL, build_path},
    {"star", "Agent 0 is joined to all others", NULL, build_star},
    {"hypercube", "Agents are joined where their numbers differ in one bit", NULL, build_hypercube},
    {"exponential", "Agent i is joined to i + 1, i + 2, i + 4, ...", exponential_keys, build_exponential},
    {"barbell", "Two cliques, joined by one edge or a path", barbell_keys, build_barbell},
    {"cycle", "A directed ring: agent i sends to i + 1", NULL, build_cycle},
    {0},
};
