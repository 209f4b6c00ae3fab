/* What can be said of a scenario without simulating it: `check` and `export`. */
#include <fcntl.h>

#include "base/error.h"
#include "base/output.h"
#include "store/disk.h"
#include "study/validation.h"
#include "tuning/tuning.h"

/* The model of the run that the options choose, which lives as long as the validation. */
static gg_model *chosen_model(const gg_study *study, gg_validation *validation, gg_error *error) {
    if (validation->only_model)
        return validation->only_model;
    int run = study->options.single ? study->options.run : 0;
    gg_model *model = gg_plan_build(validation->plan, study->root, run, NULL, validation->arena, NULL, error);
    return gg_arena_keep(validation->arena, model, (GDestroyNotify)gg_model_free);
}

json_t *gg_study_check(const gg_study *study, gg_error *error) {
    g_autoptr(gg_validation) validation = gg_study_validate(study, error);
    gg_model *model = validation ? chosen_model(study, validation, error) : NULL;
    if (!model)
        return NULL;
    g_autoptr(gg_output) output = gg_output_new();
    gg_output_count(output, "seed", (int64_t)gg_model_seed(model));
    gg_tuning_choose(model);
    gg_model_describe(model, output);
    gg_validation_describe(validation, output->facts);
    return json_incref(output->facts);
}

static bool may_write(const char *folder, const gg_output_file *file, gg_error *error) {
    g_autofree char *path = g_build_filename(folder, file->name, NULL);
    g_autofree char *present = gg_disk_read(AT_FDCWD, path, NULL);
    return g_strcmp0(present, file->text->str) == 0 || !gg_disk_exists(path) ||
           gg_fail_in(error, path, 0, 0, "exists and differs; choose another folder, or replace it with --replace");
}

static bool put_file(const gg_study *study, const gg_output_file *file, gg_error *error) {
    g_autofree char *aside = g_build_filename(study->options.folder, "previous", NULL);
    g_autoptr(GString) notes = g_string_new(NULL);
    bool put = gg_owned_put(study->options.folder, (gg_new_file){file->name, file->text->str, file->text->len}, aside,
                            notes, error);
    gg_sink_notes(study->sink, notes);
    return put;
}

bool gg_study_export(const gg_study *study, gg_error *error) {
    g_autoptr(gg_validation) validation = gg_study_validate(study, error);
    gg_model *model = validation ? chosen_model(study, validation, error) : NULL;
    g_autoptr(gg_output) output = gg_output_new();
    if (!model || !gg_network_export(&model->network, output, error))
        return false;
    if (validation->plan->runs > 1 && !study->options.single)
        gg_sink_note(study->sink, "these files are those of run 0, the first of %d; --run chooses another",
                     validation->plan->runs);
    for (guint i = 0; i < output->files->len && !study->options.replace; i++)
        if (!may_write(study->options.folder, output->files->pdata[i], error))
            return false;
    for (guint i = 0; i < output->files->len; i++)
        if (!put_file(study, output->files->pdata[i], error))
            return false;
    return true;
}
