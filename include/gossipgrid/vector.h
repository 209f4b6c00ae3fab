/* Arithmetic on short vectors, for algorithms and problems. */
#ifndef GOSSIPGRID_VECTOR_H
#define GOSSIPGRID_VECTOR_H

#include <stdbool.h>
#include <string.h>

static inline void gg_vector_copy(int size, const double *from, double *to) {
    for (int i = 0; i < size; i++)
        to[i] = from[i];
}

/* y <- y + a x. */
static inline void gg_vector_add(int size, double a, const double *x, double *y) {
    for (int i = 0; i < size; i++)
        y[i] += a * x[i];
}

/* y <- a x; they may be the same. */
static inline void gg_vector_scale(int size, double a, const double *x, double *y) {
    for (int i = 0; i < size; i++)
        y[i] = a * x[i];
}

static inline double gg_vector_dot(int size, const double *x, const double *y) {
    double sum = 0;
    for (int i = 0; i < size; i++)
        sum += x[i] * y[i];
    return sum;
}

static inline double gg_vector_distance_squared(int size, const double *x, const double *y) {
    double sum = 0;
    for (int i = 0; i < size; i++)
        sum += (x[i] - y[i]) * (x[i] - y[i]);
    return sum;
}

/* Returns the first index from `from` on whose flag is set, or `count`. It skips unset flags many at a time, so a loop
 * over an agent's `send` or `expected` stays cheap where a round uses a few of very many neighbours. */
static inline int gg_next_flag(const bool *flags, int from, int count) {
    if (from >= count || flags[from])
        return from;
    const bool *found = (const bool *)memchr(flags + from, true, (size_t)(count - from));
    return found ? (int)(found - flags) : count;
}

#endif
