#include "simgrid/bridge.h"

#include "math/simd.h"

typedef struct {
    gg_bridge *bridge;
    gg_actor *actor;
    gg_actor_places places; /* these two are for prefetching */
    const char *frame;      /* on the actor's stack */
    bool is_awake;          /* SimGrid will run it in this step of its clock */
    bool is_killed;
    double killed_s;
} node_actor;

struct gg_bridge {
    gg_bridge_options options;
    double origin_s; /* the queue's time 0 on SimGrid's clock */
    double hold_s;
    gg_timer *timer;
    double timer_date;

    node_actor *actors;
    node_actor *running; /* the actor whose turn it is, or NULL */
    gg_event *event;     /* the one that it is to fire */
    gg_queue_entry *batch;

    GPtrArray *new_flows; /* yet to be started */
    int activities;
};

static void on_timer(void *context);

/* Has the timer fire at `date` on SimGrid's clock, or at once if that is past, unless it is set to fire sooner. */
static void set_timer(gg_bridge *bridge, double date) {
    const double now = gg_simgrid_now();
    date = date > now ? date : now;
    if (bridge->timer && bridge->timer_date <= date)
        return;
    if (bridge->timer)
        gg_timer_cancel(bridge->timer);
    bridge->timer_date = date;
    bridge->timer = gg_timer_set(date, on_timer, bridge);
}

/* The actor that must fire the event, or NULL if anyone may. */
static inline node_actor *actor_for(const gg_bridge *bridge, const gg_event *event) {
    return gg_rank_turn(event->rank) == GG_TURN_COMPUTE ? &bridge->actors[gg_rank_tiebreak(event->rank)] : NULL;
}

static inline void wake(node_actor *node) {
    if (node->is_awake || node->is_killed)
        return;
    node->is_awake = true;
    gg_actor_wake(node->actor);
}

/* SimGrid runs actors in the order in which they were woken. One whose turn has not come by then does nothing. */
static void wake_batch(gg_bridge *bridge, double from_s) {
    const unsigned count =
        gg_queue_list(bridge->options.queue, GG_TURN_COMPUTE, from_s + bridge->options.batch_s, bridge->batch);
    for (unsigned i = 0; i < count; i++)
        wake(actor_for(bridge, bridge->batch[i].event));
}

static void start_new_flows(gg_bridge *bridge) {
    for (guint i = 0; i < bridge->new_flows->len; i++)
        gg_flow_start(bridge->new_flows->pdata[i]);
    g_ptr_array_set_size(bridge->new_flows, 0);
}

/* With many agents, each event would otherwise begin with a string of cache misses. */
static void prefetch(const gg_bridge *bridge) {
    const gg_queue *queue = bridge->options.queue;
    for (unsigned place = 1; place <= MIN(queue->count, 3); place++) {
        const gg_event *event = queue->heap[place].event;
        const node_actor *node = actor_for(bridge, event);
        bridge->options.prefetch(bridge->options.context, event, place == 1);
        if (node && place > 1) {
            gg_prefetch(node, sizeof *node);
        } else if (node && node->frame) {
            gg_prefetch(node->actor, 1);
            gg_prefetch(node->places.gate, 1);
            gg_prefetch(node->places.kernel, 448);
            gg_prefetch(node->frame - 768, 896);
        }
    }
}

/* Returns whether the run goes on. */
static bool rest(gg_bridge *bridge) {
    const gg_bridge_options *options = &bridge->options;
    const bool was_stopped = *options->is_stopped;
    options->on_rest(options->context);
    return !was_stopped && (*options->is_stopped || options->queue->count > 0);
}

/* Fires events until one must wait for SimGrid's clock or for an actor. An actor that calls this wakes no other, but
 * it can pass the turn to one that is already awake. */
static void advance(gg_bridge *bridge, bool in_timer) {
    const gg_bridge_options *options = &bridge->options;
    const double now = gg_simgrid_now();
    while (!bridge->running) {
        if (bridge->new_flows->len)
            start_new_flows(bridge);
        const gg_queue_entry *next = gg_queue_first(options->queue);
        if (*options->is_stopped || !next) {
            if (!in_timer)
                set_timer(bridge, now);
            if (!in_timer || !rest(bridge))
                return;
            continue;
        }
        node_actor *node = actor_for(bridge, next->event);
        const bool must_wake = node && !options->uses_main_stack && (in_timer || !node->is_awake);
        const double date = bridge->origin_s + (bridge->hold_s > next->time_s ? bridge->hold_s : next->time_s);
        if ((must_wake && !in_timer) || ((must_wake || options->is_lockstep) && date > now)) {
            /* SimGrid plays all profiles up to the timer, though an early change may bring the next event forward. */
            set_timer(bridge, options->is_lockstep ? MIN(date, 2 * now + 1) : date);
            return;
        }
        if (must_wake && options->batch_s > 0)
            wake_batch(bridge, next->time_s);
        gg_event *event = gg_queue_pop(options->queue);
        if (options->prefetch)
            prefetch(bridge);
        /* The queue may be catching up with SimGrid's clock, where the actor is already gone. */
        if (!node || (node->is_killed ? options->queue->now_s < node->killed_s : options->uses_main_stack)) {
            gg_event_fire(event);
        } else if (!node->is_killed) {
            bridge->running = node;
            bridge->event = event;
            wake(node);
        }
    }
}

static void on_timer(void *context) {
    gg_bridge *bridge = context;
    bridge->timer = NULL;
    advance(bridge, true);
}

/* What an actor does each time it is woken. */
static void act(void *context) {
    node_actor *node = context;
    gg_bridge *bridge = node->bridge;
    node->is_awake = false;
    if (bridge->running != node)
        return;
    node->frame = __builtin_frame_address(0);
    gg_event_fire(bridge->event);
    bridge->running = NULL;
    if (bridge->options.is_lockstep)
        set_timer(bridge, 0);
    else
        advance(bridge, false);
}

gg_bridge *gg_bridge_new(gg_arena *arena, gg_bridge_options options) {
    const int nodes = options.network->topology->graph.nodes;
    gg_bridge *bridge = GG_ARENA_NEW(arena, gg_bridge, 1);
    *bridge = (gg_bridge){.options = options,
                          .origin_s = gg_simgrid_now(),
                          .actors = GG_ARENA_NEW(arena, node_actor, nodes),
                          .batch = GG_ARENA_NEW(arena, gg_queue_entry, nodes),
                          .new_flows = gg_arena_keep(arena, g_ptr_array_new(), (GDestroyNotify)g_ptr_array_unref)};
    return bridge;
}

void gg_bridge_start_actor(gg_bridge *bridge, int number) {
    const gg_network *network = bridge->options.network;
    node_actor *node = &bridge->actors[number];
    char name[32] = "server";
    if (number < network->topology->graph.nodes - network->has_server)
        g_snprintf(name, sizeof name, "agent-%d", number);
    g_clear_pointer(&node->actor, gg_actor_dismiss);
    *node = (node_actor){.bridge = bridge};
    node->actor =
        gg_actor_start(name, gg_world_host(bridge->options.world, number), bridge->options.is_lockstep, act, node);
    node->places = gg_actor_locate(node->actor);
}

void gg_bridge_start(gg_bridge *bridge) {
    for (int i = 0; i < bridge->options.network->topology->graph.nodes; i++)
        if (gg_host_is_on(gg_world_host(bridge->options.world, i)))
            gg_bridge_start_actor(bridge, i);
        else
            gg_bridge_note_killed(bridge, i);
    gg_bridge_notify(bridge);
}

void gg_bridge_stop(gg_bridge *bridge) {
    g_ptr_array_set_size(bridge->new_flows, 0);
    for (int i = 0; i < bridge->options.network->topology->graph.nodes; i++)
        g_clear_pointer(&bridge->actors[i].actor, gg_actor_dismiss);
    g_clear_pointer(&bridge->timer, gg_timer_cancel);
}

double gg_bridge_simgrid_s(const gg_bridge *bridge) {
    return gg_simgrid_now() - bridge->origin_s;
}

void gg_bridge_notify(gg_bridge *bridge) {
    bridge->hold_s = 0;
    set_timer(bridge, 0);
}

void gg_bridge_hold(gg_bridge *bridge, double until_s) {
    bridge->hold_s = until_s;
}

gg_activity *gg_bridge_track(gg_bridge *bridge, gg_activity *activity) {
    bridge->activities++;
    return activity;
}

void gg_bridge_release(gg_bridge *bridge, gg_activity *activity) {
    bridge->activities--;
    gg_activity_release(activity);
}

bool gg_bridge_has_activities(const gg_bridge *bridge) {
    return bridge->activities > 0;
}

void gg_bridge_start_flow(gg_bridge *bridge, gg_activity *flow) {
    g_ptr_array_add(bridge->new_flows, flow);
}

void gg_bridge_note_killed(gg_bridge *bridge, int node) {
    bridge->actors[node].is_killed = true;
    bridge->actors[node].killed_s = gg_bridge_simgrid_s(bridge);
    if (bridge->running == &bridge->actors[node])
        bridge->running = NULL;
}

bool gg_bridge_is_killed(const gg_bridge *bridge, int node) {
    return bridge->actors[node].is_killed;
}
