/* Runs a scenario through the library, with its results in memory: client SCENARIO [TIMES]. */
#include <gossipgrid/gossipgrid.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    gg_error error = {GG_BAD_INPUT, "usage: client SCENARIO [TIMES]"};
    gg_scenario *scenario = argc > 1 ? gg_scenario_load(argv[1], &error) : NULL;
    for (long left = argc > 2 ? strtol(argv[2], NULL, 10) : 1; scenario && error.code == GG_OK && left > 0; left--)
        gg_results_free(gg_run(scenario, NULL, &error));
    gg_scenario_free(scenario);
    if (error.code != GG_OK)
        fprintf(stderr, "%s\n", error.message);
    return (int)error.code;
}
