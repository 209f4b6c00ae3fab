#include "observe/bottlenecks.h"

#include <math.h>

/* A culprit is named if it has this share of the path, and this many times that of any other of its kind. */
static const double LEAST_SHARE = 0.2, LEAST_LEAD = 2;

typedef enum { AGENT, LINK, TIMEOUT, KINDS } culprit_kind;
static const char *const kind_names[KINDS] = {"agent", "link", "timeout"};

typedef struct {
    culprit_kind kind;
    int from, to; /* `to` is -1 except for a link */
    double share;
} culprit;

typedef struct {
    const gg_context *context;
    const gg_sampler *sampler;
} bottlenecks;

/* Asynchronous peers have no common round, so no one chain of waits decides when they reach a target. */
static bool has_common_pace(const gg_model *model) {
    return model->timing.kind != GG_ASYNC || model->server_leads;
}

/* The paths that count are those that ended last or, without a common pace, those of the slowest agents that are up. */
static void choose_ends(const bottlenecks *self, bool *counts) {
    const gg_context *context = self->context;
    const gg_critical_paths *paths = &context->paths;
    double latest_s = 0;
    int64_t fewest = INT64_MAX;
    for (int node = 0; node < paths->nodes; node++)
        latest_s = fmax(latest_s, gg_critical_end_s(paths, node));
    for (int i = 0; i < context->model->agents; i++)
        fewest = context->is_up[i] ? MIN(fewest, gg_sampler_rounds(self->sampler, i)) : fewest;
    for (int node = 0; node < paths->nodes; node++)
        counts[node] = has_common_pace(context->model) ? gg_critical_end_s(paths, node) >= latest_s * (1 - GG_PATH_TIE)
                                                       : node < context->model->agents && context->is_up[node] &&
                                                             gg_sampler_rounds(self->sampler, node) == fewest;
}

static int by_falling_share(const void *left, const void *right) {
    const double a = ((const culprit *)left)->share, b = ((const culprit *)right)->share;
    return (a < b) - (a > b);
}

static void add_culprit(GArray *list, culprit found) {
    if (found.share > 0)
        g_array_append_val(list, found);
}

/* The culprits that have a share, the largest first. Both directions of an undirected edge are one link. */
static GArray *list_culprits(const bottlenecks *self) {
    const gg_critical_paths *paths = &self->context->paths;
    const gg_graph *graph = &self->context->model->topology.graph;
    g_autofree bool *counts = g_new(bool, (size_t)paths->nodes);
    g_autofree double *seconds = g_new0(double, (size_t)paths->culprits);
    choose_ends(self, counts);
    gg_critical_sum(paths, counts, seconds);
    double total_s = 0;
    for (int i = 0; i < paths->culprits; i++)
        total_s += seconds[i];
    GArray *list = g_array_new(FALSE, FALSE, sizeof(culprit));
    for (int node = 0; total_s > 0 && node < paths->nodes; node++) {
        add_culprit(list, (culprit){AGENT, node, -1, seconds[node] / total_s});
        add_culprit(list, (culprit){TIMEOUT, node, -1, seconds[gg_timeout_culprit(paths, node)] / total_s});
        for (int arc = graph->in_start[node]; arc < graph->in_start[node + 1]; arc++) {
            const int from = graph->in_from[arc];
            if (!graph->directed && from > node)
                continue;
            const double back_s = graph->directed ? 0 : seconds[gg_arc_culprit(paths, gg_graph_arc(graph, node, from))];
            add_culprit(list, (culprit){LINK, from, node, (seconds[gg_arc_culprit(paths, arc)] + back_s) / total_s});
        }
    }
    g_array_sort(list, by_falling_share);
    return list;
}

static void append_node(GString *name, const gg_model *model, int node) {
    const char *label = node < model->agents && model->topology.labels ? model->topology.labels[node] : NULL;
    if (node == model->agents || (label && *label))
        g_string_append(name, label ? label : "server");
    else
        g_string_append_printf(name, "%d", node);
}

/* Such as "3", "Paris - Rome" or, along a directed edge, "0 > 1". */
static void write_name(GString *name, const gg_model *model, const culprit *which) {
    g_string_truncate(name, 0);
    append_node(name, model, which->from);
    if (which->kind == LINK) {
        g_string_append(name, model->topology.graph.directed ? " > " : " - ");
        append_node(name, model, which->to);
    }
}

static bool first_stands_out(const culprit *all, guint count) {
    for (guint i = 1; i < count; i++)
        if (all[i].kind == all->kind && all->share < LEAST_LEAD * all[i].share)
            return false;
    return count > 0 && all->share >= LEAST_SHARE;
}

static void report(void *context, gg_output *output) {
    const bottlenecks *self = context;
    const gg_model *model = self->context->model;
    g_autoptr(GArray) list = list_culprits(self);
    g_autoptr(GString) name = g_string_new(NULL);
    const culprit *all = (const culprit *)(void *)list->data;
    double shares[KINDS] = {0};
    GString *csv = g_string_append(gg_output_open(output, "bottlenecks.csv"), "kind,from,to,name,share\n");
    for (guint i = 0; i < list->len; i++) {
        shares[all[i].kind] += all[i].share;
        write_name(name, model, &all[i]);
        gg_csv_text(csv, kind_names[all[i].kind], ',');
        gg_csv_number(csv, all[i].from, ',');
        gg_csv_number(csv, all[i].to < 0 ? NAN : (double)all[i].to, ',');
        gg_csv_text(csv, name->str, ',');
        gg_csv_rounded(csv, all[i].share, 12, '\n');
    }
    const bool is_named = has_common_pace(model) && first_stands_out(all, list->len);
    if (is_named) {
        write_name(name, model, all);
        g_string_prepend(name, all->kind == TIMEOUT ? " at " : " ");
        g_string_prepend(name, kind_names[all->kind]);
    }
    gg_output_text(output, "critical_path", has_common_pace(model) ? "run" : "slowest agent");
    gg_output_number(output, "agent_share", shares[AGENT]);
    gg_output_number(output, "link_share", shares[LINK]);
    gg_output_number(output, "timeout_share", shares[TIMEOUT]);
    gg_output_text(output, "bottleneck", is_named ? name->str : "none");
    gg_output_number(output, "bottleneck_share", is_named ? all->share : NAN);
}

void gg_bottlenecks_observe(gg_context *context, const gg_sampler *sampler) {
    bottlenecks *self = GG_ARENA_NEW(context->arena, bottlenecks, 1);
    *self = (bottlenecks){context, sampler};
    gg_observers_add(&context->observers, (gg_observer){.report = report}, self);
}
