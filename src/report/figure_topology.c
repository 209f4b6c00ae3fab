/* The graphs that the cells ran on. */
#include <math.h>
#include <string.h>

#include "report/figure.h"
#include "report/labels.h"

enum { MOST_GRAPHS = 6, MOST_CELLS_TRIED = 48, MOST_EDGES_READ = 1000000, MOST_NUMBERED = 64 };
enum { MOST_CHANGING = 3, ROUNDS_DRAWN = 4, MOST_PANELS = MOST_CHANGING * ROUNDS_DRAWN };
enum { FULL, NARROW };
#define FONT_PT 9.0
#define HALF_FRAME 1.15 /* the drawing's points lie within 1 */

typedef struct {
    int count;
    gg_drawing drawings[MOST_PANELS];
    const char *names[MOST_PANELS], *sizes[MOST_PANELS];
} panels;

static bool is_new_graph(const gg_archive *results, int run, GHashTable *seen) {
    g_autofree char *text = gg_store_read(results->store, run, "edges.csv", NULL, results->error);
    return text && g_hash_table_add(seen, g_compute_checksum_for_string(G_CHECKSUM_MD5, text, -1));
}

/* What the scenario sweeps under `topology`, or else the whole label. */
static const char *graph_name(const gg_gallery *gallery, const gg_contender *contender) {
    const gg_archive *results = gallery->results;
    GString *name = gg_arena_string(gallery->arena);
    for (int a = 0; a < results->axis_count; a++)
        if (g_str_has_prefix(results->axes[a].key, "topology"))
            g_string_append_printf(name, "%s%s", name->len ? ", " : "",
                                   results->axes[a].labels[contender->cell->place[a]]);
    return name->len ? name->str : contender->label;
}

static double dot_radius_pt(const gg_drawing *d, double side_pt) {
    return CLAMP(side_pt / 14 / sqrt(d->nodes), 1.2, d->named ? 3 : 5);
}

/* Adds a panel's rows, and appends its nodes' names to `texts`. Returns how many of them found no room. */
static int add_rows(gg_arena *arena, gg_figure *figure, int panel, const gg_drawing *d, const double side_pt[2],
                    gg_point half_frame, bool numbered, GPtrArray *texts) {
    for (int e = 0; e < d->edges; e++)
        GG_FIGURE_ROW(figure, "", panel, NAN, d->points[d->from[e]].x, d->points[d->from[e]].y, d->points[d->to[e]].x,
                      d->points[d->to[e]].y, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN);
    const char **names = gg_labels_shortened(arena, d);
    for (int i = 0; i < d->nodes; i++)
        names[i] = d->named || d->agent[i] == d->agents || (numbered && d->nodes <= MOST_NUMBERED) ? names[i] : "";
    const gg_label *labels[2];
    for (int size = FULL; size <= NARROW; size++) {
        const double unit = 2 * half_frame.x / side_pt[size];
        labels[size] = gg_labels_place(
            arena, d, names, (gg_label_space){FONT_PT * unit, dot_radius_pt(d, side_pt[size]) * unit, half_frame});
    }
    int left_out = 0;
    for (int i = 0; i < d->nodes; i++) {
        const gg_label full = labels[FULL][i], narrow = labels[NARROW][i];
        if (*names[i])
            g_ptr_array_add(texts, (char *)names[i]);
        left_out += *names[i] && isnan(full.centre.x + narrow.centre.x);
        GG_FIGURE_ROW(figure, d->labels[i], panel, d->agent[i], d->points[i].x, d->points[i].y, NAN, NAN,
                      *names[i] ? (double)texts->len : NAN, full.centre.x, full.centre.y, full.leader.x, full.leader.y,
                      narrow.centre.x, narrow.centre.y, narrow.leader.x, narrow.leader.y);
    }
    return left_out;
}

static gg_figure *add_figure(gg_gallery *gallery, const char *name, const char *title, const char *caption,
                             const panels *p) {
    gg_figure *figure = gg_figure_add(gallery, name, "topology.gp", title,
                                      "panel,agent,x,y,to_x,to_y,name,name_x,name_y,leader_x,leader_y,narrow_name_x,"
                                      "narrow_name_y,narrow_leader_x,narrow_leader_y,label");
    bool named = false, cut = false, thinned = false;
    gg_point half_frame = {HALF_FRAME, 0.3};
    for (const gg_drawing *d = p->drawings; d < p->drawings + p->count; d++) {
        named |= d->named;
        cut |= d->nodes < d->agents;
        thinned |= d->edges == GG_MOST_EDGES_DRAWN && d->all_edges > d->edges;
        for (int i = 0; i < d->nodes; i++)
            half_frame.y = fmax(half_frame.y, fabs(d->points[i].y) + HALF_FRAME - 1);
    }
    /* Names need larger panels, and a margin for those of the outermost nodes. */
    half_frame.x += named ? 0.15 : 0;
    const double side_pt[2] = {p->count == 1 ? (named ? 720 : 440)
                               : named       ? 380
                                             : 190,
                               p->count == 1 || named ? 340 : 170};
    double radii[2][MOST_PANELS], directed[MOST_PANELS], starts[MOST_PANELS + 1] = {0}, node_starts[MOST_PANELS];
    GPtrArray *texts = gg_arena_list(gallery->arena);
    int left_out = 0;
    for (int i = 0; i < p->count; i++) {
        left_out += add_rows(gallery->arena, figure, i + 1, &p->drawings[i], side_pt, half_frame, p->count == 1, texts);
        node_starts[i] = starts[i] + p->drawings[i].edges;
        starts[i + 1] = figure->rows;
        radii[FULL][i] = dot_radius_pt(&p->drawings[i], side_pt[FULL]);
        radii[NARROW][i] = dot_radius_pt(&p->drawings[i], side_pt[NARROW]);
        directed[i] = p->drawings[i].directed;
    }
    g_ptr_array_add(texts, ""); /* gnuplot has no empty arrays */
    gg_figure_texts(figure, "labels", (const char **)texts->pdata, (int)texts->len, INFINITY, INFINITY);
    gg_figure_texts(figure, "names", p->names, p->count, side_pt[FULL] / 10.5, side_pt[NARROW] / 10.5);
    gg_figure_texts(figure, "sizes", p->sizes, p->count, INFINITY, INFINITY);
    gg_figure_numbers(figure, "starts", starts, p->count + 1);
    gg_figure_numbers(figure, "node_starts", node_starts, p->count);
    gg_figure_numbers(figure, "sides", side_pt, 2);
    gg_figure_real(figure, "half_width", half_frame.x);
    gg_figure_real(figure, "half_height", half_frame.y);
    gg_figure_numbers(figure, "radii", radii[FULL], p->count);
    gg_figure_numbers(figure, "narrow_radii", radii[NARROW], p->count);
    gg_figure_numbers(figure, "directed", directed, p->count);
    g_string_append(figure->caption, caption);
    if (cut)
        g_string_append_printf(figure->caption, " Of a large graph, the %d agents nearest to agent 0 are drawn.",
                               GG_MOST_NODES_DRAWN);
    if (thinned)
        g_string_append_printf(figure->caption, " At most %d edges are drawn.", GG_MOST_EDGES_DRAWN);
    if (left_out)
        g_string_append_printf(figure->caption, " Up to %s found no room; the data has them all.",
                               gg_counted(gallery->arena, left_out, "name"));
    return figure;
}

static void add_panel(panels *p, gg_drawing drawing, const char *name, const char *size) {
    p->drawings[p->count] = drawing;
    p->names[p->count] = name;
    p->sizes[p->count++] = size;
}

static void add_whole_graphs(gg_gallery *gallery) {
    gg_arena *arena = gallery->arena;
    GPtrArray *cells = gg_ranking_sample(gallery->ranking, MOST_CELLS_TRIED, "edges.csv");
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    panels p = {0};
    double edges_read = 0;
    bool changing = false;
    guint tried = 0;
    for (; tried < cells->len && p.count < MOST_GRAPHS && edges_read < MOST_EDGES_READ; tried++) {
        const gg_contender *contender = cells->pdata[tried];
        edges_read += gg_fact_number(gg_archive_facts(gallery->results, contender->first_run), "edges");
        changing |= gg_archive_has(gallery->results, contender->first_run, "round_edges.csv");
        if (!is_new_graph(gallery->results, contender->first_run, seen))
            continue;
        gg_drawing d = gg_drawing_of(gallery->results, contender->first_run);
        if (d.edges)
            add_panel(&p, d, graph_name(gallery, contender),
                      gg_arena_printf(arena, "%s%s, %s", d.nodes < d.agents ? "part of " : "",
                                      gg_counted(arena, d.agents, "agent"), gg_counted(arena, d.all_edges, "edge")));
    }
    if (!p.count)
        return;
    gg_figure *figure = add_figure(gallery, "topology", "Topology", "Who talks to whom, for the first seed.", &p);
    if (changing)
        g_string_append(figure->caption, " A graph that changes has the edges of all its rounds here.");
    if ((int)tried < gallery->ranking->count)
        g_string_append(figure->caption, " Other cells may have other graphs.");
    else if (p.count < gallery->ranking->count)
        g_string_append(figure->caption, " A graph that several cells share is drawn once.");
}

static void add_changing_graphs(gg_gallery *gallery) {
    gg_arena *arena = gallery->arena;
    GPtrArray *cells = gg_ranking_sample(gallery->ranking, MOST_CELLS_TRIED, "round_edges.csv");
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    panels p = {0};
    guint tried = 0;
    for (; tried < cells->len && p.count + ROUNDS_DRAWN <= MOST_PANELS; tried++) {
        const gg_contender *contender = cells->pdata[tried];
        const char *name = graph_name(gallery, contender);
        if (!g_hash_table_add(seen, g_strdup(name)))
            continue;
        const gg_drawing whole = gg_drawing_of(gallery->results, contender->first_run);
        const gg_sheet rounds = gg_round_edges_read(arena, gallery->results, contender->first_run);
        for (int round = 1; round <= ROUNDS_DRAWN && whole.nodes; round++) {
            gg_drawing d = gg_drawing_at_round(arena, &whole, &rounds, round);
            if (d.all_edges >= 0)
                add_panel(&p, d, name,
                          gg_arena_printf(arena, "round %d, %s", round, gg_counted(arena, d.all_edges, "edge")));
        }
    }
    if (p.count)
        add_figure(gallery, "topology_rounds", "The graph from round to round",
                   tried < cells->len
                       ? "The edges of the first rounds, for the first seed. Other cells may have other graphs."
                       : "The edges of the first rounds, for the first seed.",
                   &p);
}

void gg_figures_topology(gg_gallery *gallery) {
    add_whole_graphs(gallery);
    add_changing_graphs(gallery);
}
