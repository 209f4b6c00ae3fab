#include "design/judge.h"

#include <math.h>

#include "base/error.h"
#include "base/node.h"
#include "base/units.h"
#include "process/pool.h"
#include "run/simulate.h"
#include "scenario/yaml.h"

/* What a child sends: its gg_trial and, for a fixed undirected graph, the numbers of its edges among the options. */
enum { FRAME_TRIAL, FRAME_EDGES };

typedef struct {
    gg_candidate *candidate;
    gg_trial trial;
    GArray *edges; /* NULL unless they came */
} task;

typedef struct {
    gg_judge *judge;
    GArray *tasks;
    double cut_s;
} batch;

static GArray *new_array(gg_arena *arena, guint element_size) {
    return gg_arena_keep(arena, g_array_new(FALSE, FALSE, element_size), (GDestroyNotify)g_array_unref);
}

gg_candidate *gg_candidate_new(gg_arena *arena, const char *name, const char *topology) {
    gg_candidate *candidate = GG_ARENA_NEW(arena, gg_candidate, 1);
    *candidate = (gg_candidate){name, topology, .trials = new_array(arena, sizeof(gg_trial))};
    return candidate;
}

const gg_trial *gg_candidate_trial(const gg_candidate *candidate, int seed) {
    for (guint i = 0; i < candidate->trials->len; i++)
        if (g_array_index(candidate->trials, gg_trial, i).seed == seed)
            return &g_array_index(candidate->trials, gg_trial, i);
    return NULL;
}

static const gg_node *assign(const gg_judge *judge, const gg_node *root, const char *key, const char *value) {
    g_autofree char *assignment = g_strconcat(key, "=", value, NULL);
    return root ? gg_yaml_assign(judge->arena, root, assignment, root->folder, judge->error) : NULL;
}

const gg_node *gg_judge_scenario(const gg_judge *judge, const gg_candidate *candidate) {
    const gg_node *root = judge->study->root;
    if (!candidate->topology)
        return root;
    return assign(judge, assign(judge, root, "topology", candidate->topology), "topology.agents",
                  gg_arena_printf(judge->arena, "%d", judge->terrain->agents));
}

static int most_degree_of(const gg_graph *graph) {
    int most = 0;
    for (int node = 0; node < graph->nodes; node++)
        most = MAX(most, MAX(gg_graph_in_degree(graph, node), gg_graph_out_degree(graph, node)));
    return most;
}

static void pack_edges(const gg_terrain *terrain, const gg_topology *topology, GString *stream) {
    if (topology->graph.directed || topology->changes)
        return;
    g_autofree int *numbers = g_new(int, (size_t)topology->edges);
    for (int edge = 0; edge < topology->edges; edge++)
        numbers[edge] =
            terrain->complete
                ->arc_edge[gg_graph_arc(&terrain->complete->graph, topology->from[edge], topology->to[edge])];
    gg_wire_pack(stream, FRAME_EDGES, GG_NO_RUN, NULL, numbers, sizeof(int) * (size_t)topology->edges);
}

static void simulate(gg_model *model, double cut_s, gg_trial *trial) {
    g_autoptr(gg_output) output = gg_output_new();
    trial->verdict = GG_VERDICT_MISSED;
    if (!gg_simulate(model, &(gg_hooks){0}, output, &(gg_error){0}))
        return;
    trial->time_s = json_number_value(json_object_get(output->facts, "time_s"));
    trial->rounds = json_number_value(json_object_get(output->facts, "rounds"));
    if (g_strcmp0(json_string_value(json_object_get(output->facts, "status")), "converged") == 0)
        trial->verdict = GG_VERDICT_REACHED;
    else if (trial->time_s >= cut_s * (1 - 1e-9))
        trial->verdict = GG_VERDICT_CUT_OFF;
}

static void work(void *context, int number, int socket) {
    static gg_model *volatile model; /* It is never released, since the process ends here. */
    const batch *self = context;
    const gg_judge *judge = self->judge;
    const task *given = &g_array_index(self->tasks, task, number);
    const double cut_s = self->cut_s < judge->limit_s ? self->cut_s : INFINITY;
    const gg_node *root = assign(judge, gg_judge_scenario(judge, given->candidate), "record.replay", "false");
    if (isfinite(cut_s))
        root = assign(judge, root, "stop.time", gg_arena_printf(judge->arena, "%ss", gg_number_text(cut_s).text));
    gg_trial trial = given->trial;
    model = root ? gg_model_build(root, (gg_model_options){trial.seed, {GG_ENGINE_OWN}}, &(gg_error){0}) : NULL;
    g_autoptr(GString) stream = g_string_new(NULL);
    if (model && most_degree_of(&model->topology.graph) <= judge->most_degree) {
        trial.edges = model->topology.edges;
        trial.most_degree = most_degree_of(&model->topology.graph);
        pack_edges(judge->terrain, &model->topology, stream);
        simulate(model, cut_s, &trial);
    }
    gg_wire_pack(stream, FRAME_TRIAL, GG_NO_RUN, NULL, &trial, sizeof trial);
    gg_wire_send(socket, stream);
}

static bool on_frame(void *context, int number, const gg_wire_frame *frame) {
    const batch *self = context;
    task *given = &g_array_index(self->tasks, task, number);
    if (frame->kind == FRAME_TRIAL)
        memcpy(&given->trial, frame->data, sizeof given->trial);
    else if (!given->candidate->overlay.edges)
        given->edges = g_array_append_vals(new_array(self->judge->arena, sizeof(int)), frame->data,
                                           (guint)(frame->size / sizeof(int)));
    return true;
}

static bool on_print(void *context, int number, const char *text, size_t length) {
    (void)number;
    gg_sink_emit(((const batch *)context)->judge->study->sink, GG_NOTICE_LOG, GG_NO_RUN, NULL, text, length);
    return true;
}

static bool on_ended(void *context, int number, const char *failure) {
    const batch *self = context;
    self->judge->done++;
    return !failure || gg_fail(self->judge->error, GG_FAILURE, "a run on the topology %s failed: %s",
                               g_array_index(self->tasks, task, number).candidate->name ?: "under design", failure);
}

static bool on_tick(void *context) {
    const gg_judge *judge = ((const batch *)context)->judge;
    const int total = MAX(judge->planned, judge->done + 1);
    return gg_sink_progress(judge->study->sink,
                            (gg_progress){GG_STAGE_RUNNING, total, judge->done, judge->done / (double)total});
}

bool gg_judge_try(gg_judge *judge, const GPtrArray *candidates, int first_seed, int seeds, double cut_s) {
    g_autoptr(GArray) tasks = g_array_new(FALSE, FALSE, sizeof(task));
    for (int seed = first_seed; seed < first_seed + seeds; seed++)
        for (guint i = 0; i < candidates->len; i++)
            if (!gg_candidate_trial(candidates->pdata[i], seed))
                g_array_append_vals(tasks, &(task){candidates->pdata[i], {seed, GG_VERDICT_REFUSED}}, 1);
    const gg_pool pool = {
        (int)tasks->len, judge->study->options.jobs, &(batch){judge, tasks, cut_s}, work, on_frame, on_print, on_ended,
        on_tick};
    if (!gg_pool_run(&pool, judge->error) || judge->error->code)
        return false;
    if (judge->study->sink->cancelled)
        return gg_fail(judge->error, GG_FAILURE, "the design was cancelled");
    /* The tasks are taken in their own order, so that nothing depends on which ended first. */
    for (guint i = 0; i < tasks->len; i++) {
        const task *ended = &g_array_index(tasks, task, i);
        g_array_append_val(ended->candidate->trials, ended->trial);
        if (ended->edges && !ended->candidate->overlay.edges) {
            ended->candidate->overlay.edges = ended->edges;
            gg_overlay_measure(judge->terrain, &ended->candidate->overlay);
        }
    }
    return true;
}
