/* The graphs that the cells ran on. */
#include <math.h>
#include <string.h>

#include "report/drawing.h"
#include "report/figure.h"

enum { MOST_GRAPHS = 6, MOST_CELLS_TRIED = 48, MOST_EDGES_READ = 1000000, LONGEST_TITLE = 30, LONGEST_LABEL = 16 };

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

void gg_figures_topology(gg_gallery *gallery) {
    GPtrArray *cells = gg_ranking_sample(gallery->ranking, MOST_CELLS_TRIED, "edges.csv");
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    gg_figure *figure = NULL;
    const char *names[MOST_GRAPHS], *sizes[MOST_GRAPHS];
    double nodes[MOST_GRAPHS], directed[MOST_GRAPHS], named[MOST_GRAPHS] = {0}, edges_read = 0;
    int count = 0;
    bool cut = false, thinned = false;
    guint tried = 0;
    for (; tried < cells->len && count < MOST_GRAPHS && edges_read < MOST_EDGES_READ; tried++) {
        const gg_contender *contender = cells->pdata[tried];
        edges_read += gg_fact_number(gg_archive_facts(gallery->results, contender->first_run), "edges");
        if (!is_new_graph(gallery->results, contender->first_run, seen))
            continue;
        gg_drawing d = gg_drawing_of(gallery->results, contender->first_run);
        if (!d.edges)
            continue;
        if (!figure)
            figure = gg_figure_add(gallery, "topology", "topology.gp", "Topology", "panel,agent,x,y,to_x,to_y,label");
        for (int e = 0; e < d.edges; e++)
            GG_FIGURE_ROW(figure, "", count + 1, NAN, d.points[d.from[e]].x, d.points[d.from[e]].y, d.points[d.to[e]].x,
                          d.points[d.to[e]].y);
        for (int i = 0; i < d.nodes; i++) {
            GG_FIGURE_ROW(figure, d.labels[i], count + 1, d.agent[i], d.points[i].x, d.points[i].y, NAN, NAN);
            named[count] += d.agent[i] < d.agents && strcmp(d.labels[i], gg_number_text(d.agent[i]).text) != 0;
        }
        if (count == 0) {
            gg_figure_texts(figure, "labels", d.labels, named[0] && d.nodes <= 60 ? d.nodes : 1, LONGEST_LABEL);
            gg_figure_number(figure, "with_labels", named[0] && d.nodes <= 60);
        }
        cut |= d.nodes < d.agents;
        thinned |= d.edges == GG_MOST_EDGES_DRAWN && d.all_edges > d.edges;
        nodes[count] = d.nodes;
        directed[count] = d.directed;
        names[count] = graph_name(gallery, contender);
        sizes[count++] =
            gg_arena_printf(gallery->arena, "%s%d agent%s, %d edge%s", d.nodes < d.agents ? "part of " : "", d.agents,
                            d.agents == 1 ? "" : "s", d.all_edges, d.all_edges == 1 ? "" : "s");
    }
    if (!figure)
        return;
    gg_figure_texts(figure, "names", names, count, LONGEST_TITLE);
    gg_figure_texts(figure, "sizes", sizes, count, 2 * LONGEST_TITLE);
    gg_figure_numbers(figure, "nodes", nodes, count);
    gg_figure_numbers(figure, "directed", directed, count);
    g_string_append(figure->caption, "Who talks to whom, for the first seed.");
    if (cut)
        g_string_append_printf(figure->caption, " Of a large graph, the %d agents nearest to agent 0 are drawn.",
                               GG_MOST_NODES_DRAWN);
    if (thinned)
        g_string_append_printf(figure->caption, " At most %d edges are drawn.", GG_MOST_EDGES_DRAWN);
    if ((int)tried < gallery->ranking->count)
        g_string_append(figure->caption, " Other cells may have other graphs.");
}
