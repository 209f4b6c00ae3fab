/* Agents inside a SimGrid program in C, whose own downloads compete with them for the link between two sites.
 *
 *     cc traffic.c $(pkg-config --cflags --libs gossipgrid simgrid) -o traffic
 *     ./traffic two-sites.xml agents.yaml 4 */
#include <gossipgrid/attach.h>
#include <simgrid/actor.h>
#include <simgrid/engine.h>
#include <simgrid/host.h>
#include <stdio.h>
#include <stdlib.h>

static gg_attachment *agents;

static void download(int argc, char **argv) {
    (void)argc, (void)argv;
    while (!gg_attachment_ended(agents))
        sg_host_sendto(sg_host_by_name("east-0"), sg_host_by_name("west-0"), 1e6);
}

int main(int argc, char **argv) {
    simgrid_init(&argc, argv);
    if (argc != 4) {
        fputs("usage: traffic two-sites.xml SCENARIO DOWNLOADS [--cfg=...]\n", stderr);
        return GG_BAD_INPUT;
    }
    simgrid_load_platform(argv[1]);

    gg_error error;
    gg_scenario *scenario = gg_scenario_load(argv[2], &error);
    agents = scenario ? gg_attach(scenario, NULL, &error) : NULL;
    gg_scenario_free(scenario);
    if (!agents) {
        fprintf(stderr, "%s\n", error.message);
        return (int)error.code;
    }
    printf("network model: %s\n", gg_attachment_network_model(agents));

    for (long left = strtol(argv[3], NULL, 10); left > 0; left--)
        sg_actor_create("download", sg_host_by_name("west-0"), download, 0, NULL);
    simgrid_run();

    gg_results *results = gg_detach(agents);
    gg_facts *facts = gg_results_of_run(results, 0, NULL);
    printf("%s after %g rounds and %.3f s\n", gg_facts_text(facts, "status"), gg_facts_number(facts, "rounds"),
           gg_facts_number(facts, "time_s"));
    gg_facts_free(facts);
    gg_results_free(results);
    return 0;
}
