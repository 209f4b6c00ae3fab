#ifndef GG_API_PLUGINS_H
#define GG_API_PLUGINS_H

#include <glib.h>

#include "gossipgrid/types.h"

/* Loads shared objects into this process for good, by their absolute paths, and refuses scripts. Loading one again does
 * nothing. */
bool gg_plugins_load(const GPtrArray *paths, gg_error *error);

/* Whether a plug-in is a Python script, and so needs a helper that is a Python process. */
static inline bool gg_plugin_is_script(const char *path) {
    return g_str_has_suffix(path, ".py");
}

/* Checks and adds one gg_algorithm or gg_problem_kind, for the section "algorithm" or "problem". Messages call it
 * `shown`, and gg_plugin_of returns `path` for it. */
bool gg_plugins_add(const char *section, const void *member, const char *shown, const char *path, gg_error *error);

/* Returns the path of the loaded plug-in that provides a kind of "algorithm" or "problem", or NULL. */
const char *gg_plugin_of(const char *section, const char *kind);

#endif
