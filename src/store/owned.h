/* Which files are ours to overwrite or delete. Each folder that we write in lists our files in .checksums, with their
 * SHA-256. A file is ours only while it matches its line there; any other belongs to the user.
 *
 * Only one process at a time may change a folder through these functions. */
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

/* Appends the file's line to the text of a .checksums. */
void gg_checksums_add(GString *checksums, gg_new_file file);

/* Whether the text of a .checksums has the file's line. */
bool gg_checksums_match(const char *checksums, gg_new_file file);

/* Returns the names that the text of a .checksums lists. Release them with g_strfreev. */
GStrv gg_checksums_names(const char *checksums);

/* Writes one file into the folder, whole or not at all. A different file of the user's that has its name moves to the
 * folder `aside`, and a line in `notes` says so. */
bool gg_owned_put(const char *folder, gg_new_file file, const char *aside, GString *notes, gg_error *error);

/* Makes `files`, of gg_new_file, the contents of folder/figures/. Our earlier files there are replaced or removed. A
 * file of the user's stays, and a line in `notes` says so where one is in the way. */
bool gg_owned_put_figures(const char *folder, const GArray *files, GString *notes, gg_error *error);

/* Writes folder/report.html. An edited one moves to previous/, and one that never was ours is bad input. */
bool gg_owned_put_page(const char *folder, const GString *page, GString *notes, gg_error *error);

/* Deletes our files in a folder, and the folder too if that empties it. Links are not followed. */
void gg_owned_remove(const char *folder);

#endif
