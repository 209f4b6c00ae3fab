/* Building and simulating scenarios below the study layer. */
#include <unistd.h>

#include "base/output.h"
#include "process/child.h"
#include "run/simulate.h"
#include "scenario/yaml.h"
#include "support/support.h"
#include "tuning/tuning.h"

static gg_model *build(const char *const *scenario, gg_error *error) {
    const gg_node *root = gg_yaml_parse(test_arena, *scenario, strlen(*scenario), "test.yaml", scratch_folder(), error);
    for (const char *const *change = scenario + 1; root && *change; change++)
        root = gg_yaml_assign(test_arena, root, *change, scratch_folder(), error);
    return root ? gg_model_build(root, (gg_model_options){0}, error) : NULL;
}

static gg_model *build_or_abandon(const char *const *scenario) {
    gg_error error = {0};
    gg_model *model = build(scenario, &error);
    if (!model)
        abandon_test(__FILE__, __LINE__, error.message);
    return model;
}

gg_model *model_of(const char *const *scenario) {
    return gg_arena_keep(test_arena, build_or_abandon(scenario), (GDestroyNotify)gg_model_free);
}

const char *refusal_of(const char *const *scenario) {
    gg_error error = {0};
    g_autoptr(gg_model) model = build(scenario, &error);
    return model                        ? "(accepted)"
           : error.code == GG_BAD_INPUT ? TEXT("%s", error.message)
                                        : "(failed, but not as bad input)";
}

const char *notes_of(const gg_model *model) {
    const GPtrArray *notes = gg_model_binding(model)->notes;
    const char *text = "";
    for (guint i = 0; i < notes->len; i++)
        text = TEXT("%s%s\n", text, (const char *)notes->pdata[i]);
    return text;
}

json_t *description_of(gg_model *model) {
    gg_output *output = gg_arena_keep(test_arena, gg_output_new(), (GDestroyNotify)gg_output_free);
    gg_tuning_choose(model);
    gg_model_describe(model, output);
    return output->facts;
}

/* Answers with the facts and then each file's name and text, all ended by NUL. */
static bool simulate(void *model, GString *answer) {
    alarm(100); /* a hang fails with its scenario */
    gg_error error = {0};
    g_autoptr(gg_output) output = gg_output_new();
    if (!gg_simulate(model, &(gg_hooks){0}, output, &error)) {
        g_string_append(answer, error.message);
        return false;
    }
    char *facts = json_dumps(output->facts, 0);
    g_string_append_len(answer, facts, (gssize)strlen(facts) + 1);
    free(facts);
    for (guint i = 0; i < output->files->len; i++) {
        const gg_output_file *file = output->files->pdata[i];
        g_string_append_len(answer, file->name, (gssize)strlen(file->name) + 1);
        g_string_append_len(answer, file->text->str, (gssize)file->text->len + 1);
    }
    return true;
}

test_run run_of(const char *const *scenario) {
    gg_model *model = build_or_abandon(scenario);
    GString *answer = g_string_new(NULL);
    bool done = gg_child_ask(simulate, model, answer, NULL);
    test_run run = {.notes = notes_of(model)};
    gg_model_free(model);
    size_t length = answer->len;
    const char *text = gg_arena_keep(test_arena, g_string_free(answer, FALSE), g_free), *end = text + length;
    if (!done) {
        const char *all = gg_arena_keep(test_arena, g_strjoinv(" ", (char **)scenario), g_free);
        abandon_test(__FILE__, __LINE__, TEXT("the run failed (%.300s): %s", text, all));
    }
    run.facts = gg_arena_keep(test_arena, json_loads(text, 0, NULL), (GDestroyNotify)json_delete);
    run.files = gg_arena_keep(test_arena, json_object(), (GDestroyNotify)json_delete);
    for (text += strlen(text) + 1; text < end; text += strlen(text) + 1) {
        const char *name = text;
        text += strlen(name) + 1;
        json_object_set_new(run.files, name, json_string_nocheck(text));
    }
    return run;
}

const char *failure_of(const char *const *scenario) {
    g_autoptr(GString) answer = g_string_new(NULL);
    return gg_child_ask(simulate, model_of(scenario), answer, NULL) ? "(it ran)" : TEXT("%s", answer->str);
}

const char *status_of(test_run run) {
    return json_string_value(json_object_get(run.facts, "status"));
}

const char *run_file(test_run run, const char *name) {
    const char *text = json_string_value(json_object_get(run.files, name));
    if (!text)
        abandon_test(__FILE__, __LINE__, TEXT("the run wrote no %s", name));
    return text;
}
