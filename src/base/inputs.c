#include "base/inputs.h"

#include <inttypes.h>
#include <malloc.h>
#include <string.h>

typedef struct {
    const void *value;
    const gg_binding *binding; /* It holds the value's memory, and what the reader said. */
} kept_input;

static struct {
    gg_arena *arena;          /* NULL while nothing is kept */
    GHashTable *inputs;       /* identity -> kept_input * */
    GHashTable *dependencies; /* the set of "section" and "section.key", in lower case */
    double bytes;
} kept;

static void forget_all(void *arena) {
    g_hash_table_unref(kept.inputs);
    g_hash_table_unref(kept.dependencies);
    gg_arena_free(arena);
    memset(&kept, 0, sizeof kept);
}

void gg_inputs_keep(gg_arena *arena) {
    g_assert(!kept.arena);
    kept.arena = gg_arena_keep(arena, gg_arena_new(), forget_all);
    kept.inputs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    kept.dependencies = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

bool gg_inputs_depend_on(const char *path) {
    g_autofree char *folded = g_ascii_strdown(path, -1);
    return kept.arena && g_hash_table_contains(kept.dependencies, folded);
}

bool gg_inputs_are_full(void) {
    return kept.bytes > gg_memory_limit_bytes() / 4;
}

static void append_value(GString *text, const gg_node *node) {
    g_string_append_printf(text, "%d:%zu:%s", node->count, strlen(node->text), node->text);
    for (int i = 0; i < node->count; i++) {
        if (node->keys)
            append_value(text, node->keys[i]);
        append_value(text, node->items[i]);
    }
}

static double allocated_bytes(void) {
    const struct mallinfo2 heap = mallinfo2();
    return (double)heap.uordblks + (double)heap.hblkhd;
}

static const kept_input *read_and_keep(const gg_setup *setup, const char *path, gg_input_reader reader,
                                       const void *context) {
    const double bytes_before = allocated_bytes();
    g_autoptr(gg_arena) arena = gg_arena_new();
    gg_setup own = *setup;
    own.binding = gg_binding_new(arena, setup->binding->error);
    kept_input *input = GG_ARENA_NEW(arena, kept_input, 1);
    *input = (kept_input){reader(&own, path, context), own.binding};
    if (!input->value)
        return NULL;
    gg_arena_keep(kept.arena, g_steal_pointer(&arena), (GDestroyNotify)gg_arena_free);
    kept.bytes += allocated_bytes() - bytes_before;
    return input;
}

const void *gg_input_read_as(gg_setup *setup, const char *path, const char *options, gg_input_reader reader,
                             const void *context) {
    if (!kept.arena)
        return reader(setup, path, context);
    g_autofree char *identity =
        g_strdup_printf("%" PRIxPTR " %zu:%s %s", (uintptr_t)reader, strlen(path), path, options);
    const kept_input *input = g_hash_table_lookup(kept.inputs, identity);
    if (!input) {
        if (gg_inputs_are_full())
            return reader(setup, path, context);
        input = read_and_keep(setup, path, reader, context);
        if (!input)
            return NULL;
        g_hash_table_insert(kept.inputs, g_steal_pointer(&identity), (void *)input);
    }
    for (guint i = 0; i < input->binding->notes->len; i++)
        gg_setup_note(setup, "%s", (const char *)input->binding->notes->pdata[i]);
    for (guint i = 0; i < input->binding->unused->len; i++)
        gg_setup_unused(setup, input->binding->unused->pdata[i]);
    return gg_setup_affords(setup, input->binding->bytes) ? input->value : NULL;
}

const void *gg_input_read(gg_setup *setup, const char *path, const char *const *keys, gg_input_reader reader,
                          const void *context) {
    g_autoptr(GString) options = g_string_new(NULL);
    for (; kept.arena && keys && *keys; keys++) {
        /* A default counts as if the user had written it, since the resolved scenario does write it. */
        const gg_node *given = gg_setup_given(setup, *keys);
        append_value(options, given ? given : &(gg_node){.text = gg_setup_default(setup, *keys)});
        g_hash_table_add(kept.dependencies, g_strdup(setup->section));
        g_hash_table_add(kept.dependencies, g_strconcat(setup->section, ".", *keys, NULL));
    }
    return gg_input_read_as(setup, path, options->str, reader, context);
}
