/* The programs and the plug-in in examples/. tests/install/check builds them again from an installation. */
#include "support/studies.h"

static double number_after(const char *text, const char *words) {
    const char *found = strstr(text, words);
    if (!found)
        abandon_test(__FILE__, __LINE__, TEXT("no \"%s\" in: %s", words, text));
    return g_ascii_strtod(found + strlen(words), NULL);
}

static const char *output_of(test_command command) {
    return succeeded(command, __FILE__, __LINE__).out;
}

TEST(the_client_races_three_graphs) {
    const char *out = output_of(COMMAND(TEXT("%s/examples/race", BUILD_DIR), "50ms"));
    CHECK(occurrences(out, ": converged after") == 3);
    double time_s = number_after(out, "rounds and "), milestone_s = number_after(out, "1e-3 at ");
    CHECK_NEAR(time_s / number_after(out, "ring: converged after"), 0.051, 0.001);
    CHECK(milestone_s > 0 && milestone_s < time_s);
    CHECK(COMMAND(TEXT("%s/examples/race", BUILD_DIR), "50").status == GG_BAD_INPUT);
}

static const char *traffic(const char *program, const char *downloads) {
    return output_of(COMMAND(TEXT("%s/examples/%s", BUILD_DIR, program), TEXT("%s/platforms/two-sites.xml", SOURCE_DIR),
                             TEXT("%s/examples/attach/agents.yaml", SOURCE_DIR), downloads));
}

TEST(background_traffic_slows_convergence_alike_in_c_and_s4u) {
    const char *quiet = traffic("traffic", "0"), *busy = traffic("traffic", "8");
    CHECK_CONTAINS(quiet, "network model: LV08");
    CHECK(number_after(busy, "converged after") == number_after(quiet, "converged after"));
    CHECK_THAT(number_after(busy, "rounds and") > 1.3 * number_after(quiet, "rounds and"), "%s%s", quiet, busy);
    CHECK(strcmp(busy, traffic("traffic_s4u", "8")) == 0);
}

TEST(the_problem_plugin_finds_the_weighted_mean) {
    const char *plugin = TEXT("%s/examples/meeting.so", BUILD_DIR);
    const char *scenario = TEXT("%s/examples/plugin/meeting.yaml", SOURCE_DIR);
    static const struct {
        const char *faults;
        double east, north;
    } cases[] = {{"faults=[]", 1, 4}, {"faults=[{agent: 2, from: 50ms}]", 2, 0}};
    for (size_t k = 0; k < G_N_ELEMENTS(cases); k++) {
        SUCCEED("run", scenario, "--plugin", plugin, "--set", cases[k].faults, "--no-report", "-o", "r");
        const char *policies = stored_text("r/runs/0/policies.csv");
        CHECK_NEAR(csv_column(policies, "east").values[0], cases[k].east, 1e-8);
        CHECK_NEAR(csv_column(policies, "north").values[1], cases[k].north, 1e-8);
    }
    CHECK_CONTAINS(REFUSED("check", scenario), "unknown kind \"meeting\"");
}

/* The team's cost has its slope x^3 - x, and the agents descend into the well at 1. */
TEST(a_plugin_without_an_optimum_stops_at_a_measure_of_its_own) {
    SUCCEED("run", TEXT("%s/examples/plugin/wells.yaml", SOURCE_DIR), "--plugin",
            TEXT("%s/examples/wells.so", BUILD_DIR), "--set", "algorithm.kind=nids", "--no-report", "-o", "r");
    const json_t *result = json_file(TEXT("%s/r/runs/0/result.json", scratch_folder()));
    CHECK_CONTAINS(json_string_value(json_object_get(result, "status")), "converged");
    CHECK(fact(result, "slope") <= 1e-9 && fact(result, "cost") < 1e-18 && isnan(fact(result, "error")));
    CHECK_NEAR(csv_column(stored_text("r/runs/0/trace.csv"), "cost").values[0], 2.25, 1e-15);
    CHECK_NEAR(csv_matrix(stored_text("r/runs/0/policies.csv")).values[1], 1, 1e-8);
}
