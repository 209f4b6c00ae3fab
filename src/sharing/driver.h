/* Running a max-min solver from a run's event queue, in which it keeps one event: its next end. */
#ifndef GG_SHARING_DRIVER_H
#define GG_SHARING_DRIVER_H

#include "clock/queue.h"
#include "sharing/sharing.h"

/* Gets the contexts of the flows that end at the queue's present time. It must not start or stop any. */
typedef void gg_flows_ended_function(void *context, void *const *ended, int count);

typedef struct gg_sharing_driver {
    gg_sharing *sharing;
    gg_queue *queue;
    gg_event next_end;
    double solver_s; /* the solver's present time */
    gg_flows_ended_function *ended;
    void *context;
} gg_sharing_driver;

/* Gives the driver a new solver, whose flows end in `turn` among simultaneous events. */
void gg_driver_init(gg_sharing_driver *driver, gg_arena *arena, gg_queue *queue, gg_turn turn,
                    gg_flows_ended_function *ended, void *context);

/* A change to the solver stands between this, which brings it up to the queue's time, and one of the next two. */
void gg_driver_begin_change(gg_sharing_driver *driver);

/* Works out the new rates now. */
void gg_driver_end_change(gg_sharing_driver *driver);

/* Leaves that to an event at this instant, which is cheaper when many changes come together. */
void gg_driver_end_change_later(gg_sharing_driver *driver);

/* Changes a link's capacity from now on. */
void gg_driver_set_capacity(gg_sharing_driver *driver, gg_shared_link *link, double capacity);

#endif
