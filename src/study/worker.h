/* One run, from its model to its files. */
#ifndef GG_STUDY_WORKER_H
#define GG_STUDY_WORKER_H

#include "base/output.h"
#include "store/folder.h"
#include "study/validation.h"

/* The kinds of the frames that a worker sends to its study, each with its data. */
typedef enum gg_worker_frame {
    GG_WORKER_FRACTION, /* double: the share of the run that is done */
    GG_WORKER_SAMPLES,  /* gg_sample[] */
    GG_WORKER_FILE,     /* name, contents */
    GG_WORKER_NOTES,    /* lines for the user */
    GG_WORKER_RECORD,   /* the run as a record, for the study to append to its pack */
    GG_WORKER_ROW,      /* see gg_row_pack */
    GG_WORKER_ENDED,    /* status, advice */
    GG_WORKER_ERROR     /* gg_error: a reason to stop the whole study */
} gg_worker_frame;

/* What all runs of a command share. */
typedef struct gg_batch {
    const gg_study *study;
    const gg_validation *validation;
    gg_folder *folder;     /* NULL when the files go to the sink */
    const gg_store *store; /* that folder's runs */
    const char *inputs_state;
    bool packed;
    bool one_run; /* the command does only one */
} gg_batch;

/* A text that changes when one of the input files does. */
char *gg_inputs_state(const GPtrArray *inputs);

/* In a forked worker: simulates the run and stores it. Its last frame is ENDED, or an ERROR that stops the study. */
void gg_worker_run(const gg_batch *batch, int run, int socket);

/* Stores the run as failed, and appends to `stream` the frames that a worker would have sent. */
void gg_worker_fail(const gg_batch *batch, int run, const char *cause, GString *stream);

/* Puts run and seed in front of the output's facts, and adds those to its files as result.json. */
void gg_result_complete(gg_output *output, int run, uint64_t seed);

/* Appends the ROW and ENDED frames of a result. */
void gg_result_announce(const json_t *result, int run, GString *stream);

#endif
