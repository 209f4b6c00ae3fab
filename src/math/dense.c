#include "math/dense.h"

#include <cblas.h>
#include <glib.h>
#include <lapacke.h>
#include <math.h>

void gg_dense_product(gg_transposed form, int rows, int inner, int columns, double scale, const double *a,
                      const double *b, double keep, double *c) {
    cblas_dgemm(CblasRowMajor, form == GG_AtB ? CblasTrans : CblasNoTrans, form == GG_ABt ? CblasTrans : CblasNoTrans,
                rows, columns, inner, scale, a, form == GG_AtB ? rows : inner, b, form == GG_ABt ? inner : columns,
                keep, c, columns);
}

static double *square_copy(int n, const double *a) {
    return g_memdup2(a, (size_t)n * (size_t)n * sizeof *a);
}

bool gg_dense_solve(int n, int columns, const double *a, double *b) {
    g_autofree double *factors = square_copy(n, a);
    g_autofree lapack_int *pivots = g_new(lapack_int, (size_t)n);
    return LAPACKE_dgesv(LAPACK_ROW_MAJOR, n, columns, factors, n, pivots, b, columns) == 0;
}

double gg_dense_invert_positive(int n, double *a) {
    const size_t size = (size_t)n;
    if (LAPACKE_dpotrf(LAPACK_COL_MAJOR, 'L', n, a, n) != 0)
        return -INFINITY;
    double log_determinant = 0;
    for (size_t i = 0; i < size; i++)
        log_determinant += 2 * log(a[i * size + i]);
    if (LAPACKE_dpotri(LAPACK_COL_MAJOR, 'L', n, a, n) != 0)
        return -INFINITY;
    for (size_t i = 0; i < size; i++)
        for (size_t j = 0; j < i; j++)
            a[i * size + j] = a[j * size + i];
    return log_determinant;
}

/* Read by columns, a symmetric matrix is itself, and the eigenvectors come back as our rows. */
bool gg_dense_eigen_symmetric(int n, const double *a, double *values, double *vectors) {
    g_autofree double *work = square_copy(n, a);
    bool solved = LAPACKE_dsyevd(LAPACK_COL_MAJOR, vectors ? 'V' : 'N', 'U', n, work, n, values) == 0;
    if (vectors)
        memcpy(vectors, work, (size_t)n * (size_t)n * sizeof *work);
    return solved;
}

bool gg_dense_eigenvalues(int n, const double *a, double *real, double *imaginary) {
    g_autofree double *work = square_copy(n, a);
    return LAPACKE_dgeev(LAPACK_COL_MAJOR, 'N', 'N', n, work, n, real, imaginary, NULL, 1, NULL, 1) == 0;
}

double gg_dense_spectral_radius(int n, const double *a) {
    g_autofree double *parts = g_new(double, 2 * (size_t)n);
    if (!gg_dense_eigenvalues(n, a, parts, parts + n))
        return NAN;
    double radius = 0;
    for (int i = 0; i < n; i++)
        radius = fmax(radius, hypot(parts[i], parts[n + i]));
    return radius;
}
