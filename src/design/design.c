/* Checks that a scenario can be designed for, hands it to the search, and writes the files. */
#include "design/design.h"

#include <errno.h>
#include <math.h>
#include <unistd.h>

#include "base/error.h"
#include "base/limits.h"
#include "base/node.h"
#include "design/answer.h"
#include "scenario/yaml.h"
#include "store/owned.h"
#include "study/validation.h"

enum { USUAL_BUDGET = 240, FEWEST_AGENTS = 3, MOST_AGENTS = 500 };

static const gg_node *place_of(const gg_study *study, const char *key) {
    return gg_node_get(study->root, key) ?: study->root;
}

/* Whether a topology file gives the run anything besides its edges, which a design would lose. */
static bool needs_topology_file(const gg_study *study, const gg_model *model) {
    if (!model->agents_topology.labels || !model->map)
        return model->agents_topology.labels != NULL;
    for (int agent = 0; !gg_node_get(place_of(study, "network"), "placement") && agent < model->agents; agent++)
        if (model->map->site[agent] != agent)
            return true;
    return false;
}

static bool check_scenario(const gg_study *study, const gg_model *model, gg_error *error) {
    const gg_node *cells = gg_node_get(study->root, "sweep");
    cells = cells && cells->count ? cells : gg_node_get(study->root, "variants");
    if (cells && cells->count)
        return gg_fail_at(error, cells,
                          "design is for one setting, and chooses the topology itself; remove sweep and variants");
    if (model->network.has_server)
        return gg_fail_at(error, place_of(study, "algorithm"),
                          "%s talks only to a server, so it has no overlay to design; choose a decentralised algorithm",
                          model->algorithm->name);
    if (!gg_stop_has_target(&model->stop))
        return gg_fail_at(error, place_of(study, "stop"),
                          "design needs a target to reach, such as stop.error or stop.distance");
    if (model->agents < FEWEST_AGENTS || model->agents > MOST_AGENTS)
        return gg_fail_at(error, place_of(study, "topology"),
                          "design takes from %d to %d agents, and this scenario has %d", FEWEST_AGENTS, MOST_AGENTS,
                          model->agents);
    if (needs_topology_file(study, model))
        return gg_fail_at(
            error, place_of(study, "topology"),
            "design replaces the topology, and would lose the names, latencies and bandwidths in its file; "
            "give the file as network.path, or a table of latencies as network.latency: {matrix: FILE}");
    const GArray *faults = model->fault_plan.faults;
    const gg_node *listed = gg_node_get(study->root, "faults");
    for (int i = 0; faults->len && i < listed->count; i++)
        if (gg_node_get(listed->items[i], "edge") && !gg_node_is(gg_node_get(listed->items[i], "edge"), "all"))
            return gg_fail_at(error, listed->items[i],
                              "a design need not have this edge; name a link of the map, an agent or a partition");
    return true;
}

static gg_model *build(const gg_judge *judge, const gg_node *root, int seed) {
    gg_model *model = root ? gg_model_build(root, (gg_model_options){seed}, judge->error) : NULL;
    return gg_arena_keep(judge->arena, model, (GDestroyNotify)gg_model_free);
}

static bool have_one_network(const gg_model *one, const gg_model *other) {
    const gg_network *a = &one->network, *b = &other->network;
    const size_t per_arc = sizeof(double) * (size_t)one->topology.graph.arcs;
    return memcmp(a->latency_s, b->latency_s, per_arc) == 0 && memcmp(a->transmit_s, b->transmit_s, per_arc) == 0;
}

/* Surveys every edge that an overlay could have, on the complete graph. */
static bool survey(gg_judge *judge, int agents, gg_terrain *terrain) {
    terrain->agents = agents;
    const gg_node *root = gg_judge_scenario(judge, &(gg_candidate){.topology = "{kind: complete}"});
    const gg_model *complete = build(judge, root, GG_FIRST_SEARCH_SEED);
    const gg_model *again = complete ? build(judge, root, GG_FIRST_SEARCH_SEED + 1) : NULL;
    if (!again) {
        g_strlcat(judge->error->message,
                  "\n  design tries other graphs, so no setting may depend on the topology's edges",
                  sizeof judge->error->message);
        return false;
    }
    if (!have_one_network(complete, again))
        gg_sink_note(judge->study->sink, "each seed draws another network, so the design must suit them all and can "
                                         "gain little; set network.seed to design for one");
    *terrain = gg_terrain_of(complete, judge->arena);
    return true;
}

static bool put_file(const gg_study *study, const char *name, const char *text, gg_error *error) {
    g_autofree char *aside = g_build_filename(study->options.folder, "previous", NULL);
    g_autoptr(GString) notes = g_string_new(NULL);
    const bool is_put =
        gg_owned_put(study->options.folder, (gg_new_file){name, text, strlen(text)}, aside, notes, error);
    gg_sink_notes(study->sink, notes);
    return is_put;
}

static bool write_files(const gg_judge *judge, const gg_validation *validation, const gg_candidate *best,
                        const json_t *facts) {
    const gg_node *root = gg_judge_scenario(judge, best);
    const gg_model *model = build(judge, root, 0);
    if (!model)
        return false;
    g_autofree char *scenario = gg_yaml_text(root, 2, validation->paths), *summary = gg_json_file_text(facts);
    g_autoptr(GString) graph = g_string_new(NULL);
    gg_network_write_graphml(&model->network, graph);
    return put_file(judge->study, "best.yaml", scenario, judge->error) &&
           put_file(judge->study, "overlay.graphml", graph->str, judge->error) &&
           put_file(judge->study, "design.json", summary, judge->error);
}

/* This is asked before the search, whose work would otherwise be lost. */
static bool check_folder(const char *folder, gg_error *error) {
    return (g_mkdir_with_parents(folder, 0777) == 0 && access(folder, W_OK) == 0) ||
           gg_fail_in(error, folder, 0, 0, "cannot be used as a folder: %s", g_strerror(errno));
}

json_t *gg_study_design(const gg_study *study, gg_design_options wishes, gg_error *error) {
    if (wishes.budget < 0 || wishes.budget > GG_MAX_RUNS || wishes.max_degree < 0 || wishes.max_degree == 1) {
        gg_fail(error, GG_BAD_INPUT, "the budget must be from 1 to %d runs, and a limit on degrees at least 2",
                GG_MAX_RUNS);
        return NULL;
    }
    g_autoptr(gg_validation) validation = gg_study_validate(study, error);
    if (!validation)
        return NULL;
    g_autoptr(gg_arena) arena = gg_arena_new();
    g_autoptr(gg_model) model = gg_plan_build(validation->plan, study->root, 0, NULL, arena, NULL, error);
    if (!model || !check_scenario(study, model, error))
        return NULL;
    gg_terrain terrain = {0};
    gg_judge judge = {study, arena, &terrain, wishes.max_degree ?: model->agents, model->stop.time, .error = error};
    gg_finding finding;
    if (!survey(&judge, model->agents, &terrain) || !check_folder(study->options.folder, error) ||
        !gg_design_search(&judge, wishes.budget ?: USUAL_BUDGET, model->seed, &finding))
        return NULL;
    g_autoptr(json_t) facts = gg_finding_facts(&finding, judge.done);
    return write_files(&judge, validation, gg_finding_best(&finding), facts) ? json_incref(facts) : NULL;
}
