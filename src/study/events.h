/* What a worker tells its study and a study tells its caller, and how that travels between processes. */
#ifndef GG_STUDY_EVENTS_H
#define GG_STUDY_EVENTS_H

#include <glib.h>

#include "gossipgrid/gossipgrid.h"

/* Beside each is its data. Texts are separated by NUL. */
typedef enum gg_event_type {
    GG_EVENT_NOTE,     /* text */
    GG_EVENT_LOG,      /* text */
    GG_EVENT_PROGRESS, /* gg_progress */
    GG_EVENT_SAMPLES,  /* gg_sample[] */
    GG_EVENT_FILE,     /* name, contents */
    GG_EVENT_ENDED,    /* status, advice */
    GG_EVENT_ANSWER,   /* text: the product of a request or of a task */
    GG_EVENT_OUTCOME,  /* gg_error: the last event of a request, or a worker's reason to stop the study */
    /* Only from a worker to its study. */
    GG_EVENT_FRACTION, /* double: the share of the task that is done */
    GG_EVENT_ROW,      /* see gg_row_pack */
    /* Only from the library to its helper. */
    GG_EVENT_SCENARIO, /* source, folder, YAML */
    GG_EVENT_SET,      /* folder, assignment */
    GG_EVENT_PLUGIN,   /* path */
    GG_EVENT_SIMGRID,  /* option */
    GG_EVENT_SOURCE,   /* a folder to merge */
    GG_EVENT_FOLDER,   /* the folder for the results */
    GG_EVENT_REQUEST   /* gg_request */
} gg_event_type;

enum { GG_NO_RUN = -1 };

/* `data` may be unaligned. Where it holds texts, a NUL follows its `size` bytes. */
typedef struct gg_event {
    gg_event_type type;
    int run;
    const char *data;
    size_t size;
} gg_event;

/* The text that follows `text` in an event. */
static inline const char *gg_event_next(const char *text) {
    return text + strlen(text) + 1;
}

/* The bytes from `text` to the end of its event. */
static inline size_t gg_event_rest(const gg_event *event, const char *text) {
    return event->size - (size_t)(text - event->data);
}

/* Appends an event to a stream of them. Its data is the NULL-terminated `texts`, if any, and then `data`. */
void gg_event_pack(GString *stream, gg_event_type type, int run, const char *const *texts, const void *data,
                   size_t size);
/* Reads the event at `*position` and moves past it. False if the stream does not hold all of it yet. */
bool gg_event_unpack(const GString *stream, size_t *position, gg_event *event);

/* Sends a stream through a socket, and empties it. False if the other end is closed. */
bool gg_stream_send(int socket, GString *stream);
/* Appends what a socket or pipe holds, waiting if that is nothing. False at its end. */
bool gg_stream_receive(int socket, GString *stream);

/* Where a study's events go. */
typedef struct gg_sink {
    bool (*take)(void *context, const gg_event *event); /* false cancels the study */
    void *context;
    bool cancelled;
} gg_sink;

void gg_sink_emit(gg_sink *sink, gg_event_type type, int run, const char *const *texts, const void *data, size_t size);
void gg_sink_note(gg_sink *sink, const char *format, ...) GG_PRINTF(2);
void gg_sink_progress(gg_sink *sink, gg_progress progress);

#endif
