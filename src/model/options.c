/* The keys that all algorithms share for their gradients and their averages. */
#include <math.h>

#include "model/stages.h"

gg_estimator *gg_team_estimator(const gg_team *team) {
    return &((gg_model *)team)->estimator;
}

static bool is_own_key(const gg_algorithm *algorithm, const char *name) {
    for (const gg_key *key = algorithm->keys; key && key->name; key++)
        if (g_ascii_strcasecmp(key->name, name) == 0)
            return true;
    return false;
}

/* Binds the first `count` keys. One that a plug-in declares itself keeps the plug-in's meaning. */
static bool bind_shared(const gg_model *model, gg_setup *setup, const gg_key *keys, int count, void *settings) {
    for (const gg_key *key = keys; key - keys < count && key->name; key++)
        if (!is_own_key(model->algorithm, key->name) && !gg_setup_bind(setup, (const gg_key[]){*key, {0}}, settings))
            return false;
    return true;
}

bool gg_options_read(gg_model *model, gg_setup *setup) {
    gg_aggregation *aggregation = model->team.aggregation = GG_NEW(setup, gg_aggregation, 1);
    model->estimator.clip = INFINITY;
    *aggregation = (gg_aggregation){.trim = GG_INT_AUTO, .radius = NAN};
    if (!bind_shared(model, setup, gg_estimator_keys, INT_MAX, &model->estimator) ||
        !bind_shared(model, setup, gg_aggregation_keys, 1, aggregation) ||
        (aggregation->rule != GG_AGGREGATE_MEAN &&
         !bind_shared(model, setup, gg_aggregation_keys + 1, INT_MAX, aggregation)))
        return false;
    gg_aggregation_prepare(setup, aggregation, &model->topology.graph, model->attack.count);
    return gg_estimator_prepare(setup, &model->estimator, &model->problem);
}

bool gg_options_check(const gg_model *model, gg_setup *setup) {
    const gg_algorithm *algorithm = model->algorithm;
    const gg_aggregation *aggregation = model->team.aggregation;
    const bool needs_linear_mix = (algorithm->needs & GG_NEEDS_SYMMETRIC) == GG_NEEDS_SYMMETRIC;
    if (model->estimator.momentum > 0 && !model->estimator.step)
        return gg_setup_reject(setup, "momentum", "%s has no step for momentum to lengthen; gossip and most others do",
                               algorithm->name);
    if (aggregation->rule != GG_AGGREGATE_MEAN && (!aggregation->is_taken || needs_linear_mix))
        return gg_setup_reject(setup, "aggregate",
                               "%s relies on exact sums or weights, which only the mean keeps; gossip, dgd, dsa, "
                               "event-gossip, fedavg, fedprox and fedadam take the other rules",
                               algorithm->name);
    return true;
}
