/* A step has two events. At the end of its compute time the node computes and sends, and at the end of its wait it
 * receives. The step's plan says which comes first.
 *
 * Messages carry the number of their step, counted through the whole run: step s of round r, both from 1, has the
 * number (r - 1) * layout.steps + s. */
#include "engine/stepper.h"

#include <math.h>

#include "algorithms/toolkit/steps.h"
#include "math/simd.h"

/* A plan can give every step no cost and no wait, and the clock would then never move. */
enum { MOST_INSTANT_ROUNDS = 100000 };

typedef struct {
    gg_event event; /* the end of its computation or of its wait */
    gg_member *member;
    int64_t round;     /* as its messages count; unlike the algorithm's own, it may jump and never begins again */
    bool has_sent;     /* in this step */
    bool is_restarted; /* and has not yet taken up its neighbours' count */
    gg_phase phase;
    int instant_rounds; /* in a row that took no time */
    double phase_since_s, round_since_s, crashed_s;
    double compute_s; /* of a whole round */
    gg_random jitter;
} node_state;

struct gg_stepper {
    gg_context *context;
    const gg_model *model;
    gg_inboxes *inboxes;
    gg_outbox *outbox;
    gg_processors *processors;
    gg_plan_function *preset; /* may be NULL */
    node_state *nodes;
    gg_event beginning;

    bool agents_stop_at_limit; /* and do not go on until the slowest has reached it */
    int unfinished;            /* agents that are up and short of stop.rounds */
    int at_barrier;            /* agents that wait for the problem's joint step */

    uint64_t idle_events; /* since the last update by an unfinished agent */
    double idle_since_s;  /* when they were last found to be many; infinite if they were not */
};

static void on_computed(void *context, gg_event *event);
static void on_wait_ended(void *context, gg_event *event);

static inline int id_of(const node_state *node) {
    return node->member->agent.id;
}

/* Whether the node's rounds are counted and measured. A server's are not, nor are those of the clients that it leads.
 */
static inline bool is_agent(const gg_stepper *self, const node_state *node) {
    return id_of(node) < self->model->agents && !self->model->server_leads;
}

static inline bool is_unfinished(const gg_stepper *self, const node_state *node) {
    return is_agent(self, node) && node->member->rounds_closed < self->model->stop.rounds;
}

static inline int64_t step_number(const gg_stepper *self, const node_state *node) {
    return (node->round - 1) * self->model->layout.steps + node->member->agent.step + 1;
}

static inline void enter_phase(gg_stepper *self, node_state *node, gg_phase phase) {
    GG_NOTIFY(&self->context->observers, phase_ended, id_of(node), node->phase, node->phase_since_s, phase);
    node->phase = phase;
    node->phase_since_s = gg_context_now_s(self->context);
}

void gg_stepper_note_progress(gg_stepper *self) {
    self->idle_events = 0;
    self->idle_since_s = INFINITY;
}

static void count_update(gg_stepper *self, const node_state *node) {
    if (!is_agent(self, node))
        return;
    if (is_unfinished(self, node)) /* the others only go on for its sake */
        gg_stepper_note_progress(self);
    GG_NOTIFY(&self->context->observers, computed, id_of(node));
}

static void start_computing(gg_stepper *self, node_state *node) {
    const gg_model *model = self->model;
    const double gradients = node->member->plan.gradients;
    double duration_s = node->compute_s;
    if (gradients != model->layout.gradients)
        duration_s *= gradients / model->layout.gradients;
    if (model->timing.jitter > 0 && duration_s > 0)
        duration_s *= 1 + model->timing.jitter * (2 * gg_random_uniform(&node->jitter) - 1);
    if (G_UNLIKELY(model->timing.variation.kind != GG_CONSTANT) && duration_s > 0)
        duration_s *= gg_distribution_draw(&model->timing.variation, &node->jitter);
    enter_phase(self, node, GG_COMPUTING);
    node->event.fire = on_computed;
    node->event.rank = gg_rank(GG_TURN_COMPUTE, (uint64_t)id_of(node));
    if (self->processors && duration_s > 0)
        self->processors->start(self->processors, id_of(node), duration_s, &node->event);
    else
        gg_queue_set(&self->context->queue, &node->event, gg_context_now_s(self->context) + duration_s);
}

/* With a joint problem every round starts with something that all agents do together. */
static void pass_barrier(gg_stepper *self, const node_state *node) {
    const gg_problem *problem = &self->model->problem;
    if (++self->at_barrier < self->model->agents)
        return;
    self->at_barrier = 0;
    problem->kind->joint_step(problem->data, self->context->model->first_draw + node->member->gradients_drawn,
                              self->context->points);
    int *tips = self->context->paths.tips;
    for (int i = 0; i < self->model->agents; i++) {
        tips[i] = tips[id_of(node)]; /* all have waited for this one */
        start_computing(self, &self->nodes[i]);
    }
}

static void request_computing(gg_stepper *self, node_state *node) {
    if (self->model->problem.traits & GG_PROBLEM_JOINT && is_agent(self, node) && node->member->agent.step == 0)
        pass_barrier(self, node);
    else
        start_computing(self, node);
}

/* An asynchronous schedule waits for nobody in particular. */
static inline gg_wait wait_kind(const gg_stepper *self, const gg_step_plan *plan) {
    return self->model->timing.kind == GG_ASYNC && plan->wait != GG_WAIT_ANY ? GG_WAIT_NONE : plan->wait;
}

static void start_waiting(gg_stepper *self, node_state *node) {
    const gg_timing *timing = &self->model->timing;
    const gg_agent *agent = &node->member->agent;
    const gg_step_plan *plan = agent->plan;
    const double timeout_s = isinf(plan->patience) ? INFINITY : timing->timeout_s * plan->patience;
    node->event.fire = on_wait_ended;
    node->event.rank = gg_rank(GG_TURN_WAIT, (uint64_t)agent->id);
    gg_inboxes_wait(self->inboxes, agent->id,
                    (gg_wait_request){.kind = wait_kind(self, plan),
                                      .senders = plan->wait == GG_WAIT_REPLIES ? agent->send : agent->await,
                                      .number = step_number(self, node) - timing->staleness * self->model->layout.steps,
                                      .deadline_s = gg_context_now_s(self->context) + timeout_s,
                                      .ended = &node->event});
}

/* Timeouts were reckoned from the layout, so a plan must stay within it. */
static void check_plan(const gg_stepper *self, gg_agent *agent) {
    const gg_step_plan *plan = agent->plan;
    const gg_model *model = self->model;
    if (!(plan->gradients >= 0 && plan->gradients <= model->layout.gradients))
        gg_agent_fail(agent, "a step plans %g gradients, but layout.gradients is %d", plan->gradients,
                      model->layout.gradients);
    else if (!(plan->bytes > 0 && plan->bytes <= model->network.message_bytes))
        gg_agent_fail(agent, "a step plans %g bytes; it may have more than 0, up to the whole message's %g",
                      plan->bytes, model->network.message_bytes);
    else if (!plan->ends_round && agent->step + 1 == model->layout.steps)
        gg_agent_fail(agent, "a round goes on after its %d steps; raise layout.steps", model->layout.steps);
    else if (!(plan->patience > 0) || (unsigned)plan->wait > GG_WAIT_NONE)
        gg_agent_fail(agent, "a step needs a gg_wait, and a patience above 0");
    else if ((plan->answers || plan->wait == GG_WAIT_REPLIES) && model->topology.graph.directed)
        gg_agent_fail(agent, "answers and replies need GG_NEEDS_UNDIRECTED");
}

static void begin_step(gg_stepper *self, node_state *node) {
    const gg_model *model = self->model;
    gg_member *member = node->member;
    gg_agent *agent = &member->agent;
    node->has_sent = false;
    gg_member_follow_graph(member, node->round);
    member->plan = (gg_step_plan){.gradients = agent->step == 0 ? model->layout.gradients : 0,
                                  .bytes = model->network.message_bytes,
                                  .notifies = true,
                                  .patience = 1,
                                  .ends_round = agent->step + 1 == model->layout.steps};
    if (self->preset)
        self->preset(agent, &member->plan);
    if (model->algorithm->plan_step) {
        model->algorithm->plan_step(agent, &member->plan);
        check_plan(self, agent);
    }
    if (self->context->ending.is_stopped)
        return;
    if (member->plan.waits_first) {
        enter_phase(self, node, GG_WAITING);
        start_waiting(self, node);
    } else {
        request_computing(self, node);
    }
}

static void begin_next_step(gg_stepper *self, node_state *node) {
    gg_agent *agent = &node->member->agent;
    node->round += agent->plan->ends_round;
    agent->step = agent->plan->ends_round ? 0 : agent->step + 1;
    begin_step(self, node);
}

/* The node will never send the steps before the one that it is now to send. */
static void note_steps_left_out(const gg_stepper *self, const node_state *node) {
    const gg_graph *graph = &self->model->topology.graph;
    for (int k = graph->out_start[id_of(node)]; k < graph->out_start[id_of(node) + 1]; k++)
        gg_inboxes_note_gone(self->inboxes, graph->out_arc[k], step_number(self, node) - !node->has_sent);
}

/* A node that has fallen behind, through a crash or timeouts, takes up the count of the round that it has heard. */
static void catch_up(const gg_stepper *self, node_state *node, int64_t heard_number) {
    const gg_timing *timing = &self->model->timing;
    if (timing->kind == GG_ASYNC || !self->context->is_disrupted || self->model->server_leads)
        return;
    const int steps = self->model->layout.steps;
    const int64_t heard = steps == 1 ? heard_number : (heard_number + steps - 1) / steps;
    const int64_t next_to_send = node->round + node->has_sent;
    if (heard > next_to_send + (node->is_restarted ? timing->staleness + 1 : timing->lead)) {
        node->round += heard - next_to_send;
        node->is_restarted = false;
        note_steps_left_out(self, node);
    }
}

static void check_that_time_passes(gg_stepper *self, node_state *node) {
    const double now_s = gg_context_now_s(self->context);
    node->instant_rounds = now_s == node->round_since_s ? node->instant_rounds + 1 : 0;
    node->round_since_s = now_s;
    if (node->instant_rounds == MOST_INSTANT_ROUNDS)
        gg_agent_fail(&node->member->agent, "its rounds take no time; let some step cost a gradient or wait");
}

/* Returns whether the node goes on. */
static bool close_round(gg_stepper *self, node_state *node, int64_t heard_number) {
    gg_member *member = node->member;
    const gg_algorithm *algorithm = self->model->algorithm;
    if (algorithm->finish) {
        algorithm->finish(&member->agent);
        count_update(self, node);
    }
    catch_up(self, node, heard_number);
    member->rounds_closed++;
    if (!is_agent(self, node)) {
        gg_stepper_count_idle_event(self);
        return true;
    }
    if (algorithm->plan_step)
        check_that_time_passes(self, node);
    if (member->rounds_closed != self->model->stop.rounds)
        return true;
    self->unfinished--;
    gg_stepper_check_limit(self);
    return !self->agents_stop_at_limit;
}

static void on_wait_ended(void *context, gg_event *event) {
    gg_stepper *self = context;
    node_state *node = GG_OWNER(node_state, event, event);
    const gg_step_plan *plan = &node->member->plan;
    if (gg_inboxes_extend_wait(self->inboxes, id_of(node)))
        return;
    const int64_t heard_number = gg_inboxes_collect(self->inboxes, id_of(node), step_number(self, node));
    const bool goes_on = !plan->ends_round || close_round(self, node, heard_number);
    if (self->context->ending.is_stopped)
        return;
    if (plan->waits_first) /* others may need what it has yet to send */
        request_computing(self, node);
    else if (goes_on)
        begin_next_step(self, node);
}

static void on_computed(void *context, gg_event *event) {
    gg_stepper *self = context;
    node_state *node = GG_OWNER(node_state, event, event);
    gg_member *member = node->member;
    gg_agent *agent = &member->agent;
    const gg_algorithm *algorithm = self->model->algorithm;
    gg_critical_paths *paths = &self->context->paths;
    gg_critical_work(paths, agent->id, gg_context_now_s(self->context));
    if (G_UNLIKELY(paths->count >= paths->tidy_at))
        gg_critical_tidy(paths, &self->context->pool);
    agent->round += agent->step == 0;
    gg_outbox_skip_backlogged(self->outbox, member);
    algorithm->compute(agent);
    memset(member->fresh, false, (size_t)agent->in_degree);
    if (algorithm->plan_step)
        check_plan(self, agent);
    if (self->context->ending.status == GG_FAILED)
        return;
    gg_outbox_send(self->outbox, member, step_number(self, node));
    node->has_sent = true;
    enter_phase(self, node, GG_WAITING);
    if (!algorithm->finish && member->plan.ends_round)
        count_update(self, node);
    if (self->context->ending.is_stopped)
        return;

    if (member->plan.waits_first) {
        if (!(self->agents_stop_at_limit && is_agent(self, node) && member->rounds_closed == self->model->stop.rounds))
            begin_next_step(self, node);
    } else if (wait_kind(self, &member->plan) == GG_WAIT_NONE && !self->processors) {
        on_wait_ended(self, event); /* this saves an event, but SimGrid's executions cannot be started from here */
    } else {
        start_waiting(self, node);
    }
}

static void begin_all(void *context, gg_event *event) {
    (void)event;
    gg_stepper *self = context;
    for (int id = 0; id < self->model->topology.graph.nodes; id++)
        begin_step(self, &self->nodes[id]);
}

static void abandon_step(gg_stepper *self, node_state *node) {
    if (self->processors)
        self->processors->cancel(self->processors, id_of(node));
    gg_queue_cancel(&self->context->queue, &node->event);
    gg_inboxes_crash(self->inboxes, id_of(node));
}

void gg_stepper_crash(gg_stepper *self, int id) {
    node_state *node = &self->nodes[id];
    self->unfinished -= is_unfinished(self, node);
    abandon_step(self, node);
    node->crashed_s = gg_context_now_s(self->context);
    enter_phase(self, node, GG_DOWN);
}

void gg_stepper_restart(gg_stepper *self, int id, bool is_blank) {
    node_state *node = &self->nodes[id];
    gg_agent *agent = &node->member->agent;
    self->unfinished += is_unfinished(self, node);
    node->is_restarted = true;
    gg_critical_work(&self->context->paths, id, gg_context_now_s(self->context));
    gg_inboxes_restart(self->inboxes, id, is_blank);
    if (is_blank) {
        node->round += node->has_sent || agent->step > 0;
        node->has_sent = false;
        agent->step = 0;
        note_steps_left_out(self, node);
        gg_member_erase(node->member);
    }
    if (node->has_sent) { /* it went down waiting, so that step ends with what had arrived */
        enter_phase(self, node, GG_WAITING);
        on_wait_ended(self, &node->event);
    } else {
        begin_step(self, node);
    }
}

bool gg_stepper_is_up_since(const gg_stepper *self, int id, double time_s) {
    return self->nodes[id].phase != GG_DOWN && self->nodes[id].crashed_s <= time_s;
}

void gg_stepper_check_limit(gg_stepper *self) {
    if (self->unfinished == 0 && self->context->agents_up > 0)
        gg_ending_stop(&self->context->ending, GG_LIMIT, NULL);
}

/* After two long stretches without an update the run is stuck. But an agent that has been in one and the same
 * computation or timed wait throughout the second is only slow. */
void gg_stepper_count_idle_event(gg_stepper *self) {
    if (++self->idle_events < 100000 + 100 * (uint64_t)self->model->topology.graph.arcs)
        return;
    bool is_stuck = isfinite(self->idle_since_s) && self->context->is_script_over;
    for (const node_state *node = self->nodes; node < self->nodes + self->model->agents; node++) {
        const bool has_an_end = gg_event_is_scheduled(&node->event) || node->phase == GG_COMPUTING;
        is_stuck &= !(has_an_end && node->phase_since_s <= self->idle_since_s);
    }
    if (is_stuck)
        gg_ending_stop(&self->context->ending, GG_STALLED,
                       "no agent finishes a round: they wait for messages that never come, which needs a "
                       "schedule.timeout, or they fail faster than they compute");
    self->idle_events = 0;
    self->idle_since_s = gg_context_now_s(self->context);
}

void gg_stepper_close(gg_stepper *self) {
    for (int id = 0; id < self->model->topology.graph.nodes; id++) {
        abandon_step(self, &self->nodes[id]);
        enter_phase(self, &self->nodes[id], self->nodes[id].phase);
    }
}

void gg_stepper_prefetch(const gg_stepper *self, const gg_event *event, bool is_next) {
    if (event->fire != on_computed && event->fire != on_wait_ended)
        return;
    const node_state *node = GG_OWNER(node_state, event, event);
    const gg_agent *agent = &node->member->agent;
    if (!is_next) {
        gg_prefetch(node, sizeof *node);
        gg_prefetch(node->member, sizeof *node->member);
        return;
    }
    gg_prefetch(agent->x, MIN((size_t)((const char *)agent->send - (const char *)agent->x), 2048));
    gg_inboxes_prefetch(self->inboxes, agent->id);
}

gg_stepper *gg_stepper_new(gg_context *context, gg_member *members, gg_inboxes *inboxes, gg_outbox *outbox,
                           gg_processors *processors) {
    const gg_model *model = context->model;
    const int nodes = model->topology.graph.nodes;
    gg_stepper *self = GG_ARENA_NEW(context->arena, gg_stepper, 1);
    *self = (gg_stepper){.context = context,
                         .model = model,
                         .inboxes = inboxes,
                         .outbox = outbox,
                         .processors = processors,
                         .preset = gg_steps_preset(model->algorithm->traits),
                         .nodes = GG_ARENA_NEW(context->arena, node_state, nodes),
                         .beginning = {begin_all, self, gg_rank(GG_TURN_ARRIVAL, 0)},
                         .agents_stop_at_limit = model->timing.kind == GG_SYNC && !gg_model_has_outages(model),
                         .unfinished = model->agents,
                         .idle_since_s = INFINITY};
    for (int id = 0; id < nodes; id++)
        self->nodes[id] = (node_state){.event = {.context = self},
                                       .member = &members[id],
                                       .round = 1,
                                       .phase = GG_WAITING,
                                       .compute_s = model->timing.compute_s * model->timing.slowdown[id],
                                       .jitter = gg_random_at(model->seed, GG_RANDOM_JITTER, (uint64_t)id, 0, 0)};
    gg_queue_set(&context->queue, &self->beginning, 0);
    return self;
}
