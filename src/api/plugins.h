#ifndef GG_API_PLUGINS_H
#define GG_API_PLUGINS_H

#include <glib.h>

#include "gossipgrid/types.h"

/* Loads plug-ins into this process for good, by their absolute paths. Loading one again does nothing. */
bool gg_plugins_load(const GPtrArray *paths, gg_error *error);

/* Returns the path of the loaded plug-in that provides a kind of "algorithm" or "problem", or NULL. */
const char *gg_plugin_of(const char *section, const char *kind);

#endif
