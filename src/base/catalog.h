/* The list of every section's kinds and keys, which `list` prints and unknown keys are checked against. */
#ifndef GG_BASE_CATALOG_H
#define GG_BASE_CATALOG_H

#include <glib.h>

#include "gossipgrid/settings.h"

typedef struct gg_entry {
    const char *section; /* "" for the top level */
    const char *kind;    /* NULL for the keys that all kinds share */
    const char *summary;
    const gg_key *keys; /* may be NULL */
} gg_entry;

static inline void gg_catalog_add(GArray *entries, const char *section, const char *kind, const char *summary,
                                  const gg_key *keys) {
    gg_entry entry = {section, kind, summary, keys};
    g_array_append_val(entries, entry);
}

#endif
