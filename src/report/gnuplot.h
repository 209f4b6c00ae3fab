/* Drawing figures. */
#ifndef GG_REPORT_GNUPLOT_H
#define GG_REPORT_GNUPLOT_H

#include "report/figure.h"
#include "store/owned.h"

/* Adds every figure's data and script to `files`, and its SVG and PDF where gnuplot can draw them. Only our own scripts
 * are run, in a temporary folder. What could not be drawn is told in `notes`. */
bool gg_gallery_draw(gg_gallery *gallery, int jobs, GArray *files, GString *notes, gg_error *error);

#endif
