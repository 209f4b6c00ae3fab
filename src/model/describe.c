/* What can be said of a model without simulating it. */
#include "model/measures.h"
#include "model/stages.h"

void gg_model_describe(gg_model *model, gg_output *output) {
    gg_output_text(output, "algorithm", model->algorithm->name);
    gg_output_text(output, "problem", model->problem.kind->name);
    gg_output_text(output, "topology", model->topology.kind);
    gg_output_count(output, "agents", model->agents);
    gg_output_count(output, "edges", model->topology.edges);
    gg_topology_describe(&model->topology, output);
    gg_output_count(output, "agents", model->agents); /* a server is none */
    if (model->team.mixing)
        gg_weights_describe(&model->weights, output);
    gg_output_count(output, "parameters", model->problem.size);
    gg_output_count(output, "message_bytes", (int64_t)model->network.message_bytes);
    gg_output_number(output, "slowest_round_s", model->timing.slowest_round_s);
    gg_output_number(output, "timeout_s", model->timing.timeout_s);
    if (gg_problem_has_optimum(&model->problem)) {
        gg_output_number(output, "optimal_cost", model->optimum.cost);
        gg_output_vector(output, "optimum", model->optimum.point, model->problem.size);
    }
    if (model->problem.measure_count > 0)
        gg_output_count(output, "measure_every", gg_measures_cadence(model));
    if (model->problem.kind->describe)
        model->problem.kind->describe(model->problem.data, output);
    gg_attack_describe(model, output);
    gg_tuned_describe(&model->tuned, output);
    if (model->algorithm->describe)
        model->algorithm->describe(model->algorithm_settings, &model->team, output);
}
