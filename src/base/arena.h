/* Memory and objects that are released together. */
#ifndef GG_BASE_ARENA_H
#define GG_BASE_ARENA_H

#include <glib.h>

#include "gossipgrid/types.h"

typedef struct gg_arena gg_arena;

gg_arena *gg_arena_new(void);
void gg_arena_free(gg_arena *arena);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gg_arena, gg_arena_free)

/* Zeroed. Aligned to 64 bytes when at least that large, and to 16 otherwise. */
void *gg_arena_alloc(gg_arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));
#define GG_ARENA_NEW(arena, type, count) ((type *)gg_arena_alloc(arena, (size_t)(count), sizeof(type)))

char *gg_arena_printf(gg_arena *arena, const char *format, ...) GG_PRINTF(2);

/* Makes the arena own `object`, and returns it. Objects are released in the reverse order. */
void *gg_arena_keep(gg_arena *arena, void *object, GDestroyNotify release);

#endif
