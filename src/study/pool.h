/* Tasks done in forked processes, a few at a time. No worker outlives the process that started it. */
#ifndef GG_STUDY_POOL_H
#define GG_STUDY_POOL_H

#include "study/events.h"

typedef struct gg_pool {
    int tasks, jobs;
    gg_stage stage;
    int runs; /* that the tasks cover, for the progress */
    gg_sink *sink;
    void *context;
    /* In the worker. It sends its events through `socket`. */
    void (*work)(void *context, int task, int socket);
    /* In the caller, for each event, and each piece of text that the worker prints. False stops all tasks. */
    bool (*hear)(void *context, int task, const gg_event *event);
    /* In the caller, when a worker has died, with the cause and its last words. False stops all tasks. */
    bool (*mourn)(void *context, int task, const char *cause);
} gg_pool;

/* Starts the tasks in order, until all are done, one stops them, or the sink cancels. False if no process started. */
bool gg_pool_run(const gg_pool *pool, gg_error *error);

/* `jobs`, or for 0 the cores that this process may use. */
int gg_pool_jobs(int jobs);

#endif
