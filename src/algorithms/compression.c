#include "algorithms/compression.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/limits.h"
#include "base/node.h"

enum { NONE, FLOAT32, QUANTIZE, TOP_K, RANDOM_K };

typedef struct compressor {
    int kind;
    int64_t bits, k;
    double fraction;
    bool unbiased;
    double levels;   /* of quantisation, on each side of zero */
    double *scratch; /* one vector */
} compressor;

const gg_key gg_compression_keys[] = {
    {.name = "compression",
     .type = GG_KEY_NODE,
     .fallback = "none",
     .help = "How each vector of a message is shrunk: none, float32, {kind: quantize, bits: 8}, {kind: top-k, "
             "fraction: 0.25} or {kind: random-k, fraction: 0.25, unbiased: false}, where k may replace fraction."},
    {0}};

static const gg_key map_keys[] = {
    {GG_KEY(compressor, kind, CHOICE, NULL, "The method."), .choices = "none|float32|quantize|top-k|random-k"},
    {GG_KEY(compressor, bits, INT, NULL, "Bits per number, its sign included."), .min = 2, .max = 32},
    {GG_KEY(compressor, k, INT, NULL, "Numbers kept."), .min = 1, .max = GG_MAX_PARAMETERS},
    {GG_KEY(compressor, fraction, REAL, NULL, "Share of the numbers kept."), .max = 1, .flags = GG_ABOVE_MIN},
    {GG_KEY(compressor, unbiased, BOOL, NULL, "Scales what is kept by size / k.")},
    {0}};

static bool read_compressor(gg_setup *setup, const gg_node *node, compressor *c) {
    if (node->kind == GG_NODE_SCALAR) {
        gg_key word = map_keys[0];
        word.name = "compression";
        return gg_setup_read(setup, node, &word, &c->kind);
    }
    if (!gg_setup_read_map(setup, node, "algorithm.compression", map_keys, c))
        return false;
    if (!gg_node_get(node, "kind"))
        return gg_setup_reject_at(setup, node, "compression needs a kind, as in {kind: top-k, fraction: 0.1}");
    if (gg_node_get(node, "k") && gg_node_get(node, "fraction"))
        return gg_setup_reject_at(setup, node, "compression has both k and fraction; give one of them");
    bool sparse = c->kind == TOP_K || c->kind == RANDOM_K;
    const bool applies[] = {true, c->kind == QUANTIZE, sparse, sparse, c->kind == RANDOM_K};
    for (size_t i = 0; i < G_N_ELEMENTS(applies); i++)
        if (!applies[i] && gg_node_get(node, map_keys[i].name))
            gg_setup_note(setup, "algorithm.compression.%s has no effect with kind %s", map_keys[i].name,
                          gg_node_get(node, "kind")->text);
    return true;
}

bool gg_compression_build(gg_setup *setup, int size, gg_compression *compression) {
    const gg_node *node = NULL;
    compressor *c = GG_NEW(setup, compressor, 1);
    *c = (compressor){.bits = 8, .fraction = 0.25};
    if (!gg_setup_bind(setup, gg_compression_keys, (void *)&node) || !read_compressor(setup, node, c))
        return false;
    if ((c->kind == TOP_K || c->kind == RANDOM_K) && c->k > size)
        return gg_setup_reject_at(setup, gg_node_get(node, "k"),
                                  "compression keeps k = %d numbers, but a vector has only %d; lower k, or give a "
                                  "fraction",
                                  (int)c->k, size);
    if (c->k == 0)
        c->k = MAX(1, (int64_t)ceil(c->fraction * size * (1 - 4 * DBL_EPSILON)));
    c->levels = ldexp(1, (int)c->bits - 1) - 1;
    c->scratch = c->kind == TOP_K || c->kind == RANDOM_K ? GG_NEW(setup, double, size) : NULL;

    double d = size, k = (double)c->k, bytes = 8 * d, error = 0;
    if (c->kind == FLOAT32) {
        bytes = 4 * d;
        error = 0x1p-48;
    } else if (c->kind == QUANTIZE) { /* the largest magnitude, then the levels */
        bytes = 8 + ceil((double)c->bits * d / 8);
        error = fmin((d - 1) / (4 * c->levels * c->levels), sqrt(d - 1) / c->levels);
    } else if (c->kind == TOP_K) { /* the values, then their positions as a list or a mask, whichever is shorter */
        bytes = 8 * k + ceil(fmin(k * ceil(log2(d)), d) / 8);
        error = 1 - k / d;
    } else if (c->kind == RANDOM_K) { /* the values alone: both ends draw the positions from one seed */
        bytes = 8 * k;
        error = c->unbiased ? d / k - 1 : 1 - k / d;
    }
    *compression =
        (gg_compression){.active = c->kind != NONE, .size = size, .vector_bytes = bytes, .error = error, .settings = c};
    return true;
}

/* Rounds each number to one of the two nearest levels, with the odds that keep its mean. */
static void quantize(double levels, gg_random *random, double *vector, int size) {
    double largest = 0;
    for (int i = 0; i < size; i++)
        largest = MAX(largest, fabs(vector[i]));
    for (int i = 0; largest > 0 && i < size; i++) {
        double level = floor(fabs(vector[i]) / largest * levels + gg_random_uniform(random));
        vector[i] = copysign(MIN(level, levels) / levels * largest, vector[i]);
    }
}

/* The value that a descending sort would put at `rank`, by Hoare's selection. Reorders `values`. */
static double select_rank(double *values, int size, int rank) {
    for (int low = 0, high = size - 1; low < high;) {
        double pivot = values[rank];
        int i = low, j = high;
        while (i <= j) {
            while (values[i] > pivot)
                i++;
            while (values[j] < pivot)
                j--;
            if (i <= j) {
                double moved = values[i];
                values[i++] = values[j];
                values[j--] = moved;
            }
        }
        low = j < rank ? i : low;
        high = rank < i ? j : high;
    }
    return values[rank];
}

/* Of equal magnitudes, the first are kept. */
static void keep_largest(const compressor *c, double *vector, int size) {
    for (int i = 0; i < size; i++)
        c->scratch[i] = fabs(vector[i]);
    int ties = (int)c->k;
    double threshold = select_rank(c->scratch, size, ties - 1);
    for (int i = 0; i < size; i++)
        ties -= fabs(vector[i]) > threshold;
    for (int i = 0; i < size; i++)
        if (fabs(vector[i]) < threshold || (fabs(vector[i]) == threshold && ties-- <= 0))
            vector[i] = 0;
}

/* Floyd's sampling, which takes k draws. */
static void keep_random(const compressor *c, gg_random *random, double *vector, int size) {
    double *factor = memset(c->scratch, 0, (size_t)size * sizeof *factor);
    for (int last = size - (int)c->k; last < size; last++) {
        int drawn = gg_random_below(random, last + 1);
        factor[factor[drawn] == 0 ? drawn : last] = c->unbiased ? size / (double)c->k : 1;
    }
    for (int i = 0; i < size; i++)
        vector[i] *= factor[i];
}

void gg_compression_apply(const gg_compression *compression, gg_random *random, double *vector) {
    const compressor *c = compression->settings;
    if (c->kind == FLOAT32)
        for (int i = 0; i < compression->size; i++)
            vector[i] = (float)vector[i];
    else if (c->kind == QUANTIZE)
        quantize(c->levels, random, vector, compression->size);
    else if (c->kind == TOP_K)
        keep_largest(c, vector, compression->size);
    else if (c->kind == RANDOM_K)
        keep_random(c, random, vector, compression->size);
}
