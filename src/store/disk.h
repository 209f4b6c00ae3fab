/* The file operations that the store is built on. Those that change something report failures in `error`. */
#ifndef GG_STORE_DISK_H
#define GG_STORE_DISK_H

#include <glib.h>

#include "gossipgrid/types.h"

/* The name under which a file is written before it takes its own. */
#define GG_DRAFT_FILE ".gossipgrid-draft"

/* Whether anything has this name, even a broken link. */
bool gg_disk_exists(const char *path);

/* Whether this is a folder, and not a link to one. */
bool gg_disk_is_folder(const char *path);

/* Whether two paths lead to the same file or folder. */
bool gg_disk_is_same(const char *first, const char *second);

/* Returns the bytes of a regular file, followed by a NUL, or NULL with errno set. `path` starts from the open folder
 * `base`, which may be AT_FDCWD. `length` may be NULL. */
char *gg_disk_read(int base, const char *path, size_t *length);

/* Returns the sorted names in a folder. A missing folder has none. */
GPtrArray *gg_disk_list(const char *folder);

/* The same for a folder inside the open folder `base`. */
GPtrArray *gg_disk_list_at(int base, const char *folder);

/* Writes all the bytes to an open file. Returns false with errno set. */
bool gg_disk_append(int file, const char *bytes, size_t length);

/* Writes a file in place, so it is for drafts. */
bool gg_disk_write(const char *folder, const char *name, const char *bytes, size_t length, gg_error *error);

/* Writes a file whole or not at all, and makes its folder. Only one process at a time may do so in one folder. */
bool gg_disk_replace(const char *folder, const char *name, const char *bytes, size_t length, gg_error *error);

/* Makes a folder, and its parents where they are missing. */
bool gg_disk_make_folder(const char *path, gg_error *error);

/* Renames a file or folder, and makes the parents of `to` where they are missing. */
bool gg_disk_move(const char *from, const char *to, gg_error *error);

/* Deletes a folder with all that is in it, so it is for drafts. Returns false with errno set. */
bool gg_disk_remove_tree(const char *path);

/* Reports errno as "cannot VERB PATH", and returns false. */
bool gg_disk_fail(const char *verb, const char *path, gg_error *error);

#endif
