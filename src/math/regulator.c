/* Setting a regulator up, and solving its Riccati equation. */
#include "math/regulator.h"

#include <math.h>
#include <string.h>

#include "math/dense.h"

/* Writes factor x dense (rows x columns), or its transpose, into a padded matrix. */
static double *place(const gg_regulator *lq, double *padded, const double *dense, int rows, int columns, double factor,
                     bool transposed) {
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < columns; j++)
            padded[transposed ? j * lq->stride + i : i * lq->stride + j] = factor * dense[i * columns + j];
    return padded;
}

void gg_regulator_init(gg_arena *arena, gg_regulator_terms terms, gg_regulator *regulator) {
    /* The orders for which regulator.simd.c has a kernel. */
    static const int small_order[GG_REGULATOR_SMALL + 1] = {2, 2, 2, 3, 4, 5, 6, 8, 8, 12, 12, 12, 12, 16, 16, 16, 16};
    const int d = terms.states, m = terms.inputs;
    gg_regulator *lq = regulator;
    *lq = (gg_regulator){.terms = terms, .evaluate = GG_SIMD_PICK(gg_regulator_evaluate)};
    lq->order = MAX(d, m) <= GG_REGULATOR_SMALL ? small_order[MAX(d, m)] : MAX(d, m);
    lq->stride = (lq->order + 7) / 8 * 8;
    const size_t area = (size_t)lq->order * (size_t)lq->stride;
    double *next = GG_ARENA_NEW(arena, double, (9 + GG_REGULATOR_WORK) * area);
    const double root = sqrt(terms.discount);
    lq->A = place(lq, next, terms.A, d, d, root, false);
    lq->At = place(lq, next += area, terms.A, d, d, root, true);
    lq->B = place(lq, next += area, terms.B, d, m, root, false);
    lq->Bt = place(lq, next += area, terms.B, d, m, root, true);
    lq->Q = place(lq, next += area, terms.Q, d, d, 1, false);
    lq->R = place(lq, next += area, terms.R, m, m, 1, false);
    lq->X = place(lq, next += area, terms.X, d, d, 1, false);
    lq->best_K = next + area;
    lq->best_H = next + 2 * area;
    lq->work = next + 3 * area;
}

gg_regulator_detail gg_regulator_detail_new(gg_arena *arena, const gg_regulator *regulator) {
    const int d = regulator->terms.states, m = regulator->terms.inputs;
    return (gg_regulator_detail){GG_ARENA_NEW(arena, double, d *d), GG_ARENA_NEW(arena, double, d *d),
                                 GG_ARENA_NEW(arena, double, m *m), GG_ARENA_NEW(arena, double, m *d)};
}

bool gg_regulator_inspect(const gg_regulator *regulator, const double *K, double q, double r,
                          const gg_regulator_detail *detail) {
    const size_t size = (size_t)regulator->terms.states * (size_t)regulator->terms.inputs;
    g_autofree double *policy = g_new0(double, 2 * (size + GG_REGULATOR_SLACK));
    memcpy(policy, K, size * sizeof *K);
    gg_regulator_value value = {.gradient = policy + size + GG_REGULATOR_SLACK, .detail = detail};
    return regulator->evaluate(regulator, policy, q, r, &value);
}

static double largest_entry(const double *a, int count) {
    double largest = 0;
    for (int i = 0; i < count; i++)
        largest = isnan(a[i]) ? INFINITY : fmax(largest, fabs(a[i]));
    return largest;
}

/* The optimal policy for Q = I and R = effort x I, by structure-preserving doubling. With that Q it converges to the
 * stabilising solution whenever there is one. */
static bool gentle_policy(const gg_regulator_terms *terms, double *K) {
    const int d = terms->states, m = terms->inputs, area = d * d;
    const double g = terms->discount, effort = 10 * pow(largest_entry(terms->B, d * m), 2);
    g_autofree double *memory = g_new0(double, 7 * (size_t)area + (size_t)m * (size_t)(m + d));
    double *A = memory, *G = A + area, *P = G + area, *W = P + area, *WA = W + area, *WG = WA + area, *T = WG + area,
           *BtP = T + area, *H = BtP + m * d;
    if (effort == 0)
        return false;
    for (int i = 0; i < area; i++) {
        A[i] = sqrt(g) * terms->A[i];
        P[i] = i % (d + 1) == 0;
    }
    gg_dense_product(GG_ABt, d, m, d, g / effort, terms->B, terms->B, 0, G);
    for (int pass = 0; largest_entry(A, area) > 1e-12; pass++) {
        for (int i = 0; i < area; i++) {
            W[i] = i % (d + 1) == 0;
            WA[i] = A[i];
            WG[i] = G[i];
        }
        gg_dense_product(GG_AB, d, d, d, 1, G, P, 1, W);
        if (pass == 60 || largest_entry(W, area) > 1e200 || !gg_dense_solve(d, d, W, WA) ||
            !gg_dense_solve(d, d, W, WG))
            return false;
        gg_dense_product(GG_AB, d, d, d, 1, P, WA, 0, T);
        gg_dense_product(GG_AtB, d, d, d, 1, A, T, 1, P);
        gg_dense_product(GG_ABt, d, d, d, 1, WG, A, 0, T);
        gg_dense_product(GG_AB, d, d, d, 1, A, T, 1, G);
        gg_dense_product(GG_AB, d, d, d, 1, A, WA, 0, T);
        memcpy(A, T, (size_t)area * sizeof *A);
    }
    for (int i = 0; i < m; i++)
        H[i * m + i] = effort;
    gg_dense_product(GG_AtB, m, d, d, g, terms->B, P, 0, BtP);
    gg_dense_product(GG_AB, m, d, m, 1, BtP, terms->B, 1, H);
    gg_dense_product(GG_AB, m, d, d, -1, BtP, terms->A, 0, K);
    return gg_dense_solve(m, d, H, K);
}

bool gg_regulator_stabilise(const gg_regulator *regulator, double *K, bool *replaced) {
    *replaced = !gg_regulator_inspect(regulator, K, 1, 1, NULL);
    return !*replaced || (gentle_policy(&regulator->terms, K) && gg_regulator_inspect(regulator, K, 1, 1, NULL));
}

/* Policy iteration, K <- K - H^-1 E: Newton's method on the Riccati equation. Every iterate is stabilising, and R may
 * be singular. It ends when rounding keeps the steps from shrinking. */
bool gg_regulator_optimise(gg_regulator *regulator, double q, double r, double *K, const gg_regulator_detail *detail) {
    const int d = regulator->terms.states, m = regulator->terms.inputs;
    double previous = INFINITY, scale = 0;
    for (int pass = 0; pass < 200; pass++) {
        if (!gg_regulator_inspect(regulator, K, q, r, detail) || !gg_dense_solve(m, d, detail->H, detail->E))
            return false;
        double step = largest_entry(detail->E, m * d);
        scale = fmax(scale, largest_entry(K, m * d));
        if (step <= 1e-16 * largest_entry(K, m * d) || (step >= previous && step <= 1e-7 * scale)) {
            place(regulator, regulator->best_K, K, m, d, 1, false);
            place(regulator, regulator->best_H, detail->H, m, m, 1, false);
            return true;
        }
        for (int i = 0; i < m * d; i++)
            K[i] -= detail->E[i];
        previous = step;
    }
    return false;
}
