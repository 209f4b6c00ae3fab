/* Users' files that are compressed with gzip, bzip2 or xz. */
#ifndef GG_BASE_COMPRESSED_H
#define GG_BASE_COMPRESSED_H

#include "gossipgrid/types.h"

/* As gg_file_read, but a compressed file is unpacked, whatever its name. `limit_bytes` holds both before and after
 * unpacking. A file that is cut short or fails its checksum is bad input. `length` must not be NULL. */
char *gg_file_read_unpacked(const char *path, size_t limit_bytes, size_t *length, gg_error *error);

/* The same from memory. It takes over `bytes`, which come from g_malloc and end with a NUL beyond `*length`. */
char *gg_bytes_unpack(const char *path, char *bytes, size_t limit_bytes, size_t *length, gg_error *error);

#endif
