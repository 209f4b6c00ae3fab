#include "simgrid/executions.h"

typedef struct executions executions;

typedef struct {
    executions *all;
    gg_activity *activity; /* NULL while the node is not computing */
    gg_event *done;
} execution;

struct executions {
    gg_processors base;
    const gg_world *world;
    gg_bridge *bridge;
    gg_queue *queue;
    execution *of_node;
};

static void release(execution *work) {
    if (work->activity)
        gg_bridge_release(work->all->bridge, g_steal_pointer(&work->activity));
}

static void on_ended(void *context, bool completed) {
    execution *work = context;
    const executions *self = work->all;
    release(work);
    if (completed)
        gg_queue_set(self->queue, work->done, gg_bridge_simgrid_s(self->bridge));
    gg_bridge_notify(self->bridge);
}

static void start(gg_processors *processors, int node, double reference_s, gg_event *done) {
    executions *self = (executions *)processors;
    if (gg_bridge_is_killed(self->bridge, node))
        return;
    execution *work = &self->of_node[node];
    *work = (execution){self, .done = done};
    work->activity =
        gg_bridge_track(self->bridge, gg_execution_start(gg_world_host(self->world, node),
                                                         reference_s * GG_REFERENCE_SPEED, on_ended, work));
}

static void cancel(gg_processors *processors, int node) {
    release(&((executions *)processors)->of_node[node]);
}

gg_processors *gg_executions_new(gg_arena *arena, int nodes, const gg_world *world, gg_bridge *bridge,
                                 gg_queue *queue) {
    executions *self = GG_ARENA_NEW(arena, executions, 1);
    *self = (executions){{start, cancel}, world, bridge, queue, GG_ARENA_NEW(arena, execution, nodes)};
    return &self->base;
}
