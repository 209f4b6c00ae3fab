#include "base/node.h"

#include <string.h>

#include "base/error.h"
#include "base/limits.h"

bool gg_node_is(const gg_node *node, const char *word) {
    return node && node->kind == GG_NODE_SCALAR && g_ascii_strcasecmp(node->text, word) == 0;
}

bool gg_node_is_empty(const gg_node *node) {
    return !node || gg_node_is(node, "");
}

static int position_of(const gg_node *map, const char *key) {
    for (int i = 0; i < map->count; i++)
        if (gg_node_is(map->keys[i], key))
            return i;
    return map->count;
}

const gg_node *gg_node_get(const gg_node *map, const char *key) {
    if (!map || map->kind != GG_NODE_MAP)
        return NULL;
    int position = position_of(map, key);
    return position < map->count ? map->items[position] : NULL;
}

static gg_node *placed_like(gg_arena *arena, const gg_node *like, gg_node_kind kind) {
    gg_node *node = GG_ARENA_NEW(arena, gg_node, 1);
    static const gg_node *const none[1];
    *node = (gg_node){.kind = kind,
                      .items = none,
                      .keys = none,
                      .text = "",
                      .source = like->source,
                      .folder = like->folder,
                      .line = like->line,
                      .column = like->column};
    return node;
}

const gg_node *gg_node_scalar(gg_arena *arena, const gg_node *like, const char *text) {
    gg_node *node = placed_like(arena, like, GG_NODE_SCALAR);
    node->text = gg_arena_printf(arena, "%s", text);
    return node;
}

/* A copy of `nodes` with the one at `position` replaced, appended or, for NULL, removed. */
static const gg_node *const *spliced(gg_arena *arena, const gg_node *const *nodes, int count, int position,
                                     const gg_node *node) {
    const gg_node **copy = GG_ARENA_NEW(arena, const gg_node *, count + 1);
    int used = 0;
    for (int i = 0; i < MAX(count, position + 1); i++)
        if (i != position || node)
            copy[used++] = i == position ? node : nodes[i];
    return copy;
}

typedef struct {
    gg_arena *arena;
    const char *path;
    const gg_node *origin, *value;
    gg_error *error;
} change;

static const gg_node *changed(const change *edit, const gg_node *node, char **steps) {
    if (!node || gg_node_is_empty(node))
        node = placed_like(edit->arena, node ? node : edit->origin, GG_NODE_MAP);
    guint64 index = 0;
    if (node->kind == GG_NODE_SCALAR) {
        gg_fail_at(edit->error, edit->origin, "cannot set %s: \"%s\" has no keys", edit->path, node->text);
        return NULL;
    }
    if (node->kind == GG_NODE_LIST &&
        !(node->count && g_ascii_string_to_unsigned(*steps, 10, 0, (guint64)node->count - 1, &index, NULL))) {
        gg_fail_at(edit->error, edit->origin, "cannot set %s: \"%s\" is not a position in a list of %d, counted from 0",
                   edit->path, *steps, node->count);
        return NULL;
    }
    int position = node->kind == GG_NODE_LIST ? (int)index : position_of(node, *steps);
    bool present = position < node->count;
    if (!present && !edit->value)
        return node;
    const gg_node *item = edit->value;
    if (steps[1] && !(item = changed(edit, present ? node->items[position] : NULL, steps + 1)))
        return NULL;

    gg_node *copy = placed_like(edit->arena, node, node->kind);
    copy->count = node->count + !present - !item;
    copy->items = spliced(edit->arena, node->items, node->count, position, item);
    if (node->kind == GG_NODE_MAP) {
        const gg_node *key = present ? node->keys[position] : gg_node_scalar(edit->arena, edit->origin, *steps);
        copy->keys = spliced(edit->arena, node->keys, node->count, position, item ? key : NULL);
    }
    return copy;
}

const gg_node *gg_node_with(gg_arena *arena, const gg_node *root, const char *path, const gg_node *origin,
                            const gg_node *value, gg_error *error) {
    g_auto(GStrv) steps = g_strsplit(path, ".", -1);
    if (!*steps || g_strv_contains((const char *const *)steps, "") || g_strv_length(steps) > GG_MAX_NESTING) {
        gg_fail_at(error, origin, "\"%s\" is not a key; write one like network.latency", path);
        return NULL;
    }
    return changed(&(change){arena, path, origin, value, error}, root, steps);
}
