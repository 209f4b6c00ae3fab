#include "clock/queue.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>

void gg_queue_clear(gg_queue *queue) {
    g_clear_pointer(&queue->heap, g_free);
    queue->count = queue->capacity = 0;
}

static inline bool precedes(gg_queue_entry a, gg_queue_entry b) {
    return G_UNLIKELY(a.time_s == b.time_s) ? a.event->rank < b.event->rank : a.time_s < b.time_s;
}

static inline void put(gg_queue_entry *heap, unsigned place, gg_queue_entry entry) {
    heap[place] = entry;
    entry.event->place = place;
}

static inline void sift_up(gg_queue_entry *heap, unsigned place, gg_queue_entry entry) {
    for (; place > 1 && precedes(entry, heap[place / 2]); place /= 2)
        put(heap, place, heap[place / 2]);
    put(heap, place, entry);
}

/* The hole sinks all the way to a leaf, and the last entry is sifted up from there. This saves the comparison with the
 * last entry on each level, whose outcome the processor could not predict. */
static inline void remove_at(gg_queue *queue, unsigned place) {
    gg_queue_entry *heap = queue->heap;
    heap[place].event->place = 0;
    const unsigned count = --queue->count;
    if (place > count)
        return;
    for (unsigned child; (child = 2 * place) <= count; place = child) {
        child += child < count && precedes(heap[child + 1], heap[child]);
        put(heap, place, heap[child]);
    }
    sift_up(heap, place, heap[count + 1]);
}

void gg_queue_cancel(gg_queue *queue, gg_event *event) {
    if (event->place)
        remove_at(queue, event->place);
}

void gg_queue_set(gg_queue *queue, gg_event *event, double time_s) {
    g_assert(!isnan(time_s));
    const gg_queue_entry entry = {time_s > queue->now_s ? time_s : queue->now_s, event};
    if (event->place && entry.time_s < queue->heap[event->place].time_s) {
        sift_up(queue->heap, event->place, entry);
        return;
    }
    gg_queue_cancel(queue, event);
    if (queue->count + 1 >= queue->capacity) {
        queue->capacity = 2 * queue->capacity + 64;
        queue->heap = g_renew(gg_queue_entry, queue->heap, queue->capacity);
    }
    sift_up(queue->heap, ++queue->count, entry);
}

gg_event *gg_queue_pop(gg_queue *queue) {
    g_assert(queue->count > 0 && queue->heap[1].time_s >= queue->now_s);
    const gg_queue_entry first = queue->heap[1];
    remove_at(queue, 1);
    queue->now_s = first.time_s;
    return first.event;
}

void gg_queue_skip_to(gg_queue *queue, double time_s) {
    queue->now_s = fmax(queue->now_s, time_s);
}

/* Visits the subtree at `place`. No entry below a late one can be earlier, so the search stops there. */
static unsigned collect(const gg_queue *queue, unsigned place, gg_turn turn, double before_s, gg_queue_entry *found) {
    if (place > queue->count || queue->heap[place].time_s >= before_s)
        return 0;
    unsigned count = 0;
    if (gg_rank_turn(queue->heap[place].event->rank) == turn)
        found[count++] = queue->heap[place];
    count += collect(queue, 2 * place, turn, before_s, found + count);
    return count + collect(queue, 2 * place + 1, turn, before_s, found + count);
}

static int compare(const void *a, const void *b) {
    return precedes(*(const gg_queue_entry *)a, *(const gg_queue_entry *)b) ? -1 : 1;
}

unsigned gg_queue_list(const gg_queue *queue, gg_turn turn, double before_s, gg_queue_entry *found) {
    const unsigned count = collect(queue, 1, turn, before_s, found);
    qsort(found, count, sizeof *found, compare);
    return count;
}
