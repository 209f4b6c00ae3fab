#include "report/series.h"

#include "report/conditions.h"

static const int *place_of(const GPtrArray *contenders, guint index) {
    return ((const gg_contender *)contenders->pdata[index])->cell->place;
}

static int by_cell(gconstpointer left, gconstpointer right, gpointer context) {
    const gg_series *series = context;
    const gg_cell *a = (*(gg_contender *const *)left)->cell, *b = (*(gg_contender *const *)right)->cell;
    for (int i = 0; series->colour_axis >= 0 && i < 2; i++) {
        int axis = i ? series->dash_axis : series->colour_axis;
        if (a->place[axis] != b->place[axis])
            return a->place[axis] - b->place[axis];
    }
    return a->first_run - b->first_run;
}

/* Whether `index` is among `most` that are spread evenly from the first to the last of `count`. */
static bool is_picked(int index, int count, int most) {
    for (int i = 0; i < most && count > most; i++)
        if (index == (int)((int64_t)i * (count - 1) / (most - 1)))
            return true;
    return count <= most;
}

/* The competing axis gets the colours, and the first other swept key the dashes. */
static void choose_axes(const gg_archive *results, gg_series *series) {
    const int competing = gg_competing_axis(results);
    int colour = competing == series->left_out ? -1 : competing, dash = -1;
    for (int a = 0; a < results->axis_count; a++)
        if (a != series->left_out && a != colour && results->axes[a].count > 1 && dash < 0)
            *(colour < 0 ? &colour : &dash) = a;
    if (dash < 0)
        return;
    /* There are more colours than dashes, so the longer list takes them if both then fit. */
    const bool swap = results->axes[dash].count > GG_DASHES && results->axes[colour].count <= GG_DASHES &&
                      results->axes[dash].count * results->axes[colour].count <= GG_MOST_SERIES &&
                      results->axes[colour].numbers;
    series->colour_axis = swap ? dash : colour;
    series->dash_axis = swap ? colour : dash;
}

/* A grid of values of the two keys, with any further key at its value in the best cell. */
static void choose_grid(const gg_archive *results, const GPtrArray *candidates, gg_series *series) {
    const gg_axis *colours = &results->axes[series->colour_axis], *dashes = &results->axes[series->dash_axis];
    const int most_dashes = MIN(GG_DASHES, GG_MOST_SERIES / MIN(colours->count, GG_COLOURS));
    const int *best = place_of(candidates, 0);
    for (guint i = 0; i < candidates->len; i++) {
        const int *place = place_of(candidates, i);
        bool picked = is_picked(place[series->colour_axis], colours->count, GG_COLOURS) &&
                      is_picked(place[series->dash_axis], dashes->count, most_dashes);
        for (int a = 0; a < results->axis_count; a++)
            picked &=
                a == series->colour_axis || a == series->dash_axis || a == series->left_out || place[a] == best[a];
        if (picked)
            g_ptr_array_add(series->shown, candidates->pdata[i]);
    }
    GString *note = gg_arena_string(results->arena);
    g_string_printf(note, " Shown: %u of %u lines, from across the sweep", series->shown->len, candidates->len);
    for (int a = 0; a < results->axis_count; a++)
        if (a != series->colour_axis && a != series->dash_axis && a != series->left_out && results->axes[a].count > 1)
            g_string_append_printf(note, ", with %s", results->axes[a].labels[best[a]]);
    series->note = series->shown->len < candidates->len ? g_string_append_c(note, '.')->str : "";
}

gg_series gg_series_choose(const gg_archive *results, const GPtrArray *candidates, int left_out) {
    gg_series series = {gg_arena_list(results->arena), left_out, -1, -1, ""};
    choose_axes(results, &series);
    if (series.colour_axis >= 0 && candidates->len)
        choose_grid(results, candidates, &series);
    if (!series.shown->len) {
        series.colour_axis = series.dash_axis = -1;
        for (guint i = 0; i < candidates->len; i++)
            if (is_picked((int)i, (int)candidates->len, GG_COLOURS))
                g_ptr_array_add(series.shown, candidates->pdata[i]);
        series.note = series.shown->len == candidates->len
                          ? ""
                          : gg_arena_printf(results->arena, " Shown: %u of %u lines, from across the ranking.",
                                            series.shown->len, candidates->len);
    }
    g_ptr_array_sort_with_data(series.shown, by_cell, &series);
    return series;
}

typedef struct {
    int count;
    const char *names[GG_MOST_SERIES];
    double colours[GG_MOST_SERIES], dashes[GG_MOST_SERIES]; /* from 1; colour 0 is a neutral grey */
} legend;

/* Numbers the values that the lines take on an axis, from 1, and gives each an entry in the legend. */
static void add_key(const gg_archive *results, const gg_series *series, int axis, double *style_of, legend *entries) {
    int style = 0;
    for (int value = 0; value < results->axes[axis].count; value++) {
        bool used = false;
        for (guint i = 0; i < series->shown->len; i++)
            if (place_of(series->shown, i)[axis] == value) {
                style_of[i] = style + 1;
                used = true;
            }
        if (!used)
            continue;
        style++;
        entries->names[entries->count] = results->axes[axis].labels[value];
        entries->colours[entries->count] = axis == series->colour_axis ? style : 0;
        entries->dashes[entries->count++] = axis == series->dash_axis ? style : 1;
    }
}

void gg_figure_series(const gg_archive *results, gg_figure *figure, const gg_series *series, const char *const *notes,
                      bool with_points) {
    const int count = (int)series->shown->len;
    double colour_of[GG_MOST_SERIES] = {0}, dash_of[GG_MOST_SERIES] = {0};
    legend entries = {0};
    int first_group = count;
    if (series->colour_axis >= 0) {
        add_key(results, series, series->colour_axis, colour_of, &entries);
        first_group = entries.count;
        add_key(results, series, series->dash_axis, dash_of, &entries);
    }
    for (int i = 0; i < count && series->colour_axis < 0; i++) {
        const char *name = gg_archive_label(results, place_of(series->shown, (guint)i), series->left_out);
        entries.names[entries.count++] = gg_arena_printf(results->arena, "%s%s", name, notes ? notes[i] : "");
        entries.colours[i] = colour_of[i] = i + 1;
        entries.dashes[i] = dash_of[i] = i % GG_DASHES + 1;
    }
    figure->has_legend = true;
    gg_figure_numbers(figure, "colour_of", colour_of, count);
    gg_figure_numbers(figure, "dash_of", dash_of, count);
    gg_figure_texts(figure, "names", entries.names, entries.count, 38, 26);
    gg_figure_numbers(figure, "key_colours", entries.colours, entries.count);
    gg_figure_numbers(figure, "key_dashes", entries.dashes, entries.count);
    gg_figure_number(figure, "key_first_group", first_group);
    gg_figure_number(figure, "with_points", with_points);
    g_string_append(figure->caption, series->note);
}
