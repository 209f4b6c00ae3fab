/* A stored study as the report shows it. All text in here is printable. */
#ifndef GG_REPORT_ARCHIVE_H
#define GG_REPORT_ARCHIVE_H

#include "report/run.h"
#include "store/store.h"

/* A swept key, or the variants. */
typedef struct gg_axis {
    const char *key;
    const char *unit; /* "s", "B/s", "B" or "" */
    int count;
    const char **values;
    const char **labels; /* a value with as much of the key as it needs: "ring", "latency 10ms" */
    double *numbers;     /* NULL unless every value is one */
} gg_axis;

typedef struct gg_cell {
    int *place;        /* per axis, the index of its value */
    const char *tuned; /* "algorithm.step=0.01", or NULL */
    int first_run;
    const gg_manifest_cell *stored; /* with the tuned keys one by one, which are not yet printable */
} gg_cell;

typedef struct gg_archive {
    gg_arena *arena;
    gg_error *error; /* receives the first damage that any reader of the folder meets */
    const gg_store *store;
    const char *name, *version;
    int axis_count, cell_count, repeats, run_count;
    bool has_variants; /* they are the last axis, and come first in a label */
    gg_axis *axes;
    gg_cell *cells;
    gg_run_result *runs;
    gg_quality quality;
    bool compared;                  /* the variants are folders that were set side by side */
    bool sequential;                /* seeds were added until a winner was clear, so fixed-sample tests do not hold */
    const char *sequential_verdict; /* the finding of the test that did that, or "" */
    GPtrArray *notes;               /* of const char * */
} gg_archive;

/* NULL when a run is damaged. */
gg_archive *gg_archive_load(gg_arena *arena, const gg_store *store, gg_error *error);

bool gg_archive_has(const gg_archive *results, int run, const char *file_name);

/* All of a run's result.json, owned by the arena. */
const json_t *gg_archive_facts(const gg_archive *results, int run);

/* NaN where there is no such number, and "" where there is no such text. */
double gg_fact_number(const json_t *facts, const char *name);
const char *gg_fact_text(gg_arena *arena, const json_t *facts, const char *name);

/* The name of a place, such as "ring, latency 10ms", without the axis `left_out` (-1 for none). May be "". */
const char *gg_archive_label(const gg_archive *results, const int *place, int left_out);

/* Reports damage, and returns false. */
bool gg_archive_damaged(const gg_archive *results, int run, const char *file_name, int line, const char *cause);

#endif
