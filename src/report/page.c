/* Users' text enters the page only through g_markup_escape_text, as JSON, or inside an image. */
#include "report/page.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "report/answer.h"
#include "report/replay.h"
#include "report/template.h"

enum { MOST_CELLS = 200, MOST_LINES = 50, LONGEST_TEXT = 1000, LONGEST_SETTINGS = 100000 };

static const char *escaped(gg_arena *arena, const char *text) {
    return gg_arena_keep(arena, g_markup_escape_text(gg_shortened(arena, text, LONGEST_TEXT), -1), g_free);
}

static const char *list_html(gg_arena *arena, const GPtrArray *lines) {
    GString *html = gg_arena_string(arena);
    for (guint i = 0; i < MIN(lines->len, MOST_LINES); i++)
        g_string_append_printf(html, "<li>%s</li>", escaped(arena, lines->pdata[i]));
    if (lines->len > MOST_LINES)
        g_string_append_printf(html, "<li>There are %u more.</li>", lines->len - MOST_LINES);
    return html->str;
}

/* A field names its column, since on a narrow screen each row becomes a card of its own. */
static void append_field(gg_arena *arena, const gg_answer *answer, int row, int column, GString *html) {
    const gg_answer_field field = answer->fields[row * answer->columns + column];
    const char *tag = column == 0 || (row == 0 && !answer->single_run) ? "th" : "td";
    g_string_append_printf(html, "<%s", tag);
    if (!answer->single_run && row == 0 && column == answer->sorted_column)
        g_string_append(html, " aria-sort=\"ascending\"");
    if (!answer->single_run && row > 0 && column > 0)
        g_string_append_printf(html, " data-column=\"%s\"", escaped(arena, answer->fields[column].text));
    if (!isnan(field.order))
        g_string_append_printf(html, " data-order=\"%s\"", gg_number_text(fmin(field.order, G_MAXDOUBLE)).text);
    g_string_append_c(html, '>');
    if (field.rank)
        g_string_append_printf(html, "<span class=\"rank%s\">%d%s</span> ",
                               field.rank == 1 && !field.rank_open ? " first" : "", field.rank,
                               field.rank_open ? "?" : "");
    g_string_append(html, escaped(arena, field.text));
    if (field.spread)
        g_string_append_printf(html, " <small>%s</small>", escaped(arena, field.spread));
    g_string_append_printf(html, "</%s>", tag);
}

static const char *table_html(gg_arena *arena, const gg_answer *answer) {
    GString *html = gg_arena_string(arena);
    for (int row = 0; row < answer->rows; row++) {
        const bool is_header = row == 0 && !answer->single_run;
        g_string_append(html, is_header ? "<thead><tr>" : "<tr>");
        for (int column = 0; column < answer->columns; column++)
            append_field(arena, answer, row, column, html);
        g_string_append(html, is_header ? "</tr></thead>\n" : "</tr>\n");
    }
    return html->str;
}

static const char *figures_html(const gg_gallery *gallery) {
    gg_arena *arena = gallery->arena;
    GString *html = gg_arena_string(arena);
    for (guint i = 0; i < gallery->figures->len; i++) {
        const gg_figure *figure = gallery->figures->pdata[i];
        if (!figure->svg)
            continue;
        g_autofree char *image = g_base64_encode((const guchar *)figure->svg, strlen(figure->svg));
        g_autofree char *narrow = g_base64_encode((const guchar *)figure->narrow_svg, strlen(figure->narrow_svg));
        const char *box = strstr(figure->svg, "viewBox=\"0 0 ");
        bool wide = box && strtol(box + strlen("viewBox=\"0 0 "), NULL, 10) > 600;
        gg_template_fill(html, "figure.html",
                         (const gg_template_field[]){{"name", figure->name},
                                                     {"class", wide ? "wide" : "narrow"},
                                                     {"title", escaped(arena, figure->title)},
                                                     {"caption", escaped(arena, figure->caption->str)},
                                                     {"image", image},
                                                     {"narrow_image", narrow},
                                                     {0}});
    }
    if (!html->len && gallery->figures->len)
        g_string_append(html, "<p>No figure was drawn. Install gnuplot, and run <code>gossipgrid report</code> on this "
                              "folder.</p>");
    return html->str;
}

static const char *settings_html(const gg_archive *results) {
    gg_arena *arena = results->arena;
    const char *text = gg_store_scenario(results->store);
    if (!text)
        return "scenario.yaml is missing.";
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return gg_arena_keep(arena, g_markup_escape_text(gg_shortened(arena, valid, LONGEST_SETTINGS), -1), g_free);
}

static const char *replays_json(const gg_ranking *ranking) {
    json_t *replays = gg_replays_of(ranking);
    char *dump = json_dumps(replays, JSON_COMPACT | JSON_REAL_PRECISION(6));
    json_decref(replays);
    /* Without "<", nothing can end the script element. */
    g_auto(GStrv) parts = g_strsplit(dump, "<", -1);
    free(dump);
    return gg_arena_keep(ranking->results->arena, g_strjoinv("\\u003c", parts), g_free);
}

GString *gg_page_of(const gg_gallery *gallery) {
    gg_arena *arena = gallery->arena;
    const gg_archive *results = gallery->results;
    gg_answer answer = gg_answer_of(gallery->ranking, MOST_CELLS);
    g_ptr_array_extend(answer.remarks, results->notes, NULL, NULL);
    const char *size =
        results->run_count == 1
            ? "1 run"
            : gg_arena_printf(arena, "%d runs: %d setting%s × %d seed%s", results->run_count, results->cell_count,
                              results->cell_count == 1 ? "" : "s", results->repeats, results->repeats == 1 ? "" : "s");
    const gg_template_field fields[] = {{"name", escaped(arena, results->name)},
                                        {"version", escaped(arena, results->version)},
                                        {"size", size},
                                        {"headline", escaped(arena, answer.headline)},
                                        {"verdicts", list_html(arena, answer.verdicts)},
                                        {"table_class", answer.single_run ? "facts" : "cells"},
                                        {"cells", gg_arena_printf(arena, "%d", gallery->ranking->count)},
                                        {"omissions", list_html(arena, gallery->omissions)},
                                        {"table", table_html(arena, &answer)},
                                        {"remarks", list_html(arena, answer.remarks)},
                                        {"figures", figures_html(gallery)},
                                        {"settings", settings_html(results)},
                                        {"replays", replays_json(gallery->ranking)},
                                        {"style", gg_template("page.css")},
                                        {"table_script", gg_template("table.js")},
                                        {"graph_script", gg_template("replay_graph.js")},
                                        {"curve_script", gg_template("replay_curve.js")},
                                        {"replay_script", gg_template("replay.js")},
                                        {0}};
    GString *page = gg_arena_string(arena);
    gg_template_fill(page, "page.html", fields);
    return page;
}
