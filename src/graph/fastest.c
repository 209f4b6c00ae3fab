/* With M = I - 11'/n - sum_e w_e a_e a_e', where a_e is +1 and -1 at the ends of edge e, the rate is the least s for
 * which sI - M and sI + M are positive definite. Newton's method minimises
 *     t s - log det(sI - M) - log det(sI + M)
 * for growing t. Nonnegative weights add the terms -log w_e and -log(1 - the sum of a node's weights). */
#include "graph/fastest.h"

#include <math.h>
#include <string.h>

#include "graph/arcs.h"
#include "math/dense.h"

enum { MOST_NEWTON_STEPS = 50, MOST_HALVINGS = 40 };

/* A point is the edges' weights and then s. */
typedef struct {
    const gg_topology *topology;
    size_t n, m;
    bool nonnegative;
    double t;
    double *inverse[2]; /* of sI - M and of sI + M, at the point that was evaluated last */
    double *own;        /* each node's own weight there */
    double *gradient, *hessian, *step, *trial;
    double *column; /* scratch: one of those inverses times a_e */
} program;

/* Returns the objective, or infinity outside the constraints. */
static double evaluate(program *self, const double *point) {
    const size_t n = self->n, m = self->m;
    const int *from = self->topology->from, *to = self->topology->to;
    double value = self->t * point[m];
    for (size_t i = 0; i < n; i++)
        self->own[i] = 1;
    for (size_t e = 0; e < m; e++) {
        self->own[from[e]] -= point[e];
        self->own[to[e]] -= point[e];
        value -= self->nonnegative ? log(fmax(point[e], 0)) : 0;
    }
    for (size_t i = 0; self->nonnegative && i < n; i++)
        value -= log(fmax(self->own[i], 0));
    for (int side = 0; side < 2 && isfinite(value); side++) {
        double *matrix = self->inverse[side];
        const double sign = side ? 1 : -1;
        for (size_t k = 0; k < n * n; k++)
            matrix[k] = -sign / (double)n;
        for (size_t i = 0; i < n; i++)
            matrix[i * n + i] += point[m] + sign * self->own[i];
        for (size_t e = 0; e < m; e++)
            matrix[to[e] * n + from[e]] = matrix[from[e] * n + to[e]] += sign * point[e];
        value -= gg_dense_invert_positive((int)n, matrix);
    }
    return value;
}

/* For the inverse X of sI + sign M: d/dw_e is sign a_e' X a_e, and the second derivative is (a_e' X a_f)^2. */
static void add_determinant(program *self, const double *x, double sign) {
    const size_t n = self->n, m = self->m, size = m + 1;
    const int *from = self->topology->from, *to = self->topology->to;
    for (size_t e = 0; e < m; e++) {
        double square = 0;
        for (size_t i = 0; i < n; i++) {
            self->column[i] = x[from[e] * n + i] - x[to[e] * n + i];
            square += self->column[i] * self->column[i];
        }
        self->gradient[e] += sign * (self->column[from[e]] - self->column[to[e]]);
        for (size_t f = 0; f < m; f++) {
            const double across = self->column[from[f]] - self->column[to[f]];
            self->hessian[e * size + f] += across * across;
        }
        self->hessian[m * size + e] = self->hessian[e * size + m] -= sign * square;
    }
    for (size_t k = 0; k < n * n; k++)
        self->hessian[m * size + m] += x[k] * x[k];
    for (size_t i = 0; i < n; i++)
        self->gradient[m] -= x[i * n + i];
}

static void add_signs(program *self, const double *point) {
    const gg_graph *graph = &self->topology->graph;
    const int *arc_edge = self->topology->arc_edge;
    const size_t size = self->m + 1;
    for (size_t e = 0; e < self->m; e++) {
        self->gradient[e] -= 1 / point[e];
        self->hessian[e * size + e] += 1 / (point[e] * point[e]);
    }
    for (int i = 0; i < graph->nodes; i++)
        for (int arc = graph->in_start[i]; arc < graph->in_start[i + 1]; arc++) {
            self->gradient[arc_edge[arc]] += 1 / self->own[i];
            for (int other = graph->in_start[i]; other < graph->in_start[i + 1]; other++)
                self->hessian[arc_edge[arc] * size + arc_edge[other]] += 1 / (self->own[i] * self->own[i]);
        }
}

/* Takes one damped Newton step from the point that was evaluated last. Returns false if there is nothing to gain. */
static bool improve(program *self, double *point, double *value) {
    const size_t size = self->m + 1;
    memset(self->gradient, 0, sizeof(double) * size);
    memset(self->hessian, 0, sizeof(double) * size * size);
    self->gradient[self->m] = self->t;
    add_determinant(self, self->inverse[0], -1);
    add_determinant(self, self->inverse[1], 1);
    if (self->nonnegative)
        add_signs(self, point);
    memcpy(self->step, self->gradient, sizeof(double) * size);
    if (!gg_dense_solve((int)size, 1, self->hessian, self->step))
        return false;
    double decrement = 0;
    for (size_t k = 0; k < size; k++)
        decrement += self->gradient[k] * self->step[k];
    for (int halving = 0; decrement > 0.01 && halving < MOST_HALVINGS; halving++) {
        const double length = ldexp(1, -halving);
        for (size_t k = 0; k < size; k++)
            self->trial[k] = point[k] - length * self->step[k];
        const double reached = evaluate(self, self->trial);
        if (reached <= *value - 0.1 * length * decrement) {
            memcpy(point, self->trial, sizeof(double) * size);
            *value = reached;
            return true;
        }
    }
    return false;
}

static void solve(const gg_topology *topology, bool nonnegative, double *point) {
    const size_t n = (size_t)topology->graph.nodes, m = (size_t)topology->edges;
    g_autoptr(gg_arena) arena = gg_arena_new();
    program self = {topology,
                    n,
                    m,
                    nonnegative,
                    .inverse = {GG_ARENA_NEW(arena, double, n *n), GG_ARENA_NEW(arena, double, n *n)},
                    .own = GG_ARENA_NEW(arena, double, n),
                    .gradient = GG_ARENA_NEW(arena, double, m + 1),
                    .hessian = GG_ARENA_NEW(arena, double, (m + 1) * (m + 1)),
                    .step = GG_ARENA_NEW(arena, double, m + 1),
                    .trial = GG_ARENA_NEW(arena, double, m + 1),
                    .column = GG_ARENA_NEW(arena, double, n)};
    /* At the minimum for t, s is at most this number over t above the least rate. */
    const double terms = (double)(2 * n + (nonnegative ? n + m : 0));
    for (int decade = 1; decade <= 8; decade++) {
        self.t = terms * pow(10, decade);
        double value = evaluate(&self, point);
        for (int step = 0; step < MOST_NEWTON_STEPS && improve(&self, point, &value); step++)
            continue;
    }
}

bool gg_fastest_weights(const gg_topology *topology, bool nonnegative, double *arc_weights) {
    const gg_graph *graph = &topology->graph;
    const bool is_complete = graph->arcs == (int64_t)graph->nodes * (graph->nodes - 1);
    if (!is_complete && (graph->nodes > GG_FASTEST_MOST_NODES || topology->edges > GG_FASTEST_MOST_EDGES))
        return false;
    /* Metropolis' weights are inside all constraints, and on a complete graph they are the answer. */
    g_autofree double *point = g_new(double, (size_t)topology->edges + 1);
    for (int e = 0; e < topology->edges; e++)
        point[e] =
            1.0 / (1 + MAX(gg_graph_in_degree(graph, topology->from[e]), gg_graph_in_degree(graph, topology->to[e])));
    point[topology->edges] = 1.1;
    if (!is_complete)
        solve(topology, nonnegative, point);
    for (int arc = 0; arc < graph->arcs; arc++)
        arc_weights[arc] = point[topology->arc_edge[arc]];
    return true;
}
