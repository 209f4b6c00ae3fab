#include "engine/engine.h"

#include <math.h>

#include "engine/attackers.h"
#include "engine/leader.h"
#include "transport/layers.h"

struct gg_engine {
    gg_context context;
    gg_member *members;
    gg_inboxes *inboxes;
    gg_message_sink inbox_sink;
    gg_outbox *outbox;
    gg_transport *transport;
    gg_stepper *stepper;
    gg_outages *outages;
    gg_event time_limit;
};

gg_engine *gg_engine_new(const gg_model *model) {
    const gg_graph *graph = &model->topology.graph;
    gg_arena *arena = gg_arena_new();
    gg_engine *engine = GG_ARENA_NEW(arena, gg_engine, 1);
    engine->context = (gg_context){
        .model = model,
        .arena = arena,
        .pool = {arena, (size_t)gg_padded(model->layout.message) * sizeof(double)},
        .paths = gg_critical_new(arena, graph->nodes, graph->arcs),
        .is_up = memset(GG_ARENA_NEW(arena, bool, graph->nodes), true, (size_t)graph->nodes),
        .agents_up = model->agents,
        .is_measured = memcpy(GG_ARENA_NEW(arena, bool, graph->nodes), model->attack.is_honest, (size_t)graph->nodes),
        .agents_measured = model->agents - model->attack.count,
        .is_present = memset(GG_ARENA_NEW(arena, bool, graph->nodes), true, (size_t)graph->nodes),
        .agents_present = model->agents,
        .sent_numbers = GG_ARENA_NEW(arena, int64_t, graph->nodes),
        .arc_state = GG_ARENA_NEW(arena, uint8_t, graph->arcs),
        .is_script_over = model->fault_plan.last_s < 0};
    engine->members = gg_members_new(&engine->context);
    engine->context.attackers = gg_attackers_new(&engine->context);
    return engine;
}

void gg_engine_free(gg_engine *engine) {
    gg_queue_clear(&engine->context.queue);
    gg_critical_clear(&engine->context.paths);
    gg_arena_free(engine->context.arena);
}

gg_context *gg_engine_context(gg_engine *engine) {
    return &engine->context;
}

gg_transport_context gg_engine_transport_context(gg_engine *engine) {
    gg_context *context = &engine->context;
    return (gg_transport_context){.network = &context->model->network,
                                  .seed = context->model->seed,
                                  .arena = context->arena,
                                  .queue = &context->queue,
                                  .pool = &context->pool,
                                  .traffic = &context->traffic,
                                  .arc_state = context->arc_state};
}

/* A sender gives a message up when it crashes, or judges the receiver dead. */
static bool is_still_wanted(void *context, const gg_message *message, double sent_s) {
    const gg_engine *engine = context;
    const int arc = message->arc;
    const gg_network *network = &engine->context.model->network;
    const gg_graph *graph = &network->topology->graph;
    const gg_agent *sender = &engine->members[graph->in_from[arc]].agent;
    const int slot = gg_graph_arc(graph, network->receiver[arc], sender->id) - sender->first_arc;
    if (network->channel.loss[arc] == 1 || engine->context.arc_state[arc] != GG_ARC_UP)
        gg_stepper_count_idle_event(engine->stepper); /* this repeat has no chance */
    if (gg_stepper_is_up_since(engine->stepper, sender->id, sent_s) && sender->alive[slot])
        return true;
    gg_inboxes_note_gone(engine->inboxes, arc, message->label.number);
    return false;
}

/* For an algorithm that receives on arrival, these stand between the transport and the inboxes. */
static void screen_arrival(void *context, gg_message *message) {
    const gg_engine *engine = context;
    gg_member *receiver = &engine->members[engine->context.model->network.receiver[message->arc]];
    if (!message->is_reply)
        gg_outbox_screen_request(engine->outbox, receiver, message);
    engine->inbox_sink.arrived(engine->inbox_sink.context, message);
}

static void pass_loss(void *context, gg_message *message) {
    const gg_engine *engine = context;
    engine->inbox_sink.lost(engine->inbox_sink.context, message);
}

/* A layer that would do nothing is left out. */
static gg_transport *wrap(gg_engine *engine, gg_engine_parts parts) {
    const gg_model *model = engine->context.model;
    const gg_channel *channel = &model->network.channel;
    const gg_transport_context context = gg_engine_transport_context(engine);
    gg_transport *transport = parts.carrier;
    if (channel->has_loss || gg_distribution_high(&channel->delay) > 0 || gg_model_has_outages(model) ||
        model->network.is_attached)
        transport = gg_loss_wrap(&context, transport, model->timing.announces_loss);
    if (parts.carrier_needs_holding || channel->resends || model->receives_on_arrival)
        transport = gg_holding_wrap(&context, transport);
    if (channel->resends)
        transport = gg_resend_wrap(&context, transport,
                                   (gg_resend_options){model->timing.shortest_compute_s, is_still_wanted, engine});
    return transport;
}

static void reach_time_limit(void *ending, gg_event *event) {
    (void)event;
    gg_ending_stop(ending, GG_LIMIT, NULL);
}

void gg_engine_start(gg_engine *engine, gg_engine_parts parts) {
    gg_context *context = &engine->context;
    const gg_stop *stop = &context->model->stop;
    engine->inboxes = gg_inboxes_new(context, engine->members);
    engine->transport = wrap(engine, parts);
    engine->inbox_sink = gg_inboxes_sink(engine->inboxes);
    engine->transport->sink =
        context->model->receives_on_arrival ? (gg_message_sink){screen_arrival, pass_loss, engine} : engine->inbox_sink;
    engine->outbox = gg_outbox_new(context, engine->members, engine->inboxes, engine->transport);
    engine->stepper = gg_stepper_new(context, engine->members, engine->inboxes, engine->outbox, parts.processors);
    engine->outages = gg_outages_new(context, engine->stepper, engine->inboxes, engine->transport);
    if (context->model->server_leads)
        gg_leader_start(context, engine->members, engine->inboxes, engine->stepper);
    engine->time_limit = (gg_event){reach_time_limit, &context->ending, gg_rank(GG_TURN_LAST, 0)};
    if (isfinite(stop->time))
        gg_queue_set(&context->queue, &engine->time_limit, stop->time);
    if (stop->rounds == 0)
        gg_ending_stop(&context->ending, GG_LIMIT, NULL);
}

gg_outages *gg_engine_outages(const gg_engine *engine) {
    return engine->outages;
}

void gg_engine_stop_stuck(gg_engine *engine) {
    gg_ending_stop(&engine->context.ending, GG_STALLED,
                   engine->context.agents_up == 0
                       ? "every agent is down for good"
                       : "agents wait for messages that will never come; give schedule.timeout a value");
}

void gg_engine_close(gg_engine *engine) {
    gg_stepper_close(engine->stepper);
    engine->context.traffic.in_flight += gg_transport_close(engine->transport);
    gg_inboxes_close(engine->inboxes);
}

void gg_engine_prefetch(const gg_engine *engine, const gg_event *event, bool is_next) {
    gg_stepper_prefetch(engine->stepper, event, is_next);
}
