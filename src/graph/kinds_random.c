/* Random graphs, each drawn again until it is connected. */
#include <math.h>

#include "base/limits.h"
#include "base/units.h"
#include "graph/kind.h"
#include "graph/library.h"

/* Draws stop at whichever limit comes first. The work counts nodes and edges. */
enum { MOST_DRAWS = 10000, MOST_WORK = 10000000 };

typedef bool generator(gg_recipe recipe, GArray *pairs, gg_error *error);

static void *pair_key(int nodes, int a, int b) {
    return GSIZE_TO_POINTER((gsize)MIN(a, b) * (gsize)nodes + (gsize)MAX(a, b));
}

/* Watts and Strogatz move only the far end of an edge. igraph moves both, which isolates agents in large graphs. */
static bool generate_small_world(gg_recipe recipe, GArray *pairs, gg_error *error G_GNUC_UNUSED) {
    enum { MOST_TRIES = 100 };
    int n = recipe.nodes;
    for (int hop = 1; hop <= recipe.count / 2; hop++)
        gg_pairs_add_shift(pairs, n, hop);
    gg_pair *first = &g_array_index(pairs, gg_pair, 0), *end = first + pairs->len;
    g_autoptr(GHashTable) joined = g_hash_table_new(NULL, NULL);
    for (gg_pair *pair = first; pair < end; pair++)
        g_hash_table_add(joined, pair_key(n, pair->from, pair->to));
    gg_random random = gg_random_at(recipe.seed, GG_RANDOM_GRAPH, 0, 0, 0);
    for (gg_pair *pair = first; pair < end; pair++)
        for (int tries = gg_random_uniform(&random) < recipe.real ? MOST_TRIES : 0; tries > 0; tries--) {
            int to = gg_random_below(&random, n);
            if (to != pair->from && g_hash_table_add(joined, pair_key(n, pair->from, to))) {
                g_hash_table_remove(joined, pair_key(n, pair->from, pair->to));
                pair->to = to;
                break;
            }
        }
    return true;
}

static bool draw(gg_draft *draft, generator *generate, gg_recipe recipe, int attempt, GArray *pairs) {
    gg_random random = gg_random_at(gg_setup_seed(draft->setup), GG_RANDOM_GRAPH, (uint64_t)attempt, 0, 0);
    recipe.nodes = draft->nodes;
    recipe.seed = gg_random_bits(&random);
    return draft->nodes == 1 || generate(recipe, pairs, draft->setup->binding->error);
}

static bool draw_connected(gg_draft *draft, generator *generate, gg_recipe recipe, const char *key,
                           const char *advice) {
    int attempt = 0;
    for (int64_t work = 0; attempt < MOST_DRAWS && (work < MOST_WORK || attempt < 5); attempt++) {
        g_autoptr(GArray) pairs = gg_pairs_new();
        g_autoptr(gg_arena) arena = gg_arena_new();
        if (!draw(draft, generate, recipe, attempt, pairs))
            return false;
        gg_topology_assemble(arena, draft->nodes, recipe.directed, pairs, draft->topology, NULL);
        if (gg_graph_is_connected(&draft->topology->graph, NULL)) {
            gg_arena_keep(draft->setup->binding->arena, g_steal_pointer(&arena), (GDestroyNotify)gg_arena_free);
            return true;
        }
        work += draft->nodes + pairs->len;
    }
    return gg_setup_reject(draft->setup, key, "none of %d random graphs of %d agents was connected; %s", attempt,
                           draft->nodes, advice);
}

/* A draw is connected with a chance of about exp(-isolated), given the expected number of isolated agents. */
static bool draw_unless_hopeless(gg_draft *draft, gg_recipe recipe, double chance_of_edge, const char *key,
                                 double enough) {
    double n = draft->nodes, isolated = n * pow(1 - chance_of_edge, n - 1);
    g_autofree char *advice = g_strdup_printf("raise %s to about %s", key, gg_quantity_text(enough, GG_KEY_REAL).text);
    if (isolated > 20)
        return gg_setup_reject(draft->setup, key,
                               "with %s %s, about %.0f of the %d agents have no neighbour, so the graph is all but "
                               "never connected; %s",
                               key, gg_number_text(recipe.real).text, isolated, draft->nodes, advice);
    return gg_draft_fits(draft, chance_of_edge * n * (n - 1) / (recipe.directed ? 1 : 2)) &&
           draw_connected(draft, gg_library_generate, recipe, key, advice);
}

static bool build_erdos_renyi(gg_draft *draft) {
    gg_recipe recipe = {GG_FAMILY_ERDOS_RENYI, .real = draft->settings.probability,
                        .directed = draft->settings.directed};
    return draw_unless_hopeless(draft, recipe, recipe.real, "probability",
                                fmin(1, (log(draft->nodes) + 2) / draft->nodes));
}

static bool build_geometric(gg_draft *draft) {
    double enough = sqrt(2 * log(draft->nodes + 1) / (M_PI * draft->nodes));
    gg_recipe recipe = {GG_FAMILY_GEOMETRIC, .real = isnan(draft->settings.radius) ? enough : draft->settings.radius};
    return draw_unless_hopeless(draft, recipe, fmin(1, M_PI * recipe.real * recipe.real), "radius", enough);
}

static bool build_with_degree(gg_draft *draft, generator *generate, gg_recipe recipe, const char *advice) {
    int n = draft->nodes;
    if (recipe.count >= n && n > 2)
        gg_setup_note(draft->setup, "%d agents cannot have degree %d, so the graph is complete", n, recipe.count);
    if (recipe.count >= n - 1) {
        recipe = (gg_recipe){GG_FAMILY_COMPLETE, .count = n - 1};
        generate = gg_library_generate;
    }
    return gg_draft_fits(draft, 0.5 * n * recipe.count) && draw_connected(draft, generate, recipe, "degree", advice);
}

/* igraph's method stalls on dense graphs, so those are complements of sparse ones. They are always connected. */
static bool build_dense_regular(gg_draft *draft, int degree) {
    int n = draft->nodes;
    g_autoptr(GArray) absent = gg_pairs_new();
    if (!gg_draft_fits(draft, 0.5 * n * degree) ||
        !draw(draft, gg_library_generate, (gg_recipe){GG_FAMILY_REGULAR, .count = n - 1 - degree}, 0, absent))
        return false;
    g_autoptr(gg_arena) scratch = gg_arena_new();
    gg_topology complement;
    gg_topology_assemble(scratch, n, false, absent, &complement, NULL);
    g_autoptr(GArray) pairs = gg_pairs_new();
    for (int i = 0; i < n; i++)
        for (int j = i + 1; j < n; j++)
            if (gg_graph_arc(&complement.graph, j, i) < 0)
                gg_pairs_add(pairs, i, j);
    return gg_draft_assemble(draft, false, pairs);
}

static bool build_regular(gg_draft *draft) {
    int n = draft->nodes, degree = (int)draft->settings.degree;
    if (degree < n && degree % 2 && n % 2)
        return gg_setup_reject(draft->setup, "degree", "no graph of %d agents has degree %d; make one of them even", n,
                               degree);
    if (2 * degree >= n && degree < n - 1)
        return build_dense_regular(draft, degree);
    return build_with_degree(draft, gg_library_generate, (gg_recipe){GG_FAMILY_REGULAR, .count = degree},
                             "raise degree to 3 or more");
}

static bool build_small_world(gg_draft *draft) {
    gg_recipe recipe = {.count = (int)draft->settings.degree, .real = draft->settings.rewire};
    if (recipe.count % 2)
        return gg_setup_reject(draft->setup, "degree",
                               "degree is %d; it must be even, with half of the neighbours on each side", recipe.count);
    return build_with_degree(draft, generate_small_world, recipe, "raise degree or lower rewire");
}

static bool build_scale_free(gg_draft *draft) {
    gg_recipe recipe = {GG_FAMILY_SCALE_FREE, .count = (int)MIN(draft->settings.attach, draft->nodes)};
    return gg_draft_fits(draft, (double)draft->nodes * recipe.count) &&
           draw_connected(draft, gg_library_generate, recipe, "attach", "raise attach");
}

static bool build_random_directed(gg_draft *draft) {
    int n = draft->nodes;
    gg_recipe recipe = {GG_FAMILY_ERDOS_RENYI, .real = draft->settings.probability, .directed = true};
    g_autoptr(GArray) pairs = gg_pairs_new();
    if (!gg_draft_fits(draft, n + recipe.real * n * (n - 1)) || !draw(draft, gg_library_generate, recipe, 0, pairs))
        return false;
    /* Sattolo's shuffle gives a single cycle through all agents. */
    gg_random random = gg_random_at(gg_setup_seed(draft->setup), GG_RANDOM_GRAPH, 0, 1, 0);
    g_autofree int *next = g_new0(int, (size_t)n);
    for (int i = 1; i < n; i++) {
        int earlier = gg_random_below(&random, i);
        next[i] = next[earlier];
        next[earlier] = i;
    }
    for (int i = 0; i < n; i++)
        gg_pairs_add(pairs, i, next[i]);
    return gg_draft_assemble(draft, true, pairs);
}

#define PROBABILITY_KEY \
    GG_KEY(gg_graph_settings, probability, REAL, "0.25", "The chance of each possible edge."), .max = 1
#define DEGREE_KEY \
    GG_KEY(gg_graph_settings, degree, INT, "4", "Neighbours of each agent."), .min = 1, .max = GG_MAX_AGENTS

static const gg_key erdos_renyi_keys[] = {{PROBABILITY_KEY}, {GG_DIRECTED_KEY}, {0}};
static const gg_key random_directed_keys[] = {{PROBABILITY_KEY}, {0}};
static const gg_key regular_keys[] = {{DEGREE_KEY}, {0}};
static const gg_key small_world_keys[] = {
    {DEGREE_KEY},
    {GG_KEY(gg_graph_settings, rewire, REAL, "0.1", "The chance that an edge's far end moves to a random agent."),
     .max = 1},
    {0},
};
static const gg_key scale_free_keys[] = {
    {GG_KEY(gg_graph_settings, attach, INT, "2", "Edges from each new agent to earlier ones."), .min = 1,
     .max = GG_MAX_AGENTS},
    {0},
};
static const gg_key geometric_keys[] = {
    {GG_KEY(gg_graph_settings, radius, REAL, "auto",
            "Agents nearer than this are joined; auto is sqrt(2 ln(n + 1) / (pi n))."),
     .max = 2, .flags = GG_ABOVE_MIN | GG_OR_AUTO},
    {0},
};

const gg_graph_kind gg_random_kinds[] = {
    {"erdos-renyi", "Each pair is joined by chance; drawn again until connected", erdos_renyi_keys, build_erdos_renyi,
     true},
    {"random-regular", "A random graph in which all degrees are equal", regular_keys, build_regular, true},
    {"small-world", "A ring lattice with some edges rewired (Watts-Strogatz)", small_world_keys, build_small_world,
     true},
    {"scale-free", "Preferential attachment (Barabasi-Albert)", scale_free_keys, build_scale_free, true},
    {"geometric", "Random points in the unit square, joined where they are near", geometric_keys, build_geometric,
     true},
    {"random-directed", "Strongly connected: a random cycle through all agents, and further arcs by chance",
     random_directed_keys, build_random_directed, true},
    {0},
};
