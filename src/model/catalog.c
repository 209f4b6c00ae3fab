#include "algorithms/registry.h"
#include "base/limits.h"
#include "base/node.h"
#include "model/stages.h"
#include "problems/registry.h"

const gg_key gg_top_keys[] = {{GG_KEY(gg_top, seed, INT, "1", "Decides everything that is random."), .max = 1e15},
                              {GG_KEY(gg_top, faults, NODE, NULL, "A list of outages; see the topic faults.")},
                              {0}};

/* The study reads these. */
const gg_key gg_study_keys[] = {
    {.name = "repeats",
     .type = GG_KEY_INT,
     .fallback = "1",
     .min = 1,
     .max = GG_MAX_RUNS,
     .help = "Runs per cell, with the seeds seed, seed + 1, ..."},
    {.name = "sweep",
     .type = GG_KEY_NODE,
     .help = "Keys or sections, each with a list or a range of values to combine."},
    {.name = "variants",
     .type = GG_KEY_NODE,
     .help = "Named alternatives, crossed with the sweep, each with its own settings and its own tune keys."},
    {0}};

const gg_key gg_problem_keys[] = {
    {.name = "seed",
     .type = GG_KEY_INT,
     .max = 1e15,
     .help = "Pins the problem, so that repeats vary only the rest. Gradient noise still follows the run's seed."},
    {0}};

static const gg_key problem_kind_key[] = {
    {.name = "kind", .type = GG_KEY_TEXT, .fallback = "mf-lqr", .help = "One of the kinds below."}, {0}};
static const gg_key algorithm_kind_key[] = {
    {.name = "kind", .type = GG_KEY_TEXT, .fallback = "mf-dpgm", .help = "One of the kinds below."}, {0}};

const gg_key gg_stop_keys[] = {
    {GG_KEY(gg_stop, error, REAL, "1e-6", "Stop at this error. Any other target replaces this default."),
     .flags = GG_ABOVE_MIN | GG_OR_NONE},
    {GG_KEY(gg_stop, relative_error, REAL, "none",
            "Stop at this share of the starting error. With sampled gradients, 0.01 is the default target."),
     .flags = GG_ABOVE_MIN | GG_OR_NONE},
    {GG_KEY(gg_stop, distance, REAL, "none", "Stop when every agent is this close to the optimum."),
     .flags = GG_ABOVE_MIN | GG_OR_NONE},
    {GG_KEY(gg_stop, accuracy, REAL, "none", "Stop at this test accuracy, such as 0.85."), .max = 1,
     .flags = GG_ABOVE_MIN | GG_OR_NONE},
    {GG_KEY(gg_stop, measure, TEXT, NULL,
            "Stop when this measure of the problem's own, such as test_loss, reaches value.")},
    {GG_KEY(gg_stop, value, REAL, NULL, "The value of that measure at which to stop.")},
    {GG_KEY(gg_stop, rounds, INT, "auto",
            "Stop when every agent that is up has done this many rounds. Auto is none with a time limit, and otherwise "
            "100,000, or more while the target is within reach."),
     .max = 1e15, .flags = GG_OR_AUTO | GG_OR_NONE},
    {GG_KEY(gg_stop, time, TIME, "none", "Stop at this simulated time."), .flags = GG_OR_NONE},
    {GG_KEY(gg_stop, quorum, REAL, "auto",
            "The least share of the agents that must be up for a target to count; auto is more than half."),
     .max = 1, .flags = GG_OR_AUTO},
    {0}};

const gg_key gg_record_keys[] = {
    {GG_KEY(gg_recording, every, INT, "auto",
            "Rounds between the trace's rows; auto keeps the first 256 and then about 590 per factor of ten."),
     .min = 1, .max = 1e15, .flags = GG_OR_AUTO},
    {GG_KEY(gg_recording, replay, CHOICE, "auto",
            "Keep what the replay and the timeline need; auto does for a cell's first repeat, up to 256 agents."),
     .choices = "auto|true|false"},
    {GG_KEY(gg_recording, exact, BOOL, "false", "Never estimate a measure or the error from a sample of the data.")},
    {GG_KEY(gg_recording, policies, CHOICE, "auto",
            "Keep the agents' final parameters; auto leaves out more than 100,000 numbers of a problem without an "
            "optimum."),
     .choices = "auto|true|false"},
    {0}};

GArray *gg_model_catalog(void) {
    GArray *entries = g_array_new(FALSE, FALSE, sizeof(gg_entry));
    gg_catalog_add(entries, "", NULL, "The top level", gg_top_keys);
    gg_catalog_add(entries, "", NULL, "Studies", gg_study_keys);
    gg_topology_catalog(entries);
    gg_catalog_add(entries, "problem", NULL, "What the agents learn", problem_kind_key);
    gg_catalog_add(entries, "problem", NULL, "Every problem", gg_problem_keys);
    for (const gg_problem_kind *const *kind = gg_problems(); *kind; kind++)
        gg_catalog_add(entries, "problem", (*kind)->name, (*kind)->summary, (*kind)->keys);
    gg_catalog_add(entries, "algorithm", NULL, "How they learn it", algorithm_kind_key);
    gg_catalog_add(entries, "algorithm", NULL, "Every algorithm", gg_compression_keys);
    gg_catalog_add(entries, "algorithm", NULL, "Automatic steps and weights", gg_tuned_keys);
    gg_catalog_add(entries, "algorithm", NULL, "Gradients", gg_estimator_keys);
    gg_catalog_add(entries, "algorithm", NULL, "Robust averages", gg_aggregation_keys);
    gg_catalog_add(entries, "algorithm", NULL, "Algorithms that mix", gg_mixing_keys);
    for (const gg_algorithm *const *kind = gg_algorithms(); *kind; kind++)
        gg_catalog_add(entries, "algorithm", (*kind)->name, (*kind)->summary, (*kind)->keys);
    gg_network_catalog(entries);
    gg_catalog_add(entries, "compute", NULL, "How long a round's work takes", gg_compute_keys);
    gg_catalog_add(entries, "schedule", NULL, "What an agent waits for", gg_schedule_keys);
    gg_catalog_add(entries, "faults", NULL, "Each item of the list is one outage, or one source of random ones",
                   gg_fault_keys);
    gg_catalog_add(entries, "attack", NULL, "Agents that send false messages", gg_attack_keys);
    gg_catalog_add(entries, "energy", NULL, "What power the agents draw", gg_energy_keys);
    gg_catalog_add(entries, "stop", NULL, "The first condition that is met ends the run", gg_stop_keys);
    gg_catalog_add(entries, "record", NULL, "What a run keeps", gg_record_keys);
    return entries;
}

/* The kind that the section names, implies or has by default; NULL for a section without kinds. */
static const char *chosen_kind(const gg_node *section, const GArray *entries, const char *name) {
    const gg_node *kind = gg_node_get(section, "kind");
    if (kind)
        return kind->text;
    if (strcmp(name, "topology") == 0)
        return gg_topology_implied_kind(section);
    if (strcmp(name, "network") == 0)
        return gg_network_implied_kind(section);
    for (guint i = 0; i < entries->len; i++) {
        const gg_entry *entry = &g_array_index(entries, gg_entry, i);
        for (const gg_key *key = entry->keys; key && key->name && strcmp(entry->section, name) == 0; key++)
            if (strcmp(key->name, "kind") == 0)
                return key->fallback;
    }
    return NULL;
}

/* Keys of the section's other kinds pass, because a sweep may change the kind, but a message offers none of them. */
static bool check_section(gg_binding *binding, const gg_node *root, const GArray *entries, const char *name,
                          const gg_key *more) {
    /* The keys of a plug-in that is not loaded are unknown too, but the message about its kind says more. */
    const gg_node *kind = gg_node_get(gg_node_get(root, name), "kind");
    bool unknown_kind = kind && (strcmp(name, "problem") == 0 || strcmp(name, "algorithm") == 0);
    const gg_algorithm_alias *alias = strcmp(name, "algorithm") == 0 ? gg_algorithms_alias(kind) : NULL;
    const char *chosen = alias ? alias->algorithm->name : chosen_kind(gg_node_get(root, name), entries, name);
    unknown_kind &= !alias;
    g_autoptr(GPtrArray) tables = g_ptr_array_new();
    g_autoptr(GPtrArray) offered = g_ptr_array_new();
    for (guint i = 0; i < entries->len; i++) {
        const gg_entry *entry = &g_array_index(entries, gg_entry, i);
        if (unknown_kind && entry->kind && strcmp(entry->section, name) == 0)
            unknown_kind = !gg_node_is(kind, entry->kind);
        if (!entry->keys || strcmp(entry->section, name) != 0)
            continue;
        g_ptr_array_add(tables, (void *)entry->keys);
        if (!entry->kind || !chosen || g_ascii_strcasecmp(entry->kind, chosen) == 0)
            g_ptr_array_add(offered, (void *)entry->keys);
    }
    g_ptr_array_add(tables, (void *)more);
    g_ptr_array_add(tables, NULL);
    g_ptr_array_add(offered, (void *)more);
    g_ptr_array_add(offered, NULL);
    gg_setup setup;
    return gg_setup_open(&setup, binding, root, name, 0) &&
           (unknown_kind || gg_setup_refuse_unknown(&setup, (const gg_key *const *)tables->pdata,
                                                    (const gg_key *const *)offered->pdata));
}

bool gg_catalog_check(gg_binding *binding, const gg_node *root) {
    static const gg_key sections[] = {{"topology"}, {"problem"}, {"algorithm"}, {"network"}, {"compute"}, {"schedule"},
                                      {"attack"},   {"energy"},  {"stop"},      {"record"},  {0}};
    g_autoptr(GArray) entries = gg_model_catalog();
    if (!check_section(binding, root, entries, "", sections))
        return false;
    for (const gg_key *section = sections; section->name; section++)
        if (gg_node_get(root, section->name) && !check_section(binding, root, entries, section->name, NULL))
            return false;
    return true;
}
