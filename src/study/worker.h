/* One run, from its model to its files. */
#ifndef GG_STUDY_WORKER_H
#define GG_STUDY_WORKER_H

#include "base/output.h"
#include "study/folder.h"
#include "study/survey.h"

/* What all runs of a command share. */
typedef struct gg_batch {
    const gg_study *study;
    const gg_survey *survey;
    const gg_folder *folder; /* NULL when the files go to the sink */
    const char *inputs_state;
    bool one_run; /* the command does only one */
} gg_batch;

/* A text that changes when one of the input files does. */
char *gg_inputs_state(const GPtrArray *inputs);

/* In a forked worker: simulates the run and stores it. Its last event is ENDED, or an OUTCOME that stops the study. */
void gg_worker_run(const gg_batch *batch, int run, int socket);

/* Stores the run as failed, and appends to `stream` the events that a worker would have sent. */
void gg_worker_fail(const gg_batch *batch, int run, const char *cause, GString *stream);

/* Puts run and seed in front of the output's facts, and adds those to its files as result.json. */
void gg_result_complete(gg_output *output, int run, uint64_t seed);

/* Appends the ROW and ENDED events of a result. */
void gg_result_announce(const json_t *result, int run, GString *stream);

#endif
