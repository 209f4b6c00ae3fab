/* One of the CSV files that a run wrote, read by columns. */
#ifndef GG_STORE_COLUMNS_H
#define GG_STORE_COLUMNS_H

#include "base/arena.h"

typedef enum gg_column_type {
    GG_COLUMN_NUMBERS, /* an empty field is NaN, and any other text is damage */
    GG_COLUMN_MIXED,   /* every field that is no number is NaN */
    GG_COLUMN_TEXTS    /* without the apostrophe that guards them from spreadsheets */
} gg_column_type;

/* The caller fills in the name and the type. */
typedef struct gg_column {
    const char *name;
    gg_column_type type;
    bool found;
    const double *numbers;
    const char **texts;
} gg_column;

typedef struct gg_columns_outcome {
    int rows;
    const char *damage; /* NULL, or what is wrong with the file */
    int line;           /* of the damage */
} gg_columns_outcome;

/* Reads `count` of the columns of a CSV text with a header. Their values live in `arena`. */
gg_columns_outcome gg_columns_read(gg_arena *arena, const char *text, size_t length, gg_column *columns, int count);

#endif
