/* The one format in which our processes talk to each other: a stream of frames. Both ends run the same build. */
#ifndef GG_PROCESS_WIRE_H
#define GG_PROCESS_WIRE_H

#include <glib.h>
#include <stdbool.h>
#include <string.h>

/* Each conversation has its own enum of kinds. `data` may be unaligned, and a NUL follows its `size` bytes. */
typedef struct gg_wire_frame {
    int kind;
    int run; /* the run that the frame is about, or GG_NO_RUN */
    const char *data;
    size_t size;
} gg_wire_frame;

enum { GG_NO_RUN = -1 };

/* Appends a frame to a stream. Its data is the NULL-terminated `texts`, each with its NUL, and then `data`. Either may
 * be NULL. */
void gg_wire_pack(GString *stream, int kind, int run, const char *const *texts, const void *data, size_t size);

/* Reads the frame at `*position` and moves past it. Returns false if the stream does not hold all of it yet. The frame
 * points into the stream. */
bool gg_wire_unpack(const GString *stream, size_t *position, gg_wire_frame *frame);

/* Returns the text that follows `text` in a frame. */
static inline const char *gg_wire_next(const char *text) {
    return text + strlen(text) + 1;
}

/* Returns the number of bytes from `text` to the end of its frame. */
static inline size_t gg_wire_rest(const gg_wire_frame *frame, const char *text) {
    return frame->size - (size_t)(text - frame->data);
}

/* Sends a stream through a socket, and empties it. Returns false if the other end is closed. */
bool gg_wire_send(int socket, GString *stream);

/* Appends what a socket or pipe holds, and waits if that is nothing. Returns false at its end. */
bool gg_wire_receive(int socket, GString *stream);

#endif
