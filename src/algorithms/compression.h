/* Compression changes both the numbers in a message and its bytes on the wire. */
#ifndef GG_ALGORITHMS_COMPRESSION_H
#define GG_ALGORITHMS_COMPRESSION_H

#include "base/setup.h"
#include "gossipgrid/random.h"

typedef struct gg_compression {
    bool active;
    int size;            /* numbers in a vector: the problem's size */
    double vector_bytes; /* on the wire */
    double error;        /* see gg_team.compression_error */
    const void *settings;
} gg_compression;

/* `algorithm.compression`, which every algorithm takes. */
extern const gg_key gg_compression_keys[];

/* Binds gg_compression_keys in the algorithm's section. */
bool gg_compression_build(gg_setup *setup, int size, gg_compression *compression);

/* Replaces one vector by what its receiver would decode. The simulator applies it to each whole vector of a message;
 * numbers left over at the end, such as push-sum's weight, travel as 8 bytes each. */
void gg_compression_apply(const gg_compression *compression, gg_random *random, double *vector);

#endif
