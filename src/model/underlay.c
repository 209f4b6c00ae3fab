/* What an overlay may ask of the network under it. */
#include <math.h>

#include "model/stages.h"
#include "network/map.h"

typedef struct {
    gg_model *model;
    const gg_setup *network, *algorithm;
    double *delay_s;
} survey;

/* A section with a binding of its own, whose notes and defaults are dropped. The run reads the section again. */
static gg_setup on_the_side(const gg_setup *setup, gg_arena *arena) {
    gg_setup side = *setup;
    side.binding = gg_binding_new(arena, setup->binding->error);
    side.binding->named_agents = setup->binding->named_agents;
    side.binding->agent_names = setup->binding->agent_names;
    return side;
}

/* Routes every pair, and times one vector on each route as if nothing else were sent. */
static const double *delays_s(void *context) {
    survey *self = context;
    gg_model *model = self->model;
    if (self->delay_s)
        return self->delay_s;
    g_autoptr(gg_arena) arena = gg_arena_new();
    gg_setup network_setup = on_the_side(self->network, arena), algorithm_setup = on_the_side(self->algorithm, arena);
    gg_topology all;
    gg_topology_complete(arena, model->agents, &all);
    gg_engine_choice engine = model->options.engine;
    if (engine.use == GG_ENGINE_OWN) /* The process's one engine is for the run's own network. */
        engine.use = GG_ENGINE_IN_CHILD;
    const gg_network_request request = {.topology = &all,
                                        .agents_topology = &all,
                                        .map = model->map,
                                        .is_attached = engine.use == GG_ENGINE_CALLERS,
                                        .parameters = model->problem.size,
                                        .is_for_delays = true};
    gg_network network;
    gg_compression compression;
    if (!gg_compression_build(&algorithm_setup, model->problem.size, &compression) ||
        !gg_network_read(&network_setup, request, &network) ||
        (gg_network_needs_simgrid(&network) && !gg_simgrid_survey(&network, engine, arena, &model->error)))
        return NULL;
    const double share = isnan(network.given_bytes) ? compression.vector_bytes / (8.0 * model->problem.size) : 1;
    const double bytes = share * gg_network_plain_bytes(&network);
    self->delay_s = GG_ARENA_NEW(model->arena, double, (size_t)model->agents *(size_t)model->agents);
    for (int arc = 0; arc < all.graph.arcs; arc++) {
        double bandwidth = INFINITY;
        for (int k = network.routes.start[arc]; k < network.routes.start[arc + 1]; k++)
            bandwidth = fmin(bandwidth, network.links.bandwidth[network.routes.links[k]]);
        self->delay_s[(size_t)all.graph.in_from[arc] * model->agents + network.receiver[arc]] =
            network.latency_s[arc] + bytes / bandwidth;
    }
    return self->delay_s;
}

static void add_neighbours(void *context, GArray *pairs) {
    gg_map_add_neighbours(((survey *)context)->model->map, pairs);
}

gg_underlay gg_model_underlay(gg_model *model, const gg_setup *network, const gg_setup *algorithm) {
    survey *self = GG_ARENA_NEW(model->arena, survey, 1);
    *self = (survey){model, network, algorithm};
    return (gg_underlay){.context = self, .delays_s = delays_s, .add_neighbours = model->map ? add_neighbours : NULL};
}
