/* What can be said of a model without simulating it: whether SimGrid takes it, its facts, and its export. */
#include <math.h>

#include "base/error.h"
#include "process/child.h"
#include "sim/plan.h"

typedef struct {
    gg_model *model;
    const char *const *arguments;
    bool exporting;
} question;

/* What the child answers first. An export's files follow, as names and texts that end in NUL. */
typedef struct {
    gg_error error;
    double timeout_s, slowest_round_s, shortest_compute_s;
} verdict;

static bool answer_in_child(void *context, GString *answer) {
    const question *asked = context;
    gg_model *model = asked->model;
    g_autoptr(gg_output) output = gg_output_new();
    verdict found = {0};
    if (gg_network_open(&model->network, asked->arguments, &found.error) &&
        gg_fault_plan_resolve(model, &found.error)) {
        gg_timing_derive(model);
        found.timeout_s = model->timing.timeout_s;
        found.slowest_round_s = model->timing.slowest_round_s;
        found.shortest_compute_s = model->timing.shortest_compute_s;
        if (asked->exporting)
            gg_network_export(&model->network, output, &found.error);
    }
    g_string_append_len(answer, (const char *)&found, sizeof found);
    for (guint i = 0; i < output->files->len; i++) {
        const gg_output_file *file = output->files->pdata[i];
        g_string_append_len(answer, file->name, (gssize)strlen(file->name) + 1);
        g_string_append_len(answer, file->text->str, (gssize)file->text->len + 1);
    }
    return true;
}

/* SimGrid's last words are lines such as "[0.0] file.cpp:12: [root/CRITICAL] cause", and then a backtrace. */
static bool fail_with_cause(const gg_model *model, const char *complaints, gg_error *error) {
    const char *critical = strstr(complaints, "/CRITICAL] ");
    const char *cause = critical ? critical + strlen("/CRITICAL] ") : complaints;
    const char *path = model->network.platform_path;
    return gg_fail_in(error, path ? path : "SimGrid's options", 0, 0, "SimGrid stopped: %.*s",
                      (int)MIN(strcspn(cause, "\n"), 600), *cause ? cause : "without a reason");
}

static bool ask(question asked, gg_output *output, gg_error *error) {
    g_autoptr(GString) answer = g_string_new(NULL);
    g_autoptr(GString) complaints = g_string_new(NULL);
    gg_child_ask(answer_in_child, &asked, answer, complaints);
    verdict found;
    if (answer->len < sizeof found)
        return fail_with_cause(asked.model, complaints->str, error);
    memcpy(&found, answer->str, sizeof found);
    if (found.error.code != GG_OK)
        return gg_fail(error, found.error.code, "%s", found.error.message);
    asked.model->timing.timeout_s = found.timeout_s;
    asked.model->timing.slowest_round_s = found.slowest_round_s;
    asked.model->timing.shortest_compute_s = found.shortest_compute_s;
    asked.model->probed = true;
    for (const char *name = answer->str + sizeof found; name < answer->str + answer->len;) {
        const char *text = name + strlen(name) + 1;
        g_string_append(gg_output_open(output, name), text);
        name = text + strlen(text) + 1;
    }
    return gg_team_retune(asked.model, error);
}

bool gg_model_probe(gg_model *model, const char *const *simgrid_arguments, gg_error *error) {
    if (model->options.attached ||
        !(gg_network_needs_engine(&model->network) || (simgrid_arguments && *simgrid_arguments)))
        return true;
    /* A later option wins, so the probe writes no trace. */
    g_autoptr(GPtrArray) arguments = g_ptr_array_new();
    for (; simgrid_arguments && *simgrid_arguments; simgrid_arguments++)
        g_ptr_array_add(arguments, (void *)*simgrid_arguments);
    g_ptr_array_add(arguments, "--cfg=tracing/filename:/dev/null");
    g_ptr_array_add(arguments, NULL);
    return ask((question){model, (const char *const *)arguments->pdata}, NULL, error);
}

bool gg_model_export(gg_model *model, gg_output *output, gg_error *error) {
    return model->network.kind == GG_PLATFORM ? ask((question){model, .exporting = true}, output, error)
                                              : gg_network_export(&model->network, output, error);
}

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
    if (model->probed || !gg_network_needs_engine(&model->network)) {
        gg_output_number(output, "slowest_round_s", model->timing.slowest_round_s);
        gg_output_number(output, "timeout_s", model->timing.timeout_s);
    }
    gg_output_number(output, "optimal_cost", model->optimal_cost);
    gg_output_vector(output, "optimum", model->optimum, model->problem.size);
    if (model->problem.kind->describe)
        model->problem.kind->describe(model->problem.data, output);
    if (model->algorithm->describe)
        model->algorithm->describe(model->algorithm_settings, &model->team, output);
}
