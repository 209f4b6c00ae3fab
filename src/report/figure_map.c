/* The overlay on the map of the physical network, with each link's load. */
#include <math.h>

#include "report/graph_panels.h"

enum { MOST_CELLS_TRIED = 48 };
enum { FROM, TO, LOAD };

static int by_load(const void *left, const void *right) {
    return gg_order_of(((const gg_drawn_link *)left)->load, ((const gg_drawn_link *)right)->load);
}

/* A link has the load of its busier direction. The busiest come last, so that they are drawn on top. */
static void read_links(gg_arena *arena, const gg_archive *results, int run, gg_graph_panel *panel) {
    const gg_sheet sheet = gg_sheet_read(arena, results, run, "map_links.csv", "from,to,load_s");
    const int sites = panel->drawing.nodes;
    gg_drawn_link *links = GG_ARENA_NEW(arena, gg_drawn_link, sheet.rows);
    g_autofree int *number_of = g_new0(int, (size_t)sites *(size_t)sites); /* from 1 */
    for (int row = 0; row < sheet.rows; row++) {
        const int a = gg_sheet_index(&sheet, FROM, row, sites), b = gg_sheet_index(&sheet, TO, row, sites);
        if (a < 0 || b < 0)
            continue;
        int *number = &number_of[MIN(a, b) * sites + MAX(a, b)];
        *number = *number ? *number : ++panel->link_count;
        const double load_s = isfinite(sheet.numbers[LOAD][row]) ? sheet.numbers[LOAD][row] : 0;
        links[*number - 1] = (gg_drawn_link){a, b, fmax(links[*number - 1].load, load_s)};
    }
    qsort(links, (size_t)panel->link_count, sizeof *links, by_load);
    panel->links = links;
}

/* Sites without coordinates are laid out by the physical links, so that all overlays share one picture of the map. */
static void place_sites(gg_arena *arena, const gg_archive *results, int run, const gg_sheet *sites,
                        gg_drawing *drawing) {
    enum { NAME, LATITUDE, LONGITUDE };
    const gg_sheet links = gg_sheet_read(arena, results, run, "map_links.csv", "from,to");
    int *from = GG_ARENA_NEW(arena, int, links.rows), *to = GG_ARENA_NEW(arena, int, links.rows), count = 0;
    for (int row = 0; row < links.rows; row++) {
        from[count] = gg_sheet_index(&links, FROM, row, sites->rows);
        to[count] = gg_sheet_index(&links, TO, row, sites->rows);
        count += from[count] >= 0 && from[count] < to[count];
    }
    drawing->points = GG_ARENA_NEW(arena, gg_point, sites->rows);
    gg_layout_nodes(
        &(gg_layout_graph){sites->rows, count, from, to, sites->numbers[LATITUDE], sites->numbers[LONGITUDE]},
        drawing->points);
}

/* Moves the overlay's edges to their ends' sites. An edge within one site is not drawn. */
static void read_overlay(gg_arena *arena, const gg_archive *results, int run, gg_drawing *drawing) {
    const gg_sheet placement = gg_sheet_read(arena, results, run, "map_placement.csv", "site");
    const gg_sheet edges = gg_sheet_read(arena, results, run, "edges.csv", "from,to");
    drawing->agent = GG_ARENA_NEW(arena, int, drawing->nodes);
    for (int site = 0; site < drawing->nodes; site++)
        drawing->agent[site] = -1;
    for (int node = placement.rows - 1; node >= 0; node--)
        if (gg_sheet_index(&placement, 0, node, drawing->nodes) >= 0)
            drawing->agent[(int)placement.numbers[0][node]] = node;
    drawing->from = GG_ARENA_NEW(arena, int, GG_MOST_EDGES_DRAWN);
    drawing->to = GG_ARENA_NEW(arena, int, GG_MOST_EDGES_DRAWN);
    for (int row = 0; row < edges.rows; row++) {
        const int a = gg_sheet_index(&edges, FROM, row, placement.rows),
                  b = gg_sheet_index(&edges, TO, row, placement.rows);
        const int from = a < 0 ? -1 : gg_sheet_index(&placement, 0, a, drawing->nodes);
        const int to = b < 0 ? -1 : gg_sheet_index(&placement, 0, b, drawing->nodes);
        if (from >= 0 && to >= 0 && from != to && drawing->all_edges++ < GG_MOST_EDGES_DRAWN) {
            drawing->from[drawing->edges] = from;
            drawing->to[drawing->edges++] = to;
        }
    }
}

void gg_figures_map(gg_gallery *gallery) {
    static const char *const files[] = {"edges.csv", "map_links.csv", "map_placement.csv", NULL};
    gg_arena *arena = gallery->arena;
    const gg_archive *results = gallery->results;
    const GPtrArray *cells = gg_ranking_having(gallery->ranking, "map_sites.csv");
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    gg_graph_panels p = {.load_label = "Time to carry one message of each edge", .load_unit = "s"};
    guint tried = 0;
    bool too_large = false;
    for (; tried < MIN(cells->len, MOST_CELLS_TRIED) && p.count < GG_MOST_PANELS; tried++) {
        const gg_contender *contender = cells->pdata[tried];
        const int run = contender->first_run;
        const gg_sheet sites = gg_sheet_read(arena, results, run, "map_sites.csv", "$name,latitude,longitude");
        too_large |= sites.rows > GG_MOST_NODES_DRAWN;
        if (!sites.rows || sites.rows > GG_MOST_NODES_DRAWN || !gg_graph_is_new(results, run, files, seen))
            continue;
        const json_t *facts = gg_archive_facts(results, run);
        gg_graph_panel *panel = &p.panels[p.count++];
        panel->drawing = (gg_drawing){.directed = json_is_true(json_object_get(facts, "directed")),
                                      .nodes = sites.rows,
                                      .labels = (const char **)sites.texts,
                                      .named = true};
        read_links(arena, results, run, panel);
        place_sites(arena, results, run, &sites, &panel->drawing);
        read_overlay(arena, results, run, &panel->drawing);
        panel->name = contender->label;
        panel->size = gg_arena_printf(arena, "%s edges over %s", GG_BRIEF(gg_fact_number(facts, "edges")),
                                      gg_counted(arena, panel->link_count, "link"));
    }
    if (too_large)
        g_ptr_array_add(gallery->omissions,
                        gg_arena_printf(arena, "A map of more than %d sites is not drawn.", GG_MOST_NODES_DRAWN));
    if (!p.count)
        return;
    gg_figure *figure = gg_graph_figure_add(
        gallery, "map", "The overlay on the map",
        "Thin blue lines join the sites whose agents talk to each other, for the first seed. Wide lines are the "
        "physical links, coloured by the load of their busier direction. Unused links, and sites without an agent, are "
        "grey.",
        &p);
    if (tried < cells->len)
        g_string_append_printf(figure->caption, " Shown: the overlays of the best %u of %u cells.", tried, cells->len);
}
