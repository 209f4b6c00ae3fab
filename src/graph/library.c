#include "graph/library.h"

#include <igraph.h>
#include <math.h>

#include "base/error.h"

/* Distributions build igraph with global state, so one caller claims it at a time. */
static GMutex lock;
static struct {
    igraph_error_handler_t *on_error;
    igraph_warning_handler_t *on_warning;
    char reason[200];
} claim;

static void record_error(const char *reason, const char *file, int line, igraph_error_t code) {
    (void)file;
    (void)line;
    if (!*claim.reason)
        g_snprintf(claim.reason, sizeof claim.reason, "%s (%s)", reason, igraph_strerror(code));
    IGRAPH_FINALLY_FREE();
}

static void begin_claim(void) {
    g_mutex_lock(&lock);
    claim.on_error = igraph_set_error_handler(record_error);
    claim.on_warning = igraph_set_warning_handler(igraph_warning_handler_ignore);
    *claim.reason = 0;
}

static bool end_claim(igraph_error_t code, gg_error *error) {
    if (code != IGRAPH_SUCCESS && error)
        gg_fail(error, GG_FAILURE, "igraph failed: %s", claim.reason);
    igraph_set_error_handler(claim.on_error);
    igraph_set_warning_handler(claim.on_warning);
    g_mutex_unlock(&lock);
    return code == IGRAPH_SUCCESS;
}

static igraph_error_t make_torus(igraph_t *graph, gg_recipe recipe) {
    igraph_integer_t sides[] = {recipe.count, recipe.nodes / recipe.count};
    igraph_bool_t wraps[] = {true, true};
    igraph_vector_int_t side_vector = {sides, sides + 2, sides + 2};
    igraph_vector_bool_t wrap_vector = {wraps, wraps + 2, wraps + 2};
    return igraph_square_lattice(graph, &side_vector, 1, IGRAPH_UNDIRECTED, false, &wrap_vector);
}

static igraph_error_t make(igraph_t *graph, gg_recipe recipe) {
    int n = recipe.nodes;
    switch (recipe.family) {
    case GG_FAMILY_PATH:
    case GG_FAMILY_RING:
        return igraph_ring(graph, n, recipe.directed, false, recipe.family == GG_FAMILY_RING);
    case GG_FAMILY_STAR:
        return igraph_star(graph, n, IGRAPH_STAR_UNDIRECTED, 0);
    case GG_FAMILY_COMPLETE:
        return igraph_full(graph, n, IGRAPH_UNDIRECTED, false);
    case GG_FAMILY_TORUS:
        return make_torus(graph, recipe);
    case GG_FAMILY_REGULAR:
        return igraph_k_regular_game(graph, n, recipe.count, IGRAPH_UNDIRECTED, false);
    case GG_FAMILY_SCALE_FREE:
        return igraph_barabasi_game(graph, n, 1, recipe.count, NULL, true, 1, IGRAPH_UNDIRECTED,
                                    IGRAPH_BARABASI_PSUMTREE, NULL);
    case GG_FAMILY_GEOMETRIC:
        return igraph_grg_game(graph, n, recipe.real, false, NULL, NULL);
    case GG_FAMILY_ERDOS_RENYI:
#if IGRAPH_VERSION_MAJOR >= 1
        return igraph_erdos_renyi_game_gnp(graph, n, recipe.real, recipe.directed, IGRAPH_SIMPLE_SW, false);
#else
        return igraph_erdos_renyi_game_gnp(graph, n, recipe.real, recipe.directed, false);
#endif
    }
    return IGRAPH_EINVAL;
}

static igraph_error_t make_seeded(igraph_t *graph, gg_recipe recipe) {
    igraph_rng_t ours;
    IGRAPH_CHECK(igraph_rng_init(&ours, &igraph_rngtype_pcg32));
    igraph_rng_seed(&ours, recipe.seed);
    igraph_rng_t *in_force = igraph_rng_default(), theirs = *in_force;
    *in_force = ours;
    igraph_error_t code = make(graph, recipe);
    *in_force = theirs;
    igraph_rng_destroy(&ours);
    return code;
}

bool gg_library_generate(gg_recipe recipe, GArray *pairs, gg_error *error) {
    begin_claim();
    igraph_t graph;
    igraph_error_t code = make_seeded(&graph, recipe);
    if (code == IGRAPH_SUCCESS) {
        guint first = pairs->len;
        int count = (int)igraph_ecount(&graph);
        g_array_set_size(pairs, first + (guint)count);
        for (int e = 0; e < count; e++) {
            int from = (int)IGRAPH_FROM(&graph, e), to = (int)IGRAPH_TO(&graph, e);
            g_array_index(pairs, gg_pair, first + (guint)e) =
                recipe.directed ? (gg_pair){from, to} : (gg_pair){MIN(from, to), MAX(from, to)};
        }
        igraph_destroy(&graph);
    }
    return end_claim(code, error);
}

static igraph_error_t create(igraph_t *graph, int nodes, bool directed, int edges, const int *from, const int *to) {
    igraph_vector_int_t ends;
    IGRAPH_CHECK(igraph_vector_int_init(&ends, 2L * edges));
    for (int e = 0; e < edges; e++) {
        VECTOR(ends)[2 * e] = from[e];
        VECTOR(ends)[2 * e + 1] = to[e];
    }
    igraph_error_t code = igraph_create(graph, &ends, nodes, directed);
    igraph_vector_int_destroy(&ends);
    return code;
}

int gg_library_components(const gg_topology *topology, int *component, gg_error *error) {
    int nodes = topology->graph.nodes;
    igraph_vector_int_t membership = {0};
    igraph_integer_t count = 0;
    igraph_t graph;
    begin_claim();
    igraph_error_t code =
        create(&graph, nodes, topology->graph.directed, topology->edges, topology->from, topology->to);
    if (code == IGRAPH_SUCCESS) {
        code = igraph_vector_int_init(&membership, nodes);
        if (code == IGRAPH_SUCCESS)
            code = igraph_connected_components(&graph, &membership, NULL, &count, IGRAPH_STRONG);
        for (int i = 0; code == IGRAPH_SUCCESS && i < nodes; i++)
            component[i] = (int)VECTOR(membership)[i];
        igraph_vector_int_destroy(&membership);
        igraph_destroy(&graph);
    }
    return end_claim(code, error) ? (int)count : 0;
}

/* (I - W)' with 1 added at the anchor, which turns pi (I - W) = 0 into a system whose solution is 1 there. */
static igraph_error_t balance_equations(const gg_graph *graph, const gg_mixing *mixing, int anchor,
                                        igraph_sparsemat_t *matrix) {
    igraph_sparsemat_t entries;
    IGRAPH_CHECK(igraph_sparsemat_init(&entries, graph->nodes, graph->nodes, graph->nodes + graph->arcs));
    for (int i = 0; i < graph->nodes; i++) { /* there is room for every entry, so none can fail */
        igraph_sparsemat_entry(&entries, i, i, 1 - mixing->self[i] + (i == anchor));
        for (int arc = graph->in_start[i]; arc < graph->in_start[i + 1]; arc++)
            igraph_sparsemat_entry(&entries, graph->in_from[arc], i, -mixing->arc[arc]);
    }
    igraph_error_t code = igraph_sparsemat_compress(&entries, matrix);
    igraph_sparsemat_destroy(&entries);
    return code;
}

bool gg_library_stationary(const gg_graph *graph, const gg_mixing *mixing, int anchor, double *pi) {
    int nodes = graph->nodes;
    g_autofree double *unit = g_new0(double, (size_t)nodes);
    unit[anchor] = 1;
    igraph_vector_t right_side = {unit, unit + nodes, unit + nodes}, solution = {0};
    igraph_sparsemat_t matrix;
    begin_claim();
    igraph_error_t code = balance_equations(graph, mixing, anchor, &matrix);
    if (code == IGRAPH_SUCCESS) {
        code = igraph_vector_init(&solution, nodes);
        if (code == IGRAPH_SUCCESS)
            code = igraph_sparsemat_lusol(&matrix, &right_side, &solution, 1, 0.001);
        double sum = code == IGRAPH_SUCCESS ? igraph_vector_sum(&solution) : 0;
        for (int i = 0; code == IGRAPH_SUCCESS && i < nodes; i++)
            pi[i] = VECTOR(solution)[i] / sum;
        igraph_vector_destroy(&solution);
        igraph_sparsemat_destroy(&matrix);
    }
    return end_claim(code, NULL);
}

/* Multidimensional scaling untangles the graph, and Kamada and Kawai's springs then even it out. */
static bool spread(const igraph_t *graph, int nodes, igraph_matrix_t *xy, const gg_point *nudges) {
    igraph_bool_t connected = false;
    if (igraph_is_connected(graph, &connected, IGRAPH_WEAK) || !connected || igraph_layout_mds(graph, xy, NULL, 2))
        return false;
    /* Scaling can put nodes on one spot, from which springs cannot part them. */
    for (int i = 0; i < nodes; i++) {
        MATRIX(*xy, i, 0) += 0.1 * nudges[i].x;
        MATRIX(*xy, i, 1) += 0.1 * nudges[i].y;
    }
    return !igraph_layout_kamada_kawai(graph, xy, true, 50L * nodes, 0, nodes, NULL, NULL, NULL, NULL, NULL) &&
           isfinite(igraph_matrix_sum(xy));
}

bool gg_library_layout(const gg_layout_graph *graph, gg_point *points) {
    igraph_t shape;
    igraph_matrix_t xy;
    bool done = false;
    begin_claim();
    if (!create(&shape, graph->nodes, false, graph->edges, graph->from, graph->to)) {
        if (!igraph_matrix_init(&xy, 0, 0)) {
            done = spread(&shape, graph->nodes, &xy, points);
            for (int i = 0; i < graph->nodes && done; i++)
                points[i] = (gg_point){MATRIX(xy, i, 0), MATRIX(xy, i, 1)};
            igraph_matrix_destroy(&xy);
        }
        igraph_destroy(&shape);
    }
    end_claim(IGRAPH_SUCCESS, NULL);
    return done;
}
