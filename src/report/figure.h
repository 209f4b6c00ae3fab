/* A figure is a table of data and a gnuplot script: some settings, followed by a template that reads them. */
#ifndef GG_REPORT_FIGURE_H
#define GG_REPORT_FIGURE_H

#include "report/ranking.h"
#include "report/text.h"

enum { GG_COLOURS = 8, GG_DASHES = 4 }; /* in frame.gp */
enum { GG_MOST_PANELS = 4 };

typedef struct gg_figure {
    const char *name; /* of its files */
    const char *template;
    const char *title;
    GString *caption, *data, *settings;
    int rows;        /* of the data so far. A script reads a part by its rows, since gnuplot is slow to filter them */
    bool has_legend; /* of gg_figure_series */
    const char *svg, *narrow_svg; /* NULL unless gnuplot has drawn them */
} gg_figure;

typedef struct gg_gallery {
    gg_arena *arena;
    const gg_archive *results;
    const gg_ranking *ranking;
    GPtrArray *figures;   /* of gg_figure * */
    GPtrArray *omissions; /* sentences on figures that were left out */
} gg_gallery;

/* Each adds the figures of its kind that the study has data for. */
void gg_figures_convergence(gg_gallery *gallery);
void gg_figures_comparison(gg_gallery *gallery);
void gg_figures_topology(gg_gallery *gallery);
void gg_figures_bottlenecks(gg_gallery *gallery);
void gg_figures_map(gg_gallery *gallery);
void gg_figures_timeline(gg_gallery *gallery);
void gg_figures_envelope(gg_gallery *gallery);
void gg_figures_building(gg_gallery *gallery);

/* `header` names the data's columns, the last of which holds text. */
gg_figure *gg_figure_add(gg_gallery *gallery, const char *name, const char *template, const char *title,
                         const char *header);

/* A key, made fit for a file's name. */
const char *gg_figure_slug(gg_arena *arena, const char *key);

void gg_figure_row(gg_figure *figure, const char *text, const double *numbers, size_t count);
#define GG_FIGURE_ROW(figure, text, ...) \
    gg_figure_row(figure, text, (const double[]){__VA_ARGS__}, sizeof((const double[]){__VA_ARGS__}) / sizeof(double))

/* These set a variable of the script. An array counts from 1. Text stays text, whatever it holds. */
void gg_figure_number(gg_figure *figure, const char *variable, double value);
/* A finite number, which gnuplot will not divide as an integer. */
void gg_figure_real(gg_figure *figure, const char *variable, double value);
void gg_figure_text(gg_figure *figure, const char *variable, const char *text);
void gg_figure_numbers(gg_figure *figure, const char *variable, const double *values, int count);
/* Shortens the texts to so many font sizes, in the full and in the narrow figure, and keeps them distinct. VARIABLE_em
 * is the width of the widest. */
void gg_figure_texts(gg_figure *figure, const char *variable, const char *const *texts, int count, double full_em,
                     double narrow_em);

/* Sets AXIS_label, AXIS_log and AXIS_unit, which divides the data, for values in `unit` up to `most`. */
void gg_figure_axis(gg_figure *figure, const char *axis, const char *label, const char *unit, double most,
                    bool logarithmic);

/* The labels of contenders; and for a caption, a sentence saying that they are not all, where that is so. */
const char **gg_gallery_labels(const gg_gallery *gallery, const GPtrArray *contenders);
void gg_figure_say_sampled(const gg_gallery *gallery, gg_figure *figure, const GPtrArray *contenders);

/* The whole script, owned by `arena`. */
const char *gg_figure_script(gg_arena *arena, const gg_figure *figure);

#endif
