/* Binary arrays: IDX, the format of MNIST and its relatives, and NumPy's .npy. */
#ifndef GG_PROBLEMS_CLASSIFY_ARRAY_FILE_H
#define GG_PROBLEMS_CLASSIFY_ARRAY_FILE_H

#include "base/arena.h"

typedef enum gg_array_format { GG_ARRAY_NONE, GG_ARRAY_IDX, GG_ARRAY_NPY, GG_ARRAY_ZIP } gg_array_format;

/* The first dimension counts the rows, and all others are flattened into the columns, the last one fastest. */
typedef struct gg_array {
    gg_array_format format;
    int rows, columns, dimensions;
    const uint8_t *bytes; /* [row][column], where the file holds unsigned bytes; otherwise NULL */
    const double *values; /* [row][column], where it does not */
} gg_array;

static inline double gg_array_at(const gg_array *array, int row, int column) {
    const size_t at = (size_t)row * (size_t)array->columns + (size_t)column;
    return array->bytes ? array->bytes[at] : array->values[at];
}

/* The format that the first bytes of a file announce. A zip archive is recognised only to be refused. */
gg_array_format gg_array_recognise(const char *content, size_t length);

/* Reads an array of finite numbers that is not empty. The array lives in `arena`, but its `bytes` may point into
 * `content`. `path` names the file in messages. */
bool gg_array_parse(gg_arena *arena, const char *path, const char *content, size_t length, gg_array *array,
                    gg_error *error);

#endif
