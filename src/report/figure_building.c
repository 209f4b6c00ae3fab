/* Room temperatures of the true building, under the controllers of several stages of training. */
#include <math.h>

#include "report/figure.h"
#include "report/sheet.h"

enum { MOST_STAGES = 6, POINTS = 600 };
enum { ROUND, TIME, OUTDOOR, FIRST_ROOM };

void gg_figures_building(gg_gallery *gallery) {
    gg_arena *arena = gallery->arena;
    GPtrArray *shown = gg_ranking_sample(gallery->ranking, 1, "building.csv");
    if (!shown->len)
        return;
    const gg_contender *contender = shown->pdata[0];
    GString *columns = g_string_append(gg_arena_string(arena), "round,time_h,outdoor_c");
    for (int room = 0; room < GG_COLOURS; room++)
        g_string_append_printf(columns, ",?room_%d", room);
    gg_sheet sheet = gg_sheet_read(arena, gallery->results, contender->first_run, "building.csv", columns->str);
    int rooms = 0, stages = 0, *starts = GG_ARENA_NEW(arena, int, sheet.rows + 1);
    while (rooms < GG_COLOURS && sheet.numbers[FIRST_ROOM + rooms])
        rooms++;
    for (int i = 0; i < sheet.rows; i++)
        if (i == 0 || sheet.numbers[ROUND][i] != sheet.numbers[ROUND][i - 1])
            starts[stages++] = i;
    starts[stages] = sheet.rows;
    if (!rooms)
        return;

    GString *header = g_string_append(gg_arena_string(arena), "panel,round,time_h,outdoor_c");
    for (int room = 0; room < rooms; room++)
        g_string_append_printf(header, ",room_%d", room);
    gg_figure *figure = gg_figure_add(gallery, "building", "building.gp", "Room temperatures as training goes on",
                                      g_string_append(header, ",cell")->str);
    const json_t *facts = gg_archive_facts(gallery->results, contender->first_run);
    bool clipped = false;
    int panels = MIN(stages, MOST_STAGES);
    double panel_starts[MOST_STAGES + 1] = {0};
    double rounds[MOST_STAGES], target_c = gg_fact_number(facts, "target_c"), coldest = target_c, hottest = target_c;
    for (int p = 0; p < panels; p++) {
        int stage = panels > 1 ? p * (stages - 1) / (panels - 1) : 0;
        int stride = (starts[stage + 1] - starts[stage] + POINTS - 1) / POINTS;
        rounds[p] = sheet.numbers[ROUND][starts[stage]];
        for (int i = starts[stage]; i < starts[stage + 1]; i += stride) {
            double row[1 + FIRST_ROOM + GG_COLOURS] = {p + 1};
            for (int k = 0; k < FIRST_ROOM + rooms; k++) {
                row[1 + k] = sheet.numbers[k][i];
                clipped |= k >= OUTDOOR && !(fabs(row[1 + k]) < 100);
                /* A controller that runs away must not flatten the others' panels. */
                if (k >= OUTDOOR && fabs(row[1 + k]) < 100) {
                    coldest = fmin(coldest, row[1 + k]);
                    hottest = fmax(hottest, row[1 + k]);
                }
            }
            gg_figure_row(figure, contender->label, row, 1 + FIRST_ROOM + (size_t)rooms);
        }
        panel_starts[p + 1] = figure->rows;
    }
    gg_figure_numbers(figure, "starts", panel_starts, panels + 1);
    gg_figure_numbers(figure, "rounds", rounds, panels);
    gg_figure_number(figure, "rooms", rooms);
    gg_figure_number(figure, "target", target_c);
    gg_figure_number(figure, "coldest", floor(coldest - 0.5));
    gg_figure_number(figure, "hottest", ceil(hottest + 0.5));
    g_string_printf(figure->caption, "The true building under the controller of each stage, for the first seed of %s.",
                    contender->label);
    if (*gg_building_cost_text(arena, facts))
        g_string_append_printf(figure->caption, " The last one's long-run cost is %s.",
                               gg_building_cost_text(arena, facts));
    if (stages > panels)
        g_string_append_printf(figure->caption, " Shown: %d of %d stages.", panels, stages);
    if (clipped)
        g_string_append(figure->caption, " Temperatures beyond ±100 °C leave the frame.");
    if (gallery->ranking->count > 1)
        g_string_append(figure->caption, " The other cells are not drawn.");
    if (gg_fact_number(facts, "agents") > rooms)
        g_string_append_printf(figure->caption, " The first %d rooms are drawn.", rooms);
}
