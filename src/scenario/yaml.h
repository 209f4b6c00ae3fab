/* YAML text to a tree of nodes, and back. */
#ifndef GG_SCENARIO_YAML_H
#define GG_SCENARIO_YAML_H

#include "base/arena.h"
#include "gossipgrid/settings.h"

/* `source` names the text in messages, and `folder` is the absolute folder that its paths start from. An empty text
 * gives an empty scalar. Repeated keys, second documents and input past the limits are refused. */
const gg_node *gg_yaml_parse(gg_arena *arena, const char *text, size_t length, const char *source, const char *folder,
                             gg_error *error);

/* `root` changed by "KEY=VALUE", where the value is YAML and its paths start from the absolute `folder`. */
const gg_node *gg_yaml_assign(gg_arena *arena, const gg_node *root, const char *assignment, const char *folder,
                              gg_error *error);

/* The text of a tree; release it with g_free. The outer `block_levels` of maps get a line per key, so 0 gives one line.
 * `replacements`, which may be NULL, maps scalars (gg_node *) to the text to write for them. */
char *gg_yaml_text(const gg_node *node, int block_levels, GHashTable *replacements);

#endif
