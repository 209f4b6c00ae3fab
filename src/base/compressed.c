/* Each format's own library is used, since libarchive does not verify the checksum of gzip. */
#include "base/compressed.h"

#include <bzlib.h>
#include <glib.h>
#include <lzma.h>
#include <string.h>
#include <zlib.h>

#include "base/error.h"
#include "base/file.h"

enum { CHUNK_BYTES = 1 << 16, XZ_MEMORY_BYTES = 256 << 20 /* The strongest preset needs 65 MiB. */ };

typedef struct {
    char *next; /* the packed bytes that are still to be read */
    size_t left;
    GString *out;
    size_t limit_bytes;
} unpacking;

/* Appends the filled part of a chunk, and returns whether the output is still within its limit. */
static bool append(unpacking *job, const void *chunk, size_t unfilled) {
    return g_string_append_len(job->out, chunk, (gssize)(CHUNK_BYTES - unfilled))->len <= job->limit_bytes;
}

static void consume(unpacking *job, size_t left) {
    job->next += job->left - left;
    job->left = left;
}

/* The next three unpack one stream, and return whether it ended as it should. */
static bool unpack_gzip(unpacking *job, void *chunk) {
    z_stream stream = {.next_in = (Bytef *)job->next, .avail_in = (uInt)job->left};
    int status = inflateInit2(&stream, 16 + MAX_WBITS);
    for (bool fits = true; status == Z_OK && fits; fits = append(job, chunk, stream.avail_out)) {
        stream.next_out = chunk;
        stream.avail_out = CHUNK_BYTES;
        status = inflate(&stream, Z_NO_FLUSH);
    }
    consume(job, stream.avail_in);
    inflateEnd(&stream);
    return status == Z_STREAM_END;
}

static bool unpack_bzip2(unpacking *job, void *chunk) {
    bz_stream stream = {.next_in = job->next, .avail_in = (unsigned)job->left};
    int status = BZ2_bzDecompressInit(&stream, 0, 0);
    /* A stream that is cut short leaves the chunk unfilled, without an error. */
    for (bool fits = true; status == BZ_OK && fits && stream.avail_out == 0;
         fits = append(job, chunk, stream.avail_out)) {
        stream.next_out = chunk;
        stream.avail_out = CHUNK_BYTES;
        status = BZ2_bzDecompress(&stream);
    }
    consume(job, stream.avail_in);
    BZ2_bzDecompressEnd(&stream);
    return status == BZ_STREAM_END;
}

static bool unpack_xz(unpacking *job, void *chunk) {
    lzma_stream stream = {.next_in = (const uint8_t *)job->next, .avail_in = job->left};
    lzma_ret status = lzma_stream_decoder(&stream, XZ_MEMORY_BYTES, 0);
    for (bool fits = true; status == LZMA_OK && fits; fits = append(job, chunk, stream.avail_out)) {
        stream.next_out = chunk;
        stream.avail_out = CHUNK_BYTES;
        status = lzma_code(&stream, LZMA_FINISH);
    }
    consume(job, stream.avail_in);
    lzma_end(&stream);
    return status == LZMA_STREAM_END;
}

typedef struct {
    const char *name, *magic;
    bool (*unpack)(unpacking *job, void *chunk);
} format;

static const format *format_of(const char *bytes) {
    static const format formats[] = {
        {"gzip", "\x1F\x8B", unpack_gzip}, {"bzip2", "BZh", unpack_bzip2}, {"xz", "\3757zXZ", unpack_xz}};
    for (size_t k = 0; k < G_N_ELEMENTS(formats); k++)
        if (g_str_has_prefix(bytes, formats[k].magic))
            return &formats[k];
    return NULL;
}

char *gg_bytes_unpack(const char *path, char *bytes, size_t limit_bytes, size_t *length, gg_error *error) {
    const format *packed = format_of(bytes);
    if (!packed)
        return bytes;
    unpacking job = {bytes, *length, g_string_new(NULL), limit_bytes};
    g_autofree void *chunk = g_malloc(CHUNK_BYTES);
    bool whole = true;
    /* Parallel compressors write several streams in a row, and some pad them with zeros. */
    while (whole && job.left > 0 && job.out->len <= limit_bytes) {
        whole = packed->unpack(&job, chunk);
        while (job.left > 0 && *job.next == 0)
            consume(&job, job.left - 1);
    }
    g_free(bytes);
    *length = job.out->len;
    if (*length > limit_bytes)
        gg_fail_in(error, path, 0, 0, "unpacks to more than the limit of %zu MiB", limit_bytes >> 20);
    else if (!whole)
        gg_fail_in(error, path, 0, 0, "is compressed with %s, but is damaged or cut short; copy or download it again",
                   packed->name);
    return g_string_free(job.out, !whole || *length > limit_bytes);
}

char *gg_file_read_unpacked(const char *path, size_t limit_bytes, size_t *length, gg_error *error) {
    char *bytes = gg_file_read(path, limit_bytes, length, error);
    return bytes ? gg_bytes_unpack(path, bytes, limit_bytes, length, error) : NULL;
}
