/* Building and searching trees of scenario values. Trees share their unchanged branches. */
#ifndef GG_BASE_NODE_H
#define GG_BASE_NODE_H

#include "base/arena.h"
#include "gossipgrid/settings.h"

/* The value of `key` in a map, ignoring letter case. NULL if it is absent, or if `map` is NULL or no map. */
const gg_node *gg_node_get(const gg_node *map, const char *key);

/* Absent, or written without a value. */
bool gg_node_is_empty(const gg_node *node);

/* A new scalar, which takes its place in the source from `like`. */
const gg_node *gg_node_scalar(gg_arena *arena, const gg_node *like, const char *text);

/* `root` with `value` at the dotted `path` ("network.latency", "faults.0.until"), or without that key when `value` is
 * NULL. Missing maps are added. New keys take their place in the source from `origin`. NULL on bad input. */
const gg_node *gg_node_with(gg_arena *arena, const gg_node *root, const char *path, const gg_node *origin,
                            const gg_node *value, gg_error *error);

#endif
