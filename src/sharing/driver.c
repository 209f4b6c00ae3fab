#include "sharing/driver.h"

#include <math.h>

static void advance(gg_sharing_driver *driver) {
    void *const *ended;
    driver->solver_s = driver->queue->now_s;
    const int count = gg_sharing_advance(driver->sharing, driver->solver_s, &ended);
    if (count > 0)
        driver->ended(driver->context, ended, count);
}

void gg_driver_begin_change(gg_sharing_driver *driver) {
    if (driver->solver_s < driver->queue->now_s)
        advance(driver);
}

void gg_driver_end_change(gg_sharing_driver *driver) {
    const double end_s = gg_sharing_next_end_s(driver->sharing);
    if (end_s < INFINITY)
        gg_queue_set(driver->queue, &driver->next_end, end_s);
    else
        gg_queue_cancel(driver->queue, &driver->next_end);
}

void gg_driver_end_change_later(gg_sharing_driver *driver) {
    gg_queue_set(driver->queue, &driver->next_end, driver->queue->now_s);
}

void gg_driver_set_capacity(gg_sharing_driver *driver, gg_shared_link *link, double capacity) {
    gg_driver_begin_change(driver);
    gg_sharing_set_capacity(driver->sharing, link, capacity);
    gg_driver_end_change_later(driver);
}

static void on_next_end(void *driver, gg_event *event) {
    (void)event;
    advance(driver);
    gg_driver_end_change(driver);
}

void gg_driver_init(gg_sharing_driver *driver, gg_arena *arena, gg_queue *queue, gg_turn turn,
                    gg_flows_ended_function *ended, void *context) {
    *driver = (gg_sharing_driver){.sharing = gg_sharing_new(arena),
                                  .queue = queue,
                                  .next_end = {on_next_end, driver, gg_rank(turn, 0)},
                                  .ended = ended,
                                  .context = context};
}
