/* study.json: what a result folder's runs are. This is its only reader. */
#ifndef GG_STORE_MANIFEST_H
#define GG_STORE_MANIFEST_H

#include <jansson.h>

#include "base/arena.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

#define GG_MANIFEST_FILE "study.json"

enum { GG_FOLDER_FORMAT = 1 };

typedef struct gg_manifest_axis {
    const char *key;
    const char *unit; /* "s", "B/s", "B" or "" */
    int count;
    const char **values;
    double *numbers; /* NULL unless every value is one */
} gg_manifest_axis;

typedef struct gg_manifest_cell {
    int *place;          /* per axis, the index of the cell's value */
    const char *variant; /* NULL in a study without variants */
    int tuned_count;
    const char **tuned_keys, **tuned_values;
} gg_manifest_cell;

/* Texts are as they were stored, so they may hold control characters. An absent one is "". */
typedef struct gg_manifest {
    gg_arena *arena;
    json_t *json;
    const char *name, *version, *build, *fingerprint;
    int runs, repeats; /* run N belongs to the cell N / repeats */
    int axis_count, cell_count, note_count;
    gg_manifest_axis *axes; /* the swept keys */
    gg_manifest_cell *cells;
    const char **notes;
} gg_manifest;

/* Takes over `json`. Returns NULL if its runs, repeats, cells and swept values do not agree. */
gg_manifest *gg_manifest_new(json_t *json);

/* Reads the manifest of a result folder. A missing or damaged one, or one of a later format, is bad input. */
gg_manifest *gg_manifest_read(const char *folder, gg_error *error);

void gg_manifest_free(gg_manifest *manifest);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gg_manifest, gg_manifest_free)

/* Returns the value that a run gave to a swept or tuned key, or its "variant"; otherwise NULL. */
const char *gg_manifest_setting(const gg_manifest *manifest, int run, const char *key);

/* Returns the text of a file of ours that holds `json`. Release it with g_free. */
char *gg_json_file_text(const json_t *json);

#endif
