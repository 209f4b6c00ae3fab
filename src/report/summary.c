/* The answer in a terminal. */
#include <math.h>
#include <string.h>

#include "report/answer.h"
#include "report/curves.h"
#include "report/report.h"
#include "report/text.h"

enum { MOST_CELLS = 24, LONGEST_FIELD = 72, PLOT_ROWS = 13, PLOT_MARGIN = 8, MOST_CURVES = 4, MOST_SEEDS = 25 };

static const char *field_text(gg_arena *arena, const gg_answer *answer, int index) {
    const gg_answer_field field = answer->fields[index];
    const char **column = GG_ARENA_NEW(arena, const char *, answer->rows);
    for (int row = 0; row < answer->rows; row++)
        column[row] = answer->fields[row * answer->columns + index % answer->columns].text;
    const char *rank = field.rank ? gg_arena_printf(arena, "#%d%s ", field.rank, field.rank_open ? "?" : "") : "";
    return gg_arena_printf(
        arena, "%s%s%s%s", rank,
        answer->single_run ? field.text : gg_shortened_among(arena, field.text, column, answer->rows, LONGEST_FIELD),
        field.spread ? " " : "", field.spread ? field.spread : "");
}

static void end_line(GString *text) {
    while (text->len && text->str[text->len - 1] == ' ')
        g_string_truncate(text, text->len - 1);
    g_string_append_c(text, '\n');
}

static void append_table(gg_arena *arena, const gg_answer *answer, GString *text) {
    int count = answer->rows * answer->columns, *widths = GG_ARENA_NEW(arena, int, answer->columns);
    const char **fields = GG_ARENA_NEW(arena, const char *, count);
    for (int i = 0; i < count; i++) {
        fields[i] = field_text(arena, answer, i);
        widths[i % answer->columns] = MAX(widths[i % answer->columns], (int)g_utf8_strlen(fields[i], -1));
    }
    for (int i = 0; i < count; i++) {
        g_string_append_printf(text, "  %s%*s", fields[i],
                               widths[i % answer->columns] - (int)g_utf8_strlen(fields[i], -1), "");
        if ((i + 1) % answer->columns == 0)
            end_line(text);
    }
}

static void append_lines(const GPtrArray *lines, GString *text) {
    for (guint i = 0; i < lines->len; i++)
        g_string_append_printf(text, "%s%s\n", i ? "" : "\n", (const char *)lines->pdata[i]);
}

static void append_plot(const gg_ranking *ranking, int width, GString *text) {
    static const char marks[MOST_CURVES] = {'*', 'o', '+', 'x'};
    gg_arena *arena = ranking->results->arena;
    GPtrArray *shown = gg_ranking_sample(ranking, MOST_CURVES, "trace.csv");
    int columns = CLAMP(width - PLOT_MARGIN - 2, 20, 68), count = (int)shown->len;
    gg_curve curves[MOST_CURVES];
    double end_s = 0;
    for (int c = 0; c < count; c++) {
        gg_traces traces = gg_traces_read(arena, ranking->results, shown->pdata[c], "error", MOST_SEEDS);
        curves[c] = gg_curve_of(arena, &traces, GG_BY_TIME, 2 * columns, false);
        for (int k = 0; k < curves[c].points; k++)
            if (isfinite(curves[c].error[k].median))
                end_s = fmax(end_s, curves[c].x[k]);
    }
    if (!(end_s > 0) || isinf(end_s))
        return;
    /* Rows are labelled at whole decades. */
    gg_decades decades = gg_curves_decades(curves, count);
    int step = (decades.high - decades.low + 5) / 6, steps = (decades.high - decades.low + step - 1) / step;
    int rows_per_step = (PLOT_ROWS - 1) / steps;
    int last_row = ((decades.high - decades.low) * rows_per_step + step - 1) / step;
    char *canvas = memset(gg_arena_alloc(arena, PLOT_ROWS, (size_t)columns), ' ', PLOT_ROWS * (size_t)columns);
    for (int c = count - 1; c >= 0; c--)
        for (int k = 0; k < curves[c].points; k++) {
            double error = curves[c].error[k].median, row = (decades.high - log10(error)) * rows_per_step / step;
            if (isfinite(error) && row > -0.5)
                canvas[lround(fmin(row, last_row)) * columns + lround(curves[c].x[k] / end_s * (columns - 1))] =
                    marks[c];
        }
    int seeds = MIN(ranking->results->repeats, MOST_SEEDS);
    g_string_append_printf(text, "\n%*s", PLOT_MARGIN, "error");
    g_string_append(text, seeds > 1 ? gg_arena_printf(arena, " (median of %d seeds)\n", seeds) : "\n");
    for (int row = 0; row <= last_row; row++) {
        const char *tick = gg_arena_printf(arena, "1e%d", decades.high - row / rows_per_step * step);
        g_string_append_printf(text, "%*s |%.*s", PLOT_MARGIN, row % rows_per_step ? "" : tick, columns,
                               canvas + row * columns);
        end_line(text);
    }
    g_string_append_printf(text, "%*s +%.*s\n", PLOT_MARGIN, "", columns, (char *)memset(canvas, '-', (size_t)columns));
    g_string_append_printf(text, "%*s 0%*s%*s\n", PLOT_MARGIN, "", columns / 2 + 7, "simulated time",
                           columns - columns / 2 - 7, gg_brief(end_s, GG_KEY_TIME).text);
    for (int c = 0; c < count && ranking->count > 1; c++)
        g_string_append_printf(text, "%*c %s%s\n", PLOT_MARGIN + 2, marks[c],
                               gg_shortened_among(arena, ((gg_contender *)shown->pdata[c])->label, ranking->labels,
                                                  ranking->count, columns),
                               gg_curve_note(&curves[c]));
}

char *gg_report_summary(const gg_store *store, int width, gg_error *error) {
    g_autoptr(gg_arena) arena = gg_arena_new();
    gg_error damage = {0};
    const gg_archive *results = gg_archive_load(arena, store, &damage);
    GString *text = g_string_new(NULL);
    if (results) {
        const gg_ranking *ranking = gg_ranking_new(results);
        gg_answer answer = gg_answer_of(ranking, MOST_CELLS);
        g_string_append_printf(text, "%s\n%s", answer.headline, answer.rows ? "\n" : "");
        append_table(arena, &answer, text);
        append_lines(answer.verdicts, text);
        append_lines(answer.remarks, text);
        if (width > 0)
            append_plot(ranking, width, text);
    }
    if (damage.code != GG_OK)
        *error = damage;
    return g_string_free(text, damage.code != GG_OK);
}
