#include "gossipgrid/attach.h"

#include "api/plugins.h"
#include "api/results.h"
#include "api/scenario.h"
#include "base/error.h"
#include "run/simulate.h"
#include "study/findings.h"
#include "study/worker.h"

struct gg_attachment {
    gg_scenario *scenario; /* a copy, since the model points into its tree */
    gg_attach_options options;
    gg_hooks hooks;
    gg_error error; /* the model keeps its address */
    gg_model *model;
    gg_simulation *simulation;
    const char *network_model;
};

static void release(gg_attachment *attachment) {
    if (attachment->model)
        gg_model_free(attachment->model);
    gg_scenario_free(attachment->scenario);
    g_free(attachment);
}

static void on_sample(void *context, const gg_sample *sample, double progress) {
    (void)progress;
    const gg_attach_options *options = context;
    options->on_sample(options->context, sample);
}

static void tell_notes(const gg_attachment *attachment, const gg_plan *plan, const gg_node *tree) {
    const gg_attach_options *options = &attachment->options;
    gg_arena *arena = attachment->scenario->arena;
    g_auto(gg_findings) findings = gg_findings_new();
    gg_findings_collect(&findings, plan, options->run, tree, gg_model_binding(attachment->model));
    gg_wire_frame found;
    for (size_t position = 0; gg_wire_unpack(findings.stream, &position, &found);)
        if (found.kind == GG_FOUND_NOTE)
            options->on_note(options->context, found.data);
        else if (found.kind == GG_FOUND_IN_FORCE && !gg_findings_have(&findings, GG_FOUND_USED, found.data))
            options->on_note(options->context, gg_arena_printf(arena, "the attached run does not use %s", found.data));
    if (plan->runs > 1)
        options->on_note(options->context, gg_arena_printf(arena, "only run %d of the scenario's %d is attached",
                                                           options->run, plan->runs));
}

static bool start(gg_attachment *attachment, const gg_scenario *original) {
    const gg_attach_options *options = &attachment->options;
    gg_scenario *scenario = attachment->scenario;
    gg_error *error = &attachment->error;
    if (options->host_count < 0 || (options->host_count > 0 && !options->hosts))
        return gg_fail(error, GG_BAD_INPUT, "host_count is %d, which does not fit hosts", options->host_count);
    if (original->simgrid->len)
        return gg_fail(error, GG_BAD_INPUT, "%s: give SimGrid's options to your own engine",
                       (const char *)original->simgrid->pdata[0]);
    gg_wire_frame step;
    for (size_t position = 0; gg_wire_unpack(original->recipe, &position, &step);)
        gg_scenario_follow(scenario, &step, error);
    const gg_plan *plan =
        gg_plugins_load(scenario->plugins, error) ? gg_plan_read(scenario->arena, scenario->root, error) : NULL;
    const gg_node *tree = NULL;
    if (!plan || !gg_plan_has_run(plan, options->run, error))
        return false;
    const gg_engine_choice engine = {GG_ENGINE_CALLERS, options->hosts, options->host_count};
    attachment->model = gg_plan_build(plan, plan->root, options->run, &engine, scenario->arena, &tree, error);
    if (!attachment->model)
        return false;
    attachment->hooks = (gg_hooks){options->on_sample ? on_sample : NULL, &attachment->options, NULL};
    attachment->simulation = gg_simulation_attach(attachment->model, &attachment->hooks);
    attachment->network_model = gg_arena_printf(scenario->arena, "%s", gg_simulation_network_model());
    if (options->on_note)
        tell_notes(attachment, plan, tree);
    return true;
}

gg_attachment *gg_attach(const gg_scenario *scenario, const gg_attach_options *options, gg_error *error) {
    GG_FRESH(error);
    if (!gg_given(scenario, "the scenario", error))
        return NULL;
    gg_attachment *attachment = g_new0(gg_attachment, 1);
    attachment->scenario = gg_scenario_new();
    if (options)
        attachment->options = *options;
    if (start(attachment, scenario))
        return attachment;
    *error = attachment->error;
    release(attachment);
    return NULL;
}

const char *gg_attachment_network_model(const gg_attachment *attachment) {
    return attachment ? attachment->network_model : NULL;
}

bool gg_attachment_ended(const gg_attachment *attachment) {
    return !attachment || gg_simulation_has_ended(attachment->simulation);
}

gg_results *gg_detach(gg_attachment *attachment) {
    if (!attachment)
        return NULL;
    g_autoptr(gg_output) output = gg_output_new();
    gg_simulation_finish(attachment->simulation, output);
    gg_output_text(output, "network_model", attachment->network_model);
    gg_result_complete(output, 0, gg_model_seed(attachment->model));
    gg_store *store = gg_store_new(gg_manifest_new(json_pack("{si si s[{}]}", "runs", 1, "repeats", 1, "cells")));
    for (guint i = 0; i < output->files->len; i++) {
        const gg_output_file *file = output->files->pdata[i];
        gg_store_keep(store, 0, file->name, file->text->str, file->text->len);
    }
    release(attachment);
    return gg_results_of_store(store);
}
