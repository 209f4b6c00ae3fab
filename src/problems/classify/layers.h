/* The two products that a network's layers spend their time in, in single precision.
 *
 * Parameters and gradients are doubles, unit by unit, with each unit's bias last. The kernels convert them on the way,
 * which saves the passes over memory that a general matrix product would need before and after. */
#ifndef GG_PROBLEMS_CLASSIFY_LAYERS_H
#define GG_PROBLEMS_CLASSIFY_LAYERS_H

#include <stdbool.h>

#include "math/simd.h"

enum {
    GG_LAYER_ROWS = 96,     /* the most rows of data in one call */
    GG_LAYER_UNIT_TILE = 4, /* units that are computed together */
    GG_LAYER_PADDING = 16   /* floats in the widest register */
};

/* The floats that a row of `count` values takes, with the 1 that follows them for the bias and then zeros. */
static inline int gg_layer_stride(int count) {
    return (count + GG_LAYER_PADDING) & -GG_LAYER_PADDING;
}

/* One nonzero slope of a unit. */
typedef struct gg_slope {
    int offset; /* of its row among the inputs */
    float value;
} gg_slope;

typedef struct gg_layer {
    int inputs, units;
    float *in;     /* GG_LAYER_ROWS rows of gg_layer_stride(inputs) */
    float *out;    /* GG_LAYER_ROWS rows of gg_layer_stride(units): each unit's weighted sum */
    float *slopes; /* shaped like `out`: the derivative of the cost by that sum */
    /* Rows of gg_layer_stride(inputs). With `keeps_weights` there is one per unit, rounded up to whole tiles, and
     * otherwise there is one tile of scratch. */
    float *weights;
    bool keeps_weights;
    gg_slope *nonzero;   /* scratch: GG_LAYER_ROWS per unit */
    int *nonzero_counts; /* scratch: per unit */
} gg_layer;

/* out = in x the parameters, transposed. */
typedef void gg_layer_forward_kernel(const gg_layer *layer, int rows, const double *parameters);
/* gradient = slopes, transposed, x in. With `adds`, it is added to what `gradient` holds. */
typedef void gg_layer_backward_kernel(const gg_layer *layer, int rows, bool adds, double *gradient);
GG_SIMD_DECLARE(gg_layer_forward_kernel, gg_layer_forward);
GG_SIMD_DECLARE(gg_layer_backward_kernel, gg_layer_backward);

#endif
