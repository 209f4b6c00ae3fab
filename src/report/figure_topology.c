/* The graphs that the cells ran on. */
#include "report/graph_panels.h"

enum { MOST_GRAPHS = 6, MOST_CELLS_TRIED = 48, MOST_EDGES_READ = 1000000, ROUNDS_DRAWN = 4 };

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

static void add_whole_graphs(gg_gallery *gallery) {
    gg_arena *arena = gallery->arena;
    GPtrArray *cells = gg_ranking_sample(gallery->ranking, MOST_CELLS_TRIED, "edges.csv");
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    gg_graph_panels p = {0};
    double edges_read = 0;
    bool changing = false;
    guint tried = 0;
    for (; tried < cells->len && p.count < MOST_GRAPHS && edges_read < MOST_EDGES_READ; tried++) {
        const gg_contender *contender = cells->pdata[tried];
        edges_read += gg_fact_number(gg_archive_facts(gallery->results, contender->first_run), "edges");
        changing |= gg_archive_has(gallery->results, contender->first_run, "round_edges.csv");
        if (!gg_graph_is_new(gallery->results, contender->first_run, (const char *[]){"edges.csv", NULL}, seen))
            continue;
        gg_drawing d = gg_drawing_of(gallery->results, contender->first_run);
        if (d.edges)
            p.panels[p.count++] = (gg_graph_panel){
                d, graph_name(gallery, contender),
                gg_arena_printf(arena, "%s%s, %s", d.nodes < d.agents ? "part of " : "",
                                gg_counted(arena, d.agents, "agent"), gg_counted(arena, d.all_edges, "edge"))};
    }
    if (!p.count)
        return;
    gg_figure *figure =
        gg_graph_figure_add(gallery, "topology", "Topology", "Who talks to whom, for the first seed.", &p);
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
    gg_graph_panels p = {0};
    guint tried = 0;
    for (; tried < cells->len && p.count + ROUNDS_DRAWN <= GG_MOST_GRAPH_PANELS; tried++) {
        const gg_contender *contender = cells->pdata[tried];
        const char *name = graph_name(gallery, contender);
        if (!g_hash_table_add(seen, g_strdup(name)))
            continue;
        const gg_drawing whole = gg_drawing_of(gallery->results, contender->first_run);
        const gg_sheet rounds = gg_round_edges_read(arena, gallery->results, contender->first_run);
        for (int round = 1; round <= ROUNDS_DRAWN && whole.nodes; round++) {
            gg_drawing d = gg_drawing_at_round(arena, &whole, &rounds, round);
            if (d.all_edges >= 0)
                p.panels[p.count++] = (gg_graph_panel){
                    d, name, gg_arena_printf(arena, "round %d, %s", round, gg_counted(arena, d.all_edges, "edge"))};
        }
    }
    if (p.count)
        gg_graph_figure_add(
            gallery, "topology_rounds", "The graph from round to round",
            tried < cells->len ? "The edges of the first rounds, for the first seed. Other cells may have other graphs."
                               : "The edges of the first rounds, for the first seed.",
            &p);
}

void gg_figures_topology(gg_gallery *gallery) {
    add_whole_graphs(gallery);
    add_changing_graphs(gallery);
}
