/* The graph, with each agent and link coloured by its share of the critical path. */
#include <math.h>

#include "report/graph_panels.h"
#include "report/text.h"

enum { FROM, TO, SHARE };
#define LEAST_PERCENT 1

static int drawn_node(const gg_drawing *drawing, double agent) {
    for (int node = 0; node < drawing->nodes; node++)
        if (drawing->agent[node] == agent)
            return node;
    return -1;
}

/* The file has the largest first, and those are to be drawn last. A timeout counts for the agent that waited. */
static void read_shares(gg_arena *arena, const gg_archive *results, int run, gg_graph_panel *panel) {
    const gg_sheet sheet = gg_sheet_read(arena, results, run, "bottlenecks.csv", "from,to,share");
    const int rows = MIN(sheet.rows, GG_MOST_EDGES_DRAWN);
    gg_drawn_link *links = GG_ARENA_NEW(arena, gg_drawn_link, rows);
    double *of_node = GG_ARENA_NEW(arena, double, panel->drawing.nodes);
    for (int row = rows - 1; row >= 0; row--) {
        const int from = drawn_node(&panel->drawing, sheet.numbers[FROM][row]);
        const int to = drawn_node(&panel->drawing, sheet.numbers[TO][row]);
        const double percent = 100 * CLAMP(fmax(sheet.numbers[SHARE][row], 0), 0, 1);
        if (percent < LEAST_PERCENT)
            continue;
        if (from >= 0 && to >= 0)
            links[panel->link_count++] = (gg_drawn_link){from, to, percent};
        else if (from >= 0 && isnan(sheet.numbers[TO][row]))
            of_node[from] += percent;
    }
    panel->links = links;
    panel->node_loads = of_node;
}

void gg_figures_bottlenecks(gg_gallery *gallery) {
    const gg_archive *results = gallery->results;
    const GPtrArray *cells = gg_ranking_having(gallery->ranking, "bottlenecks.csv");
    gg_graph_panels p = {.load_label = "Share of the critical path (%)", .load_unit = ""};
    int found = 0;
    for (guint i = 0; i < cells->len; i++) {
        const gg_contender *contender = cells->pdata[i];
        const char *bottleneck = results->runs[contender->first_run].path.bottleneck;
        if (!bottleneck || found++ >= GG_MOST_PANELS)
            continue;
        gg_graph_panel panel = {gg_drawing_of(results, contender->first_run), contender->label,
                                gg_shortened(gallery->arena, bottleneck, 30)};
        read_shares(gallery->arena, results, contender->first_run, &panel);
        if (panel.drawing.edges)
            p.panels[p.count++] = panel;
    }
    if (!p.count)
        return;
    gg_figure *figure = gg_graph_figure_add(
        gallery, "bottlenecks", "Where the time went",
        "Each link's and each agent's share of the critical path, for the first seed of the cells in which one of them "
        "stands out. An agent's share includes its timeouts, and those below 1% are left out.",
        &p);
    if (found > p.count)
        g_string_append_printf(figure->caption, " Shown: %d of %d such cells.", p.count, found);
}
