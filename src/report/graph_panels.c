#include "report/graph_panels.h"

#include <math.h>

#include "report/labels.h"

enum { MOST_NUMBERED = 64 };
enum { FULL, NARROW };
#define FONT_PT 9.0
#define HALF_FRAME 1.15 /* the drawing's points lie within 1 */

bool gg_graph_is_new(const gg_archive *results, int run, const char *const *names, GHashTable *seen) {
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_MD5);
    for (; *names; names++) {
        g_autofree char *text = gg_store_read(results->store, run, *names, NULL, results->error);
        g_checksum_update(checksum, (const guchar *)(text ? text : ""), -1);
    }
    return g_hash_table_add(seen, g_strdup(g_checksum_get_string(checksum)));
}

static double dot_radius_pt(const gg_drawing *d, double side_pt) {
    return CLAMP(side_pt / 14 / sqrt(d->nodes), 1.2, d->named ? 3 : 5);
}

static void add_line(gg_figure *figure, int panel, gg_point from, gg_point to, double load) {
    GG_FIGURE_ROW(figure, "", panel, NAN, from.x, from.y, to.x, to.y, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN,
                  load);
}

/* Adds a panel's rows, and appends its nodes' names to `texts`. Returns how many of them found no room. */
static int add_rows(gg_arena *arena, gg_figure *figure, int panel, const gg_graph_panel *content,
                    const double side_pt[2], gg_point half_frame, bool numbered, GPtrArray *texts) {
    const gg_drawing *d = &content->drawing;
    for (int i = 0; i < content->link_count; i++)
        add_line(figure, panel, d->points[content->links[i].from], d->points[content->links[i].to],
                 content->links[i].load);
    for (int e = 0; e < d->edges; e++)
        add_line(figure, panel, d->points[d->from[e]], d->points[d->to[e]], NAN);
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
        GG_FIGURE_ROW(figure, d->labels[i], panel, d->agent[i] < 0 ? NAN : (double)d->agent[i], d->points[i].x,
                      d->points[i].y, NAN, NAN, *names[i] ? (double)texts->len : NAN, full.centre.x, full.centre.y,
                      full.leader.x, full.leader.y, narrow.centre.x, narrow.centre.y, narrow.leader.x, narrow.leader.y,
                      content->node_loads ? content->node_loads[i] : NAN);
    }
    return left_out;
}

gg_figure *gg_graph_figure_add(gg_gallery *gallery, const char *name, const char *title, const char *caption,
                               const gg_graph_panels *panels) {
    gg_figure *figure = gg_figure_add(gallery, name, "topology.gp", title,
                                      "panel,agent,x,y,to_x,to_y,name,name_x,name_y,leader_x,leader_y,narrow_name_x,"
                                      "narrow_name_y,narrow_leader_x,narrow_leader_y,load,label");
    const int count = panels->count;
    const char *names[GG_MOST_GRAPH_PANELS], *sizes[GG_MOST_GRAPH_PANELS];
    double most_load = 0;
    bool named = false, cut = false, thinned = false;
    gg_point half_frame = {HALF_FRAME, 0.3};
    for (int p = 0; p < count; p++) {
        const gg_drawing *d = &panels->panels[p].drawing;
        names[p] = panels->panels[p].name;
        sizes[p] = panels->panels[p].size;
        for (int i = 0; i < panels->panels[p].link_count; i++)
            most_load = fmax(most_load, panels->panels[p].links[i].load);
        for (int i = 0; panels->panels[p].node_loads && i < d->nodes; i++)
            most_load = fmax(most_load, panels->panels[p].node_loads[i]);
        named |= d->named;
        cut |= d->nodes < d->agents;
        thinned |= d->edges == GG_MOST_EDGES_DRAWN && d->all_edges > d->edges;
        for (int i = 0; i < d->nodes; i++)
            half_frame.y = fmax(half_frame.y, fabs(d->points[i].y) + HALF_FRAME - 1);
    }
    /* Names need larger panels, and a margin for those of the outermost nodes. */
    half_frame.x += named ? 0.15 : 0;
    const double side_pt[2] = {count == 1 ? (named ? 720 : 440) : named ? 380 : 190, count == 1 || named ? 340 : 170};
    double radii[2][GG_MOST_GRAPH_PANELS], directed[GG_MOST_GRAPH_PANELS], starts[GG_MOST_GRAPH_PANELS + 1] = {0};
    double edge_starts[GG_MOST_GRAPH_PANELS], node_starts[GG_MOST_GRAPH_PANELS];
    GPtrArray *texts = gg_arena_list(gallery->arena);
    int left_out = 0;
    for (int i = 0; i < count; i++) {
        left_out += add_rows(gallery->arena, figure, i + 1, &panels->panels[i], side_pt, half_frame,
                             count == 1 || panels->panels[i].node_loads, texts);
        const gg_drawing *d = &panels->panels[i].drawing;
        edge_starts[i] = starts[i] + panels->panels[i].link_count;
        node_starts[i] = edge_starts[i] + d->edges;
        starts[i + 1] = figure->rows;
        radii[FULL][i] = dot_radius_pt(d, side_pt[FULL]);
        radii[NARROW][i] = dot_radius_pt(d, side_pt[NARROW]);
        directed[i] = d->directed;
    }
    g_ptr_array_add(texts, ""); /* gnuplot has no empty arrays */
    gg_figure_texts(figure, "labels", (const char **)texts->pdata, (int)texts->len, INFINITY, INFINITY);
    gg_figure_texts(figure, "names", names, count, side_pt[FULL] / 10.5, side_pt[NARROW] / 10.5);
    gg_figure_texts(figure, "sizes", sizes, count, INFINITY, INFINITY);
    gg_figure_numbers(figure, "starts", starts, count + 1);
    gg_figure_numbers(figure, "edge_starts", edge_starts, count);
    gg_figure_numbers(figure, "node_starts", node_starts, count);
    gg_figure_numbers(figure, "sides", side_pt, 2);
    gg_figure_real(figure, "half_width", half_frame.x);
    gg_figure_real(figure, "half_height", half_frame.y);
    gg_figure_numbers(figure, "radii", radii[FULL], count);
    gg_figure_numbers(figure, "narrow_radii", radii[NARROW], count);
    gg_figure_numbers(figure, "directed", directed, count);
    gg_figure_axis(figure, "load", panels->load_label ?: "", panels->load_unit ?: "", most_load, false);
    gg_figure_real(figure, "most_load", most_load);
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
