/* The observers that every run has, which between them make its results. */
#ifndef GG_OBSERVE_RECORDER_H
#define GG_OBSERVE_RECORDER_H

#include "observe/trace.h"

typedef struct gg_recorder gg_recorder;

/* Adds them to the context, and takes the first reading. `transport` is the carrier's name in the results. */
gg_recorder *gg_recorder_start(gg_context *context, const char *transport, gg_row_listener listener);

/* Takes the last reading, once the engine is closed. */
void gg_recorder_finish(gg_recorder *recorder);

/* Adds the facts of result.json, and the run's other files. */
void gg_recorder_report(const gg_recorder *recorder, gg_output *output);

#endif
