/* Tasks that are done in forked processes, a few at a time. This is the only code that forks. No child outlives the
 * process that started it, and none writes a core file. */
#ifndef GG_PROCESS_POOL_H
#define GG_PROCESS_POOL_H

#include "gossipgrid/types.h"
#include "process/wire.h"

/* What follows "it" when a process dies for lack of memory, and the words by which GLib says so before it aborts. */
#define GG_OUT_OF_MEMORY "ran out of memory; use fewer jobs, agents, parameters or data, or allow more memory"
#define GG_GLIB_OUT_OF_MEMORY "failed to allocate"

/* `work` runs in the child. The other callbacks run in the caller and may be NULL; one that returns false stops the
 * pool, which kills the children that are still at work. */
typedef struct gg_pool {
    int tasks;
    int jobs; /* tasks at a time; 0 is one per core */
    void *context;
    /* Does one task, and sends its frames through `socket`. */
    void (*work)(void *context, int task, int socket);
    /* Receives each frame of a task, in order. */
    bool (*on_frame)(void *context, int task, const gg_wire_frame *frame);
    /* Receives what a child prints. Without this callback, children print where the caller does. */
    bool (*on_print)(void *context, int task, const char *text, size_t length);
    /* A child has ended. `failure` is NULL if it ended well, and otherwise says how it died. */
    bool (*on_exit)(void *context, int task, const char *failure);
    /* Called at the start, at the end, and about ten times a second in between. */
    bool (*on_tick)(void *context);
} gg_pool;

/* Starts the tasks in order, until all are done or a callback stops them. Returns false if no process could start. */
bool gg_pool_run(const gg_pool *pool, gg_error *error);

/* In a child of a pool: ends it, with `failure` as what its parent's on_exit receives. Elsewhere it only returns. */
void gg_pool_fail_task(const char *failure);

/* Returns `jobs`, or for 0 the number of cores that this process may use. */
int gg_pool_jobs(int jobs);

#endif
