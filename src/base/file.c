#include "base/file.h"

#include <errno.h>
#include <glib.h>
#include <stdio.h>
#include <sys/stat.h>

#include "base/error.h"

char *gg_file_read(const char *path, size_t limit_bytes, size_t *length, gg_error *error) {
    FILE *file = fopen(path, "rbe");
    if (!file) {
        gg_fail_in(error, path, 0, 0, "cannot be read: %s", g_strerror(errno));
        return NULL;
    }
    /* A pipe has no size, so the limit also holds while reading. */
    struct stat status;
    bool too_long = fstat(fileno(file), &status) == 0 && (size_t)status.st_size > limit_bytes;
    GString *bytes = g_string_new(NULL);
    char chunk[1 << 14];
    for (size_t count; !too_long && (count = fread(chunk, 1, sizeof chunk, file)) > 0;)
        too_long = g_string_append_len(bytes, chunk, (gssize)count)->len > limit_bytes;
    bool failed = too_long || ferror(file);
    if (too_long)
        gg_fail_in(error, path, 0, 0, "is larger than the limit of %zu MiB", limit_bytes >> 20);
    else if (failed)
        gg_fail_in(error, path, 0, 0, "cannot be read: %s", g_strerror(errno));
    fclose(file);
    if (length)
        *length = bytes->len;
    return g_string_free(bytes, failed);
}
