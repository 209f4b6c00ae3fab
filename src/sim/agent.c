/* The round of an agent: compute, send, wait, receive, finish.
 *
 * An agent's actor wakes once a round, when its compute time ends, to update and to send. The end of its wait is an
 * event of the agenda, which costs no switch of context. */
#include <math.h>

#include "math/simd.h"
#include "sim/state.h"

static gg_peer *peer_of(const gg_agent *agent) {
    return (gg_peer *)agent;
}

void gg_agent_gradient(gg_agent *agent, const double *x, double *gradient) {
    gg_peer *peer = peer_of(agent);
    const gg_problem *problem = agent->problem;
    if (!agent->is_server &&
        problem->kind->gradient(problem->data, agent->id, peer->draws++, x, gradient, agent->curvature))
        return;
    memset(gradient, 0, (size_t)agent->size * sizeof *gradient);
    if (!agent->is_server)
        gg_sim_stop(peer->sim, GG_DIVERGED, NULL);
}

bool gg_agent_feasible(gg_agent *agent, const double *x) {
    const gg_problem *problem = agent->problem;
    return !problem->kind->feasible || problem->kind->feasible(problem->data, agent->is_server ? 0 : agent->id, x);
}

gg_random gg_agent_random(const gg_agent *agent) {
    const gg_peer *peer = peer_of(agent);
    return gg_random_at(peer->sim->model->seed, GG_RANDOM_ALGORITHM, (uint64_t)agent->id, (uint64_t)peer->closed, 0);
}

/* All recipients of a round see the same random choices. */
static void compress(const gg_peer *peer, int position, double *vector) {
    const gg_model *model = peer->sim->model;
    gg_random random = gg_random_at(model->seed, GG_RANDOM_COMPRESSION, (uint64_t)peer->agent.id,
                                    (uint64_t)peer->closed, (uint64_t)position);
    gg_compression_apply(&model->compression, &random, vector);
}

void gg_agent_compress(gg_agent *agent, double *vector) {
    if (peer_of(agent)->sim->model->compression.active)
        compress(peer_of(agent), 0, vector);
}

static inline void send_to(gg_peer *peer, int slot, int64_t number) {
    gg_sim *sim = peer->sim;
    gg_agent *agent = &peer->agent;
    const int arc = peer->out_arc[slot];
    const int64_t stamp = sim->timing->kind == GG_ASYNC ? sim->peers[agent->out[slot]].number : number;
    gg_message *message =
        gg_message_new(sim, arc, (gg_label){++sim->arcs[arc].sequence, number, stamp, agent->replying});
    if (sim->algorithm->write)
        sim->algorithm->write(agent, slot, message->payload);
    else
        memcpy(message->payload, agent->x, (size_t)agent->size * sizeof(double));
    if (sim->model->compression.active && !(sim->algorithm->traits & GG_COMPRESSES))
        for (int at = 0; at + agent->size <= sim->model->layout.message; at += agent->size)
            compress(peer, at, message->payload + at);
    if (G_UNLIKELY(message->label.sequence % GG_INBOX_LENGTH == 0))
        gg_inbox_trim(sim, &sim->arcs[arc]);
    gg_transport_send(sim, message);
}

void gg_agent_reply(gg_agent *agent, int slot) {
    gg_peer *peer = peer_of(agent);
    if (gg_transport_is_backlogged(peer->sim, peer->out_arc[slot], true)) {
        peer->sim->counts.skipped++;
        return;
    }
    const bool was_replying = agent->replying;
    agent->replying = true;
    send_to(peer, slot, peer->answering);
    agent->replying = was_replying;
}

void gg_peer_enter(gg_peer *peer, gg_phase phase) {
    const double now = gg_now(peer->sim);
    peer->spent_s[peer->phase] += now - peer->since_s;
    if (peer->sim->replay)
        gg_replay_interval(peer->sim->replay, peer->agent.id, peer->phase, peer->since_s, now);
    peer->since_s = now;
    peer->phase = phase;
}

static void count_update(gg_peer *peer) {
    gg_sim *sim = peer->sim;
    peer->rounds++;
    if (peer->agent.is_server)
        return;
    sim->idle_events = 0;
    sim->idle_since_s = INFINITY;
    if (++sim->recorder.updates >= sim->up_count)
        gg_recorder_sample(sim);
}

static void choose_recipients(gg_peer *peer) {
    gg_sim *sim = peer->sim;
    gg_agent *agent = &peer->agent;
    const gg_model *model = sim->model;
    if (model->topology.changes) {
        gg_topology_at_round(&model->topology, agent->id, peer->number, agent->send, peer->expected);
        if (model->team.mixing)
            agent->self_weight = gg_weights_at_round(&model->weights, agent->id, peer->number, peer->in_weights);
    } else {
        memset(agent->send, true, (size_t)agent->out_degree);
    }
    for (int slot = 0; !sim->timing->every_message && slot < agent->out_degree; slot++)
        if (agent->send[slot] && gg_transport_is_backlogged(sim, peer->out_arc[slot], false)) {
            agent->send[slot] = false;
            sim->counts.skipped++;
        }
}

/* What an agent's actor does each time it is woken. */
static void step(void *context) {
    gg_peer *peer = context;
    gg_sim *sim = peer->sim;
    gg_agent *agent = &peer->agent;
    /* A server that does not wait for everyone answers each agent in that agent's own round. */
    const bool echoes = agent->is_server && sim->timing->kind != GG_SYNC;

    if (sim->running != peer) /* roused for an event that did not happen */
        return;
    peer->frame = __builtin_frame_address(0);
    peer->number = peer->next_number++;
    peer->in_round = true;
    agent->round++;
    choose_recipients(peer);
    sim->algorithm->compute(agent);
    memset(peer->fresh, false, (size_t)agent->in_degree);
    for (int slot = 0; slot < agent->out_degree; slot++)
        if (agent->send[slot])
            send_to(peer, slot, echoes ? sim->arcs[agent->first_arc + slot].heard : peer->number);
    gg_peer_enter(peer, GG_WAITING);
    if (!sim->algorithm->finish)
        count_update(peer);
    if (sim->timing->kind == GG_ASYNC && !agent->is_server && !sim->executes && !sim->agenda.halted)
        gg_peer_end_wait(sim, &peer->event);
    else
        gg_inbox_wait(peer);
    sim->running = NULL;
    gg_agenda_hand_back(&sim->agenda);
}

static void wake(void *context, gg_event *event) {
    gg_sim *sim = context;
    gg_peer *peer = GG_OWNER(gg_peer, event, event);
    if (peer->host_lost)
        return;
    sim->running = peer;
    gg_agenda_wake(&sim->agenda, event, peer->actor);
}

void gg_peer_rouse(gg_event *event) {
    gg_actor_wake(GG_OWNER(gg_peer, event, event)->actor);
}

static void end_execution(gg_peer *peer) {
    peer->sim->activities -= peer->execution != NULL;
    g_clear_pointer(&peer->execution, gg_activity_release);
}

static void execution_ended(void *context, bool completed) {
    gg_peer *peer = context;
    gg_agenda *agenda = &peer->sim->agenda;
    end_execution(peer);
    if (completed)
        gg_agenda_set(agenda, &peer->event, gg_agenda_engine_s(agenda));
    gg_agenda_nudge(agenda);
}

static void start_computing(gg_peer *peer) {
    gg_sim *sim = peer->sim;
    double duration_s = peer->compute_s;
    if (sim->timing->jitter > 0)
        duration_s *= 1 + sim->timing->jitter * (2 * gg_random_uniform(&peer->jitter) - 1);
    gg_peer_enter(peer, GG_COMPUTING);
    peer->event.fire = wake;
    peer->event.rank = gg_rank(GG_TURN_ACTOR, (uint64_t)peer->agent.id);
    if (!sim->executes || duration_s == 0) {
        gg_agenda_set(&sim->agenda, &peer->event, gg_now(sim) + duration_s);
    } else if (!peer->host_lost) {
        sim->activities++;
        peer->execution = gg_execution_start(sim->network->hosts[peer->agent.id], duration_s * GG_REFERENCE_SPEED,
                                             execution_ended, peer);
    }
}

static void begin_round(gg_peer *peer) {
    gg_sim *sim = peer->sim;
    const gg_problem *problem = &sim->model->problem;
    if (!(problem->traits & GG_PROBLEM_JOINT) || peer->agent.is_server) {
        start_computing(peer);
    } else if (++sim->at_barrier == sim->agents) {
        sim->at_barrier = 0;
        problem->kind->joint_step(problem->data, peer->draws, sim->recorder.points);
        for (int i = 0; i < sim->agents; i++)
            start_computing(&sim->peers[i]);
    }
}

void gg_peer_end_wait(void *context, gg_event *event) {
    gg_sim *sim = context;
    gg_peer *peer = GG_OWNER(gg_peer, event, event);
    const int64_t heard = gg_inbox_collect(peer), limit = sim->model->stop.rounds;
    peer->in_round = false;
    if (sim->algorithm->finish) {
        sim->algorithm->finish(&peer->agent);
        count_update(peer);
    }
    /* An agent that has fallen behind, through a crash or timeouts, takes up its neighbours' count. */
    const int64_t lead = peer->restarted ? sim->timing->staleness + 1 : sim->timing->lead;
    if (heard > peer->next_number + lead && sim->timing->kind != GG_ASYNC && !sim->timing->every_message) {
        peer->next_number = heard;
        peer->restarted = false;
    }
    if (++peer->closed == limit && !peer->agent.is_server) {
        if (--sim->unfinished == 0)
            gg_sim_stop(sim, GG_LIMIT, NULL);
        if (sim->capped)
            return;
    }
    if (peer->agent.is_server)
        gg_sim_count_idle_event(sim);
    if (!sim->agenda.halted)
        begin_round(peer);
}

static void begin(gg_peer *peer) {
    if (peer->agent.is_server) {
        gg_peer_enter(peer, GG_WAITING);
        gg_inbox_wait(peer);
    } else {
        begin_round(peer);
    }
}

void gg_peer_anticipate(const gg_event *event, bool is_next) {
    const gg_peer *peer = GG_OWNER(gg_peer, event, event);
    if (!is_next) {
        gg_prefetch(peer, sizeof *peer);
    } else if (event->fire == wake || event->fire == gg_peer_end_wait) {
        const gg_sim *sim = peer->sim;
        const gg_agent *agent = &peer->agent;
        const int degree = MIN(agent->in_degree, 4);
        gg_prefetch(agent->x, MIN((size_t)((const char *)agent->send - (const char *)agent->x), 2048));
        gg_prefetch(&sim->arcs[agent->first_arc], (size_t)degree * sizeof(gg_arc));
        if (event->fire != wake)
            return;
        gg_prefetch(peer->actor, 1);
        gg_prefetch(peer->places.gate, 1);
        gg_prefetch(peer->places.kernel, 448);
        if (peer->frame)
            gg_prefetch(peer->frame - 768, 896);
        for (int slot = 0; slot < MIN(agent->out_degree, 4); slot++) {
            gg_prefetch(&sim->arcs[peer->out_arc[slot]], sizeof(gg_arc));
            gg_prefetch(&sim->peers[agent->out[slot]].sim, 192);
        }
    }
}

void gg_peers_begin(void *context, gg_event *event) {
    (void)event;
    gg_sim *sim = context;
    for (int id = 0; id < sim->nodes; id++)
        begin(&sim->peers[id]);
}

void gg_peer_crash(gg_peer *peer) {
    end_execution(peer);
    gg_agenda_cancel(&peer->sim->agenda, &peer->event);
    peer->listening = false;
    peer->crashed_s = gg_now(peer->sim);
    gg_peer_enter(peer, GG_DOWN);
}

void gg_peer_restart(gg_peer *peer) {
    gg_sim *sim = peer->sim;
    for (int slot = 0; slot < peer->agent.in_degree; slot++) {
        gg_arc *arc = &sim->arcs[peer->agent.first_arc + slot];
        arc->heard_s = gg_now(sim);
        if (peer->blank)
            gg_inbox_discard(sim, arc, true);
    }
    const bool mid_round = peer->in_round && !peer->blank && !peer->agent.is_server;
    if (peer->blank)
        gg_peer_reset(peer);
    peer->blank = false;
    peer->restarted = true;
    if (mid_round) { /* it went down waiting: that round ends with what had arrived */
        gg_peer_enter(peer, GG_WAITING);
        gg_peer_end_wait(sim, &peer->event);
    } else {
        peer->in_round = false;
        begin(peer);
    }
}

void gg_peer_start_actor(gg_peer *peer) {
    char name[32] = "server";
    if (!peer->agent.is_server)
        g_snprintf(name, sizeof name, "agent-%d", peer->agent.id);
    peer->actor =
        gg_actor_start(name, peer->sim->network->hosts[peer->agent.id], peer->sim->network->flows, step, peer);
    peer->places = gg_actor_locate(peer->actor);
}
