/* Evaluating a policy. The algorithm is written once, over a product that the compiler specialises per small order. */
#include <cblas.h>
#include <math.h>
#include <string.h>

#include "math/regulator.h"

typedef double vector __attribute__((vector_size(GG_LANES * sizeof(double)), may_alias));
typedef double loose_vector __attribute__((vector_size(GG_LANES * sizeof(double)), aligned(8), may_alias));
typedef int64_t mask __attribute__((vector_size(GG_LANES * sizeof(double)), aligned(8), may_alias));

typedef struct {
    int order, stride;
    bool small;
} shape;

#define VECTORS(s) (((s).order + GG_LANES - 1) / GG_LANES)
#define AT(matrix, s, row, v) (((vector *)((matrix) + (row) * (s).stride))[v])
#define EACH_VECTOR(s, row, v)                                                         \
    for (int row = 0; row < (s).order; row++) /* NOLINT(bugprone-macro-parentheses) */ \
        for (int v = 0; v < VECTORS(s); v++)  /* NOLINT(bugprone-macro-parentheses) */

typedef enum { PLAIN, TRANSPOSED } left_form;

/* c = a b + add, or a'b + add. `add` may be NULL, or c. */
GG_INLINE void product(shape s, left_form form, const double *a, const double *b, const double *add, double *c) {
    if (!s.small) {
        if (add && add != c)
            memcpy(c, add, (size_t)s.order * (size_t)s.stride * sizeof *c);
        cblas_dgemm(CblasRowMajor, form == TRANSPOSED ? CblasTrans : CblasNoTrans, CblasNoTrans, s.order, s.order,
                    s.order, 1, a, s.stride, b, s.stride, add ? 1 : 0, c, s.stride);
        return;
    }
    /* Without this barrier the compiler keeps `a` in registers and shuffles its entries out, which is slower than
     * broadcasting them from memory. */
    __asm__("" : "+r"(a) : : "memory");
    const double *restrict left = a, *restrict right = b;
    double *restrict out = c;
    const int row_step = form == TRANSPOSED ? 1 : s.stride, inner_step = form == TRANSPOSED ? s.stride : 1;
    /* Where the registers hold two vectors of every row of b, each broadcast entry of a serves both. */
    const int group = VECTORS(s) == 2 && s.order <= 6 ? 2 : 1;
    for (int first = 0; first < VECTORS(s); first += group) {
        vector column[2][GG_REGULATOR_SMALL];
        for (int v = 0; v < group; v++) {
#pragma GCC unroll 16
            for (int k = 0; k < s.order; k++)
                column[v][k] = AT(right, s, k, first + v);
        }
#pragma GCC unroll 6
        for (int i = 0; i < s.order; i++) {
            vector sum[2];
            for (int v = 0; v < group; v++) {
                sum[v] = left[i * row_step] * column[v][0];
                if (add)
                    sum[v] += AT(add == c ? out : add, s, i, first + v);
            }
#pragma GCC unroll 16
            for (int k = 1; k < s.order; k++)
                for (int v = 0; v < group; v++)
                    sum[v] += left[i * row_step + k * inner_step] * column[v][k];
            for (int v = 0; v < group; v++)
                AT(out, s, i, first + v) = sum[v];
        }
    }
}

GG_INLINE void scale(shape s, double factor, const double *a, double *c) {
    EACH_VECTOR(s, i, v) AT(c, s, i, v) = factor * AT(a, s, i, v);
}

GG_INLINE double inner_product(shape s, const double *a, const double *b) {
    vector sum = {0};
    EACH_VECTOR(s, i, v) sum += AT(a, s, i, v) * AT(b, s, i, v);
    double lanes[GG_LANES];
    memcpy(lanes, &sum, sizeof sum);
#pragma GCC unroll 3
    for (int half = GG_LANES / 2; half > 0; half /= 2)
#pragma GCC unroll 4
        for (int l = 0; l < half; l++)
            lanes[l] += lanes[l + half];
    return lanes[0];
}

/* The sum of the eigenvalues' fourth powers, for a symmetric matrix. */
GG_INLINE double fourth_moment(shape s, const double *a, double *work) {
    product(s, PLAIN, a, a, NULL, work);
    return inner_product(s, work, work);
}

GG_INLINE void pad(shape s, int rows, int columns, const double *dense, double *padded) {
    static const int64_t keep[16] = {-1, -1, -1, -1, -1, -1, -1, -1};
    EACH_VECTOR(s, i, v) {
        int kept = i < rows ? CLAMP(columns - v * GG_LANES, 0, GG_LANES) : 0;
        mask entries = *(const mask *)(kept ? dense + i * columns + v * GG_LANES : dense);
        AT(padded, s, i, v) = (vector)(entries & *(const mask *)(keep + 8 - kept));
    }
}

/* Each row's store runs over into the next row, which is written afterwards. */
GG_INLINE void unpad_with_slack(shape s, int rows, int columns, double factor, const double *padded, double *dense) {
    EACH_VECTOR(s, i, v) {
        if (i < rows && v * GG_LANES < columns)
            *(loose_vector *)(dense + i * columns + v * GG_LANES) = factor * AT(padded, s, i, v);
    }
}

static void unpad(int stride, int rows, int columns, const double *padded, double *dense) {
    for (int i = 0; i < rows; i++)
        memcpy(dense + i * columns, padded + i * stride, (size_t)columns * sizeof *dense);
}

GG_INLINE bool evaluate(shape s, double *work, const gg_regulator *lq, const double *policy, double q, double r,
                        gg_regulator_value *value) {
    const int d = lq->terms.states, m = lq->terms.inputs, area = s.order * s.stride;
    double *K = work, *F = K + area, *E = F + area, *P = E + area, *S = P + area, *H = S + area, *T = H + area,
           *U = T + area, *powers = U + area;
    double *G = F, *Gt = powers, *next = powers + area, *next_t = powers + 2 * area, *spare = powers + 3 * area;

    pad(s, m, d, policy, K);
    product(s, PLAIN, lq->B, K, lq->A, F);
    product(s, TRANSPOSED, K, lq->Bt, lq->At, Gt);
    scale(s, r, lq->R, H);
    product(s, PLAIN, H, K, NULL, E);
    scale(s, q, lq->Q, P);
    product(s, TRANSPOSED, K, E, P, P);
    scale(s, 1, lq->X, S);

    /* Doubling: with G = F^(2^k), each pass doubles the terms of both Lyapunov series. What is left out after a pass
     * is at most |G|^4 of the sum. Once |G| has grown far past |F|, rounding could make an unstable G collapse to zero,
     * so that counts as infinite. */
    double ceiling = 0;
    for (int pass = 0;; pass++) {
        double size = inner_product(s, G, G);
        product(s, PLAIN, P, G, NULL, T);
        product(s, PLAIN, S, Gt, NULL, U);
        product(s, PLAIN, Gt, T, P, P);
        product(s, PLAIN, G, U, S, S);
        if (size < 1e-8)
            break;
        ceiling = pass > 0 ? ceiling : 1e10 * (1 + size * size);
        if (!(size < ceiling && size < 1e100) || pass == 45)
            return false;
        product(s, PLAIN, G, G, NULL, next);
        product(s, PLAIN, Gt, Gt, NULL, next_t);
        double *used = G == F ? spare : G, *used_t = Gt;
        G = next, Gt = next_t;
        next = used, next_t = used_t;
    }

    product(s, PLAIN, lq->Bt, P, NULL, T);
    product(s, PLAIN, T, F, E, E);
    product(s, PLAIN, T, lq->B, H, H);
    product(s, PLAIN, E, S, NULL, U);
    unpad_with_slack(s, m, d, 2, U, value->gradient);
    value->curvature = 2 * sqrt(sqrt(fourth_moment(s, H, next) * fourth_moment(s, S, next_t)));

    EACH_VECTOR(s, i, v) AT(K, s, i, v) -= AT(lq->best_K, s, i, v);
    product(s, PLAIN, lq->best_H, K, NULL, T);
    product(s, PLAIN, K, S, NULL, U);
    value->gap = inner_product(s, T, U);

    if (value->detail) {
        unpad(s.stride, d, d, P, value->detail->P);
        unpad(s.stride, d, d, S, value->detail->S);
        unpad(s.stride, m, m, H, value->detail->H);
        unpad(s.stride, m, d, E, value->detail->E);
    }
    return isfinite(value->curvature);
}

#define SMALL_KERNEL(order, stride)                                                                           \
    static __attribute__((noinline)) bool evaluate_##order(const gg_regulator *lq, const double *K, double q, \
                                                           double r, gg_regulator_value *value) {             \
        return evaluate((shape){order, stride, true}, lq->work, lq, K, q, r, value);                          \
    }
SMALL_KERNEL(2, 8)
SMALL_KERNEL(3, 8)
SMALL_KERNEL(4, 8)
SMALL_KERNEL(5, 8)
SMALL_KERNEL(6, 8)
SMALL_KERNEL(8, 8)
SMALL_KERNEL(12, 16)
SMALL_KERNEL(16, 16)

bool GG_SIMD(gg_regulator_evaluate)(const gg_regulator *regulator, const double *K, double q, double r,
                                    gg_regulator_value *value) {
    static gg_regulator_kernel *const small[GG_REGULATOR_SMALL + 1] = {
        [2] = evaluate_2, [3] = evaluate_3, [4] = evaluate_4,   [5] = evaluate_5,
        [6] = evaluate_6, [8] = evaluate_8, [12] = evaluate_12, [16] = evaluate_16};
    if (regulator->order <= GG_REGULATOR_SMALL)
        return small[regulator->order](regulator, K, q, r, value);
    return evaluate((shape){regulator->order, regulator->stride, false}, regulator->work, regulator, K, q, r, value);
}
