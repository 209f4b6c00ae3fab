#include "report/figure.h"

#include <math.h>
#include <string.h>

#include "base/output.h"
#include "report/template.h"

gg_figure *gg_figure_add(gg_gallery *gallery, const char *name, const char *template, const char *title,
                         const char *header) {
    gg_arena *arena = gallery->arena;
    gg_figure *figure = GG_ARENA_NEW(arena, gg_figure, 1);
    *figure =
        (gg_figure){name, template, title, gg_arena_string(arena), gg_arena_string(arena), gg_arena_string(arena)};
    g_string_printf(figure->data, "%s\n", header);
    g_ptr_array_add(gallery->figures, figure);
    return figure;
}

const char *gg_figure_slug(gg_arena *arena, const char *key) {
    return g_strcanon(gg_arena_printf(arena, "%.60s", key), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
}

void gg_figure_row(gg_figure *figure, const char *text, const double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++)
        gg_csv_number(figure->data, numbers[i], ',');
    gg_csv_text(figure->data, text, '\n');
    figure->rows++;
}

static void append_number(GString *script, double value) {
    g_string_append(script, isfinite(value) ? gg_number_text(value).text : "NaN");
}

/* Single quotes are not enough, since gnuplot's macro expansion loses track of them. So what could end the string, name
 * a macro or run a command never stands in a script, but is joined on as an octal escape. */
static void append_text(GString *script, const char *text) {
    g_string_append_c(script, '\'');
    for (const char *c = text; *c; c++) {
        if (strchr("'\"\\@`", *c))
            g_string_append_printf(script, "'.\"\\%03o\".'", (unsigned)*c);
        else
            g_string_append_c(script, *c);
        /* Its terminals take "&#x" and "\U+" for a character's code, unless a word joiner parts them. */
        if ((*c == '&' && c[1] == '#') || (*c == '\\' && c[1] == 'U'))
            g_string_append_unichar(script, 0x2060);
    }
    g_string_append_c(script, '\'');
}

void gg_figure_number(gg_figure *figure, const char *variable, double value) {
    g_string_append_printf(figure->settings, "%s = ", variable);
    append_number(figure->settings, value);
    g_string_append_c(figure->settings, '\n');
}

void gg_figure_real(gg_figure *figure, const char *variable, double value) {
    gg_text digits = gg_number_text(value);
    g_string_append_printf(figure->settings, "%s = %s%s\n", variable, digits.text,
                           strpbrk(digits.text, ".e") ? "" : ".0");
}

void gg_figure_text(gg_figure *figure, const char *variable, const char *text) {
    g_string_append_printf(figure->settings, "%s = ", variable);
    append_text(figure->settings, text);
    g_string_append_c(figure->settings, '\n');
}

void gg_figure_numbers(gg_figure *figure, const char *variable, const double *values, int count) {
    g_string_append_printf(figure->settings, "array %s[%d] = [", variable, count);
    for (int i = 0; i < count; i++) {
        append_number(figure->settings, values[i]);
        g_string_append(figure->settings, i + 1 < count ? ", " : "]\n");
    }
}

static const char *fitted(gg_arena *scratch, const char *const *texts, int count, int index, double most_em) {
    const char *text = texts[index];
    /* No character is narrower than a third of the font size. */
    for (int characters = (int)fmin(3 * most_em, (double)g_utf8_strlen(text, -1));
         characters > 8 && gg_text_width_em(text) > most_em; characters--)
        text = gg_shortened_among(scratch, texts[index], texts, count, characters);
    return text;
}

void gg_figure_texts(gg_figure *figure, const char *variable, const char *const *texts, int count, double full_em,
                     double narrow_em) {
    g_autoptr(gg_arena) scratch = gg_arena_new();
    GString *script = figure->settings;
    double widest_full = 0, widest_narrow = 0;
    g_string_append_printf(script, "array %s[%d]\n", variable, count);
    for (int i = 0; i < count; i++) {
        const char *full = fitted(scratch, texts, count, i, full_em),
                   *narrow = fitted(scratch, texts, count, i, narrow_em);
        widest_full = fmax(widest_full, gg_text_width_em(full));
        widest_narrow = fmax(widest_narrow, gg_text_width_em(narrow));
        g_string_append_printf(script, "%s[%d] = ", variable, i + 1);
        if (strcmp(full, narrow) != 0) {
            append_text(g_string_append(script, "narrow ? "), narrow);
            g_string_append(script, " : ");
        }
        append_text(script, full);
        g_string_append_c(script, '\n');
    }
    if (isfinite(full_em))
        g_string_append_printf(script, "%s_em = narrow ? %.0f : %.0f\n", variable, ceil(widest_narrow),
                               ceil(widest_full));
}

void gg_figure_axis(gg_figure *figure, const char *axis, const char *label, const char *unit, double most,
                    bool logarithmic) {
    static const struct {
        const char *base, *name;
        double size;
    } units[] = {{"s", "µs", 1e-6},      {"s", "ms", 1e-3},        {"s", "s", 1},           {"B", "B", 1},
                 {"B", "kB", 1e3},       {"B", "MB", 1e6},         {"B", "GB", 1e9},        {"B", "TB", 1e12},
                 {"B/s", "kbit/s", 125}, {"B/s", "Mbit/s", 125e3}, {"B/s", "Gbit/s", 125e6}};
    const char *name = NULL;
    double size = 1;
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++)
        if (strcmp(units[i].base, unit) == 0 && (!name || units[i].size <= most)) {
            name = units[i].name;
            size = units[i].size;
        }
    g_autoptr(gg_arena) scratch = gg_arena_new();
    gg_figure_text(figure, gg_arena_printf(scratch, "%s_label", axis),
                   name ? gg_arena_printf(scratch, "%s (%s)", label, name) : label);
    gg_figure_real(figure, gg_arena_printf(scratch, "%s_unit", axis), size);
    gg_figure_number(figure, gg_arena_printf(scratch, "%s_log", axis), logarithmic);
}

const char **gg_gallery_labels(const gg_gallery *gallery, const GPtrArray *contenders) {
    const char **labels = GG_ARENA_NEW(gallery->arena, const char *, contenders->len);
    for (guint i = 0; i < contenders->len; i++)
        labels[i] = ((const gg_contender *)contenders->pdata[i])->label;
    return labels;
}

void gg_figure_say_sampled(const gg_gallery *gallery, gg_figure *figure, const GPtrArray *contenders) {
    if ((int)contenders->len < gallery->ranking->count)
        g_string_append_printf(figure->caption, " Shown: %u of %d cells, from across the ranking.", contenders->len,
                               gallery->ranking->count);
}

const char *gg_figure_script(gg_arena *arena, const gg_figure *figure) {
    /* A template sets its size and style, and then has a line "# Draw", below which it runs once per format. */
    g_auto(GStrv) parts = g_strsplit(gg_template(figure->template), "# Draw\n", 2);
    g_autoptr(GString) drawing = g_string_new(g_strchomp(parts[1]));
    g_string_replace(drawing, "\n", "\n    ", 0);
    GString *script = gg_arena_string(arena);
    gg_template_fill(script, "frame.gp",
                     (const gg_template_field[]){{"name", figure->name},
                                                 {"settings", figure->settings->str},
                                                 {"legend", figure->has_legend ? gg_template("legend.gp") : ""},
                                                 {"style", parts[0]},
                                                 {"drawing", drawing->str},
                                                 {0}});
    return script->str;
}
