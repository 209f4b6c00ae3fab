/* The weights pi with pi W = pi. */
#include <cblas.h>
#include <math.h>
#include <string.h>

#include "graph/chain.h"
#include "graph/library.h"
#include "math/dense.h"

enum { DENSE_NODES = 400 };
#define MOST_WORK 1e9 /* multiplications */

/* W among the nodes that are up, each row scaled to sum to 1; `kept` receives the sums before. The rows and
 * columns of the others are zero. */
static void restrict_matrix(gg_arena *arena, const gg_graph *graph, const gg_mixing *mixing, const bool *up,
                            gg_mixing *restricted, double *kept) {
    double *self = GG_ARENA_NEW(arena, double, graph->nodes), *arcs = GG_ARENA_NEW(arena, double, graph->arcs);
    for (int i = 0; i < graph->nodes; i++) {
        kept[i] = up[i] ? mixing->self[i] : 0;
        for (int arc = graph->in_start[i]; up[i] && arc < graph->in_start[i + 1]; arc++) {
            arcs[arc] = up[graph->in_from[arc]] ? mixing->arc[arc] : 0;
            kept[i] += arcs[arc];
        }
        self[i] = kept[i] != 0 ? mixing->self[i] / kept[i] : up[i];
        for (int arc = graph->in_start[i]; kept[i] != 0 && arc < graph->in_start[i + 1]; arc++)
            arcs[arc] /= kept[i];
    }
    *restricted = (gg_mixing){self, arcs};
}

/* x <- x W */
static void step_back(const gg_graph *graph, const gg_mixing *mixing, double *x, double *scratch) {
    for (int j = 0; j < graph->nodes; j++) {
        double sum = x[j] * mixing->self[j];
        for (int k = graph->out_start[j]; k < graph->out_start[j + 1]; k++)
            sum += x[graph->out_to[k]] * mixing->arc[graph->out_arc[k]];
        scratch[j] = sum;
    }
    memcpy(x, scratch, (size_t)graph->nodes * sizeof *x);
}

/* Solves pi (I - W + 1 u) = u, where u is the `pi` given. False where the survivors have no single answer. */
static bool solve_dense(gg_chain chain, double *pi) {
    int n = chain.graphs->nodes;
    g_autofree double *w = gg_chain_dense(chain), *system = g_new(double, (size_t)n *(size_t)n);
    g_autofree double *solution = g_memdup2(pi, (size_t)n * sizeof *pi);
    bool nonnegative = true;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            system[j * n + i] = (i == j) - w[i * n + j] + pi[j];
            nonnegative &= w[i * n + j] >= 0;
        }
    if (!gg_dense_solve(n, 1, system, solution))
        return false;
    for (int i = 0; i < n; i++)
        if (!isfinite(solution[i]) || (nonnegative && solution[i] < -1e-12))
            return false;
    memcpy(pi, solution, (size_t)n * sizeof *pi);
    return true;
}

/* Half steps, so that a periodic matrix converges too. */
static bool iterate(gg_chain chain, double *pi) {
    int n = chain.graphs->nodes;
    g_autofree double *moved = g_new(double, 2 * (size_t)n);
    double work = 0;
    for (int step = 0; step < 100 || work < MOST_WORK; step++) {
        memcpy(moved, pi, (size_t)n * sizeof *pi);
        for (int k = chain.count - 1; k >= 0; k--) {
            step_back(&chain.graphs[k], &chain.matrices[k], moved, moved + n);
            work += chain.graphs[k].arcs + 3.0 * n;
        }
        double change = 0;
        for (int i = 0; i < n; i++) {
            change += fabs(moved[i] - pi[i]);
            pi[i] = (pi[i] + moved[i]) / 2;
        }
        if (change < 1e-14)
            return true;
    }
    return false;
}

static void scale_to_one(int n, double *pi) {
    double sum = 0;
    for (int i = 0; i < n; i++)
        sum += pi[i];
    for (int i = 0; sum != 0 && i < n; i++)
        pi[i] /= sum;
}

void gg_chain_stationary(gg_chain chain, const bool *up, double *pi) {
    g_autoptr(gg_arena) arena = gg_arena_new();
    int n = chain.graphs->nodes;
    bool even = true, all_up = true;
    for (int k = 0; k < chain.count; k++)
        even &= chain.matrices[k].column_stochastic;
    for (int i = 0; i < n; i++) {
        pi[i] = !up || up[i];
        all_up &= !up || up[i];
    }
    scale_to_one(n, pi);
    if (even && all_up)
        return;

    double *mass = GG_ARENA_NEW(arena, double, n), *kept = GG_ARENA_NEW(arena, double, n);
    bool balanced = chain.count == 1 && gg_chain_balance(chain.graphs, chain.matrices, mass);
    if (!all_up) {
        gg_mixing *restricted = GG_ARENA_NEW(arena, gg_mixing, chain.count);
        for (int k = 0; k < chain.count; k++)
            restrict_matrix(arena, &chain.graphs[k], &chain.matrices[k], up, &restricted[k], kept);
        chain.matrices = restricted;
    }
    if (balanced) { /* scaling a row keeps detailed balance, if its mass is scaled the other way */
        for (int i = 0; i < n; i++)
            pi[i] = all_up ? mass[i] : kept[i] != 0 ? mass[i] * kept[i] : up[i];
        scale_to_one(n, pi);
        return;
    }
    /* A chain that mixes too slowly to iterate has narrow cuts, which keep its LU factors sparse. */
    if (!(n <= DENSE_NODES && solve_dense(chain, pi)) && !iterate(chain, pi) && chain.count == 1)
        gg_library_stationary(chain.graphs, chain.matrices, (int)cblas_idamax(n, pi, 1), pi);

    /* What an agent adds in a round is weighed by the product of the later rounds' matrices. */
    memcpy(mass, pi, (size_t)n * sizeof *pi);
    for (int k = chain.count - 1; k > 0; k--) {
        step_back(&chain.graphs[k], &chain.matrices[k], mass, kept);
        cblas_daxpy(n, 1, mass, 1, pi, 1);
    }
    for (int i = 0; !all_up && i < n; i++)
        pi[i] = up[i] ? pi[i] : 0;
    scale_to_one(n, pi);
}
