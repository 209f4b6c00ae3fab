#include "engine/critical.h"

enum { LEAST_ROOM = 2048 };

/* How a stretch is held: by nothing, by one later stretch alone, or as a fork or an end, which must stay as it is. */
enum { UNUSED, INNER, FIXED };

gg_critical_paths gg_critical_new(gg_arena *arena, int nodes, int arcs) {
    return (gg_critical_paths){.stretches = g_new0(gg_stretch, LEAST_ROOM),
                               .count = 1,
                               .capacity = LEAST_ROOM,
                               .tidy_at = LEAST_ROOM,
                               .nodes = nodes,
                               .culprits = 2 * nodes + arcs,
                               .tips = GG_ARENA_NEW(arena, int, nodes),
                               .requests = GG_ARENA_NEW(arena, int, nodes)};
}

void gg_critical_clear(gg_critical_paths *paths) {
    g_clear_pointer(&paths->stretches, g_free);
}

void gg_critical_make_room(gg_critical_paths *paths) {
    paths->capacity += paths->capacity / 2;
    paths->stretches = g_renew(gg_stretch, paths->stretches, (size_t)paths->capacity);
}

static void find_holds(const gg_critical_paths *paths, const gg_message_pool *pool, int *holds) {
    holds[0] = FIXED;
    for (int node = 0; node < paths->nodes; node++)
        holds[paths->tips[node]] = holds[paths->requests[node]] = FIXED;
    for (const gg_message *message = pool->newest; message; message = message->older)
        holds[message->path] = FIXED;
    for (int i = paths->count - 1; i > 0; i--)
        holds[paths->stretches[i].parent] += holds[i] != UNUSED;
}

/* Walks back from each fixed stretch to the previous one, and keeps one stretch for each culprit on the way. */
static void merge_chains(gg_critical_paths *paths, int *holds) {
    typedef struct {
        int chain, stretch;
    } sighting;
    g_autofree sighting *seen = g_new0(sighting, (size_t)paths->culprits);
    gg_stretch *all = paths->stretches;
    for (int chain = 1; chain < paths->count; chain++) {
        if (holds[chain] < FIXED)
            continue;
        for (int at = chain, before; holds[before = all[at].parent] == INNER;) {
            sighting *same = &seen[all[before].culprit];
            if (same->chain == chain) {
                all[same->stretch].seconds += all[before].seconds;
                all[at].parent = all[before].parent;
                holds[before] = UNUSED;
            } else {
                *same = (sighting){chain, before};
                at = before;
            }
        }
    }
}

void gg_critical_tidy(gg_critical_paths *paths, const gg_message_pool *pool) {
    g_autofree int *holds = g_new0(int, (size_t)paths->count);
    find_holds(paths, pool, holds);
    merge_chains(paths, holds);

    int *new_number = holds, kept = 1, messages = 0;
    new_number[0] = 0;
    for (int i = 1; i < paths->count; i++)
        if (holds[i] != UNUSED) {
            paths->stretches[kept] = paths->stretches[i];
            paths->stretches[kept].parent = new_number[paths->stretches[i].parent];
            new_number[i] = kept++;
        }
    for (int node = 0; node < paths->nodes; node++) {
        paths->tips[node] = new_number[paths->tips[node]];
        paths->requests[node] = new_number[paths->requests[node]];
    }
    for (gg_message *message = pool->newest; message; message = message->older, messages++)
        message->path = new_number[message->path];
    paths->count = kept;
    paths->tidy_at = 3 * kept + 2 * messages + LEAST_ROOM; /* so tidying costs little for each new stretch */
}

void gg_critical_sum(const gg_critical_paths *paths, const bool *counts, double *seconds) {
    g_autofree int *uses = g_new0(int, (size_t)paths->count);
    for (int node = 0; node < paths->nodes; node++)
        uses[paths->tips[node]] += counts[node];
    for (int i = paths->count - 1; i > 0; i--) {
        const gg_stretch *stretch = &paths->stretches[i];
        uses[stretch->parent] += uses[i];
        seconds[stretch->culprit] += uses[i] * stretch->seconds;
    }
}
