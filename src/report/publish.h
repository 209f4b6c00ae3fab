/* Putting files into the result folder: each whole or not at all, and never over a user's. */
#ifndef GG_REPORT_PUBLISH_H
#define GG_REPORT_PUBLISH_H

#include <glib.h>

#include "gossipgrid/types.h"

typedef struct gg_new_file {
    const char *name;
    const char *bytes;
    size_t length;
} gg_new_file;

/* Makes `files`, of gg_new_file, the contents of dir/figures/. What we wrote there earlier is replaced or removed. A
 * file that we did not write, or that has been edited since, stays; `notes` says where one is in the way. */
bool gg_publish_figures(const char *dir, const GArray *files, GString *notes, gg_error *error);

/* Writes dir/report.html, unless one is there that gossipgrid did not write. */
bool gg_publish_page(const char *dir, const GString *page, gg_error *error);

#endif
