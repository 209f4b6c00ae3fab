/* What a study tells its caller. */
#ifndef GG_STUDY_SINK_H
#define GG_STUDY_SINK_H

#include <jansson.h>

#include "gossipgrid/gossipgrid.h"
#include "process/wire.h"

/* The kinds of the frames that a sink receives, each with its data. */
typedef enum gg_notice {
    GG_NOTICE_NOTE,     /* text */
    GG_NOTICE_LOG,      /* text */
    GG_NOTICE_PROGRESS, /* gg_progress */
    GG_NOTICE_SAMPLES,  /* gg_sample[] */
    GG_NOTICE_FILE,     /* name, contents */
    GG_NOTICE_ENDED,    /* status, advice */
    GG_NOTICE_ANSWER,   /* the JSON that the request asked for */
    GG_NOTICE_OUTCOME   /* gg_error: the last frame of a request */
} gg_notice;

typedef struct gg_sink {
    bool (*take)(void *context, const gg_wire_frame *frame); /* false cancels the study */
    void *context;
    bool cancelled;
} gg_sink;

/* Passes one notice to the sink. Its data is made as in gg_wire_pack. */
void gg_sink_emit(gg_sink *sink, gg_notice kind, int run, const char *const *texts, const void *data, size_t size);
void gg_sink_note(gg_sink *sink, const char *format, ...) GG_PRINTF(2);
void gg_sink_answer(gg_sink *sink, const json_t *answer);
/* Passes on each line as a note, and empties the text. */
void gg_sink_notes(gg_sink *sink, GString *lines);
/* Returns false once the study is cancelled. */
bool gg_sink_progress(gg_sink *sink, gg_progress progress);

#endif
