/* Which runs a scenario makes, and what the study says about them. */
#include "scenario/yaml.h"
#include "study/resolve.h"
#include "support/studies.h"

static const gg_node *tree_of(const char *yaml, gg_error *error) {
    return gg_yaml_parse(test_arena, yaml, strlen(yaml), "s.yaml", scratch_folder(), error);
}

/* The plan as compact JSON with single quotes, or the refusal. */
static const char *plan_of(const char *yaml) {
    gg_error error = {0};
    const gg_plan *plan = gg_plan_read(test_arena, tree_of(yaml, &error), &error);
    if (!plan)
        return TEXT("%s", error.message);
    g_autoptr(json_t) json = json_object();
    gg_plan_describe(plan, NULL, json);
    return g_strdelimit(gg_arena_keep(test_arena, json_dumps(json, JSON_COMPACT | JSON_REAL_PRECISION(12)), free), "\"",
                        '\'');
}

TEST(ranges_are_linear_or_logarithmic_and_keep_their_unit) {
    CHECK_CONTAINS(plan_of("sweep: {network.loss: {from: 0, to: 0.3, step: 0.1}}"), "['0','0.1','0.2','0.3']");
    CHECK_CONTAINS(plan_of("sweep: {network.loss: {from: 0.3, to: 0, step: 0.1}}"), "['0.3','0.2','0.1','0']");
    CHECK_CONTAINS(plan_of("sweep: {network.loss: {from: 0, to: 0.25, step: 0.1}}"), "['0','0.1','0.2']");
    CHECK_CONTAINS(plan_of("sweep: {network.latency: {from: 0, to: 20ms, count: 3}}"),
                   "['0ms','10ms','20ms'],'numbers':[0.0,0.01,0.02],'unit':'s'");
    CHECK_CONTAINS(plan_of("sweep: {network.latency: {from: 1ms, to: 1s, count: 4, scale: log}}"),
                   "['1ms','10ms','100ms','1000ms']");
    CHECK_CONTAINS(plan_of("sweep: {network.bandwidth: {from: 8kbps, to: 3kBps, count: 3}}"),
                   "['8kbps','16kbps','24kbps'],'numbers':[1000.0,2000.0,3000.0],'unit':'B/s'");
    CHECK_CONTAINS(plan_of("sweep: {algorithm.step: {from: 1e-3, to: 1e-2, count: 3, scale: log}}"),
                   "['0.001','0.00316228','0.01']");
    CHECK_CONTAINS(plan_of("sweep: {topology.agents: {from: 2, to: 4, count: 9, scale: log}}"), "['2','3','4']");
    CHECK_CONTAINS(plan_of("sweep: {seed: [1,5,2,7]}"), "['1','5','2','7']");
    CHECK_CONTAINS(plan_of("sweep: {schedule.timeout: [auto, 1s]}"), "'numbers':null");
}

TEST(cells_cross_the_sweep_with_each_variants_own_tuning) {
    const char *plan = plan_of("repeats: 2\nsweep: {network: {loss: [0, 0.1]}}\n"
                               "variants: {a: , b: {algorithm.kind: gossip, tune: {algorithm.step: [1, 2]}}, c: {}}");
    CHECK_CONTAINS(plan, "'runs':16,'repeats':2,'swept':[{'key':'network.loss'");
    CHECK_CONTAINS(plan, "'cells':[{'values':['0'],'variant':'a','tuned':{}},"
                         "{'values':['0'],'variant':'b','tuned':{'algorithm.step':'1'}},"
                         "{'values':['0'],'variant':'b','tuned':{'algorithm.step':'2'}},"
                         "{'values':['0'],'variant':'c','tuned':{}},{'values':['0.1'],'variant':'a'");
}

TEST(bad_sweeps_are_refused_with_their_place) {
    static const char *const cases[][2] = {
        {"sweep: [1]", "s.yaml:1:8: sweep must map keys"},
        {"sweep:\n  seed: []", "s.yaml:2:9: seed has no values"},
        {"sweep: {seed: [1, 1]}", "s.yaml:1:19: seed lists this value twice"},
        {"sweep: {seed: [1,5, 2,7]}", "s.yaml:1:16: this comma separates two values"},
        {"sweep: {network.loss: [0,05]}", "write decimals with a point"},
        {"sweep: {seed: {from: 1, to: 1e3, step: 1}, stop.rounds: {from: 1, to: 1e6, step: 1}}", "with stop.rounds"},
        {"sweep: {repeats: [1, 2]}", "same for the whole study"},
        {"sweep: {seed: {from: 1, to: 2}}", "either count or step"},
        {"sweep: {seed: {from: 1, to: 2, cout: 3}}", "did you mean \"count\""},
        {"sweep: {seed: {from: 1, to: 2, step: 0}}", "more than the limit"},
        {"sweep: {network.latency: {from: 1ms, to: 5, count: 2}}", "quantities of one kind"},
        {"sweep: {network.loss: {from: 0, to: 1, count: 3, scale: log}}", "both ends above 0"},
        {"sweep: {seed: {from: 1, to: 2000, step: 1}}\nrepeats: 1000", "2000000 runs"},
        {"sweep: {seed: [1]}\nvariants: {a: {seed: 2}}", "seed is set in both sweep and variants.a"},
        {"variants: {a: gossip}", "variants.a must be a map"},
        {"repeats: 0", "s.yaml:1:10: repeats is 0"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        CHECK_CONTAINS(plan_of(cases[i][0]), cases[i][1]);
}

typedef struct {
    const char *yaml, *fingerprint, *notes;
} resolution;

static bool keep_note(void *notes, const gg_wire_frame *frame) {
    if (frame->kind == GG_NOTICE_NOTE)
        g_string_append_printf(notes, "%s\n", frame->data);
    return true;
}

static resolution resolution_of(const char *yaml) {
    gg_error error = {0};
    g_autoptr(GString) notes = g_string_new(NULL);
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    gg_study study = {tree_of(yaml, &error), "s", none, none, .sink = &(gg_sink){keep_note, notes}};
    g_autoptr(gg_validation) validation = gg_study_validate(&study, &error);
    const char *resolved = validation ? gg_resolve_scenario(validation, &error) : NULL;
    g_autoptr(gg_manifest) manifest = resolved ? gg_resolve_manifest(&study, validation, false, &error) : NULL;
    if (!manifest)
        abandon_test(__FILE__, __LINE__, TEXT("%s", error.message));
    return (resolution){TEXT("%s", resolved), TEXT("%s", manifest->fingerprint), TEXT("%s", notes->str)};
}

TEST(keys_that_no_run_uses_get_a_note) {
    const char *notes = resolution_of("topology: {kind: ring, probability: 0.5}\nnetwork: {loss: 0.1}\n"
                                      "sweep: {network.loss: [0, 0.2]}")
                            .notes;
    CHECK_CONTAINS(notes, "no run uses topology.probability\n");
    CHECK_CONTAINS(notes, "no run uses network.loss, since the sweep");
    CHECK(!strstr(notes, "sweep.network.loss"));
    CHECK(!strstr(resolution_of("topology: {probability: 0.5}\nsweep: {topology.kind: [ring, erdos-renyi]}").notes,
                  "no run"));
    CHECK(!strstr(resolution_of("compute: {slowdown: {1: 2}}\nsweep: {compute.slowdown.3: [2, 4]}").notes, "no run"));
    CHECK_CONTAINS(resolution_of("sweep: {topology.probability: [0.5, 0.6]}").notes,
                   "no run uses sweep.topology.probability");
    CHECK_CONTAINS(resolution_of("network: {loss: 0.1}\nvariants: {a: , b: {network: {latency: 1ms}}}").notes,
                   "variants.b replaces the whole section network, so network.loss is there its default 0 and not 0.1");
}

TEST(resolving_twice_changes_nothing) {
    static const char *const scenarios[] = {"", "sweep: {topology.kind: [ring, erdos-renyi]}",
                                            "sweep: {topology: [{kind: ring}, {kind: grid}], topology.agents: [4, 9]}",
                                            "variants: {a: , b: {stop.distance: 1e-3}}",
                                            "variants: {a: , b: {algorithm.kind: gossip}}"};
    for (size_t i = 0; i < G_N_ELEMENTS(scenarios); i++) {
        resolution first = resolution_of(scenarios[i]), second = resolution_of(first.yaml);
        CHECK_CONTAINS(first.yaml, "latency: 10ms");
        CHECK_THAT(strcmp(first.yaml, second.yaml) == 0, "%s became %s", first.yaml, second.yaml);
        CHECK(strcmp(first.fingerprint, second.fingerprint) == 0);
        CHECK_THAT(strcmp(first.notes, second.notes) == 0, "%s became %s", first.notes, second.notes);
    }
}

TEST(a_default_that_would_change_another_cell_is_not_written) {
    CHECK_CONTAINS(resolution_of("variants: {a: , b: {stop.rounds: 3}}").yaml, "  error: 1e-6");
    CHECK(!strstr(resolution_of("variants: {a: , b: {stop.distance: 1e-3}}").yaml, "  error: 1e-6"));
    CHECK(!strstr(resolution_of("sweep: {problem.states: [2, 3]}").yaml, "inputs:"));
}

TEST(the_fingerprint_follows_settings_and_file_contents_only) {
    CHECK(!strcmp(resolution_of("").fingerprint, resolution_of("network: {loss: 0}\nseed: 1 # so").fingerprint));
    CHECK(strcmp(resolution_of("").fingerprint, resolution_of("seed: 2").fingerprint) != 0);
    const char *scenario = "topology: {kind: file, path: net.txt}";
    const char *path = scratch_file("net.txt", "0 1\n1 2\n");
    resolution first = resolution_of(scenario);
    CHECK_CONTAINS(first.yaml, TEXT("path: %s\n", path));
    COMMAND("install", "-D", "net.txt", "moved/net.txt");
    CHECK(!strcmp(first.fingerprint, resolution_of("topology: {kind: file, path: moved/net.txt}").fingerprint));
    scratch_file("net.txt", "0 1\n0 2\n");
    CHECK(strcmp(first.fingerprint, resolution_of(scenario).fingerprint) != 0);
}
