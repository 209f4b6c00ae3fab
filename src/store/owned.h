/* Which files are ours to overwrite or delete. Each folder that we write in lists our files in .checksums, with their
 * SHA-256. A file is ours only while it matches its line there; any other belongs to the user. */
#ifndef GG_STORE_OWNED_H
#define GG_STORE_OWNED_H

#include <glib.h>

#include "gossipgrid/types.h"

#define GG_CHECKSUMS_FILE ".checksums"

typedef struct gg_new_file {
    const char *name;
    const char *bytes;
    size_t length;
} gg_new_file;

/* Makes `files`, of gg_new_file, the contents of folder/figures/. Our earlier files there are replaced or removed. A
 * file of the user's stays, and a line in `notes` says so where one is in the way. */
bool gg_owned_put_figures(const char *folder, const GArray *files, GString *notes, gg_error *error);

/* Writes folder/report.html, and never over a file of the user's. Lines for the user are appended to `notes`. */
bool gg_owned_put_page(const char *folder, const GString *page, GString *notes, gg_error *error);

#endif
