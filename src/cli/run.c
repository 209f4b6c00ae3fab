/* The commands that write a folder: run, merge, report and export. */
#include "cli/watch.h"

enum { WIDEST_PLOT = 100, PIPED_PLOT = 80 };

static int print_summary(const gg_results *results, const gg_options *options, const watch *eye) {
    int stored = 0;
    for (int run = 0; run < gg_results_count(results); run++)
        stored += gg_results_have_run(results, run);
    /* A ranking of one shard would mislead. */
    if (stored == 0 || (options->shards > 1 && stored < gg_results_count(results)))
        return eye->failed ? GG_FAILURE : GG_OK;
    gg_error error;
    char *summary = gg_results_summary(results, MIN(terminal_width(stdout) ?: PIPED_PLOT, WIDEST_PLOT), &error);
    if (!summary)
        return complain(&error);
    print_plain(stdout, "%s", summary);
    gg_free(summary);
    fflush(stdout);
    g_autofree char *report = g_build_filename(options->folder, "report.html", NULL);
    if (!options->no_report && g_file_test(report, G_FILE_TEST_EXISTS))
        print_plain(stderr, "results are in %s; open %s\n", options->folder, report);
    else
        print_plain(stderr, "results are in %s\n", options->folder);
    return eye->failed ? GG_FAILURE : GG_OK;
}

static int conclude(gg_results *results, const gg_options *options, watch *eye, const gg_error *error) {
    watch_stop(eye);
    int status = results ? print_summary(results, options, eye) : complain(error);
    gg_results_free(results);
    return status;
}

int command_run(const arguments *given) {
    watch eye;
    gg_error error;
    gg_options options = watch_start(&eye, given->options);
    g_autofree char *usual = g_build_filename("results", gg_scenario_name(given->scenario), NULL);
    options.folder = options.folder ?: usual;
    return conclude(gg_run(given->scenario, &options, &error), &options, &eye, &error);
}

int command_merge(const arguments *given) {
    watch eye;
    gg_error error;
    gg_options options = watch_start(&eye, given->options);
    return conclude(gg_merge_with(given->scenario, (const char *const *)given->operands, &options, &error), &options,
                    &eye, &error);
}

static char *usual_comparison_folder(char **folders) {
    GString *name = g_string_new("results/");
    for (char **folder = folders; *folder; folder++) {
        g_autofree char *absolute = g_canonicalize_filename(*folder, NULL), *last = g_path_get_basename(absolute);
        g_string_append_printf(name, "%s%.40s", folder == folders ? "" : "-vs-", last);
        if (folder == folders + 3 && folder[1])
            return g_string_free(g_string_append(name, "-and-more"), FALSE);
    }
    return g_string_free(name, FALSE);
}

int command_report(const arguments *given) {
    watch eye;
    gg_error error;
    gg_options options = watch_start(&eye, given->options);
    g_autofree char *usual =
        given->operands[1] ? usual_comparison_folder(given->operands) : g_strdup(given->operands[0]);
    options.folder = options.folder ?: usual;
    return conclude(gg_compare((const char *const *)given->operands, &options, &error), &options, &eye, &error);
}

int command_export(const arguments *given) {
    watch eye;
    gg_error error;
    gg_options options = watch_start(&eye, given->options);
    bool exported = gg_export(given->scenario, &options, &error);
    watch_stop(&eye);
    if (!exported)
        return complain(&error);
    print_plain(stderr, "platform.xml, deployment.xml and topology.graphml are in %s\n", options.folder);
    return GG_OK;
}
