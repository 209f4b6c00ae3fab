/* Critical paths. A node's path is the chain of computations, messages and timeouts that decided when it reached its
 * present state. A message carries its sender's path, and a node that had to wait for it goes on from there.
 *
 * Paths share their beginnings, so together they form a tree of stretches whose root, number 0, is the run's start. */
#ifndef GG_ENGINE_CRITICAL_H
#define GG_ENGINE_CRITICAL_H

#include "transport/message.h"

/* Times that differ by less than this share differ only by rounding. */
#define GG_PATH_TIE 1e-12

typedef struct gg_stretch {
    double end_s, seconds;
    int parent;  /* always a lower number */
    int culprit; /* a node's own work, then a node's timeouts, then an arc: see the functions below */
} gg_stretch;

typedef struct gg_critical_paths {
    gg_stretch *stretches;
    int count, capacity;
    int tidy_at; /* the count at which to shrink the tree */
    int nodes, culprits;
    int *tips;     /* per node: where its path ends */
    int *requests; /* per node: where the path of the message ends that it may now reply to */
} gg_critical_paths;

static inline int gg_timeout_culprit(const gg_critical_paths *paths, int node) {
    return paths->nodes + node;
}

static inline int gg_arc_culprit(const gg_critical_paths *paths, int arc) {
    return 2 * paths->nodes + arc;
}

gg_critical_paths gg_critical_new(gg_arena *arena, int nodes, int arcs);
void gg_critical_clear(gg_critical_paths *paths);
void gg_critical_make_room(gg_critical_paths *paths);

/* Blames the time since the end of `parent` on the culprit, and returns the stretch that ends now. */
static inline int gg_critical_add(gg_critical_paths *paths, int parent, int culprit, double now_s) {
    if (G_UNLIKELY(paths->count == paths->capacity))
        gg_critical_make_room(paths);
    paths->stretches[paths->count] = (gg_stretch){now_s, now_s - paths->stretches[parent].end_s, parent, culprit};
    return paths->count++;
}

static inline double gg_critical_end_s(const gg_critical_paths *paths, int node) {
    return paths->stretches[paths->tips[node]].end_s;
}

/* The node has spent the time up to now by itself, computing or down. */
static inline void gg_critical_work(gg_critical_paths *paths, int node, double now_s) {
    paths->tips[node] = gg_critical_add(paths, paths->tips[node], node, now_s);
}

/* Drops the stretches that no node and no message leads back to, and sums those of one culprit between two forks. The
 * tree therefore stays small however long the run is. Stretches get new numbers, in the pool's messages too. */
void gg_critical_tidy(gg_critical_paths *paths, const gg_message_pool *pool);

/* Adds up the paths of the nodes for which `counts` is true. `seconds` has one entry per culprit. */
void gg_critical_sum(const gg_critical_paths *paths, const bool *counts, double *seconds);

#endif
