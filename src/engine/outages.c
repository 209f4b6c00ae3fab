#include "engine/outages.h"

#include <math.h>

/* One fault of the scenario, which is either under way or not. */
typedef struct {
    gg_event event; /* its next change */
    const gg_fault *fault;
    gg_random random;
    bool is_down;
} fault_source;

/* Outages may overlap, so a node or an arc is up only when none is under way. */
typedef struct {
    int outages;
    int lasting_outages;  /* of a node: those that will never end */
    bool is_switched_off; /* by the platform */
    bool restarts_blank;  /* of a node */
} condition;

struct gg_outages {
    gg_context *context;
    const gg_graph *graph;
    gg_stepper *stepper;
    gg_inboxes *inboxes;
    gg_transport *transport;
    condition *nodes, *arcs;
    gg_event script_ended;
};

static void update_arc_state(gg_outages *self, int arc) {
    const condition *own = &self->arcs[arc], *receiver = &self->nodes[self->context->model->network.receiver[arc]];
    self->context->arc_state[arc] = own->is_switched_off || receiver->is_switched_off ? GG_ARC_SEVERED
                                    : own->outages > 0 || receiver->outages > 0       ? GG_ARC_DOWN
                                                                                      : GG_ARC_UP;
}

/* Loses everything that is on its way along the arc. */
static void cut_arc(gg_outages *self, int arc, bool abort) {
    gg_transport_cancel(self->transport, arc, abort);
    gg_inboxes_cut(self->inboxes, arc);
}

static void cut_arcs_of(gg_outages *self, int node, bool abort) {
    const gg_graph *graph = self->graph;
    for (int arc = graph->in_start[node]; arc < graph->in_start[node + 1]; arc++)
        cut_arc(self, arc, abort);
    for (int k = graph->out_start[node]; k < graph->out_start[node + 1]; k++)
        cut_arc(self, graph->out_arc[k], abort);
}

/* Counts an outage that begins or ends, and returns whether that takes the thing down or brings it back. */
static bool count_outage(condition *thing, bool begins) {
    thing->outages += begins ? 1 : -1;
    return thing->outages == (begins ? 1 : 0);
}

/* An outage that will never end has begun. One on the caller's own engine can end all the same. */
static void count_lasting_outage(gg_outages *self, int node, int change) {
    gg_context *context = self->context;
    const bool was_present = context->is_present[node];
    self->nodes[node].lasting_outages += change;
    context->is_present[node] = self->nodes[node].lasting_outages == 0;
    if (node < context->model->agents)
        context->agents_present += context->is_present[node] - was_present;
    GG_NOTIFY(&context->observers, team_changed);
}

static void change_node(gg_outages *self, int node, bool goes_down, bool is_blank) {
    gg_context *context = self->context;
    condition *state = &self->nodes[node];
    state->restarts_blank |= goes_down && is_blank;
    const bool changes = count_outage(state, goes_down);
    for (int arc = self->graph->in_start[node]; arc < self->graph->in_start[node + 1]; arc++)
        update_arc_state(self, arc);
    if (!changes)
        return;
    context->is_up[node] = !goes_down;
    context->is_measured[node] = !goes_down && context->model->attack.is_honest[node];
    if (node < context->model->agents) {
        context->agents_up += goes_down ? -1 : 1;
        context->agents_measured += (goes_down ? -1 : 1) * context->model->attack.is_honest[node];
    }
    GG_NOTIFY(&context->observers, incident, goes_down ? GG_CRASH : GG_RESTART, node, -1);
    if (goes_down) {
        gg_stepper_crash(self->stepper, node);
        cut_arcs_of(self, node, false);
    } else {
        gg_stepper_restart(self->stepper, node, state->restarts_blank);
        state->restarts_blank = false;
    }
}

static void change_arc(gg_outages *self, int arc, bool goes_down) {
    const int from = self->graph->in_from[arc], to = self->context->model->network.receiver[arc];
    const bool changes = count_outage(&self->arcs[arc], goes_down);
    update_arc_state(self, arc);
    if (changes && (self->graph->directed || from < to))
        GG_NOTIFY(&self->context->observers, incident, goes_down ? GG_LINK_DOWN : GG_LINK_UP, from, to);
    if (changes && goes_down)
        cut_arc(self, arc, false);
}

static void change_edge(gg_outages *self, int edge, bool goes_down) {
    const gg_topology *topology = &self->context->model->topology;
    change_arc(self, gg_graph_arc(self->graph, topology->from[edge], topology->to[edge]), goes_down);
    if (!self->graph->directed)
        change_arc(self, gg_graph_arc(self->graph, topology->to[edge], topology->from[edge]), goes_down);
}

void gg_outages_switch_host(gg_outages *self, int node, bool is_off) {
    const gg_network *network = &self->context->model->network;
    self->nodes[node].is_switched_off = is_off;
    /* Nothing tells whether a caller will switch its host on again, so that counts as gone until it is. */
    if (network->is_attached || (is_off && gg_context_now_s(self->context) >= network->hosts[node].gone_s - 1e-6))
        count_lasting_outage(self, node, is_off ? 1 : -1);
    change_node(self, node, is_off, network->platform->restarts_blank);
    if (is_off)
        cut_arcs_of(self, node, true);
}

void gg_outages_switch_route(gg_outages *self, int arc, bool is_off) {
    self->arcs[arc].is_switched_off = is_off;
    change_arc(self, arc, is_off);
    if (is_off)
        cut_arc(self, arc, true);
}

void gg_outages_end_changes(gg_outages *self) {
    gg_stepper_count_idle_event(self->stepper);
    gg_stepper_check_limit(self->stepper);
}

/* Random outages begin and end after exponential times, and none lasts past the fault's `until`. */
static void schedule_change(gg_outages *self, fault_source *source) {
    const gg_fault *fault = source->fault;
    double time_s = source->is_down ? fault->until_s : fault->from_s;
    if (isfinite(fault->mttf_s)) {
        const double mean_s = source->is_down ? fault->mttr_s : fault->mttf_s;
        time_s =
            fmax(gg_context_now_s(self->context), fault->from_s) - mean_s * log(gg_random_uniform(&source->random));
        if (time_s >= fault->until_s)
            time_s = source->is_down ? fault->until_s : INFINITY;
    }
    if (isfinite(time_s))
        gg_queue_set(&self->context->queue, &source->event, time_s);
}

static void toggle(void *context, gg_event *event) {
    gg_outages *self = context;
    fault_source *source = GG_OWNER(fault_source, event, event);
    const gg_fault *fault = source->fault;
    const bool is_scripted = isinf(fault->mttf_s);
    source->is_down = !source->is_down;
    for (int i = 0; i < fault->node_count; i++) {
        if (isinf(fault->until_s) && isinf(fault->mttr_s))
            count_lasting_outage(self, fault->nodes[i], 1);
        change_node(self, fault->nodes[i], source->is_down, fault->blank);
    }
    for (int i = 0; i < fault->edge_count; i++)
        change_edge(self, fault->edges[i], source->is_down);
    if (is_scripted && !fault->is_traced)
        GG_NOTIFY(&self->context->observers, script_advanced);
    if (source->is_down || !is_scripted)
        schedule_change(self, source);
    gg_outages_end_changes(self);
}

static void end_script(void *context, gg_event *event) {
    (void)event;
    ((gg_outages *)context)->context->is_script_over = true;
}

gg_outages *gg_outages_new(gg_context *context, gg_stepper *stepper, gg_inboxes *inboxes, gg_transport *transport) {
    const gg_model *model = context->model;
    const gg_graph *graph = &model->topology.graph;
    const gg_fault_plan *plan = &model->fault_plan;
    gg_outages *self = GG_ARENA_NEW(context->arena, gg_outages, 1);
    *self = (gg_outages){.context = context,
                         .graph = graph,
                         .stepper = stepper,
                         .inboxes = inboxes,
                         .transport = transport,
                         .nodes = GG_ARENA_NEW(context->arena, condition, graph->nodes),
                         .arcs = GG_ARENA_NEW(context->arena, condition, graph->arcs),
                         .script_ended = {end_script, self, gg_rank(GG_TURN_FAULT, plan->faults->len + 1)}};
    fault_source *sources = GG_ARENA_NEW(context->arena, fault_source, plan->faults->len);
    for (guint i = 0; i < plan->faults->len; i++) {
        sources[i] = (fault_source){.event = {toggle, self, gg_rank(GG_TURN_FAULT, i + 1)},
                                    .fault = &g_array_index(plan->faults, gg_fault, i),
                                    .random = gg_random_at(model->seed, GG_RANDOM_FAULTS, i, 0, 0)};
        schedule_change(self, &sources[i]);
    }
    if (plan->last_s >= 0)
        gg_queue_set(&context->queue, &self->script_ended, plan->last_s);
    return self;
}
