/* The top eigenvalue of a large sparse symmetric matrix S.
 *
 * Lanczos needs about 1/sqrt(gap) steps, which is too many on long thin graphs. Those have a narrow band in
 * breadth-first order, so there it runs on the inverse of (bound I - S), whose top eigenvalue stands well apart. */
#include <cblas.h>
#include <lapacke.h>
#include <math.h>

#include "graph/chain.h"

enum { MOST_STEPS = 3000, WIDEST_BAND = 160, LARGEST_BAND = 20000000 };
#define MOST_WORK 1.5e9  /* multiplications */
#define TOLERANCE 1e-4   /* of the residual, relative to the gap; the eigenvalue's error is about its square */
#define REGULARISE 1e-13 /* keeps the band positive definite where `bound` is an eigenvalue */

typedef struct {
    const gg_graph *graph;
    const gg_mixing *matrix;
    double shift;
    int width;
    int *position; /* of each node in the band */
    double *band;  /* the Cholesky factor of (shift I - S), or NULL */
    double *permuted;
} linear_map;

static void factor_band(gg_arena *arena, linear_map *map) {
    const gg_graph *graph = map->graph;
    int n = graph->nodes, *position = GG_ARENA_NEW(arena, int, n), *order = GG_ARENA_NEW(arena, int, n), width = 0;
    gg_graph_search(graph, 0, GG_FORWARD, position, order);
    gg_graph_search(graph, order[n - 1], GG_FORWARD, position, order);
    for (int k = 0; k < n; k++)
        position[order[k]] = k;
    for (int i = 0; i < n; i++)
        for (int arc = graph->in_start[i]; arc < graph->in_start[i + 1]; arc++)
            width = MAX(width, position[i] - position[graph->in_from[arc]]);
    size_t stride = (size_t)width + 1;
    if (width > WIDEST_BAND || stride * (size_t)n > LARGEST_BAND)
        return;
    double *band = GG_ARENA_NEW(arena, double, stride *(size_t)n);
    for (int i = 0; i < n; i++) {
        double *column = band + stride * (size_t)position[i];
        column[0] = map->shift - map->matrix->self[i];
        for (int arc = graph->in_start[i]; arc < graph->in_start[i + 1]; arc++)
            if (position[graph->in_from[arc]] > position[i])
                column[position[graph->in_from[arc]] - position[i]] = -map->matrix->arc[arc];
    }
    if (LAPACKE_dpbtrf_work(LAPACK_COL_MAJOR, 'L', n, width, band, width + 1) == 0)
        *map = (linear_map){graph, map->matrix, map->shift, width, position, band, GG_ARENA_NEW(arena, double, n)};
}

static void apply(const linear_map *map, const double *x, double *y) {
    int n = map->graph->nodes;
    if (!map->band) {
        gg_chain_apply(map->graph, map->matrix, x, y);
        return;
    }
    for (int i = 0; i < n; i++)
        map->permuted[map->position[i]] = x[i];
    LAPACKE_dpbtrs_work(LAPACK_COL_MAJOR, 'L', n, map->width, 1, map->band, map->width + 1, map->permuted, n);
    for (int i = 0; i < n; i++)
        y[i] = map->permuted[map->position[i]];
}

/* The top eigenvalue of the tridiagonal matrix so far, and the norm of its residual. */
static double top_ritz_value(int steps, const double *alpha, const double *beta, double *residual) {
    size_t size = (size_t)steps;
    g_autofree double *diagonal = g_memdup2(alpha, size * sizeof *alpha),
                      *beside = g_memdup2(beta, size * sizeof *beta);
    g_autofree double *values = g_new0(double, size), *vector = g_new0(double, size);
    g_autofree lapack_int *failed = g_new(lapack_int, size);
    lapack_int found;
    lapack_int status = LAPACKE_dstevx(LAPACK_COL_MAJOR, 'V', 'I', steps, diagonal, beside, 0, 0, steps, steps, 0,
                                       &found, values, vector, steps, failed);
    *residual = status == 0 ? fabs(beta[steps - 1] * vector[steps - 1]) : INFINITY;
    return values[0];
}

/* Removes the known eigenvector, scales to unit length, and returns the length before. */
static double normalise(int n, const double *known, double *x) {
    cblas_daxpy(n, -cblas_ddot(n, known, 1, x, 1), known, 1, x, 1);
    double norm = sqrt(cblas_ddot(n, x, 1, x, 1));
    cblas_dscal(n, norm > 0 ? 1 / norm : 0, x, 1);
    return norm;
}

double gg_lanczos_largest(const gg_graph *graph, const gg_mixing *matrix, const double *known, double bound,
                          bool *estimated) {
    g_autoptr(gg_arena) arena = gg_arena_new();
    int n = graph->nodes;
    linear_map map = {graph, matrix, bound + REGULARISE};
    factor_band(arena, &map);
    double work = 3.0 * n + (map.band ? (2.0 * map.width + 20) * n : graph->arcs);
    int most = (int)CLAMP(MOST_WORK / work, 30, MOST_STEPS);
    double *alpha = GG_ARENA_NEW(arena, double, most), *beta = GG_ARENA_NEW(arena, double, most);
    double *previous = GG_ARENA_NEW(arena, double, n), *current = GG_ARENA_NEW(arena, double, n);
    double *next = GG_ARENA_NEW(arena, double, n);
    gg_random random = gg_random_at(0, GG_RANDOM_GRAPH, 0, 0, 0);
    for (int i = 0; i < n; i++)
        current[i] = gg_random_uniform(&random) - 0.5;
    normalise(n, known, current);
    for (int k = 0, next_check = 8;; k++) {
        apply(&map, current, next);
        cblas_daxpy(n, k ? -beta[k - 1] : 0, previous, 1, next, 1);
        alpha[k] = cblas_ddot(n, current, 1, next, 1);
        cblas_daxpy(n, -alpha[k], current, 1, next, 1);
        beta[k] = normalise(n, known, next);
        double *spare = previous;
        previous = current;
        current = next;
        next = spare;
        bool exhausted = beta[k] <= 1e-12 * fmax(1, fabs(alpha[k]));
        if (k < next_check && k + 1 < most && !exhausted)
            continue;
        next_check += 4 + k / 16;
        double residual, top = top_ritz_value(k + 1, alpha, beta, &residual);
        bool converged = exhausted || residual <= TOLERANCE * (map.band ? top : map.shift - top);
        if (converged || k + 1 == most) {
            *estimated |= !converged;
            return map.band ? map.shift - 1 / top : top;
        }
    }
}
