/* Races three graphs through the library, and watches the runs from a callback.
 *
 *     cc race.c $(pkg-config --cflags --libs gossipgrid) -o race && ./race 50ms */
#include <gossipgrid/gossipgrid.h>
#include <stdio.h>

enum { RUNS = 3 };

static bool note_milestone(void *context, int run, const gg_sample *sample) {
    double *milestone_s = context;
    if (milestone_s[run] == 0 && sample->error <= 1e-3)
        milestone_s[run] = sample->time_s;
    return true; /* false would cancel the study */
}

int main(int argc, char **argv) {
    double milestone_s[RUNS] = {0};
    gg_options options = {.observer = {.context = milestone_s, .on_sample = note_milestone}};
    gg_error error;
    gg_results *results = NULL;
    gg_scenario *scenario = gg_scenario_parse("sweep: {topology.kind: [ring, grid, complete]}", NULL, &error);
    if (scenario && gg_scenario_set(scenario, "network.latency", argc > 1 ? argv[1] : "10ms", &error))
        results = gg_run(scenario, &options, &error);
    gg_scenario_free(scenario);
    if (!results) {
        fprintf(stderr, "%s\n", error.message);
        return (int)error.code;
    }

    for (int run = 0; run < RUNS; run++) {
        gg_facts *facts = gg_results_of_run(results, run, NULL);
        printf("%s: %s after %g rounds and %.3f s; below 1e-3 at %.3f s\n",
               gg_results_setting(results, run, "topology.kind"), gg_facts_text(facts, "status"),
               gg_facts_number(facts, "rounds"), gg_facts_number(facts, "time_s"), milestone_s[run]);
        gg_facts_free(facts);
    }
    gg_results_free(results);
    return 0;
}
