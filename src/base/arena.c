#include "base/arena.h"

#include <sys/mman.h>

#ifdef __SANITIZE_ADDRESS__
enum { CHUNK_BYTES = 0 }; /* one block per request, so that overruns are seen */
#else
enum { CHUNK_BYTES = 64 << 10 };
#endif
enum { LINE_BYTES = 64, HUGE_PAGE_BYTES = 2 << 20 };

typedef struct {
    void *object;
    GDestroyNotify release;
} possession;

struct gg_arena {
    GArray *possessions;
    uintptr_t next, end; /* the free part of the current chunk */
};

gg_arena *gg_arena_new(void) {
    gg_arena *arena = g_new0(gg_arena, 1);
    arena->possessions = g_array_new(FALSE, FALSE, sizeof(possession));
    return arena;
}

void gg_arena_free(gg_arena *arena) {
    if (!arena)
        return;
    for (guint i = arena->possessions->len; i-- > 0;) {
        possession held = g_array_index(arena->possessions, possession, i);
        held.release(held.object);
    }
    g_array_unref(arena->possessions);
    g_free(arena);
}

void *gg_arena_keep(gg_arena *arena, void *object, GDestroyNotify release) {
    possession held = {object, release};
    if (object)
        g_array_append_val(arena->possessions, held);
    return object;
}

static uintptr_t align_up(uintptr_t address, size_t alignment) {
    return (address + alignment - 1) & ~(uintptr_t)(alignment - 1);
}

/* Huge pages spare a large array most of its page faults. Where the system has none, the advice does nothing. */
static void *allocate_alone(gg_arena *arena, size_t bytes) {
    const uintptr_t start = (uintptr_t)gg_arena_keep(arena, g_malloc0(bytes + LINE_BYTES - 1), g_free);
    const uintptr_t first_page = align_up(start, HUGE_PAGE_BYTES);
    if (first_page + HUGE_PAGE_BYTES <= start + bytes)
        madvise((void *)first_page, (start + bytes - first_page) & ~(uintptr_t)(HUGE_PAGE_BYTES - 1), MADV_HUGEPAGE);
    return (void *)align_up(start, LINE_BYTES);
}

void *gg_arena_alloc(gg_arena *arena, size_t count, size_t size) {
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > G_MAXSSIZE)
        g_error("an allocation of %zu x %zu bytes passed the limits unchecked", count, size);
    bytes = MAX(bytes, 1);
    if (bytes > CHUNK_BYTES / 8)
        return allocate_alone(arena, bytes);
    uintptr_t start = align_up(arena->next, bytes >= LINE_BYTES ? LINE_BYTES : 16);
    if (start + bytes > arena->end) {
        uintptr_t chunk = (uintptr_t)gg_arena_keep(arena, g_malloc0(CHUNK_BYTES), g_free);
        arena->end = chunk + CHUNK_BYTES;
        start = align_up(chunk, LINE_BYTES);
    }
    arena->next = start + bytes;
    return (void *)start;
}

char *gg_arena_printf(gg_arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return gg_arena_keep(arena, text, g_free);
}
