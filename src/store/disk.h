/* The file operations that the store is built on. Those that change something report failures in `error`. */
#ifndef GG_STORE_DISK_H
#define GG_STORE_DISK_H

#include <glib.h>

#include "gossipgrid/types.h"

/* Whether anything has this name, even a broken link. */
bool gg_disk_exists(const char *path);

/* Returns the bytes of a regular file, followed by a NUL, or NULL with errno set. `path` starts from the open folder
 * `base`, which may be AT_FDCWD. `length` may be NULL. */
char *gg_disk_read(int base, const char *path, size_t *length);

/* Returns the sorted names in a folder. A missing folder has none. */
GPtrArray *gg_disk_list(const char *folder);

/* Writes a file in place, so it is for drafts. */
bool gg_disk_write(const char *folder, const char *name, const char *bytes, size_t length, gg_error *error);

/* Writes a file whole or not at all. Only one process at a time may do so in one folder. */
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
