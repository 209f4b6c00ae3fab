/* Eigenvalues for algorithms that check their assumptions, so that a plug-in need not link LAPACK itself. */
#include <glib.h>
#include <math.h>

#include "gossipgrid/toolkit.h"
#include "math/dense.h"

double gg_eigenvalue_least_real(int order, const double *matrix) {
    g_autofree double *real = g_new(double, 2 * (size_t)order);
    if (!gg_dense_eigenvalues(order, matrix, real, real + order))
        return NAN;
    double least = INFINITY;
    for (int k = 0; k < order; k++)
        least = fmin(least, real[k]);
    return least;
}

double gg_eigenvalue_least_symmetric(int order, const double *matrix) {
    g_autofree double *values = g_new(double, (size_t)order);
    return gg_dense_eigen_symmetric(order, matrix, values, NULL) ? values[0] : NAN;
}
