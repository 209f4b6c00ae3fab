/* Setting a classifier up: its test set, each agent's rows, and the scale of the features. */
#include <math.h>

#include "base/matrix_file.h"
#include "problems/classify/classifier.h"
#include "problems/data/deal.h"

/* The parts of the problem's random addresses that the synthetic data and the dealing leave free. */
enum { DRAW_HELD_OUT = 4, DRAW_TRAIN_ORDER, DRAW_TEST_ORDER };

static const double SYNTHETIC_TEST_SHARE = 0.2;
/* A root mean square of the features above this needs far shorter steps than users are used to. */
static const double LARGE_FEATURES = 20;

static void declare_unused(gg_setup *setup, const char *const *keys) {
    for (; *keys; keys++)
        gg_setup_unused(setup, *keys);
}

/* Naming a client column, or giving alpha, says which split is meant. */
static bool choose_split(gg_setup *setup, gg_classify_settings *settings) {
    if (!gg_setup_given(setup, "split") && (settings->file.client || gg_setup_given(setup, "alpha"))) {
        settings->split = settings->file.client ? GG_SPLIT_COLUMN : GG_SPLIT_DIRICHLET;
        gg_setup_resolve(setup, "split", "%s", settings->file.client ? "column" : "dirichlet");
    }
    if (settings->split != GG_SPLIT_SKEWED)
        gg_setup_unused(setup, "skew");
    if (settings->split != GG_SPLIT_DIRICHLET)
        gg_setup_unused(setup, "alpha");
    return settings->split != GG_SPLIT_COLUMN || (settings->file.path && settings->file.client) ||
           gg_setup_reject(setup, "split",
                           "split: column needs a table in problem.path, and the name of the column that says whose "
                           "each row is in problem.client");
}

bool gg_classifier_load(gg_setup *setup, void *pointer) {
    static const char *const of_files[] = {GG_DATA_FILE_KEY_NAMES, "client", NULL};
    static const char *const of_synthesis[] = {"rows", "dimension", "classes", "clusters", "noise", NULL};
    gg_classify_settings *settings = pointer;
    const bool has_file = settings->file.path;
    const char *stray = settings->labels ? "labels" : settings->test_path ? "test_path" : NULL;
    if (!has_file && stray)
        return gg_setup_reject(setup, stray, "%s is given without problem.path, which names the training rows", stray);
    if (settings->test_labels && !settings->test_path)
        return gg_setup_reject(setup, "test_labels", "test_labels is given without problem.test_path");
    if (settings->test_path && settings->test > 0)
        return gg_setup_reject(setup, "test", "test and test_path both give a test set; remove one of them");
    if (!has_file && !gg_setup_given(setup, "test"))
        gg_setup_resolve(setup, "test", "%g", settings->test = SYNTHETIC_TEST_SHARE);
    declare_unused(setup, has_file ? of_synthesis : of_files);
    return choose_split(setup, settings) &&
           (settings->source = (has_file ? gg_source_read : gg_source_draw)(setup, settings));
}

int gg_classifier_implied_agents(const void *pointer) {
    const gg_classify_settings *settings = pointer;
    return settings->split == GG_SPLIT_COLUMN ? settings->source->clients : 0;
}

/* The given rows, or else all rows, in a random order. */
static gg_selection shuffled(gg_setup *setup, int part, const gg_labelled *from, const int *rows, int count) {
    int *order = GG_NEW(setup, int, count);
    gg_deal_shuffle(gg_random_at(gg_setup_seed(setup), GG_RANDOM_PROBLEM, (uint64_t)part, 0, 0), count, order);
    for (int place = 0; rows && place < count; place++)
        order[place] = rows[order[place]];
    return (gg_selection){from, order, count};
}

/* Chooses the test set, and gives the rows that are left in the file's order. Each client keeps at least one. */
static gg_selection hold_out(gg_setup *setup, gg_classifier *classifier) {
    const gg_source *source = classifier->settings->source;
    const int all = source->train.features.rows;
    const int wanted = classifier->settings->test > 0 ? MAX(1, (int)lround(classifier->settings->test * all)) : 0;
    int *held = GG_NEW(setup, int, wanted), *kept = GG_NEW(setup, int, all), held_count = 0, kept_count = 0;
    g_autofree bool *is_held = g_new0(bool, (size_t)all);
    if (wanted > 0) {
        g_autofree int *left = g_new0(int, (size_t)source->clients + 1);
        for (int r = 0; source->clients && r < all; r++)
            left[source->client_of[r]]++;
        const int *order = shuffled(setup, DRAW_HELD_OUT, NULL, NULL, all).rows;
        for (int place = 0; place < all && held_count < wanted; place++)
            if (!source->clients || --left[source->client_of[order[place]]] > 0)
                is_held[held[held_count++] = order[place]] = true;
    }
    for (int r = 0; r < all; r++)
        if (!is_held[r])
            kept[kept_count++] = r;
    classifier->test = wanted > 0 ? (gg_selection){&source->train, held, held_count}
                                  : shuffled(setup, DRAW_TEST_ORDER, &source->test, NULL, source->test.features.rows);
    return (gg_selection){&source->train, kept, kept_count};
}

static bool check_counts(gg_setup *setup, const gg_classifier *classifier, int rows) {
    const gg_classify_settings *settings = classifier->settings;
    const int agents = classifier->agents, clients = settings->source->clients;
    if (settings->split == GG_SPLIT_COLUMN && agents > clients)
        return gg_setup_reject(setup, "client",
                               "the file has %d clients, but there are %d agents; leave topology.agents out, or set it "
                               "to at most %d",
                               clients, agents, clients);
    if (settings->split == GG_SPLIT_COLUMN && agents < clients)
        gg_setup_note(setup, "the file's %d clients are dealt in turn to fewer agents, so some agents have several",
                      clients);
    return agents <= rows ||
           gg_setup_reject(setup, settings->file.path ? "path" : "rows",
                           "%d training rows are too few for %d agents, since each needs one; use fewer agents or more "
                           "rows",
                           rows, agents);
}

/* Gives each client an agent: the topology's node of the same name, where the two share names, or else each in turn. */
static bool place_clients(gg_setup *setup, const gg_classifier *classifier, int *agent_of) {
    const gg_source *source = classifier->settings->source;
    const gg_names clients = {source->clients, source->client_names, "client"};
    const gg_names nodes = {setup->binding->named_agents, setup->binding->agent_names, "topology node"};
    const int *places = NULL;
    gg_error mismatch = {0};
    if (gg_names_overlap(clients, nodes) &&
        !gg_names_match(setup->binding->arena, clients, nodes, false, "", "", &places, &mismatch))
        return gg_setup_reject(setup, "client",
                               "some clients are named like nodes of the topology, but the two do not pair off; give "
                               "every node one client of its name");
    for (int client = 0; client < source->clients; client++)
        agent_of[client] = places ? places[client] : client % classifier->agents;
    return true;
}

/* Gives each of the `kept` rows an agent. */
static bool choose_owners(gg_setup *setup, const gg_classifier *classifier, gg_selection kept, int *owners) {
    const gg_classify_settings *settings = classifier->settings;
    const int agents = classifier->agents, rows = kept.count;
    g_autofree int *numbers = g_new(int, (size_t)rows);
    if (settings->split == GG_SPLIT_COLUMN) {
        if (!place_clients(setup, classifier, numbers))
            return false;
        for (int r = 0; r < rows; r++)
            owners[r] = numbers[settings->source->client_of[kept.rows[r]]];
    } else if (settings->split == GG_SPLIT_DIRICHLET) {
        for (int r = 0; r < rows; r++)
            numbers[r] = gg_selection_class(kept, r);
        gg_deal_dirichlet(setup, settings->alpha, agents, classifier->classes, rows, numbers, owners);
    } else {
        g_autofree double *labels = g_new(double, (size_t)rows);
        for (int r = 0; r < rows; r++)
            labels[r] = gg_selection_class(kept, r);
        gg_deal_equally(setup, (gg_split)settings->split, settings->skew, rows, labels, numbers);
        for (int64_t agent = 0; agent < agents; agent++)
            for (int64_t place = agent * rows / agents; place < (agent + 1) * rows / agents; place++)
                owners[numbers[place]] = (int)agent;
    }
    return true;
}

static bool deal(gg_setup *setup, gg_classifier *classifier, gg_selection kept) {
    g_autofree int *owners = g_new(int, (size_t)kept.count);
    int *grouped = GG_NEW(setup, int, kept.count), *starts = GG_NEW(setup, int, classifier->agents + 1);
    if (!choose_owners(setup, classifier, kept, owners))
        return false;
    /* Within a share the rows are shuffled too, so that its first rows are a sample of it. */
    const int *order = shuffled(setup, DRAW_TRAIN_ORDER, NULL, NULL, kept.count).rows;
    gg_deal_group(classifier->agents, kept.count, order, owners, grouped, starts);
    for (int place = 0; place < kept.count; place++)
        grouped[place] = kept.rows[grouped[place]];
    classifier->shares = (gg_selection){kept.from, grouped, kept.count};
    classifier->share_starts = starts;
    classifier->train = shuffled(setup, DRAW_TRAIN_ORDER, kept.from, kept.rows, kept.count);
    return true;
}

/* A constant feature becomes zero. Sums are taken about the first row, which makes that exact. */
static void standardize(gg_classifier *classifier, gg_selection rows) {
    const int d = classifier->features;
    g_autofree double *first = g_new0(double, 4 * (size_t)d);
    double *row = first + d, *sums = row + d, *squares = sums + d;
    gg_classifier_gather(classifier, gg_selection_part(rows, 0, 1), d, first);
    for (int place = 0; place < rows.count; place++) {
        gg_classifier_gather(classifier, gg_selection_part(rows, place, 1), d, row);
        for (int k = 0; k < d; k++) {
            sums[k] += row[k] - first[k];
            squares[k] += (row[k] - first[k]) * (row[k] - first[k]);
        }
    }
    for (int k = 0; k < d; k++) {
        const double mean = sums[k] / rows.count, variance = squares[k] / rows.count - mean * mean;
        const double factor = variance > 0 ? 1 / sqrt(variance) : 0;
        classifier->factors[k] *= factor;
        classifier->shifts[k] = -(first[k] + mean) * factor;
    }
}

/* Looks at a sample of the training rows. */
static bool check_scale(gg_setup *setup, const gg_classifier *classifier) {
    const gg_selection sample = gg_selection_part(classifier->train, 0, GG_CLASSIFY_SPAN);
    const int count = sample.count * classifier->features;
    g_autofree double *values = g_new(double, (size_t)count);
    gg_classifier_gather(classifier, sample, classifier->features, values);
    double mean_square = 0;
    for (int k = 0; k < count; k++)
        mean_square += values[k] * values[k] / count;
    if (!(mean_square < 1e60))
        return gg_setup_reject(setup, "path", "the features are too large to compute with; lower problem.scale");
    if (sqrt(mean_square) > LARGE_FEATURES)
        gg_setup_note(setup, "the features are so large that usual steps diverge and stable ones are slow; set "
                             "problem.standardize: true, or problem.scale");
    return true;
}

static bool scale_features(gg_setup *setup, gg_classifier *classifier, gg_selection kept) {
    const gg_classify_settings *settings = classifier->settings;
    const int d = classifier->features;
    classifier->factors = GG_NEW(setup, double, d);
    classifier->shifts = GG_NEW(setup, double, d);
    classifier->single_factors = GG_NEW(setup, float, d);
    classifier->single_shifts = GG_NEW(setup, float, d);
    for (int k = 0; k < d; k++)
        classifier->factors[k] = isnan(settings->scale) ? settings->source->scale : settings->scale;
    if (settings->standardize)
        standardize(classifier, kept);
    for (int k = 0; k < d; k++) {
        classifier->single_factors[k] = (float)classifier->factors[k];
        classifier->single_shifts[k] = (float)classifier->shifts[k];
    }
    return check_scale(setup, classifier);
}

bool gg_classifier_init(gg_setup *setup, const gg_classify_settings *settings, const gg_classifier_model *model,
                        const gg_problem *problem, gg_classifier *classifier) {
    *classifier = (gg_classifier){.settings = settings,
                                  .model = model,
                                  .agents = problem->agents,
                                  .features = settings->source->train.features.columns,
                                  .classes = settings->source->classes,
                                  .noise_seed = problem->noise_seed};
    const gg_selection kept = hold_out(setup, classifier);
    return check_counts(setup, classifier, kept.count) && deal(setup, classifier, kept) &&
           scale_features(setup, classifier, kept);
}
