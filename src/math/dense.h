/* Dense row-major matrices, for set-up. */
#ifndef GG_MATH_DENSE_H
#define GG_MATH_DENSE_H

#include <stdbool.h>

typedef enum gg_transposed { GG_AB, GG_AtB, GG_ABt } gg_transposed;

/* c (rows x columns) = scale a b + keep c, summing over `inner`, with a or b transposed as `form` says. */
void gg_dense_product(gg_transposed form, int rows, int inner, int columns, double scale, const double *a,
                      const double *b, double keep, double *c);

/* Overwrites b (n x columns) with the solution of a x = b. False when a is singular. */
bool gg_dense_solve(int n, int columns, const double *a, double *b);

/* Inverts a symmetric matrix in place, and returns the logarithm of its determinant. If it is not positive definite,
 * that is minus infinity and the matrix is spoilt. */
double gg_dense_invert_positive(int n, double *a);

/* Eigenvalues of a symmetric matrix in ascending order and, unless `vectors` is NULL, eigenvectors as its rows. */
bool gg_dense_eigen_symmetric(int n, const double *a, double *values, double *vectors);

bool gg_dense_eigenvalues(int n, const double *a, double *real, double *imaginary);

/* NaN when LAPACK fails. */
double gg_dense_spectral_radius(int n, const double *a);

#endif
