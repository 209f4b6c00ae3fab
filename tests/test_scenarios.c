/* Every shipped scenario, as a user would copy it, cut short. */
#include "support/studies.h"

TEST(every_shipped_scenario_is_described_and_runs_from_anywhere) {
    g_auto(GStrv) lines = g_strsplit(SUCCEED("example").out, "\n", -1);
    const char *files = COMMAND("find", TEXT("%s/scenarios", SOURCE_DIR), "-name", "*.yaml").out;
    REQUIRE(*files && (int)g_strv_length(lines) - 1 == occurrences(files, "\n"));
    for (char **line = lines; **line; line++) {
        const char *name = TEXT("%.*s", (int)strcspn(*line, " "), *line);
        CHECK_THAT(strlen(g_strchomp(*line)) > strlen(name), "%s does not start with a comment", name);
        scratch_file("copy.yaml", SUCCEED("example", name).out);
        /* A sanitised process takes too long to start and end for every cell to have one. */
        test_command run = GOSSIPGRID("run", "copy.yaml", "--set", "repeats=1", "--set", "stop.rounds=2", "--no-report",
                                      "--replace", SANITIZED ? "--run=0" : NULL);
        if (strcmp(name, "fashion-mnist") == 0 && !g_file_test("/usr/share/datasets/fashion-mnist", G_FILE_TEST_EXISTS))
            CHECK_THAT(run.status == 2 && strstr(run.err, "apt install dataset-fashion-mnist"), "%s", run.err);
        else
            CHECK_THAT(run.status == 0 && *run.out, "%s exits with %d: %s", name, run.status, run.err);
    }
}
