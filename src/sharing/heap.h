/* The solver's container: an array of items that know their place in it, which can be kept as a binary min-heap.
 *
 * An item is embedded in the object that it stands for, so one object can be in several containers. */
#ifndef GG_SHARING_HEAP_H
#define GG_SHARING_HEAP_H

#include <string.h>

#include "base/arena.h"

enum { GG_NOWHERE = -1 }; /* the place of an item that is not in the container */

typedef struct gg_heap_item {
    int place;
} gg_heap_item;

typedef struct gg_heap_entry {
    double key;
    gg_heap_item *item;
} gg_heap_entry;

typedef struct gg_heap {
    gg_heap_entry *entries;
    int count, capacity;
} gg_heap;

/* The object of `type` whose `member` is the item at `place`. */
#define GG_HEAP_AT(heap, place, type, member) ((type *)((char *)(heap)->entries[place].item - offsetof(type, member)))

/* Returns a copy of a full array with twice the capacity. */
__attribute__((cold)) static inline void *gg_array_grow(gg_arena *arena, const void *array, int *capacity,
                                                        size_t size) {
    const size_t count = (size_t)*capacity;
    *capacity = MAX(2 * *capacity, 1);
    void *grown = gg_arena_alloc(arena, (size_t)*capacity, size);
    return count > 0 ? memcpy(grown, array, count * size) : grown;
}

static inline void gg_heap_put(gg_heap *heap, int place, gg_heap_entry entry) {
    heap->entries[place] = entry;
    entry.item->place = place;
}

/* Adds an item at the end, without regard to order. */
static inline void gg_heap_append(gg_heap *heap, gg_arena *arena, gg_heap_item *item, double key) {
    if (G_UNLIKELY(heap->count == heap->capacity))
        heap->entries = gg_array_grow(arena, heap->entries, &heap->capacity, sizeof *heap->entries);
    gg_heap_put(heap, heap->count++, (gg_heap_entry){key, item});
}

/* Removes an item by moving the last one into its place, without regard to order. */
static inline void gg_heap_drop(gg_heap *heap, gg_heap_item *item) {
    gg_heap_put(heap, item->place, heap->entries[--heap->count]);
    item->place = GG_NOWHERE;
}

static inline void gg_heap_sift_up(gg_heap *heap, int place, gg_heap_entry entry) {
    for (; place > 0 && entry.key < heap->entries[(place - 1) / 2].key; place = (place - 1) / 2)
        gg_heap_put(heap, place, heap->entries[(place - 1) / 2]);
    gg_heap_put(heap, place, entry);
}

static inline void gg_heap_sift_down(gg_heap *heap, int place, gg_heap_entry entry) {
    const int count = heap->count;
    for (int child = 2 * place + 1; child < count; place = child, child = 2 * place + 1) {
        child += child + 1 < count && heap->entries[child + 1].key < heap->entries[child].key;
        if (!(heap->entries[child].key < entry.key))
            break;
        gg_heap_put(heap, place, heap->entries[child]);
    }
    gg_heap_put(heap, place, entry);
}

/* Puts the entry in place of the one that is there, and restores the order. */
static inline void gg_heap_replace(gg_heap *heap, int place, gg_heap_entry entry) {
    if (entry.key < heap->entries[place].key)
        gg_heap_sift_up(heap, place, entry);
    else
        gg_heap_sift_down(heap, place, entry);
}

/* Inserts the item, or changes its key. */
static inline void gg_heap_set(gg_heap *heap, gg_arena *arena, gg_heap_item *item, double key) {
    if (item->place != GG_NOWHERE) {
        gg_heap_replace(heap, item->place, (gg_heap_entry){key, item});
        return;
    }
    gg_heap_append(heap, arena, item, key);
    gg_heap_sift_up(heap, item->place, (gg_heap_entry){key, item});
}

static inline void gg_heap_remove(gg_heap *heap, gg_heap_item *item) {
    if (item->place != --heap->count)
        gg_heap_replace(heap, item->place, heap->entries[heap->count]);
    item->place = GG_NOWHERE;
}

/* Turns an unordered array into a heap. */
static inline void gg_heap_order(gg_heap *heap) {
    for (int place = heap->count / 2 - 1; place >= 0; place--)
        gg_heap_sift_down(heap, place, heap->entries[place]);
}

#endif
