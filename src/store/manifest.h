/* study.json: what a result folder's runs are. This is its only reader. */
#ifndef GG_STORE_MANIFEST_H
#define GG_STORE_MANIFEST_H

#include <jansson.h>

#include "base/arena.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

#define GG_MANIFEST_FILE "study.json"

/* Only packed folders have the later format, so that version 0.1.0 still opens the others. */
enum { GG_FORMAT_PLAIN = 1, GG_FORMAT_PACKED = 2 };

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
    const char *key; /* a hash of all that decides its runs, apart from seed and build; "" in a folder of 0.1.0 */
    int64_t seed;    /* to which the seed offsets are added; known only along with the key */
} gg_manifest_cell;

/* Texts are as they were stored, so they may hold control characters. An absent one is "". */
typedef struct gg_manifest {
    gg_arena *arena;
    json_t *json;
    const char *name, *version, *build, *fingerprint;
    int runs, repeats; /* run N belongs to the cell N / repeats */
    int *seed_offsets; /* per repeat */
    bool packed;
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

/* Whether both have the same runs under the same numbers, from one build and stored in one form. */
bool gg_manifest_is_same_study(const gg_manifest *a, const gg_manifest *b);

/* Sets the fingerprint in a manifest's JSON, from its version, its cells and its seeds. */
void gg_manifest_set_fingerprint(json_t *json);

/* Whether a packed study keeps all files of this run. It does so for the first repeats of up to 300 cells. */
bool gg_packed_run_is_whole(int cells, int repeats, int run);

/* Returns the text of a file of ours that holds `json`. Release it with g_free. */
char *gg_json_file_text(const json_t *json);

#endif
