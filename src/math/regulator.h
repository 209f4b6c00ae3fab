/* One discounted linear-quadratic regulator x' = A x + B u under the policy u = K x:
 *
 *     F = A + B K      P = q Q + r K'RK + g F'PF      S = X + g F S F'
 *     cost = tr(P X)   gradient = 2 E S               E = r R K + g B'PF       H = r R + g B'PB */
#ifndef GG_MATH_REGULATOR_H
#define GG_MATH_REGULATOR_H

#include "base/arena.h"
#include "math/simd.h"

/* Policies and gradients are read and written in whole vectors: their arrays need this many doubles to spare. */
enum { GG_REGULATOR_SLACK = 16 };
enum { GG_REGULATOR_SMALL = 16 }; /* the largest order with products of its own; OpenBLAS takes the rest */

typedef struct gg_regulator_terms {
    int states, inputs;
    double discount;
    const double *A, *B, *Q, *R, *X;
} gg_regulator_terms;

/* Dense results for set-up: P and S are states x states, H is inputs x inputs, E is inputs x states. */
typedef struct gg_regulator_detail {
    double *P, *S, *H, *E;
} gg_regulator_detail;

typedef struct gg_regulator_value {
    double *gradient;                  /* in: where to put it */
    const gg_regulator_detail *detail; /* in: may be NULL */
    double curvature; /* an upper bound on 2 max eig(H) max eig(S), too high by at most a factor sqrt(order) */
    double gap;       /* tr((K - K*)' H* (K - K*) S), the excess over the cost at the optimum that was set */
} gg_regulator_value;

typedef struct gg_regulator gg_regulator;
typedef bool gg_regulator_kernel(const gg_regulator *regulator, const double *K, double q, double r,
                                 gg_regulator_value *value);

/* Matrices are padded with zeros to `order` rows, `stride` apart. A and B are multiplied by sqrt(g). */
struct gg_regulator {
    gg_regulator_terms terms;
    int order, stride;
    double *A, *At, *B, *Bt, *Q, *R, *X, *best_K, *best_H;
    double *work;
    /* False when the cost is infinite. */
    gg_regulator_kernel *evaluate;
};

enum { GG_REGULATOR_WORK = 12 }; /* matrices */
GG_SIMD_DECLARE(gg_regulator_kernel, gg_regulator_evaluate);

/* The terms' arrays must outlive the regulator. */
void gg_regulator_init(gg_arena *arena, gg_regulator_terms terms, gg_regulator *regulator);
gg_regulator_detail gg_regulator_detail_new(gg_arena *arena, const gg_regulator *regulator);

/* Evaluates a policy whose array has no slack. */
bool gg_regulator_inspect(const gg_regulator *regulator, const double *K, double q, double r,
                          const gg_regulator_detail *detail);

/* Leaves K alone if its cost is finite, and otherwise replaces it by a gentle stabilising policy. False when there is
 * none. */
bool gg_regulator_stabilise(const gg_regulator *regulator, double *K, bool *replaced);

/* Turns the stabilising K into the Riccati optimum, which `gap` then refers to, and leaves its matrices in `detail`.
 * False when no stabilising policy is the unique best. */
bool gg_regulator_optimise(gg_regulator *regulator, double q, double r, double *K, const gg_regulator_detail *detail);

#endif
