#ifndef GG_API_PLUGINS_H
#define GG_API_PLUGINS_H

#include <glib.h>

#include "gossipgrid/types.h"

/* Loads plug-ins into this process for good, by their absolute paths. Loading one again does nothing. */
bool gg_plugins_load(const GPtrArray *paths, gg_error *error);

#endif
