#include "store/finder.h"

#include <string.h>

typedef struct {
    const char *key;
    int64_t seed;
    bool has_replay;
} identity;

struct gg_run_finder {
    bool tell_replays_apart;
    identity *identities; /* per run */
    int *next;            /* per run */
    GHashTable *first;    /* identity -> 1 + run */
};

static guint hash_identity(const void *pointer) {
    const identity *run = pointer;
    return g_str_hash(run->key) + (guint)run->seed;
}

static gboolean equal_identities(const void *a, const void *b) {
    const identity *left = a, *right = b;
    return left->seed == right->seed && left->has_replay == right->has_replay && strcmp(left->key, right->key) == 0;
}

static identity identity_of(const gg_run_finder *finder, const gg_manifest *study, int run) {
    const gg_manifest_cell *cell = &study->cells[run / study->repeats];
    int offset = study->seed_offsets[run % study->repeats];
    return (identity){cell->key, cell->seed + offset, finder->tell_replays_apart && offset == 0};
}

gg_run_finder *gg_run_finder_new(const gg_manifest *study, bool tell_replays_apart) {
    gg_run_finder *finder = g_new(gg_run_finder, 1);
    *finder = (gg_run_finder){tell_replays_apart, g_new(identity, study->runs), g_new(int, study->runs),
                              g_hash_table_new(hash_identity, equal_identities)};
    for (int run = study->runs; run-- > 0;) {
        finder->identities[run] = identity_of(finder, study, run);
        finder->next[run] = gg_run_finder_first(finder, study, run);
        g_hash_table_insert(finder->first, &finder->identities[run], GINT_TO_POINTER(run + 1));
    }
    return finder;
}

void gg_run_finder_free(gg_run_finder *finder) {
    g_hash_table_unref(finder->first);
    g_free(finder->identities);
    g_free(finder->next);
    g_free(finder);
}

int gg_run_finder_first(const gg_run_finder *finder, const gg_manifest *other, int run) {
    identity wanted = identity_of(finder, other, run);
    return *wanted.key ? GPOINTER_TO_INT(g_hash_table_lookup(finder->first, &wanted)) - 1 : -1;
}

int gg_run_finder_next(const gg_run_finder *finder, int run) {
    return finder->next[run];
}
