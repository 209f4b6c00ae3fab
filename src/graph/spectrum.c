/* Eigenvalues: in closed form for circulant matrices, from LAPACK for small ones, and by iteration for the rest. */
#include <cblas.h>
#include <complex.h>
#include <math.h>
#include <string.h>

#include "graph/chain.h"
#include "math/dense.h"

enum { DENSE_SYMMETRIC_NODES = 128, DENSE_GENERAL_NODES = 400 };
#define POWER_WORK 5e8 /* multiplications */

void gg_chain_apply(const gg_graph *graph, const gg_mixing *mixing, const double *x, double *y) {
    for (int i = 0; i < graph->nodes; i++) {
        double sum = mixing->self[i] * x[i];
        for (int arc = graph->in_start[i]; arc < graph->in_start[i + 1]; arc++)
            sum += mixing->arc[arc] * x[graph->in_from[arc]];
        y[i] = sum;
    }
}

static void apply_product(gg_chain chain, double *x, double *scratch) {
    for (int k = 0; k < chain.count; k++) {
        gg_chain_apply(&chain.graphs[k], &chain.matrices[k], x, scratch);
        memcpy(x, scratch, (size_t)chain.graphs->nodes * sizeof *x);
    }
}

double *gg_chain_dense(gg_chain chain) {
    const gg_graph *graph = chain.graphs;
    size_t n = (size_t)graph->nodes;
    double *dense = g_new0(double, n *n);
    for (int i = 0; i < graph->nodes; i++) {
        dense[i * n + i] = chain.matrices->self[i];
        for (int arc = graph->in_start[i]; arc < graph->in_start[i + 1]; arc++)
            dense[i * n + graph->in_from[arc]] = chain.matrices->arc[arc];
    }
    g_autofree double *column = g_new0(double, 2 * n);
    for (size_t j = 0; chain.count > 1 && j < n; j++) {
        cblas_dcopy((int)n, dense + j, (int)n, column, 1);
        apply_product((gg_chain){chain.count - 1, chain.graphs + 1, chain.matrices + 1}, column, column + n);
        cblas_dcopy((int)n, column, 1, dense + j, (int)n);
    }
    return dense;
}

bool gg_chain_balance(const gg_graph *graph, const gg_mixing *mixing, double *mass) {
    if (graph->directed && !mixing->symmetric)
        return false;
    for (int i = 0; i < graph->nodes; i++) {
        mass[i] = 1;
        for (int arc = graph->in_start[i]; !mixing->symmetric && arc < graph->in_start[i + 1]; arc++) {
            if (mixing->arc[arc] <= 0 || mixing->arc[arc] != mixing->arc[graph->in_start[i]])
                return false;
            mass[i] = 1 / mixing->arc[arc];
        }
    }
    return true;
}

static void include_eigenvalue(gg_spectrum *spectrum, double real, double imaginary) {
    spectrum->rate = fmax(spectrum->rate, imaginary == 0 ? fabs(real) : hypot(real, imaginary));
    spectrum->second = fmax(spectrum->second, real);
    spectrum->smallest = fmin(spectrum->smallest, real);
}

static const gg_spectrum no_eigenvalues = {0, -INFINITY, INFINITY};

static bool is_circulant(gg_chain chain) {
    for (int k = 0; k < chain.count; k++)
        if (!gg_graph_is_circulant(&chain.graphs[k], chain.matrices[k].arc))
            return false;
    return true;
}

/* Eigenvalue f is the sum of W_0j exp(2 pi i f j / n). Those past n / 2 are the conjugates of the others. */
static gg_spectrum circulant_spectrum(gg_chain chain) {
    int n = chain.graphs->nodes;
    g_autofree double complex *roots = g_new(double complex, (size_t)n);
    for (int j = 0; j <= n / 2; j++) {
        double angle = 2 * M_PI * j / n;
        roots[j] = cos(angle) + I * sin(angle);
        roots[(n - j) % n] = conj(roots[j]);
    }
    gg_spectrum spectrum = no_eigenvalues;
    for (int64_t f = 1; f <= n / 2; f++) {
        double complex product = 1;
        for (int k = 0; k < chain.count; k++) {
            double complex sum = chain.matrices[k].self[0];
            for (int arc = 0; arc < chain.graphs[k].in_start[1]; arc++)
                sum += chain.matrices[k].arc[arc] * roots[f * chain.graphs[k].in_from[arc] % n];
            product *= sum;
        }
        include_eigenvalue(&spectrum, creal(product), cimag(product));
    }
    return spectrum;
}

/* With D the masses, D^(1/2) W D^(-1/2) is symmetric and has W's eigenvalues; 1 belongs to the roots of the masses. */
static gg_spectrum reversible_spectrum(const gg_graph *graph, const gg_mixing *mixing, double *mass, gg_ends ends,
                                       bool *estimated) {
    int n = graph->nodes;
    double *root = mass;
    for (int i = 0; i < n; i++)
        root[i] = sqrt(mass[i]);
    cblas_dscal(n, 1 / cblas_dnrm2(n, root, 1), root, 1);
    g_autofree double *arcs = g_new0(double, (size_t)graph->arcs + 1);
    g_autofree double *self = g_memdup2(mixing->self, (size_t)n * sizeof *self);
    double lowest = 1, highest = 1; /* Gershgorin's bounds */
    for (int i = 0; i < n; i++) {
        double radius = 0;
        for (int arc = graph->in_start[i]; arc < graph->in_start[i + 1]; arc++) {
            arcs[arc] = mixing->arc[arc] * root[i] / root[graph->in_from[arc]];
            radius += fabs(mixing->arc[arc]);
        }
        lowest = fmin(lowest, self[i] - radius);
        highest = fmax(highest, self[i] + radius);
    }
    gg_mixing symmetric = {self, arcs};
    gg_spectrum spectrum = no_eigenvalues;
    if (n <= DENSE_SYMMETRIC_NODES) {
        g_autofree double *dense = gg_chain_dense((gg_chain){1, graph, &symmetric});
        double values[DENSE_SYMMETRIC_NODES] = {0};
        *estimated |= !gg_dense_eigen_symmetric(n, dense, values, NULL);
        int one = n - 1;
        while (one > 0 && fabs(values[one - 1] - 1) < fabs(values[one] - 1))
            one--;
        for (int i = 0; i < n; i++)
            if (i != one)
                include_eigenvalue(&spectrum, values[i], 0);
        return spectrum;
    }
    include_eigenvalue(&spectrum, gg_lanczos_largest(graph, &symmetric, root, highest, estimated), 0);
    if (ends == GG_BOTH_ENDS) {
        cblas_dscal(n, -1, self, 1);
        cblas_dscal(graph->arcs, -1, arcs, 1);
        bool rough = false;
        double smallest = -gg_lanczos_largest(graph, &symmetric, root, -lowest, &rough);
        *estimated |= rough && -lowest > spectrum.second && -smallest > 0.99 * spectrum.second;
        include_eigenvalue(&spectrum, smallest, 0);
    }
    return spectrum;
}

static gg_spectrum dense_spectrum(gg_chain chain, bool *estimated) {
    int n = chain.graphs->nodes, one = 0;
    g_autofree double *dense = gg_chain_dense(chain), *real = g_new0(double, 2 * (size_t)n);
    double *imaginary = real + n;
    *estimated |= !gg_dense_eigenvalues(n, dense, real, imaginary);
    for (int i = 1; i < n; i++)
        if (hypot(real[i] - 1, imaginary[i]) < hypot(real[one] - 1, imaginary[one]))
            one = i;
    gg_spectrum spectrum = no_eigenvalues;
    for (int i = 0; i < n; i++)
        if (i != one)
            include_eigenvalue(&spectrum, real[i], imaginary[i]);
    return spectrum;
}

/* The rate at which a random disagreement fades, over the second half of the steps. It bounds the real parts. */
static gg_spectrum power_spectrum(gg_chain chain) {
    int n = chain.graphs->nodes;
    double work = 0, log_growth = 0, least_self = 1;
    for (int k = 0; k < chain.count; k++)
        work += chain.graphs[k].arcs + 5.0 * n;
    int half = (int)CLAMP(POWER_WORK / work / 2, 10, 2000);
    g_autofree double *x = g_new(double, 2 * (size_t)n);
    gg_random random = gg_random_at(0, GG_RANDOM_GRAPH, 0, 0, 0);
    for (int i = 0; i < n; i++) {
        x[i] = gg_random_uniform(&random);
        least_self = fmin(least_self, chain.matrices->self[i]);
    }
    for (int step = 0; step < 2 * half; step++) {
        apply_product(chain, x, x + n);
        double mean = 0;
        for (int i = 0; i < n; i++)
            mean += x[i];
        for (int i = 0; i < n; i++)
            x[i] -= mean / n;
        double norm = sqrt(cblas_ddot(n, x, 1, x, 1));
        if (norm < 1e-14)
            return (gg_spectrum){0, 0, 0};
        cblas_dscal(n, 1 / norm, x, 1);
        log_growth += step >= half ? log(norm) : 0;
    }
    double rate = exp(log_growth / half);
    bool bounded = chain.count == 1 && chain.matrices->nonnegative;
    rate = bounded ? fmin(rate, 1 - 1.0 / n / n) : rate;
    return (gg_spectrum){rate, rate, bounded ? fmax(-rate, 2 * least_self - 1) : -rate};
}

gg_spectrum gg_chain_spectrum(gg_chain chain, gg_ends ends, bool *estimated) {
    int n = chain.graphs->nodes;
    if (n == 1)
        return (gg_spectrum){0, 0, 0};
    if (is_circulant(chain))
        return circulant_spectrum(chain);
    g_autofree double *mass = g_new(double, (size_t)n);
    if (chain.count == 1 && gg_chain_balance(chain.graphs, chain.matrices, mass))
        return reversible_spectrum(chain.graphs, chain.matrices, mass, ends, estimated);
    if (n <= DENSE_GENERAL_NODES)
        return dense_spectrum(chain, estimated);
    *estimated = true;
    return power_spectrum(chain);
}
