/* The memory of agents, and their state at the start. */
#include "sim/state.h"

void gg_peer_reset(gg_peer *peer) {
    const gg_model *model = peer->sim->model;
    const gg_layout *layout = &model->layout;
    gg_agent *agent = &peer->agent;
    if (peer->blank) {
        memset(agent->state, 0, (size_t)layout->state * sizeof(double));
        memset(agent->in_state, 0, (size_t)layout->state_per_in * (size_t)agent->in_degree * sizeof(double));
        memset(agent->out_state, 0, (size_t)layout->state_per_out * (size_t)agent->out_degree * sizeof(double));
    }
    agent->round = 0;
    memcpy(agent->x, model->problem.start, (size_t)agent->size * sizeof(double));
    memcpy(agent->curvature, model->team.at_start[agent->is_server ? 0 : agent->id].largest, sizeof agent->curvature);
    memset(peer->alive, true, (size_t)agent->in_degree);
    memset(peer->fresh, false, (size_t)agent->in_degree);
    if (model->algorithm->start)
        model->algorithm->start(agent);
}

static void create(gg_sim *sim, int id) {
    const gg_model *model = sim->model;
    const gg_graph *graph = &model->topology.graph;
    const gg_layout *layout = &model->layout;
    const int first_in = graph->in_start[id], in = graph->in_start[id + 1] - first_in;
    const int first_out = graph->out_start[id], out = graph->out_start[id + 1] - first_out;
    /* One block holds all of an agent's numbers, and then its flags. */
    const size_t x_size = (size_t)gg_padded(model->problem.size), state_size = (size_t)gg_padded(layout->state);
    const size_t in_size = ((size_t)layout->state_per_in * (size_t)in + 7) / 8 * 8;
    const size_t out_size = (size_t)layout->state_per_out * (size_t)out;
    const size_t weights_size = model->topology.changes ? (size_t)in : 0;
    const size_t numbers = x_size + state_size + in_size + out_size + weights_size + GG_PADDING;
    double *x = gg_arena_alloc(sim->arena, numbers * sizeof(double) + 3 * (size_t)in + (size_t)out, 1);
    double *in_state = x + x_size + state_size;
    bool *flags = (bool *)(x + numbers);

    gg_peer *peer = &sim->peers[id];
    *peer = (gg_peer){.sim = sim,
                      .out_arc = graph->out_arc + first_out,
                      .phase = GG_WAITING,
                      .next_number = 1,
                      .compute_s = sim->timing->compute_s * sim->timing->slowdown[id],
                      .jitter = gg_random_at(model->seed, GG_RANDOM_JITTER, (uint64_t)id, 0, 0),
                      .alive = flags,
                      .expected = flags + in,
                      .fresh = flags + 2 * in,
                      .in_weights = in_state + in_size + out_size};
    const gg_mixing *mixing = model->team.mixing;
    peer->agent = (gg_agent){.id = id,
                             .size = model->problem.size,
                             .problem = &model->problem,
                             .settings = model->algorithm_settings,
                             .is_server = id == sim->agents,
                             .x = x,
                             .state = x + x_size,
                             .in_state = in_state,
                             .out_state = in_state + in_size,
                             .in_degree = in,
                             .out_degree = out,
                             .in = graph->in_from + first_in,
                             .out = graph->out_to + first_out,
                             .first_arc = first_in,
                             .alive = peer->alive,
                             .expected = peer->expected,
                             .fresh = peer->fresh,
                             .send = flags + 3 * in,
                             .self_weight = mixing ? mixing->self[id] : 0,
                             .in_weights = !mixing        ? NULL
                                           : weights_size ? peer->in_weights
                                                          : mixing->arc + first_in};
    memset(peer->expected, true, (size_t)in);
    gg_peer_reset(peer);
}

void gg_peers_create(gg_sim *sim) {
    sim->peers = GG_ARENA_NEW(sim->arena, gg_peer, sim->nodes);
    for (int id = 0; id < sim->nodes; id++)
        create(sim, id);
}
